#include "support/sampler.h"

#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>

#include "support/check.h"

enum {
    RINGS = 20,
    SECTORS = 12,
    CELLS = RINGS * SECTORS,
    NODES = 4 * SHEAF_BATCH,
    DRAWS = 512 * SHEAF_BATCH
};

double chi_square_score(const double *counts, const double *expected, size_t cells) {
    /* Sparse cells are pooled. The pool starts at one, so that a single stray draw is not fatal. */
    double pooled_count = 1, pooled_expected = 1;
    double sum = 0, freedom = 1;
    for (size_t k = 0; k < cells; k++) {
        if (expected[k] < 5) {
            pooled_count += counts[k];
            pooled_expected += expected[k];
        } else {
            sum += pow(counts[k] - expected[k], 2) / expected[k];
            freedom++;
        }
    }
    sum += pow(pooled_count - pooled_expected, 2) / pooled_expected;
    double variance = 2 / (9 * freedom); /* of the cube root, which is nearly normal (Wilson and Hilferty) */
    return (cbrt(sum / freedom) - 1 + variance) / sqrt(variance);
}

double colour_gap(sheaf_vec3 a, sheaf_vec3 b) {
    if (!vec3_is_finite(a) || !vec3_is_finite(b))
        return NAN;
    sheaf_vec3 gap = vec3_abs(vec3_sub(a, b));
    return vec3_largest(vec3_of(sheaf_ratio(gap.x, fmaxf(fabsf(a.x), fabsf(b.x))),
                                sheaf_ratio(gap.y, fmaxf(fabsf(a.y), fabsf(b.y))),
                                sheaf_ratio(gap.z, fmaxf(fabsf(a.z), fabsf(b.z)))));
}

void fill_uniform(GRand *random, float *row) {
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        row[i] = sheaf_uniform(g_rand_int(random));
}

static double radians(const DirectionSampler *sampler) {
    return sampler->degrees * SHEAF_PI / 180;
}

/* Adds one batch of quadrature nodes in a cell to its expected count, and returns their part of the integral.
 */
static sheaf_dvec3 integrate(const DirectionSampler *sampler, uint32_t cell, uint32_t first,
                             double *expected) {
    Directions batch = {0};
    double solid_angle[SHEAF_BATCH];
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(cell, first + i, 0);
        uint32_t ring = cell / SECTORS;
        double angle = radians(sampler) * (ring + (double)u.x) / RINGS;
        float turns = ((float)(cell % SECTORS) + u.y) / SECTORS - 0.5F;
        vec3_put(&batch.direction, i,
                 sheaf_around(sampler->axis, (float)cos(angle), (float)sin(angle), turns));
        solid_angle[i] = sin(angle) * radians(sampler) * 2 * SHEAF_PI / CELLS / NODES;
    }
    sampler->call(sampler->data, &batch, false);
    sheaf_dvec3 integral = dvec3_all(0);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        assert_true(batch.density[i] > 0 ||
                    (batch.density[i] == 0 && vec3_is_zero(vec3_at(&batch.value, i))));
        *expected += batch.density[i] * solid_angle[i] * DRAWS;
        integral = dvec3_step(integral, vec3_widen(vec3_at(&batch.value, i)), solid_angle[i]);
    }
    return integral;
}

/* CELLS or more if it lies outside the cone. */
static size_t cell_of(const DirectionSampler *sampler, sheaf_vec3 direction) {
    sheaf_frame frame = sheaf_frame_about(sampler->axis);
    double x = dvec3_dot(vec3_widen(direction), vec3_widen(frame.u));
    double y = dvec3_dot(vec3_widen(direction), vec3_widen(frame.v));
    size_t ring = (size_t)(atan2(hypot(x, y), vec3_dot(direction, sampler->axis)) / radians(sampler) * RINGS);
    return ring * SECTORS + (size_t)((atan2(y, x) / (2 * SHEAF_PI) + 0.5) * SECTORS) % SECTORS;
}

typedef struct {
    double counts[CELLS];
    sheaf_dvec3 estimate;
    int disagreements;
} Tally;

static void draw(const DirectionSampler *sampler, GRand *random, Tally *tally) {
    Directions drawn = {0};
    for (size_t k = 0; k < 3; k++)
        fill_uniform(random, drawn.u[k]);
    sampler->call(sampler->data, &drawn, true);
    Directions evaluated = {.direction = drawn.direction};
    sampler->call(sampler->data, &evaluated, false);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        if (drawn.density[i] == 0)
            continue;
        sheaf_vec3 value = vec3_at(&drawn.value, i);
        assert_near(vec3_length(vec3_at(&drawn.direction, i)), 1, 1e-5);
        tally->disagreements += !(colour_gap(value, vec3_at(&evaluated.value, i)) < 0.01 &&
                                  fabsf(evaluated.density[i] / drawn.density[i] - 1) < 0.01F);
        size_t cell = cell_of(sampler, vec3_at(&drawn.direction, i));
        if (cell < CELLS) {
            tally->counts[cell]++;
            tally->estimate = dvec3_step(tally->estimate, vec3_widen(value), 1.0 / DRAWS / drawn.density[i]);
        }
    }
}

sheaf_vec3 check_direction_sampler(const DirectionSampler *sampler) {
    double expected[CELLS] = {0};
    sheaf_dvec3 integral = dvec3_all(0);
    for (uint32_t cell = 0; cell < CELLS; cell++)
        for (uint32_t first = 0; first < NODES; first += SHEAF_BATCH)
            integral = dvec3_add(integral, integrate(sampler, cell, first, &expected[cell]));

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Tally tally = {0};
    for (int done = 0; done < DRAWS; done += SHEAF_BATCH)
        draw(sampler, random, &tally);

    double score = chi_square_score(tally.counts, expected, CELLS);
    double gap = colour_gap(dvec3_narrow(tally.estimate), dvec3_narrow(integral));
    /* Rounding a direction changes its value where that falls steeply to zero, so a few may disagree. */
    if (!(score < 4 && gap < 0.015 && tally.disagreements < DRAWS / 1000))
        fail_msg("%s: chi-square score %.1f, estimate off by %.2g, %d draws unlike their evaluation",
                 sampler->name, score, gap, tally.disagreements);
    return dvec3_narrow(integral);
}
