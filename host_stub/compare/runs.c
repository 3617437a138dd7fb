#include "compare/runs.h"

#include "compare/trial.h"

/* Of `count` independent values. */
static Estimate average(const double *values, unsigned count) {
    double mean = 0, squares = 0;
    for (unsigned k = 0; k < count; k++)
        mean += values[k] / count;
    for (unsigned k = 0; k < count; k++)
        squares += square(values[k] - mean);
    return (Estimate){mean, sqrt(squares / (count - 1) / count)};
}

Image *runs_mean(const GPtrArray *runs) {
    const Image *first = runs->pdata[0];
    float *pixels = g_new(float, 3 * pixels_in(first));
    for (size_t i = 0; i < 3 * pixels_in(first); i++) {
        double sum = 0;
        for (guint k = 0; k < runs->len; k++)
            sum += ((const Image *)runs->pdata[k])->pixels[i];
        pixels[i] = (float)(sum / runs->len);
    }
    return image_new(first->width, first->height, pixels);
}

Estimate runs_energy(const GPtrArray *runs) {
    double energies[MOST_RUNS];
    for (guint k = 0; k < runs->len; k++)
        energies[k] = mean_luminance(runs->pdata[k]);
    return runs->len > 1 ? average(energies, runs->len) : (Estimate){mean_luminance(runs->pdata[0]), 0};
}

double *runs_pixel_variances(const GPtrArray *runs, const Image *mean, const double *weights) {
    double *variances = g_new0(double, pixels_in(mean));
    for (guint k = 0; k < runs->len && runs->len > 1; k++) {
        g_autofree double *errors = relative_errors(runs->pdata[k], mean, weights);
        for (size_t i = 0; i < pixels_in(mean); i++)
            variances[i] += square(errors[i]) / (runs->len - 1) / runs->len;
    }
    return variances;
}

/* Both errors below are the jackknife's, in closed form. */
Estimate runs_variance(const GPtrArray *runs, const double *weights) {
    g_autoptr(Image) mean = runs_mean(runs);
    double parts[MOST_RUNS] = {0};
    for (guint k = 0; k < runs->len; k++) {
        g_autofree double *errors = relative_errors(runs->pdata[k], mean, weights);
        for (size_t i = 0; i < pixels_in(mean); i++)
            parts[k] += square(errors[i]) / (runs->len - 1) / (double)pixels_in(mean);
    }
    Estimate variance = average(parts, runs->len);
    return (Estimate){variance.value, variance.error * (runs->len - 1) / (runs->len - 2)};
}

/* The differences of two pairs of runs are independent, so only what they have in common survives in their
 * product. */
Estimate runs_offset(const GPtrArray *runs, const GPtrArray *references, const double *weights) {
    size_t pixels = pixels_in(runs->pdata[0]);
    double parts[MOST_RUNS] = {0};
    for (size_t i = 0; i < pixels; i++) {
        double differences[MOST_RUNS], sum = 0;
        for (guint k = 0; k < runs->len; k++) {
            differences[k] = weights[i] * (luminance_at(runs->pdata[k], i) -
                                           luminance_at(references->pdata[k % references->len], i));
            sum += differences[k];
        }
        for (guint k = 0; k < runs->len; k++)
            parts[k] += differences[k] * (sum - differences[k]) / (runs->len - 1) / (double)pixels;
    }
    Estimate offset = average(parts, runs->len);
    return (Estimate){offset.value, offset.error * 2 * (runs->len - 1) / (runs->len - 2)};
}
