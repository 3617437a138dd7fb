/* Renders in this process over independent seeds, for means with standard errors.
 *
 * A scene is a list of assignments as --set takes them, each ended by a semicolon, with ' for ". */
#ifndef TESTS_ESTIMATE_H
#define TESTS_ESTIMATE_H

#include "render/render.h"
#include "support/check.h"

typedef struct {
    Registry *registry;
    Tree *tree;
    Scene *scene;
    Plan *plan;
    char *refusal; /* if there is no plan: why, with ' for " */
} Setup;

/* The scene must be sound, but the planner may refuse it. */
Setup *setup_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
Setup *setup_try(const char *scene); /* which may be refused too */
void setup_free(Setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)

Render *setup_start(const Setup *setup, uint64_t seed, unsigned threads);
/* The image so far, as floats. Fails the test if any sample was dropped. */
GBytes *picture_of(const Setup *setup, const Render *render);
GBytes *picture_after(const Setup *setup, Render *render, unsigned passes);
GBytes *setup_picture(const Setup *setup, uint64_t seed, unsigned threads, unsigned passes);
double setup_mean(const Setup *setup, uint64_t seed, unsigned passes);

/* The plain build judges the numbers. Under the sanitizers a few samples run the same code, and need only be
 * finite. */
enum { SEEDS = SANITIZED ? 2 : 32, THRIFT = SANITIZED ? 16 : 1, PARTS = 15 };

/* Means by seed, over parts of an image: the whole, its three colours, its border and core, a 3 x 3 grid. */
typedef struct {
    double mean[PARTS][SEEDS];
} Estimate;

/* Unless the scene says otherwise, passes are not adaptive. For a closer look, set SHEAF_TEST_EFFORT to a
 * factor on the passes. */
Estimate estimate(unsigned passes, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same, where each render begins with the memory in this file. */
Estimate estimate_remembering(const char *file, unsigned passes, const char *format, ...) G_GNUC_PRINTF(3, 4);
Estimate estimate_sum(Estimate a, Estimate b);
double estimate_mean(Estimate estimated); /* of the whole image, over all seeds */

/* The ratio is 1 within its noise in every part, and the standard error for the whole is below `bar`. Each
 * ratio is printed, and a miss lets the test go on, so that one run shows them all. */
void expect_same(Estimate tested, Estimate reference, double bar, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The same for the whole image alone, where rare, bright samples leave the parts without error bars. */
void expect_same_energy(Estimate tested, Estimate reference, double bar, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The same for a known mean of the whole image alone. */
void expect_mean(Estimate tested, double mean, double bar, const char *format, ...) G_GNUC_PRINTF(4, 5);
#define statistical_test(test) cmocka_unit_test_teardown(test, count_misses)
int count_misses(void **state);

#endif
