/* The lamp of each lane, for members that solve for the point on it. */
#ifndef ROSTER_QUADS_H
#define ROSTER_QUADS_H

#include <sheaf/traits.h>

#include "roster.h"

typedef struct {
    sheaf_vec3s corner, edges[3]; /* all zero for another kind of light; only a box has the third edge */
} Quads;

typedef struct {
    sheaf_dvec3 corner, edge_u, edge_v, normal;
    double area;
} Quad;

typedef sheaf_box Frame(const sheaf_object *light);

static inline sheaf_box quad_of(const sheaf_object *light) {
    const sheaf_parallelogram *quad = sheaf_trait(light, SHEAF_TRAIT_PARALLELOGRAM);
    return quad ? (sheaf_box){quad->corner, {quad->edge_u, quad->edge_v}} : (sheaf_box){0};
}

SHEAF_INLINE void frame_put(Quads *quads, size_t k, sheaf_box frame) {
    vec3_put(&quads->corner, k, frame.corner);
    vec3_put(&quads->edges[0], k, frame.edges[0]);
    vec3_put(&quads->edges[1], k, frame.edges[1]);
    vec3_put(&quads->edges[2], k, frame.edges[2]);
}

/* With `lanes`, frame k is that of segment lanes[k]. */
static inline void find_frames(const sheaf_scene *scene, const sheaf_segments *segments,
                               const uint32_t *lanes, uint32_t count, Frame *frame_of, Quads *quads) {
    int32_t known = segments->light[0];
    sheaf_box frame = frame_of(&scene->lights[known].object);
    SHEAF_LANES(k, count)
        frame_put(quads, k, frame);
    for (size_t k = 0; scene->light_count > 1 && k < count; k++) {
        int32_t light = segments->light[lanes ? lanes[k] : k];
        if (light != known)
            frame = frame_of(&scene->lights[known = light].object);
        frame_put(quads, k, frame);
    }
}

static inline void find_quads(const sheaf_scene *scene, const sheaf_segments *segments, const uint32_t *lanes,
                              uint32_t count, Quads *quads) {
    find_frames(scene, segments, lanes, count, quad_of, quads);
}

SHEAF_INLINE Quad quad_from(sheaf_dvec3 corner, sheaf_vec3 edge_u, sheaf_vec3 edge_v) {
    Quad quad = {corner, vec3_widen(edge_u), vec3_widen(edge_v)};
    sheaf_dvec3 area = dvec3_cross(quad.edge_u, quad.edge_v);
    quad.area = dvec3_length(area);
    quad.normal = dvec3_scale(area, 1 / quad.area);
    return quad;
}

SHEAF_INLINE Quad quad_at(const Quads *quads, size_t k) {
    return quad_from(vec3_widen(vec3_at(&quads->corner, k)), vec3_at(&quads->edges[0], k),
                     vec3_at(&quads->edges[1], k));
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
