/* A render that goes on from call to call, for as long as the scene's signature stays the same. */
#ifndef LIBRARY_ACCUMULATION_H
#define LIBRARY_ACCUMULATION_H

#include "render/render.h"
#include "render/take.h"

/* Zero at first, but for the recollection. The take's tree may be edited at any time. */
typedef struct {
    Take take;
    Tree *origin;               /* what the scene was built from, if another tree has been loaded since */
    char *signature;            /* of the scene and the plan; NULL if they are of no use */
    Render *render;             /* or NULL */
    Recollection *recollection; /* outlives every render */
} Accumulation;

/* Takes over the tree, which may be NULL. */
void accumulation_load(Accumulation *accumulation, Tree *tree);

/* Whether the scene and the plan are right for the tree. If so, they take its limits and its exposure. */
bool accumulation_is_current(Accumulation *accumulation, const Registry *registry);

/* Leaves a render of the tree with no more than its number of passes: the old one, if that will do. */
bool accumulation_prepare(Accumulation *accumulation, const Registry *registry, unsigned threads,
                          GError **error);

/* The first drops the passes, and the second all but the tree. */
void accumulation_restart(Accumulation *accumulation);
void accumulation_strike(Accumulation *accumulation);

#endif
