/* Media: what happens to light between surfaces. */
#ifndef SHEAF_MEDIUM_H
#define SHEAF_MEDIUM_H

#include <sheaf/material.h>

/* A straight stretch inside one medium. `length` may be 0 or SHEAF_FAR. Where a medium has no closed form,
 * `transmittance` and `scattering` are unbiased estimates (tracking.h). */
typedef struct SHEAF_ALIGNED sheaf_flight {
    uint32_t count;
    float care;         /* transmit: above 1, an estimate should have that many times less variance */
    uint32_t overflows; /* the medium adds the flights that it gave up on, and the host reports them */
    float work;         /* it adds its nanoseconds, as in sheaf_job, if they are many */
    sheaf_moments moment;
    sheaf_vec3s origin, direction;
    float length[SHEAF_BATCH];
    uint32_t seed[SHEAF_BATCH]; /* of random numbers without limit. The host's own calls set it, and `care` */
    float u[SHEAF_BATCH];       /* collide: uniform in [0, 1) */
    sheaf_vec3s
        carried; /* collide: the walk's throughput. It may steer the draw, and a colour of 0 is not needed. */
    sheaf_vec3s transmittance; /* out: over the whole length */
    /* Out. transmit: sigma_s at the far end. collide: the transmittance up to `distance`, times sigma_s
     * there, over the density of `distance`; its mean is the share of light that scatters on the stretch. */
    sheaf_vec3s scattering;
    float distance[SHEAF_BATCH];   /* collide, out: between 0 and `length` */
    float extinction[SHEAF_BATCH]; /* out: a typical sigma_t, the same on every stretch; it steers sampling */
} sheaf_flight;

typedef void sheaf_flight_call(const void *self, sheaf_flight *batch);

typedef struct sheaf_medium {
    uint32_t size;
    bool (*scatters)(const void *self); /* false if it only absorbs */
    sheaf_flight_call *transmit;
    sheaf_flight_call *collide; /* draws a point on the stretch, given that light scatters on it */
    /* The phase function. Light goes straight on when `onward` is opposite to `back`. */
    sheaf_scatter_call *evaluate;
    sheaf_scatter_call *sample;
    /* Once, for a medium that the scene uses, with setup->scene: its camera, lights and shapes are known. It
     * is the last call that may change the instance, or refuse. May be NULL. */
    bool (*settle)(void *self, const sheaf_setup *setup);
} sheaf_medium;

/* A medium that works out by itself what it scatters of one distant light, to all orders. Its other calls
 * scatter nothing. A camera walk takes that for the light and one event in fog, and no light walk finds it.
 */
#define SHEAF_TRAIT_LIT "sheaf.lit/1"
typedef struct sheaf_lit {
    int32_t light;
    sheaf_flight_call
        *gather; /* gives only `scattering`: the radiance that the stretch sends to its origin */
} sheaf_lit;

/* A medium with a say in the image's alpha, when the camera is in it. */
#define SHEAF_TRAIT_HOLDOUT "sheaf.holdout/1"
typedef struct sheaf_holdout {
    /* On a camera ray, `scattering` is the share of it that ends in parts which are holes in the alpha, and
     * `transmittance` the share that gets through. NULL if nothing is a hole. */
    sheaf_flight_call *measure;
    bool black_beyond; /* the clear colour does not show through the medium */
    bool clear_ground; /* its SHEAF_TRAIT_GROUND is such a hole */
} sheaf_holdout;

#endif
