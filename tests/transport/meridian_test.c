#include "transport/solves.h"

#include "../../plugins/strategies/meridian.c" // NOLINT(bugprone-suspicious-include)

static void leave_in_solver(G_GNUC_UNUSED sheaf_job *job, G_GNUC_UNUSED const sheaf_crossings *crossings) {}

/* Half way round, the segment is at (0.05, -1.8, 0). */
static void finds_all_three_connections(G_GNUC_UNUSED void **state) {
    /* The miss is negative for a ray that enters on the far side of the axis. */
    static const struct {
        double miss, spread, passed;
    } golden[] = {
        {0.2153398, 1.383856, 0.921528}, {0.5925329, 2.311591, 0.914627}, {-0.7451666, 0.966709, 0.893930}};
    Solver solver = {0};
    static sheaf_records records;
    static Passages passages;
    sheaf_job job = {.host = &(const sheaf_host){.cross = leave_in_solver}};
    solver.job = &job;
    make_try((sheaf_dvec3){0.05, -1.8, -5}, (sheaf_dvec3){0, 0, 1}, 0.5, &solver.tries);
    draw_points(&solver.tries, &solver.points);
    assert_near(solver.points.distance[0], 5, 1e-9);
    search_windings(&solver, 0);
    solve(&solver);
    assert_int_equal(solver.found.count, 3);

    complete(&solver.tries, &solver.found, &records, &passages);
    for (size_t k = 0; k < 3; k++) {
        size_t i = 0;
        while (i < 2 && fabs(4 * solver.found.emitted.x[i] - golden[k].miss) > 0.01)
            i++;
        assert_near(4 * solver.found.emitted.x[i], golden[k].miss, 1e-7);
        assert_near(records.spread[i], golden[k].spread, 2e-6);
        assert_near(sheaf_ball_share((float)passages.cosine[i], 1.5F, 1), golden[k].passed, 2e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_all_three_connections)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
