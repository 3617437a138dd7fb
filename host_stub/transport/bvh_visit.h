/* One ray at one node of a tree. A visit has no branch that depends on the boxes. */
#ifndef TRANSPORT_BVH_VISIT_H
#define TRANSPORT_BVH_VISIT_H

#include <float.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "transport/bvh.h"
#include "transport/rows.h"

enum { STACK = (BRANCHES - 1) * BVH_DEPTH + BRANCHES + 1 };

static const float LEAST = 1e-18F; /* of a direction's parts, so that their inverses are finite */
static const float WIDENING = 1 + 6 * FLT_EPSILON; /* makes up for the rounding of a box's test */

SHEAF_INLINE Floats all(float value) {
    return value - (Floats){0};
}

SHEAF_INLINE Floats either(Ints first, Floats a, Floats b) {
    return (Floats)((first & (Ints)a) | (~first & (Ints)b));
}

#if defined(__AVX2__)
#define least _mm256_min_ps
#define most _mm256_max_ps
#define signs _mm256_movemask_ps
#elif defined(__SSE2__)
#define least _mm_min_ps
#define most _mm_max_ps
#define signs _mm_movemask_ps
#else
#define least(a, b) either((a) < (b), a, b)
#define most(a, b) either((a) > (b), a, b)
#define signs(a)                                                                      \
    (((Ints)(a))[0] >> 31 & 1 | ((Ints)(a))[1] >> 31 & 2 | ((Ints)(a))[2] >> 31 & 4 | \
     ((Ints)(a))[3] >> 31 & 8)
#endif

#if BRANCHES == 8
static const Ints LANES = {0, 1, 2, 3, 4, 5, 6, 7};
#else
static const Ints LANES = {0, 1, 2, 3};
#endif

/* One stage of Batcher's sorting network: each lane meets the one at its number xor `partner`. */
SHEAF_INLINE Floats exchange(Floats keys, int32_t partner, int32_t upper) {
    const Floats others = (Floats)SHUFFLE((Ints)keys, LANES ^ partner);
    return either((LANES & upper) == 0, most(keys, others), least(keys, others));
}

SHEAF_INLINE Floats descending(Floats keys) {
    keys = exchange(exchange(exchange(keys, 1, 1), 3, 2), 1, 1);
    return BRANCHES == 4 ? keys : exchange(exchange(exchange(keys, 7, 4), 2, 2), 1, 1);
}

typedef struct {
    float origin[3], pace[3], direction[3];
    uint32_t backward[3];
    float reach;
    const Line *lines;
    int32_t link, number; /* what it visits next; the triangle that it has hit, or SHEAF_NONE */
    const Gate *gate;     /* the instance that has that triangle */
    uint32_t height;      /* of its stack, whose first entry ends the walk */
    int32_t links[STACK];
    float entries[STACK]; /* the distance to each */
} Ray;

/* Stacks the children that the ray meets, with the nearest on top unless `any` hit will do. Returns the new
 * height. */
SHEAF_INLINE uint32_t visit_branch(const Branch *branch, Ray *ray, bool any) {
    /* Not 0: with its tag that would be a denormal number, which comparisons flush. */
    Floats enter = all(LEAST * LEAST), leave = all(ray->reach);
    for (size_t k = 0; k < 3; k++) {
        enter = most(enter, (branch->sides[k][ray->backward[k]] - ray->origin[k]) * ray->pace[k]);
        leave = least(leave, (branch->sides[k][1 - ray->backward[k]] - ray->origin[k]) * ray->pace[k]);
    }
    const Ints met = enter <= leave * WIDENING;
    const Ints tagged =
        ((Ints)either(met, enter * (1 / (WIDENING * WIDENING * WIDENING)), all(-1)) & -(int32_t)BRANCHES) |
        LANES;
    const unsigned chosen = (unsigned)signs((Floats)met);
    const Floats keys = any ? all(0) : descending((Floats)tagged);
    Ints order = (Ints)keys;
    if (any)
        memcpy(&order, &(Whole[]){packing_order(chosen)}, sizeof order);
    const Ints links = SHUFFLE(branch->links, order);
    const uint32_t height = ray->height;
    memcpy(&ray->links[height], &links, sizeof links);
    memcpy(&ray->entries[height], &keys, sizeof keys);
    return height + (uint32_t)__builtin_popcount(chosen);
}

typedef struct {
    Floats x, y, z;
} Vectors;

SHEAF_INLINE Vectors minus(Vectors a, Vectors b) {
    return (Vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

SHEAF_INLINE Vectors cross(Vectors a, Vectors b) {
    return (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

SHEAF_INLINE Floats dot(Vectors a, Vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* On which side the ray passes an edge. It only changes its sign with the order of the ends, so no ray slips
 * between two triangles. */
SHEAF_INLINE Floats side_of(Vectors from, Vectors to, Vectors direction) {
    return dot(cross(minus(to, from), (Vectors){to.x + from.x, to.y + from.y, to.z + from.z}), direction);
}

SHEAF_INLINE Vectors corner_of(const Leaf *leaf, size_t k) {
    return (Vectors){leaf->corners[k][0], leaf->corners[k][1], leaf->corners[k][2]};
}

/* Returns whether the ray hits a triangle within its reach. */
SHEAF_INLINE bool visit_leaf(const Leaf *leaf, Ray *ray, bool any) {
    const Vectors origin = {all(ray->origin[0]), all(ray->origin[1]), all(ray->origin[2])};
    const Vectors direction = {all(ray->direction[0]), all(ray->direction[1]), all(ray->direction[2])};
    const Vectors first = corner_of(leaf, 0), second = corner_of(leaf, 1), third = corner_of(leaf, 2);
    const Vectors a = minus(first, origin), b = minus(second, origin), c = minus(third, origin);
    const Floats u = side_of(a, b, direction), v = side_of(b, c, direction), w = side_of(c, a, direction);
    const Floats slack = (Floats)((Ints)(u + v + w) & INT32_MAX) * FLT_EPSILON;
    const Vectors normal = cross(minus(second, first), minus(third, first));
    const Floats distances = dot(a, normal) / dot(direction, normal);
    const Ints hit = ((least(u, least(v, w)) >= -slack) | (most(u, most(v, w)) <= slack)) & (distances > 0) &
                     (distances < ray->reach);
    if (any)
        return signs((Floats)hit);
    for (unsigned rest = (unsigned)signs((Floats)hit); rest; rest &= rest - 1) {
        const int k = __builtin_ctz(rest);
        ray->number = distances[k] < ray->reach ? leaf->numbers[k] : ray->number;
        ray->reach = sheaf_min(distances[k], ray->reach);
    }
    return false;
}

#endif
