#include "transport/rows.h"

#include <string.h>

typedef int32_t Vector __attribute__((vector_size(4 * SHEAF_WIDTH)));

enum { GROUPS = SHEAF_BATCH / SHEAF_WIDTH, FEW_LANES = 3 /* which move sooner one by one */ };

SHEAF_INLINE Vector load(const uint32_t *lanes) {
    Vector vector;
    memcpy(&vector, lanes, sizeof vector);
    return vector;
}

SHEAF_INLINE void store(uint32_t *lanes, Vector vector) {
    memcpy(lanes, &vector, sizeof vector);
}

/* The choice, a vector's worth of lanes at a time. */
typedef struct {
    size_t count;
    struct {
        size_t spread, packed; /* where the group's lanes begin in each form */
    } at[GROUPS];
    SHEAF_ALIGNED uint32_t order[GROUPS][SHEAF_WIDTH];
} Groups;

/* In `order`, a lane that is not chosen is all ones. */
static void group(const Lanes *lanes, bool packing, Groups *groups) {
    memset(groups->order, 0xff, sizeof groups->order);
    size_t count = 0;
    size_t current = SIZE_MAX;
    size_t first = 0;
    for (size_t k = 0; k < lanes->count; k++) {
        size_t within = lanes->lane[k] % SHEAF_WIDTH;
        size_t spread = lanes->lane[k] - within;
        size_t fresh = spread != current;
        count += fresh;
        first += (k - first) & -fresh;
        current = spread;
        groups->at[count - 1].spread = spread;
        groups->at[count - 1].packed = first;
        groups->order[count - 1][packing ? k - first : within] = (uint32_t)(packing ? within : k - first);
    }
    groups->count = count;
}

void rows_pack(void *to, const void *from, Rows rows, const Lanes *lanes) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    if (lanes->count <= FEW_LANES) {
        for (size_t k = 0; k < lanes->count; k++)
            for (size_t row = 0, lane = lanes->lane[k]; row < rows.count; row++)
                target[row][k] = source[row][lane];
        return;
    }
    Groups groups;
    group(lanes, true, &groups);
    for (size_t k = 0; k < groups.count; k++) {
        Vector order = load(groups.order[k]);
        for (size_t row = 0, spread = groups.at[k].spread, packed = groups.at[k].packed; row < rows.count;
             row++)
            store(&target[row][packed], SHUFFLE(load(&source[row][spread]), order));
    }
}

void rows_unpack(void *to, const void *from, Rows rows, const Lanes *lanes) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    if (lanes->count <= FEW_LANES) {
        for (size_t k = 0; k < lanes->count; k++)
            for (size_t row = 0, lane = lanes->lane[k]; row < rows.count; row++)
                target[row][lane] = source[row][k];
        return;
    }
    Groups groups;
    group(lanes, false, &groups);
    for (size_t k = 0; k < groups.count; k++) {
        Vector order = load(groups.order[k]);
        Vector kept = order < 0;
        for (size_t row = 0, spread = groups.at[k].spread, packed = groups.at[k].packed; row < rows.count;
             row++)
            store(&target[row][spread],
                  (load(&target[row][spread]) & kept) | (SHUFFLE(load(&source[row][packed]), order) & ~kept));
    }
}

uint64_t rows_alike(const void *batch, Rows rows, uint32_t count) {
    Row *source = rows_in(batch, rows);
    uint64_t alike = 0;
    for (size_t row = 0; row < rows.count; row++)
        alike |= (uint64_t)(source[row][0] == source[row][count - 1] && row_is_alike(source[row], count))
                 << row;
    return alike;
}

void rows_gather(void *to, size_t first, const void *from, Rows rows, uint64_t alike, const int32_t *lanes,
                 uint32_t count) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    for (size_t row = 0; row < rows.count; row++) {
        uint32_t *out = &target[row][first];
        const uint32_t *in = source[row];
        if (alike >> row & 1U) {
            uint32_t all = in[0];
            for (size_t k = 0; k < count; k++)
                out[k] = all;
        } else {
            SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++) out[k] = in[lanes[k]];
        }
    }
}
