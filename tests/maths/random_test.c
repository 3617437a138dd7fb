#include <sheaf/maths/random.h>

#include "conformance/statistics.h"
#include "support/check.h"

enum { SIDE = 16, CELLS = SIDE * SIDE, DRAWS = 64 * CELLS };

/* Every box of 2^-k by 2^(k - bits) holds exactly one of the 2^bits points from `first` on. */
static void check_net(uint32_t stream, uint32_t dimension, uint32_t first, uint32_t bits) {
    for (uint32_t k = 0; k <= bits; k++) {
        bool taken[1024] = {0};
        for (uint32_t i = 0; i < 1U << bits; i++) {
            sheaf_pair u = sheaf_random(stream, first + i, dimension);
            uint32_t box =
                (uint32_t)ldexpf(u.x, (int)k) << (bits - k) | (uint32_t)ldexpf(u.y, (int)(bits - k));
            assert_false(taken[box]);
            taken[box] = true;
        }
    }
}

static void aligned_runs_of_indices_form_nets(void **state) {
    (void)state;
    for (uint32_t stream = 0; stream < 6; stream++)
        for (uint32_t bits = 0; bits <= 10; bits++) {
            check_net(stream, 0, 0, bits);
            check_net(sheaf_hash(stream), 37 * stream, 0, bits);
            check_net(stream, 5, sheaf_hash(stream + 1) << bits, bits);
        }
}

typedef struct {
    uint32_t stream, index, dimension;
} Key;

static sheaf_pair draw(Key start, Key step, uint32_t n) {
    return sheaf_random(start.stream + n * step.stream, start.index + n * step.index,
                        start.dimension + n * step.dimension);
}

/* Of the joint histogram of two numbers, as both keys advance by `step`. `which` picks x or y from each. */
static double dependence(Key a, Key b, Key step, uint32_t which) {
    double counts[CELLS] = {0};
    for (uint32_t n = 0; n < DRAWS; n++) {
        sheaf_pair u = draw(a, step, n), v = draw(b, step, n);
        counts[(int)((which & 1U ? u.y : u.x) * SIDE) * SIDE + (int)((which & 2U ? v.y : v.x) * SIDE)]++;
    }
    double sum = 0, expected = (double)DRAWS / CELLS;
    for (size_t k = 0; k < CELLS; k++)
        sum += pow(counts[k] - expected, 2) / expected;
    return chi_square_score(sum, CELLS - 1);
}

/* What makes an estimate unbiased: at one index, all numbers are uniform and independent over the streams. */
static void numbers_are_independent_over_streams(void **state) {
    (void)state;
    const Key step = {.stream = 1};
    for (uint32_t index = 0; index < 5000; index = 7 * index + 1) {
        assert_true(fabs(dependence((Key){0, index, 3}, (Key){0, index, 3}, step, 2)) < 4);
        for (uint32_t which = 0; which < 4; which++) {
            assert_true(fabs(dependence((Key){0, index, 0}, (Key){0, index, 1}, step, which)) < 4);
            assert_true(fabs(dependence((Key){0, index, 16}, (Key){0, index, 32}, step, which)) < 4);
            assert_true(fabs(dependence((Key){0, index, 0}, (Key){1, index, 0}, step, which)) < 4);
        }
    }
}

/* What makes it converge: along the indices of one stream, no two dimensions stay in step. One pair of
 * shuffles may be less even than chance, so it is the mean score that is bounded. */
static void dimensions_and_streams_are_independent_over_indices(void **state) {
    (void)state;
    const Key step = {.index = 1};
    double dimensions = 0, streams = 0;
    for (uint32_t k = 0; k < 64; k++) {
        dimensions += dependence((Key){k, 0, k}, (Key){k, 0, k + 1}, step, k % 4) / 64;
        streams += dependence((Key){k, 0, 2}, (Key){k + 1, 0, 2}, step, k % 4) / 64;
    }
    assert_true(dimensions < 1 && streams < 1);
}

static void the_score_notices_dependence(void **state) {
    (void)state;
    assert_true(dependence((Key){0}, (Key){0}, (Key){.stream = 1}, 0) > 20);
}

static void numbers_avoid_both_ends(void **state) {
    (void)state;
    assert_true(sheaf_uniform(0) > 0 && sheaf_uniform(UINT32_MAX) < 1);
    assert_near(sheaf_uniform(0) + (double)sheaf_uniform(UINT32_MAX), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aligned_runs_of_indices_form_nets),
        cmocka_unit_test(numbers_are_independent_over_streams),
        cmocka_unit_test(dimensions_and_streams_are_independent_over_indices),
        cmocka_unit_test(the_score_notices_dependence),
        cmocka_unit_test(numbers_avoid_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
