/* The swept photon primitives that share this object. Each gives geometry and a density, and nothing else. */
#ifndef ROSTER_ROSTER_H
#define ROSTER_ROSTER_H

#include <sheaf/maths/lobe.h>
#include <sheaf/maths/random.h>

/* Fields of a sheaf_strategy, given what it needs besides fog. */
#define EXACT(needs_) .bias = SHEAF_UNBIASED, .needs = SHEAF_NEEDS_FOG | (needs_)
#define HEAVY_TAILED(needs_) EXACT(needs_), .infinite_variance = true
#define BLURRED(needs_) .bias = SHEAF_CONSISTENT, .needs = SHEAF_NEEDS_FOG | (needs_), .kernel = true

/* The calls of one member of a family, for SHEAF_MEMBER. The family's two functions are inlined with the rest
 * of the arguments, which say what sets this member apart. */
#define CROSS(symbol, family, ...)                                                                 \
    static void symbol##_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) { \
        (void)self;                                                                                \
        family(job, segments, __VA_ARGS__);                                                        \
    }
#define DENSITY(symbol, family, ...)                                                             \
    static void symbol##_density(const void *self, sheaf_job *job, const sheaf_records *records, \
                                 double *result) {                                               \
        (void)self;                                                                              \
        family(job, records, __VA_ARGS__, result);                                               \
    }

extern const sheaf_claim direct_light[], direct_lamplight[];

extern const sheaf_plugin nee_free_flight, sphere, cone, disk, glossy_ring;             /* directions.c */
extern const sheaf_plugin plane_uv, plane_ut, plane_vt, plane_random, plane_continuous; /* planes.c */
extern const sheaf_plugin vertex_hourglass, exit_cone, reflection_cone;                 /* vertices.c */
extern const sheaf_plugin collinear_chain;                                              /* chain.c */
extern const sheaf_plugin tracer_beam, tracer_point;                                    /* tracers.c */
extern const sheaf_plugin ring, arc;                                                    /* curves.c */
extern const sheaf_plugin walk;                                                         /* walk.c */

/* volumes.c */
extern const sheaf_plugin volume_slice_uv, volume_slice_vw, volume_slice_wu, volume_solid;
extern const sheaf_plugin volume_blade_u, volume_blade_v, volume_blade_w;

/* How far a photon goes: less than `median` half of the time, and with a tail that outlasts any fog. */
SHEAF_INLINE double draw_travel(double median, double u) {
    return median * u / (1 - u);
}

SHEAF_INLINE double travel_density(double median, double travel) {
    return median / ((median + travel) * (median + travel));
}

/* A median for photons from a light, in the scene's units. It is not 0 for a light at the eye. */
SHEAF_INLINE double median_from(sheaf_dvec3 light, double least) {
    return vec3_length(dvec3_narrow(light)) + least;
}

/* Makes crossing i that of a kernel about a point, measured from the segment's origin, or none if the segment
 * passes further from it than the radius. */
SHEAF_INLINE void put_if_near(sheaf_dvec3 point, sheaf_dvec3 direction, double radius,
                              sheaf_crossings *crossings, size_t i) {
    double distance = dvec3_dot(point, direction);
    sheaf_dvec3 offset = dvec3_step(point, direction, -distance);
    crossings->distance[i] = dvec3_dot(offset, offset) < radius * radius ? distance : -1;
    vec3_put(&crossings->offset, i, dvec3_narrow(offset));
}

#endif
