/* The error of an image against a reference, pixel by pixel. */
#ifndef COMPARE_ERROR_H
#define COMPARE_ERROR_H

#include <sheaf/maths/vec3.h>

#include "formats/image/image.h"

static inline double square(double value) {
    return value * value;
}

static inline size_t pixels_in(const Image *image) {
    return (size_t)image->width * image->height;
}

static inline double luminance_at(const Image *image, size_t pixel) {
    const float *colour = image->pixels + 3 * pixel;
    return vec3_luminance((sheaf_vec3){colour[0], colour[1], colour[2]});
}

double mean_luminance(const Image *image);

/* Sorts the values. */
double quantile(double *values, size_t count, double share);

/* By pixel: the factor that makes an error in luminance relative. The caller frees it. */
double *relative_weights(const Image *reference);

/* By pixel: the relative error, with its sign. The caller frees it. */
double *relative_errors(const Image *image, const Image *reference, const double *weights);

typedef struct {
    double error;
    unsigned x, y;
} WorstPixel;

WorstPixel worst_pixel(const double *errors, const Image *image);

/* A round number above nearly all of the errors. */
double error_range(const double *errors, size_t count);

/* The sRGB colours of errors from minus the range to the range, evenly spaced. */
enum { ERROR_COLOURS = 7 };
extern const guint32 error_colours[ERROR_COLOURS];

Image *error_map(const double *errors, const Image *image, double range);

#endif
