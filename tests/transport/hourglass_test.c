#include "transport/solves.h"

#include "../../plugins/strategies/hourglass/hourglass.c" // NOLINT(bugprone-suspicious-include)

static const double OPENING = 0.03175416344814574; /* 1 - sqrt(15) / 4 */

/* Sweeps the ray that passes the centre at `miss`. */
static void sweep_at(double miss, sheaf_ball_tries *tries, sheaf_crossings *roots) {
    double u = (1 - sqrt(1 - miss * miss / 16)) / OPENING;
    make_try((sheaf_dvec3){0.05, -1.5, -5}, (sheaf_dvec3){0, -1, 20}, u, tries);
    sweep(tries, roots);
}

static void crosses_twice(G_GNUC_UNUSED void **state) {
    sheaf_ball_tries tries;
    sheaf_crossings roots[2];
    sweep_at(0.5, &tries, roots);
    assert_near(fmin(roots[0].distance[0], roots[1].distance[0]), 4.939251, 1e-6);
    assert_near(fmax(roots[0].distance[0], roots[1].distance[0]), 5.071195, 1e-6);
    for (int k = 0; k < 2; k++) {
        sheaf_records records;
        SHEAF_ALIGNED double found[SHEAF_BATCH] = {0};
        Passages passages;
        complete(&tries, &roots[k], &records, &passages);
        hourglass_density(NULL, &(sheaf_job){.scene = &scene}, &records, found);
        assert_near(-records.arriving.y[0], cos(0.2421959), 1e-7);
        assert_near(found[0] * OPENING / records.spread[0], 0.0638768, 1e-7);
    }
}

static void misses(G_GNUC_UNUSED void **state) {
    sheaf_ball_tries tries;
    sheaf_crossings roots[2];
    sweep_at(0.7, &tries, roots);
    assert_true(roots[0].distance[0] < 0 && roots[1].distance[0] < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(crosses_twice), cmocka_unit_test(misses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
