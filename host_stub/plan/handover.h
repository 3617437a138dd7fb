/* How the index of one frame's shapes passes to the next. */
#ifndef PLAN_HANDOVER_H
#define PLAN_HANDOVER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct Stage *before;     /* or NULL. It gives up its index, and its scene must still be there. */
    bool moves;               /* later frames are expected, in which shapes or the camera may */
    unsigned threads;         /* that may build it; 0 is one for each core */
    size_t indexed, refitted; /* out: triangles */
} Handover;

#endif
