/* The sums of a render, cut into one slice for each rank. A slice has a piece of every array. */
#ifndef RENDER_SLICES_H
#define RENDER_SLICES_H

#include "render/limits.h"
#include "render/state.h"

/* At the start of each slice that a rank sends: how its pass went. */
typedef struct {
    uint64_t finished, work;
    double stored[STORES];
} Report;

typedef struct {
    Render *render;
    GArray *pieces;
    unsigned count;
    size_t words;              /* in each slice */
    uint64_t *sent, *received; /* `count` slices each */
    uint64_t *totals;          /* this rank's slice */
} Slices;

Slices slices_new(Render *render, const GArray *state, unsigned count);
void slices_clear(Slices *slices);

/* Moves the render's sums into `sent`, and leaves zeros. */
void slices_cut(Slices *slices, const Report *report);

/* Adds the first so many of `received` to the totals, in order. */
void slices_add(Slices *slices, unsigned count);

/* Makes `received` the render's sums. */
void slices_join(Slices *slices);

static inline const Report *slices_report(const Slices *slices, unsigned rank) {
    return (const Report *)(slices->received + rank * slices->words);
}

#endif
