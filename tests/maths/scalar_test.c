/* The bounds that maths/scalar.h states, against libm. */
#include <sheaf/maths/scalar.h>

#include "support/check.h"

enum { STEPS = 200000 };

#define FLOAT_BOUND 4e-7
#define DOUBLE_BOUND 1e-13

static double between(double low, double high, int step) {
    return low + (high - low) * step / STEPS;
}

/* Evenly spread in the logarithm. */
static float ranging(double low, double high, int step) {
    return (float)exp(between(log(low), log(high), step));
}

static void exponentials(void **state) {
    (void)state;
    for (int step = 0; step <= STEPS; step++) {
        float x = (float)between(-87, 88, step);
        assert_near(sheaf_exp(x) / exp((double)x), 1, FLOAT_BOUND + 8e-8 * fabsf(x));
        float depth = ranging(1e-30, 1e30, step);
        assert_near(sheaf_opacity(depth) / -expm1(-(double)depth), 1, 1e-6);
    }
    assert_true(sheaf_exp(0) == 1 && sheaf_exp(-87.7F) == 0 && sheaf_exp(-INFINITY) == 0);
    assert_true(sheaf_opacity(0) == 0 && sheaf_opacity(INFINITY) == 1);
}

static void logarithms(void **state) {
    (void)state;
    for (int step = 0; step <= STEPS; step++) {
        const float xs[] = {ranging(1.2e-38, 3.4e38, step), ranging(0.5, 2, step)};
        const float ps[] = {ranging(1e-30, 0.5, step), 1 - ranging(6e-8, 1, step)};
        for (int k = 0; k < 2; k++) {
            double logarithm = log((double)xs[k]), depth = -log1p(-(double)ps[k]);
            assert_near(sheaf_log(xs[k]), logarithm, FLOAT_BOUND * fabs(logarithm));
            assert_near(sheaf_optical_depth(ps[k]), depth, FLOAT_BOUND * depth);
        }
    }
}

static void circles(void **state) {
    (void)state;
    for (int step = 0; step <= STEPS; step++) {
        double angle = (float)between(-30, 30, step);
        assert_near(sheaf_circle((float)angle).x, cos(angle), FLOAT_BOUND);
        assert_near(sheaf_circle((float)angle).y, sin(angle), FLOAT_BOUND);
        assert_near(sheaf_dcircle(angle).x, cos(angle), DOUBLE_BOUND);
        assert_near(sheaf_dcircle(angle).y, sin(angle), DOUBLE_BOUND);
    }
}

static void angles(void **state) {
    (void)state;
    for (int step = 0; step <= STEPS; step++) {
        double turn = step % 2 ? between(0, SHEAF_PI, step) : ranging(1e-10, 1, step);
        double radius = pow(10, step % 31 - 15);
        double x = (float)(radius * cos(turn)), y = (float)(radius * sin(turn));
        assert_near(sheaf_angle((float)y, (float)x) / atan2(y, x), 1, FLOAT_BOUND);
        assert_near(sheaf_dangle(y, x) / atan2(y, x), 1, DOUBLE_BOUND);
    }
    assert_true(sheaf_angle(0, 0) == 0 && sheaf_angle(0, -1) == SHEAF_PI_F);
    assert_true(sheaf_dangle(0, 0) == 0 && sheaf_dangle(0, -1) == SHEAF_PI);
}

static void guards_absorb_nan_and_rounding(void **state) {
    (void)state;
    assert_true(sheaf_min(NAN, 1) == 1 && sheaf_max(NAN, 1) == 1 && sheaf_min(2, 1) == 1 &&
                sheaf_max(2, 1) == 2);
    assert_true(sheaf_dmin(NAN, 1) == 1 && sheaf_dmax(NAN, 1) == 1 && sheaf_dmin(0, 1) == 0 &&
                sheaf_dmax(2, 1) == 2);
    assert_true(sheaf_clamp(NAN, 1, 3) == 1 && sheaf_clamp(2, 1, 3) == 2 && sheaf_clamp(4, 1, 3) == 3);
    assert_true(sheaf_root(-1e-9F) == 0 && sheaf_root(4) == 2 && sheaf_droot(-1e-9) == 0 &&
                sheaf_droot(4) == 2);
    assert_true(sheaf_ratio(1, 0) == 0 && sheaf_ratio(1, NAN) == 0 && sheaf_ratio(1, 4) == 0.25F);
    assert_true(sheaf_from_bits(sheaf_bits_of(1) - 1) == SHEAF_BELOW_ONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exponentials),
        cmocka_unit_test(logarithms),
        cmocka_unit_test(circles),
        cmocka_unit_test(angles),
        cmocka_unit_test(guards_absorb_nan_and_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
