/* All that a render carries from pass to pass, but for its walkers' memories, as a list of arrays.
 * Checkpoints store them, and ranks add them up. */
#ifndef RENDER_STATE_H
#define RENDER_STATE_H

#include "render/render.h"

typedef enum { FLAGS, FLOATS, DOUBLES, COUNTS } Cells;

typedef struct {
    char name[32];
    Cells cells;
    void *values;
    size_t count;
    /* A pass adds at most once to each value of a sum. So passes that were drawn apart, each onto zeros, add
     * up to the same bits. The other arrays change only when the budget learns. */
    bool is_sum;
    double least, most; /* unless both are 0 */
} Array;

/* Of Array. */
GArray *state_of(Render *render);

static inline size_t cell_bytes(Cells cells) {
    return (const size_t[]){sizeof(bool), sizeof(float), sizeof(double), sizeof(uint64_t)}[cells];
}

static inline size_t array_bytes(const Array *array) {
    return array->count * cell_bytes(array->cells);
}

void cells_add(Cells cells, void *restrict sums, const void *restrict more, size_t count);

bool array_is_in_range(const Array *array);

#endif
