/* Emission that is aimed at glass and mirrors, and steered by what the host has learnt. */
#ifndef SPLAT_AIM_H
#define SPLAT_AIM_H

#include <sheaf/walk.h>

enum { DRAW_DIRECTION, DRAW_PLACE, DRAW_WITHIN, DRAW_HERO, DRAW_LENS }; /* dimensions before the walk's */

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
    float *on_target; /* by light: the share of its power that meets them anyway */
    double *borders;  /* the sums of the lights' chances, from 0 */
    Windows windows;
} Targets;

/* Light paths in flight. */
typedef struct {
    const Targets *targets;
    sheaf_job *job;
    /* By lane: where each began, and the flux that a throughput of 1 stands for. */
    sheaf_emission lamp;
    sheaf_lots lots;
    float steered[2][SHEAF_BATCH]; /* for the direction or, from a distant light, the line */
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_ALIGNED float flux[SHEAF_BATCH];
    sheaf_pair lens[SHEAF_BATCH]; /* the point of it that sees the whole path */
} Volley;

/* For a plugin whose instance is, or begins with, its Targets. */
bool targets_init(void *self, const sheaf_setup *setup);
void targets_destroy(void *self);

void start_volley(Volley *volley, const Targets *targets, sheaf_job *job, sheaf_walk *walk, uint32_t first,
                  uint32_t count);
/* Of the first ray of each path in a mixed job, per steradian and area across it, as if it were not steered.
 */
void ray_density(const Targets *targets, sheaf_job *job, const sheaf_ends *ends, float *density);

static inline void credit_light(sheaf_job *job, uint64_t tag, sheaf_pair pixel, sheaf_vec3 value,
                                float times) {
    const float luminance = vec3_luminance(value);
    if (luminance != 0)
        job->host->credit(job, tag, pixel, times * luminance * luminance);
}

/* places.c */
double *find_borders(const sheaf_scene *scene);
/* Fills in the volley's lots, lights and steered numbers. */
void take_places(Volley *volley, uint32_t first, uint32_t count);

/* afar.c. `at_glass` is the share of each lane's paths that should meet the targets. */
Windows find_windows(const Targets *targets, const sheaf_scene *scene);
/* Gives each lane with a distant light a point for its ray to go through, and says in which window. */
void draw_lines(Volley *volley, const float *at_glass, int32_t *drawn);
/* Multiplies their density by that of the point, per area across the ray. */
void weigh_lines(const Windows *windows, const sheaf_scene *scene, const int32_t *light,
                 const sheaf_emission *lamp, const float *at_glass, const int32_t *drawn, float *density);

#endif
