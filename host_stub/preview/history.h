/* What the steps of the temporal filter share. */
#ifndef PREVIEW_HISTORY_H
#define PREVIEW_HISTORY_H

#include "base/divide.h"
#include "preview/temporal.h"

enum { TILE = 16 }; /* pixels a side that share a depth of fog; also the rows of a job */

typedef struct {
    sheaf_dvec3 place;
    sheaf_vec3 normal;
    float depth; /* 0 if there is no surface */
    float pixel; /* the width of one there */
} Surface;

/* Light and albedo are averaged apart: a ratio of means stays calm where a noisy albedo is dark. */
typedef struct {
    sheaf_vec3 light, albedo;
    float variance; /* of one frame's level */
    float frames;
} Mean;

/* A pixel was at turn (x, y, 1) + parallax s in the last frame, in homogeneous pixels. The parameter s is the
 * reciprocal of its light's depth, or with parallel rays the depth itself. */
typedef struct {
    sheaf_mat3 turn;
    sheaf_vec3 parallax;
} Motion;

struct Temporal {
    int width, height;
    bool begun;
    View view;
    Affine from_image;
    float pixel_width; /* where w is 1 */
    Surface *surfaces, *old_surfaces;
    Mean *history[SIGNALS];  /* NULL while the signal has been black */
    float *guesses[SIGNALS]; /* by tile: the s that matched last */

    /* While a frame is added. */
    const Frame *frame;
    float longest;
    Pool *pool;
    Motion motion;
    bool still;
    Signal signal;
    float *levels, *old_levels; /* of the frame, and of the history */
    Mean *scratch[2];
    const Mean *from; /* a step of the fill reads this, */
    Mean *to;         /* writes this, */
    int stride;       /* and looks so many pixels away */
    float *pixels;
};

static inline size_t tiles_along(int pixels) {
    return divide_up((size_t)pixels, TILE);
}

static inline size_t pixel_at(const Temporal *t, int x, int y) {
    return (size_t)CLAMP(y, 0, t->height - 1) * (size_t)t->width + (size_t)CLAMP(x, 0, t->width - 1);
}

/* The brightness without the albedo. */
static inline float level_of(const Mean *mean) {
    return mean->frames > 0 ? vec3_luminance(mean->light) / vec3_luminance(mean->albedo) : 0;
}

static inline Mean mean_add(Mean sum, const Mean *term, float weight) {
    return (Mean){vec3_step(sum.light, term->light, weight), vec3_step(sum.albedo, term->albedo, weight),
                  sum.variance + term->variance * weight, sum.frames + term->frames * weight};
}

/* Within two pixels of one plane, and facing within 30 degrees of each other. */
static inline bool same_surface(const Surface *a, const Surface *b) {
    if (a->depth == 0 || b->depth == 0)
        return a->depth == b->depth;
    sheaf_vec3 apart = dvec3_narrow(dvec3_sub(a->place, b->place));
    return fabsf(vec3_dot(apart, a->normal)) < 2 * a->pixel && vec3_dot(a->normal, b->normal) > 0.866F;
}

Motion motion_between(Affine from_image, const View *before);

/* Brings the signal's history to where it is now, in scratch[0]. A job is a row of tiles. */
PoolJob reproject;

#endif
