/* Beams in uneven fog. */
#ifndef SPLAT_SMOKE_H
#define SPLAT_SMOKE_H

#include <sheaf/uneven.h>

#include "splat.h"

/* The light's leg, pieces.c. A beam's transmittance is estimated once, as a row of pieces that each dim the
 * light evenly. */
typedef struct {
    size_t lane;       /* of the walk */
    float from, to;    /* along its ray */
    float control;     /* sigma_t */
    sheaf_vec3 passed; /* up to `from` */
} Piece;

/* Cuts up the first `reach` of each ray that is in this medium. */
void cut_beams(const Splat *splat, sheaf_job *job, const sheaf_walk *walk, const float *reach, int32_t medium,
               void (*keep)(void *data, Piece piece), void *data);

/* The eye's leg, veil.c. Each pixel has a profile of optical depth through its first medium. Like the depth
 * buffer it is a control, which true rays correct. */
enum { VEIL_KNOTS = 22 };
typedef struct {
    float start, pace; /* the distance of the first knot, and knots per unit length */
    sheaf_vec3 hue;    /* optical depth for each unit of a knot */
    uint16_t knots[VEIL_KNOTS];
} Veil;

/* They follow the other notes, by cell. */
Veil *veils_of(const sheaf_tile *tile);
/* After `survey`. Where a profile is poor, the pixel's clear view ends. */
void survey_smoke(const Splat *splat, sheaf_job *job, const sheaf_tile *tile);

/* What smoke does to the samples of a run. */
typedef struct SHEAF_ALIGNED {
    sheaf_coefficients at;
    float veiled[SHEAF_BATCH]; /* times the veil's hue, the optical depth from the eye */
} Shade;

/* Sets the run's `value`. */
void shade_run(const sheaf_uneven *smoke, const Veil *veils, const sheaf_camera *camera, Run *run,
               Shade *shade);

#endif
