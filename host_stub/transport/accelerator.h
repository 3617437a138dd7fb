/* Ray queries. A few large, simple shapes (walls, lamps, balls) are tested against every ray of a batch at
 * once, which is several times quicker than any tree. Large, still meshes are in a tree that a batch walks in
 * step, and so are instances. Embree has the rest, and sees only the rays that meet their bounding box. */
#ifndef TRANSPORT_ACCELERATOR_H
#define TRANSPORT_ACCELERATOR_H

#include <sheaf/rays.h>

#include "base/message.h"
#include "plan/handover.h"
#include "transport/rows.h"

typedef struct Accelerator Accelerator;

/* By lane. A query lowers `distance`, which begins as the ray's length; a blocked shadow ray gets -infinity.
 */
typedef struct SHEAF_ALIGNED {
    float distance[SHEAF_BATCH];
    int32_t shape[SHEAF_BATCH];
    uint32_t triangle[SHEAF_BATCH];
} Nearest;

/* A lamp that stops no ray and bounds no medium, which shadow rays need not meet. */
static inline bool is_ghost(const sheaf_scene *scene, const sheaf_shape *shape) {
    return shape->light != SHEAF_NONE && sheaf_shape_lobes(scene, shape) == SHEAF_LOBE_PASS;
}

/* It takes the indices of `before`, which may be NULL. */
Accelerator *accelerator_new(const sheaf_scene *scene, Accelerator *before, Handover *handover,
                             GError **error);
void accelerator_free(Accelerator *accelerator);
size_t accelerator_bytes(const Accelerator *accelerator);

/* With `any`, it only finds out which rays are blocked. Returns its work. */
double accelerator_query(const Accelerator *accelerator, const sheaf_rays *rays, bool any, Nearest *nearest);

/* bvh.h: of the meshes that are `chosen`. */
typedef struct Bvh Bvh;
Bvh *bvh_new(const sheaf_scene *scene, const bool *chosen, unsigned threads, GError **error);
void bvh_free(Bvh *bvh);
size_t bvh_bytes(const Bvh *bvh);
double bvh_query(const Bvh *bvh, const sheaf_rays *rays, bool any, Nearest *nearest);
/* The same of all shapes with a placement. It shares what it can with `before`, which may be NULL. */
Bvh *bvh_of_instances(const sheaf_scene *scene, const Bvh *before, Handover *handover, GError **error);
double bvh_query_instances(const Bvh *bvh, const sheaf_rays *rays, bool any, Nearest *nearest);

/* index.c and embree.c: the shapes that are `chosen`. */
struct RTCDeviceTy *embree_start(unsigned threads, GError **error);
bool is_unmoved(const sheaf_shape *old, const sheaf_shape *new);
typedef struct Index Index;
/* `*index` is NULL, or that of the frame before. Free it also after a refusal. */
bool index_make(Index **index, const sheaf_scene *scene, const bool *chosen, Handover *handover,
                GError **error);
void index_free(Index *index);
size_t index_bytes(const Index *index);
double index_query(const Index *index, const sheaf_rays *rays, bool any, Nearest *nearest);

/* The rays that meet a box. Embree must never see one that is not finite. */
SHEAF_INLINE Lanes rays_within(sheaf_vec3 least, sheaf_vec3 most, const sheaf_rays *rays,
                               const Nearest *nearest) {

    SHEAF_ALIGNED int32_t meets[SHEAF_BATCH] = {0};
    SHEAF_LANES(i, rays->count) {
        sheaf_vec3 origin = vec3_at(&rays->origin, i);
        sheaf_vec3 direction = vec3_at(&rays->direction, i);
        sheaf_vec3 pace = {1 / direction.x, 1 / direction.y, 1 / direction.z};
        sheaf_vec3 low = vec3_mul(vec3_sub(least, origin), pace);
        sheaf_vec3 high = vec3_mul(vec3_sub(most, origin), pace);
        float enter = vec3_largest(
            vec3_of(sheaf_min(low.x, high.x), sheaf_min(low.y, high.y), sheaf_min(low.z, high.z)));
        float leave = -vec3_largest(
            vec3_of(-sheaf_max(low.x, high.x), -sheaf_max(low.y, high.y), -sheaf_max(low.z, high.z)));
        bool misses = sheaf_max(enter, 0) > sheaf_min(leave, nearest->distance[i]) * (1 + SHEAF_ROUNDING);
        bool sound = vec3_sum(vec3_abs(origin)) + vec3_sum(vec3_abs(direction)) < SHEAF_FAR;
        meets[i] = !misses & sound & (nearest->distance[i] > 0);
    }
    return lanes_with(meets, true, rays->count);
}

/* The first positive distance at which a ray meets a sphere, or infinity. Measuring from the point of
 * closest approach keeps small, distant spheres precise. */
SHEAF_INLINE float sphere_distance(const sheaf_shape *sphere, sheaf_vec3 origin, sheaf_vec3 direction) {
    sheaf_vec3 from = mat3_apply(&sphere->to_unit, vec3_sub(origin, sphere->centre));
    sheaf_vec3 along = mat3_apply(&sphere->to_unit, direction);
    float scale = 1 / vec3_dot(along, along);
    float closest = -vec3_dot(from, along) * scale;
    sheaf_vec3 miss = vec3_step(from, along, closest);
    float room = 1 - vec3_dot(miss, miss);
    float half_chord = sheaf_root(room * scale);
    float distance = closest > half_chord ? closest - half_chord : closest + half_chord;
    return (room > 0) & (distance > 0) ? distance : INFINITY;
}

/* The same for a ground. This form of the root subtracts nothing but the two squares, in doubles. */
SHEAF_INLINE float ground_distance(const sheaf_ground *ground, sheaf_vec3 origin, sheaf_vec3 direction) {
    sheaf_dvec3 from = dvec3_sub(vec3_widen(origin), ground->centre);
    double excess = sheaf_dmax(dvec3_dot(from, from) - ground->radius * ground->radius, 0);
    double descent = -dvec3_dot(from, vec3_widen_unit(direction));
    double room = descent * descent - excess;
    float distance = (float)(excess / (descent + sheaf_droot(room)));
    return ((float)descent > 0) & ((float)room > 0) ? distance : INFINITY;
}

#endif
