/* Triangles that are tested against every ray of a batch, one after another. */
#ifndef TRANSPORT_FACETS_H
#define TRANSPORT_FACETS_H

#include "transport/accelerator.h"

enum { MOST_FACETS = 128 };

/* A linear function of position. */
typedef struct {
    sheaf_vec3 slope;
    float offset;
} Linear;

/* A triangle or, with the next one, a parallelogram. */
typedef struct {
    Linear height; /* 0 in its plane */
    Linear u, v;   /* along its edges, widened by their rounding so that no ray slips between triangles */
    float most;    /* of u + v in the triangle, and of either in the parallelogram */
    bool paired;
    /* How far beyond its plane rays meet it. In one plane with other shapes, a lamp comes first and an
     * interface last. */
    float setback;
    int32_t shape;
    uint32_t triangle;
    bool ghost;
} Facet;

typedef struct {
    uint32_t count;
    sheaf_vec3 low, high;
    bool is_stone;
    Facet at[MOST_FACETS];
} Facets;

/* 1 for a lamp, -1 for an interface, else 0. */
float precedence_of(const sheaf_scene *scene, const sheaf_shape *shape);
void list_facets(Facets *list, const sheaf_scene *scene, int32_t shape);

/* As accelerator_query. The second first gathers the rays that meet the list's box. */
double facets_query(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest);
double facets_query_within(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest);

/* stone.c: for a list that is one convex mesh. */
bool is_stone(const Facets *list, const sheaf_scene *scene);
double stone_query(const Facets *list, const sheaf_rays *rays, bool any, Nearest *nearest);

SHEAF_INLINE Wide linear_at(Linear linear, Wide3 point) {
    return linear.offset + linear.slope.x * point.x + linear.slope.y * point.y + linear.slope.z * point.z;
}

SHEAF_INLINE void note_hit(Nearest *nearest, size_t i, bool hit, bool any, float distance, int32_t shape,
                           uint32_t triangle) {
    float before = nearest->distance[i];
    nearest->distance[i] = hit ? (any ? -INFINITY : distance) : before;
    if (!any) {
        nearest->shape[i] ^= (nearest->shape[i] ^ shape) & -(int32_t)hit;
        nearest->triangle[i] ^= (nearest->triangle[i] ^ triangle) & -(uint32_t)hit;
    }
}

#endif
