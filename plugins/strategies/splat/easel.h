/* A tile while beams are drawn on it. */
#ifndef SPLAT_EASEL_H
#define SPLAT_EASEL_H

#include "smoke.h"

/* Samples that wait for a true ray. */
typedef struct SHEAF_ALIGNED {
    sheaf_rays rays;
    sheaf_vec3s value;
    sheaf_pair lens[SHEAF_BATCH];
    sheaf_vec3s lit;         /* optical depth of the beam up to the sample */
    sheaf_vec3s assumed;     /* that of the way to the eye */
    sheaf_vec3s shown;       /* the factor that it was drawn with besides: 0 if it counted as hidden */
    float rate[SHEAF_BATCH]; /* at which such samples are checked */
    float care;
    int32_t pixel[SHEAF_BATCH], step[SHEAF_BATCH], axis[SHEAF_BATCH], medium[SHEAF_BATCH],
        mirror[SHEAF_BATCH];
} Checks;

typedef struct {
    sheaf_job *job;
    const sheaf_tile *tile;
    const float *clear, *hidden, *enter;
    const float *mirror, *tint[3]; /* NULL unless the beams are seen in mirrors */
    bool walled; /* the fog begins at `enter`: the camera stands outside it, or is orthographic */
    const Veil *veils;
    const sheaf_uneven *smoke; /* that the run is in, or NULL */
    Shade shade;
    Checks checks, careful;
} Easel;

SHEAF_INLINE void add_across(sheaf_pixel *first, int32_t stride, const sheaf_filter *filter, int32_t span,
                             int32_t step, sheaf_pixel value) {
    for (int32_t k = 0; k < span; k++)
        first[(ptrdiff_t)k * stride] += value * filter->weight[(span - 1 - k) * SHEAF_FILTER_STEPS + step];
}

SHEAF_INLINE sheaf_vec3 tint_at(const Easel *easel, int32_t cell) {
    return vec3_of(easel->tint[0][cell], easel->tint[1][cell], easel->tint[2][cell]);
}

/* audit.c */
void begin_checks(Easel *easel);
void check(Easel *easel, const Run *run, int32_t k, float rate);
void audit_run(Easel *easel, const Run *run); /* checks a few of the samples that are not in doubt */
void finish_checks(Easel *easel);

#endif
