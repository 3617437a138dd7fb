/* Emission that is aimed at glass and mirrors, for `splat` and `surface-photon-map`. */
#ifndef SPLAT_AIM_H
#define SPLAT_AIM_H

#include <sheaf/walk.h>

enum { DRAW_DIRECTION, DRAW_PLACE, DRAW_LIGHT, DRAW_HERO, DRAW_LENS }; /* dimensions before the walk's */

#define MOST_TARGETS 8
#define MOST_RUNGS 6

typedef struct {
    sheaf_vec3 centre;
    float radius;
} Target;

/* A sphere that distant light is sent through. */
typedef struct {
    Target sphere;
    float chance; /* among those of its kind */
    bool glass;
} Window;

/* The targets that are not vast, then a ladder of spheres from what is in view up to the whole scene. */
typedef struct {
    uint32_t count; /* 0 unless a light is distant */
    Window at[MOST_TARGETS + MOST_RUNGS];
    float compact; /* the share of the targets that are among them */
} Windows;

/* Spheres that hold all glass and mirrors. */
typedef struct {
    uint32_t count;
    Target at[MOST_TARGETS];
    float *on_target; /* by light: the share of its power that meets them anyway. The owner frees it. */
    Windows windows;
} Targets;

/* Light paths in flight. */
typedef struct {
    const Targets *targets;
    sheaf_job *job;
    /* By lane: where each began, and the flux that a throughput of 1 stands for. */
    sheaf_emission lamp;
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_ALIGNED float flux[SHEAF_BATCH];
    sheaf_pair lens[SHEAF_BATCH]; /* the point of it that sees the whole path */
} Volley;

bool find_targets(Targets *targets, const sheaf_scene *scene);
void start_volley(Volley *volley, sheaf_walk *walk, uint32_t first, uint32_t count);
/* Per steradian, of the directions in `lamp` (which the light has evaluated) in a mixed job. For a distant
 * light it is also per area across them. */
void emission_density(const Targets *targets, const sheaf_job *job, const int32_t *light,
                      const sheaf_emission *lamp, float *density);

/* afar.c. `at_glass` is the share of each lane's paths that should meet the targets. */
Windows find_windows(const Targets *targets, const sheaf_scene *scene);
/* Gives each lane with a distant light a point for its ray to go through, and says in which window. */
void draw_lines(Volley *volley, const sheaf_walk *walk, const float *at_glass, int32_t *drawn);
/* Multiplies their density by that of the point, per area across the ray. */
void weigh_lines(const Windows *windows, const sheaf_scene *scene, const int32_t *light,
                 const sheaf_emission *lamp, const float *at_glass, const int32_t *drawn, float *density);

#endif
