/* A tree over the triangles of meshes. Embree builds it, and bvh_query.c walks it for a whole batch in step.
 */
#ifndef TRANSPORT_BVH_H
#define TRANSPORT_BVH_H

#include "transport/accelerator.h"

#if SHEAF_WIDTH >= 8
#define BRANCHES 8U /* children of a node, and triangles of a leaf */
#else
#define BRANCHES 4U
#endif
enum { BVH_DEPTH = 32 };

typedef float Floats __attribute__((vector_size(4 * BRANCHES)));
typedef int32_t Ints __attribute__((vector_size(4 * BRANCHES)));

/* A link is the index of a node's or a leaf's first cache line, times two, plus one for a leaf. */
typedef struct SHEAF_ALIGNED {
    Floats sides[3][2]; /* by axis: low, high. A child that is absent is inside out. */
    Ints links;
} Branch;

typedef struct SHEAF_ALIGNED {
    Floats corners[3][3]; /* by corner and axis. A triangle that is absent is a point. */
    Ints numbers;         /* among all the tree's triangles */
} Leaf;

typedef struct SHEAF_ALIGNED {
    char bytes[64];
} Line;

struct Bvh {
    Line *lines; /* the root comes first */
    size_t line_count;
    int32_t root;
    uint32_t *firsts; /* by shape: the number of its first triangle */
    int32_t *shapes;  /* by triangle */
    uint32_t triangle_count;
};

#endif
