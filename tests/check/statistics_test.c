/* The gates' p-values, against closed forms and against simulation. */
#include "conformance/statistics.h"

#include "support/check.h"

static void students_tail_is_the_integral_of_its_density(void **state) {
    (void)state;
    for (int batches = 2; batches <= 32; batches *= 4) {
        double freedom = batches - 1, inner = 0, step = 1e-4;
        double peak = exp(lgamma(batches / 2.0) - lgamma(freedom / 2)) / sqrt(freedom * SHEAF_PI);
        for (int k = 1; k <= 60000; k++) {
            inner += 2 * step * peak * pow(1 + pow((k - 0.5) * step, 2) / freedom, -batches / 2.0);
            if (k % 10000 == 0)
                assert_near(student_p(-2 * k * step - 3, 2, batches, 3) / (1 - inner), 1, 1e-3);
        }
    }
    assert_near(student_p(1, 0, BATCHES, 2), 1, 0);
    assert_near(student_p(1, 0, BATCHES, 0), 0, 1e-15);
    assert_near(student_p(NAN, 1, BATCHES, 0), 0, 0);
}

/* With an even number of degrees of freedom, the tail is a sum of Poisson terms. */
static void the_chi_square_tail_holds_far_out(void **state) {
    (void)state;
    for (int sum = 80; sum <= 180; sum += 20) {
        double exact = 0;
        for (int k = 0; k < 48; k++)
            exact += exp(k * log(sum / 2.0) - sum / 2.0 - lgamma(k + 1));
        assert_near(chi_square_tail(sum, 96) / exact, 1, 0.1);
    }
}

static void p_values_of_true_means_are_uniform(void **state) {
    (void)state;
    enum { RUNS = 20000 };
    Dice dice = {1};
    double below = 0;
    for (int run = 0; run < RUNS; run++) {
        Tally tally = {0};
        for (int batch = 0; batch < BATCHES; batch++) {
            double radius = sqrt(-2 * log((double)roll(&dice)));
            tally_add(&tally, radius * cos(2 * SHEAF_PI * roll(&dice)));
        }
        below += student_p(tally.mean, tally_error(&tally), BATCHES, 0) < 0.05;
    }
    assert_near(below / RUNS, 0.05, 4 * sqrt(0.05 / RUNS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_tail_is_the_integral_of_its_density),
        cmocka_unit_test(the_chi_square_tail_holds_far_out),
        cmocka_unit_test(p_values_of_true_means_are_uniform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
