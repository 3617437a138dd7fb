/* The lamp of each lane, for members that solve for the point on it. */
#ifndef ROSTER_QUADS_H
#define ROSTER_QUADS_H

#include <sheaf/traits.h>

#include "roster.h"

typedef struct {
    sheaf_vec3s corner, edge_u, edge_v; /* all zero for another kind of light */
} Quads;

typedef struct {
    sheaf_dvec3 corner, edge_u, edge_v, normal;
    double area;
} Quad;

static inline sheaf_parallelogram quad_of(const sheaf_scene *scene, int32_t light) {
    const sheaf_parallelogram *trait = sheaf_trait(&scene->lights[light].object, SHEAF_TRAIT_PARALLELOGRAM);
    return trait ? *trait : (sheaf_parallelogram){0};
}

SHEAF_INLINE void quad_put(Quads *quads, size_t k, sheaf_parallelogram quad) {
    vec3_put(&quads->corner, k, quad.corner);
    vec3_put(&quads->edge_u, k, quad.edge_u);
    vec3_put(&quads->edge_v, k, quad.edge_v);
}

/* With `lanes`, quad k is that of segment lanes[k]. */
static inline void find_quads(const sheaf_scene *scene, const sheaf_segments *segments, const uint32_t *lanes,
                              uint32_t count, Quads *quads) {
    int32_t known = segments->light[0];
    sheaf_parallelogram quad = quad_of(scene, known);
    SHEAF_LANES(k, count)
        quad_put(quads, k, quad);
    for (size_t k = 0; scene->light_count > 1 && k < count; k++) {
        int32_t light = segments->light[lanes ? lanes[k] : k];
        if (light != known)
            quad = quad_of(scene, known = light);
        quad_put(quads, k, quad);
    }
}

SHEAF_INLINE Quad quad_at(const Quads *quads, size_t k) {
    Quad quad = {vec3_widen(vec3_at(&quads->corner, k)), vec3_widen(vec3_at(&quads->edge_u, k)),
                 vec3_widen(vec3_at(&quads->edge_v, k))};
    sheaf_dvec3 area = dvec3_cross(quad.edge_u, quad.edge_v);
    quad.area = dvec3_length(area);
    quad.normal = dvec3_scale(area, 1 / quad.area);
    return quad;
}

/* Follows a photon back from a point to the lamp's plane, and makes that the light of crossing k. The
 * crossing is at `distance` if the photon came from the lamp itself, and is none otherwise. */
SHEAF_INLINE void trace_back(Quad quad, sheaf_dvec3 point, sheaf_dvec3 emitted, double distance,
                             sheaf_crossings *crossings, size_t k) {
    double travel = dvec3_dot(dvec3_sub(point, quad.corner), quad.normal) / dvec3_dot(emitted, quad.normal);
    sheaf_dvec3 start = dvec3_step(point, emitted, -travel);
    sheaf_dvec3 turned = dvec3_cross(quad.normal, dvec3_sub(start, quad.corner));
    double u = dvec3_dot(turned, quad.edge_v);
    double v = -dvec3_dot(turned, quad.edge_u);
    bool lit = (travel > 0) & (sheaf_dmin(u, v) >= 0) & (sheaf_dmax(u, v) <= quad.area);
    crossings->distance[k] = lit ? distance : -1;
    dvec3_put(&crossings->light_position, k, start);
}

#endif
