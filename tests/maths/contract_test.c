#include <sheaf/maths/random.h>
#include <sheaf/maths/residual.h>

#include "support/check.h"

enum { TERMS = 24, TRIALS = 20000 };
typedef enum { RIGHT, STALE, INVERTED } Quality;

/* A receiver under coloured lights, a third of them hidden. */
typedef struct {
    sheaf_vec3 unshadowed[TERMS], f[TERMS], control[TERMS];
    int32_t dealt[TERMS];
    sheaf_vec3 truth;
    sheaf_snapshot snapshot;
} Problem;

static float next_uniform(uint32_t *counter) {
    return sheaf_uniform(sheaf_branch(7, ++*counter));
}

static void pose(Problem *problem, Quality quality) {
    *problem = (Problem){.snapshot = {problem->control, problem->dealt}};
    uint32_t counter = 0;
    sheaf_vec3 h[TERMS];
    float q[TERMS];
    for (size_t k = 0; k < TERMS; k++) {
        float red = next_uniform(&counter);
        problem->unshadowed[k] = vec3_of(red, next_uniform(&counter), 1 - red);
        bool visible = k % 3;
        bool wrong = quality == INVERTED || (quality == STALE && k % 4 == 0);
        problem->f[k] = vec3_if(visible, problem->unshadowed[k]);
        problem->truth = vec3_add(problem->truth, problem->f[k]);
        h[k] = vec3_if(visible != wrong, problem->unshadowed[k]);
        q[k] = (k % 2 ? 0.5F : 1.5F) / TERMS;
    }
    assert_null(sheaf_freeze(&problem->snapshot, TERMS, h, q));
}

static sheaf_vec3 error_of_one(const Problem *problem, uint32_t draws, uint32_t *counter) {
    uint32_t terms[16];
    sheaf_vec3 f[16];
    for (size_t k = 0; k < draws; k++) {
        terms[k] = sheaf_sample(&problem->snapshot, next_uniform(counter));
        f[k] = problem->f[terms[k]];
    }
    return vec3_sub(sheaf_correct(&problem->snapshot, draws, terms, f), problem->truth);
}

static void any_control_is_unbiased_and_has_its_exact_error(void **state) {
    (void)state;
    for (Quality quality = RIGHT; quality <= INVERTED; quality++) {
        Problem problem;
        pose(&problem, quality);
        uint32_t counter = 1000;
        double sum = 0, squares = 0, fourths = 0, least = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double error = error_of_one(&problem, 2, &counter).y;
            sum += error / TRIALS;
            squares += error * error / TRIALS;
            fourths += pow(error, 4) / TRIALS;
            least = fmin(least, problem.truth.y + error);
        }
        double exact = sheaf_exact_mse(&problem.snapshot, problem.f, 2).y;
        assert_near(sum, 0, 4 * sqrt(exact / TRIALS) + 1e-5);
        assert_near(squares, exact, 4 * sqrt(fabs(fourths - squares * squares) / TRIALS) + 1e-10);
        bool preview_is_true = fabsf(sheaf_biased_preview(&problem.snapshot).y - problem.truth.y) < 1e-5F;
        assert_int_equal(preview_is_true, quality == RIGHT);
        assert_int_equal(exact == 0, quality == RIGHT);
        assert_true(quality != INVERTED || least < 0);
    }
}

static double share_outside(const Problem *problem, sheaf_vec3 radius) {
    uint32_t counter = 1000;
    double share = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        share += vec3_largest(vec3_sub(vec3_abs(error_of_one(problem, 16, &counter)), radius)) > 0;
    return share / TRIALS;
}

/* Two terms at the ends of their range are the worst case, so a third of the radius must not do. */
static void the_hoeffding_radius_holds_at_its_rate(void **state) {
    (void)state;
    const sheaf_vec3 dark[TERMS] = {0};
    Problem problem;
    for (Quality quality = RIGHT; quality <= INVERTED; quality++) {
        pose(&problem, quality);
        sheaf_vec3 radius = sheaf_hoeffding_radius(&problem.snapshot, dark, problem.unshadowed, 16, 0.05);
        assert_true(share_outside(&problem, radius) <= 0.05);
    }
    problem.f[0] = vec3_all(0);
    problem.truth = problem.f[1] = problem.unshadowed[0] = problem.unshadowed[1] = vec3_all(1);
    assert_null(sheaf_freeze(&problem.snapshot, 2, dark, (float[]){0.5F, 0.5F}));
    sheaf_vec3 radius = sheaf_hoeffding_radius(&problem.snapshot, dark, problem.unshadowed, 16, 0.05);
    assert_near(radius.x, 2 * sqrt(log(120) / 32), 1e-5);
    double outside = share_outside(&problem, radius);
    assert_true(outside > 0 && outside <= 0.05);
    assert_true(share_outside(&problem, vec3_scale(radius, 1 / 3.0F)) > 0.05);
}

static void a_bad_proposal_is_refused(void **state) {
    (void)state;
    sheaf_vec3 h[2] = {0};
    sheaf_snapshot snapshot = {(sheaf_vec3[2]){0}, (int32_t[2]){0}};
    assert_contains(sheaf_freeze(&snapshot, 2, h, (float[]){1, 0}), "support");
    assert_contains(sheaf_freeze(&snapshot, 2, h, (float[]){1.5F, -0.5F}), "support");
    assert_contains(sheaf_freeze(&snapshot, 2, h, (float[]){1, NAN}), "support");
    assert_contains(sheaf_freeze(&snapshot, 2, h, (float[]){0.5F, 0.499F}), "sum to 1");
    assert_contains(sheaf_freeze(&snapshot, 0, h, NULL), "terms");
    h[1].y = INFINITY;
    assert_contains(sheaf_freeze(&snapshot, 2, h, (float[]){0.5F, 0.5F}), "finite");
}

static void every_term_can_be_drawn_whatever_its_weight(void **state) {
    (void)state;
    static const float weights[] = {0, 1e-30F, 3, NAN, 1, 0};
    static const float totals[] = {4, 0, 1, NAN};
    for (size_t n = 0; n < 4; n++) {
        int32_t dealt[6];
        sheaf_proposal proposal = sheaf_propose(6, weights, totals[n], dealt);
        float before = 0;
        for (uint32_t k = 0; k < 6; k++) {
            sheaf_draw draw = sheaf_proposal_draw(proposal, before + 0.5F / SHEAF_TICKETS);
            assert_int_equal(draw.term, k);
            before += draw.chance;
        }
        assert_near(before, 1, 0);
    }
}

static void a_comb_takes_each_term_at_its_rate(void **state) {
    (void)state;
    float mean = 0;
    for (uint32_t phase = 100; phase < 108; phase++)
        for (uint32_t k = sheaf_comb_gap(phase, 5, 8); k < 11; k += 8)
            mean += sheaf_correction((float)k, 1, 1 / 8.0F) / 8;
    assert_near(11 + mean, 55, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_control_is_unbiased_and_has_its_exact_error),
        cmocka_unit_test(the_hoeffding_radius_holds_at_its_rate),
        cmocka_unit_test(a_bad_proposal_is_refused),
        cmocka_unit_test(every_term_can_be_drawn_whatever_its_weight),
        cmocka_unit_test(a_comb_takes_each_term_at_its_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
