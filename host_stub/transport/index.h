/* What the making of an index, in index.c, shares with its queries, in embree.c. */
#ifndef TRANSPORT_INDEX_H
#define TRANSPORT_INDEX_H

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "transport/accelerator.h"

struct Index {
    RTCDevice device;
    RTCScene scene;
    bool pliable;               /* each mesh has a tree of its own, which can be refitted */
    const sheaf_shape **shapes; /* by the scene's indices; NULL for those that are not in it */
    uint32_t shape_count;
    uint32_t *spheres; /* their shapes' indices. All are one geometry, whose id is `shape_count`; a mesh's id
                          is its shape's index. */
    uint32_t sphere_count;
    struct RTCBounds box;
    double ray_work; /* nanoseconds for a typical ray */
    size_t bytes;
};

RTCGeometry spheres_new(Index *index);

/* A filter by which the first of coincident triangles wins. Embree builds the top of a pliable tree in an
 * order that depends on its threads, and keeps the last that it meets. */
void break_ties(const struct RTCFilterFunctionNArguments *query);

#endif
