/* Emission that is aimed at glass and mirrors, for `splat` and `surface-photon-map`. */
#ifndef SPLAT_AIM_H
#define SPLAT_AIM_H

#include <sheaf/walk.h>

#define MOST_TARGETS 8

typedef struct {
    sheaf_vec3 centre;
    float radius;
} Target;

/* Spheres that hold all glass and mirrors. */
typedef struct {
    uint32_t count;
    Target at[MOST_TARGETS];
    float *on_target; /* by light: the share of its power that meets them anyway. The owner frees it. */
} Targets;

/* Light paths in flight. */
typedef struct {
    const Targets *targets;
    sheaf_job *job;
    /* By lane: where each began, and the flux that a throughput of 1 stands for. */
    sheaf_emission lamp;
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_ALIGNED float flux[SHEAF_BATCH];
} Volley;

bool find_targets(Targets *targets, const sheaf_scene *scene);
void start_volley(Volley *volley, sheaf_walk *walk, uint32_t first, uint32_t count);
/* Per steradian, of the directions in `lamp` (which the light has evaluated) in a mixed job. */
void emission_density(const Targets *targets, const sheaf_job *job, const int32_t *light,
                      const sheaf_emission *lamp, float *density);

#endif
