/* Checks that a sampler draws what its density says. */
#ifndef TESTS_SAMPLER_H
#define TESTS_SAMPLER_H

#include <glib.h>
#include <sheaf/maths/vec3.h>

/* Pearson's test, as a standard normal score: above 4, the counts are not those expected. */
double chi_square_score(const double *counts, const double *expected, size_t cells);

/* |a - b| over the larger, by the worst component; 0 if both are zero and NaN if either is not finite. */
double colour_gap(sheaf_vec3 a, sheaf_vec3 b);

/* Independent uniform numbers for a whole batch. */
void fill_uniform(GRand *random, float *row);

typedef struct {
    float u[3][SHEAF_BATCH];
    sheaf_vec3s direction;
    sheaf_vec3s value; /* not divided by the density */
    float density[SHEAF_BATCH];
} Directions;

typedef struct {
    /* On a whole batch: draws directions from u, or evaluates those given. */
    void (*call)(const void *data, Directions *batch, bool draw);
    const void *data;
    const char *name;
    sheaf_vec3 axis; /* of the cone that is examined, */
    double degrees;  /* and its half angle */
} DirectionSampler;

/* Fails unless draws follow the density, agree with their evaluation, and estimate the integral of the
 * value over the cone, which it returns. */
sheaf_vec3 check_direction_sampler(const DirectionSampler *sampler);

#endif
