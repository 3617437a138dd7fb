#include "render/slices.h"

#include <string.h>

#include "base/divide.h"
#include "base/pages.h"
#include "render/turn.h"

enum { PIECE_CELLS = 1 << 15 };

/* A job for one thread: a run of an array's cells in every slice. */
typedef struct {
    Array array;
    size_t first, count; /* in slice 0 */
    size_t step;         /* cells from one slice to the next */
    size_t word;         /* where it lies in a slice */
} Piece;

typedef struct {
    Slices *slices;
    unsigned count;
} Addition;

Slices slices_new(Render *render, const GArray *state, unsigned count) {
    Slices slices = {render, g_array_new(false, false, sizeof(Piece)), count,
                     sizeof(Report) / sizeof(uint64_t)};
    for (const Array *array = (Array *)state->data; array < (Array *)state->data + state->len; array++) {
        const size_t step = array->is_sum ? divide_up(array->count, count) : 0;
        const size_t most = divide_up(PIECE_CELLS, count);
        for (size_t first = 0; first < step; first += most) {
            const Piece piece = {*array, first, MIN(most, step - first), step, slices.words};
            g_array_append_val(slices.pieces, piece);
            slices.words += divide_up(piece.count * cell_bytes(array->cells), sizeof(uint64_t));
        }
    }
    slices.sent = large_new0(uint64_t, count * slices.words);
    slices.received = large_new0(uint64_t, count * slices.words);
    slices.totals = large_new0(uint64_t, slices.words);
    return slices;
}

void slices_clear(Slices *slices) {
    g_array_unref(slices->pieces);
    g_free(slices->sent);
    g_free(slices->received);
    g_free(slices->totals);
}

/* The last slices may reach beyond the array. */
static void *cells_of(const Piece *piece, size_t slice, size_t *bytes) {
    const Array *array = &piece->array;
    const size_t first = MIN(slice * piece->step + piece->first, array->count);
    *bytes = MIN(piece->count, array->count - first) * cell_bytes(array->cells);
    return (char *)array->values + first * cell_bytes(array->cells);
}

static bool cut_piece(void *data, size_t job, unsigned thread) {
    (void)thread;
    const Slices *slices = data;
    const Piece *piece = &g_array_index(slices->pieces, Piece, job);
    for (size_t slice = 0, bytes = 0; slice < slices->count; slice++) {
        void *cells = cells_of(piece, slice, &bytes);
        memcpy(slices->sent + slice * slices->words + piece->word, cells, bytes);
        memset(cells, 0, bytes);
    }
    return true;
}

static bool add_piece(void *data, size_t job, unsigned thread) {
    (void)thread;
    const Addition *addition = data;
    const Slices *slices = addition->slices;
    const Piece *piece = &g_array_index(slices->pieces, Piece, job);
    for (size_t slice = 0; slice < addition->count; slice++)
        cells_add(piece->array.cells, slices->totals + piece->word,
                  slices->received + slice * slices->words + piece->word, piece->count);
    return true;
}

static bool join_piece(void *data, size_t job, unsigned thread) {
    (void)thread;
    const Slices *slices = data;
    const Piece *piece = &g_array_index(slices->pieces, Piece, job);
    for (size_t slice = 0, bytes = 0; slice < slices->count; slice++) {
        void *cells = cells_of(piece, slice, &bytes);
        memcpy(cells, slices->received + slice * slices->words + piece->word, bytes);
    }
    return true;
}

void slices_cut(Slices *slices, const Report *report) {
    for (size_t slice = 0; slice < slices->count; slice++)
        memcpy(slices->sent + slice * slices->words, report, sizeof *report);
    pool_run(slices->render->pool, slices->pieces->len, cut_piece, slices);
}

void slices_add(Slices *slices, unsigned count) {
    pool_run(slices->render->pool, slices->pieces->len, add_piece, &(Addition){slices, count});
}

void slices_join(Slices *slices) {
    pool_run(slices->render->pool, slices->pieces->len, join_piece, slices);
}
