/* Fog that differs from place to place. Two calls describe it, and tracking.h does the rest. */
#ifndef SHEAF_UNEVEN_H
#define SHEAF_UNEVEN_H

#include <sheaf/maths/vec3.h>
#include <sheaf/traits.h>

/* The next stretch of each ray on which sigma_t keeps between two bounds, in every colour. */
typedef struct SHEAF_ALIGNED sheaf_bounds {
    uint32_t count;
    sheaf_vec3s origin, direction;
    float from[SHEAF_BATCH];
    float until[SHEAF_BATCH];                  /* out: above `from`; SHEAF_FAR if nothing changes any more */
    float low[SHEAF_BATCH], high[SHEAF_BATCH]; /* out */
} sheaf_bounds;

/* The fog at points, per unit length. */
typedef struct SHEAF_ALIGNED sheaf_coefficients {
    uint32_t count;
    sheaf_vec3s position;
    sheaf_vec3s sigma_s, sigma_t; /* out */
} sheaf_coefficients;

/* A medium with a Henyey-Greenstein phase function, whose flights all give the same `extinction`. */
#define SHEAF_TRAIT_UNEVEN "sheaf.uneven/1"
typedef struct sheaf_uneven {
    /* Put the struct first in the instance, and `fog` leads back to that. */
    void (*bound)(const struct sheaf_uneven *fog, sheaf_bounds *batch);
    void (*measure)(const struct sheaf_uneven *fog, sheaf_coefficients *batch);
    sheaf_vec3 most;  /* sigma_t is nowhere greater */
    float extinction; /* a typical sigma_t; above 0 unless `most` is zero */
    float g;
    float work;   /* nanoseconds to measure a point */
    bool grey;    /* sigma_s and sigma_t are each alike in all colours */
    bool bounded; /* there is no fog outside the box */
    sheaf_box box;
} sheaf_uneven;

#endif
