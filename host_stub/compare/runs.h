/* What independent runs say of their mean. Runs are arrays of Image; `weights` make errors relative. */
#ifndef COMPARE_RUNS_H
#define COMPARE_RUNS_H

#include "compare/error.h"

typedef struct {
    double value, error; /* one standard error */
} Estimate;

Image *runs_mean(const GPtrArray *runs);

/* The mean luminance. */
Estimate runs_energy(const GPtrArray *runs);

/* By pixel: the relative variance of the runs' mean. The caller frees it. */
double *runs_pixel_variances(const GPtrArray *runs, const Image *mean, const double *weights);

/* The mean of those. */
Estimate runs_variance(const GPtrArray *runs, const double *weights);

/* The mean squared relative difference between what two sets of as many runs converge to: the noise of both
 * drops out. A lone reference counts as converged. */
Estimate runs_offset(const GPtrArray *runs, const GPtrArray *references, const double *weights);

#endif
