#include "compare/error.h"

#include <stdlib.h>

static const double DARK = 0.1; /* errors count relative to the pixel, or to this much of the mean */

const guint32 error_colours[ERROR_COLOURS] = {0x10306b, 0x2f74b8, 0x9cc5e3, 0xf7f7f7,
                                              0xf5b08c, 0xcf4a37, 0x6e0a1e};

double mean_luminance(const Image *image) {
    double sum = 0;
    for (size_t i = 0; i < pixels_in(image); i++)
        sum += luminance_at(image, i);
    return sum / (double)pixels_in(image);
}

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, ascending);
    double place = share * (double)(count - 1);
    return (values[(size_t)floor(place)] + values[(size_t)ceil(place)]) / 2;
}

/* Smoothed, so that a reference's own noise hardly decides how much a pixel counts. */
static double luminance_around(const Image *image, int x, int y) {
    double sum = 0;
    for (int k = 0; k < 9; k++)
        sum += luminance_at(image, (size_t)CLAMP(y + k / 3 - 1, 0, (int)image->height - 1) * image->width +
                                       (size_t)CLAMP(x + k % 3 - 1, 0, (int)image->width - 1));
    return sum / 9;
}

double *relative_weights(const Image *reference) {
    double dark = DARK * mean_luminance(reference);
    double *weights = g_new(double, pixels_in(reference));
    for (size_t i = 0; i < pixels_in(reference); i++) {
        double scale = hypot(
            luminance_around(reference, (int)(i % reference->width), (int)(i / reference->width)), dark);
        weights[i] = scale > 0 ? 1 / scale : 1;
    }
    return weights;
}

double *relative_errors(const Image *image, const Image *reference, const double *weights) {
    double *errors = g_new(double, pixels_in(image));
    for (size_t i = 0; i < pixels_in(image); i++)
        errors[i] = weights[i] * (luminance_at(image, i) - luminance_at(reference, i));
    return errors;
}

WorstPixel worst_pixel(const double *errors, const Image *image) {
    size_t worst = 0;
    for (size_t i = 1; i < pixels_in(image); i++)
        if (fabs(errors[i]) > fabs(errors[worst]))
            worst = i;
    return (WorstPixel){errors[worst], worst % image->width, worst / image->width};
}

double error_range(const double *errors, size_t count) {
    g_autofree double *sizes = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(errors[i]);
    double most = fmax(quantile(sizes, count, 0.98), 1e-4);
    double decade = pow(10, floor(log10(most)));
    if (most <= 2 * decade)
        return 2 * decade;
    return decade * (most <= 5 * decade ? 5 : 10);
}

Image *error_map(const double *errors, const Image *image, double range) {
    float *pixels = g_new(float, 3 * pixels_in(image));
    for (size_t i = 0; i < pixels_in(image); i++) {
        double place = (fmin(fmax(errors[i] / range, -1), 1) + 1) / 2 * (ERROR_COLOURS - 1);
        int below = MIN((int)place, ERROR_COLOURS - 2);
        for (unsigned c = 0; c < 3; c++) {
            double from = error_colours[below] >> (16 - 8 * c) & 255U;
            double to = error_colours[below + 1] >> (16 - 8 * c) & 255U;
            pixels[3 * i + c] = srgb_decode((float)(from + (to - from) * (place - below)) / 255);
        }
    }
    Image *map = image_new(image->width, image->height, pixels);
    g_autofree char *scale = g_strdup_printf("%g", range);
    image_add_text(map, "sheaf:errorRange", scale);
    return map;
}
