/* A tree over the triangles of meshes, or over instances that each lead into such a tree. Embree builds it,
 * and bvh_query.c walks it for a whole batch in step. */
#ifndef TRANSPORT_BVH_H
#define TRANSPORT_BVH_H

#include "transport/index.h"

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

/* The leaf of a tree of instances. */
typedef struct SHEAF_ALIGNED {
    sheaf_mat3 to_own;
    sheaf_vec3 origin;
    const Bvh *tree;
    int32_t first_shape;
} Gate;

typedef struct SHEAF_ALIGNED {
    char bytes[64];
} Line;

struct Bvh {
    Line *lines; /* the root comes first */
    size_t line_count;
    int32_t root;
    sheaf_vec3 low, high;
    uint32_t *firsts; /* by shape: the number of its first triangle */
    int32_t *shapes;  /* by triangle */
    uint32_t triangle_count;
    GHashTable *trees; /* instead of those three, over instances: what they lead into, by its meshes */
};

/* What a tree is made of. */
typedef struct {
    size_t count;
    bool singly; /* one to a leaf, and not BRANCHES */
    size_t leaf_bytes;
    void (*bound)(const void *context, uint32_t number, sheaf_vec3 *low, sheaf_vec3 *high);
    void (*fill)(const void *context, const uint32_t *numbers, uint32_t count, void *leaf);
    const void *context;
} Foliage;

/* bvh_build.c: gives a tree its lines. */
bool bvh_grow(Bvh *bvh, RTCDevice device, const Foliage *foliage, GError **error);

/* bvh_meshes.c: of the shapes that are `chosen`; or of all, if that is NULL. */
Bvh *bvh_of_meshes(RTCDevice device, const sheaf_shape *const *shapes, uint32_t count, const bool *chosen,
                   GError **error);

#endif
