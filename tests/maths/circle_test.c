#include <sheaf/maths/circle.h>
#include <sheaf/maths/random.h>

#include "support/check.h"

enum { SCAN = 4096 };

static double uniform(uint32_t *state) {
    return 2.0 * sheaf_uniform(sheaf_hash(++*state)) - 1;
}

static sheaf_dvec3 in_cube(uint32_t *state) {
    double x = uniform(state);
    double y = uniform(state);
    return dvec3_of(x, y, uniform(state));
}

/* Lines that pass each circle closely, with `lift` scaling all that is out of its plane and `lean` the part
 * of the direction that is in it. */
static void make_circles(double size, double lift, double lean, sheaf_circles *circles) {
    uint32_t state = 0;
    *circles = (sheaf_circles){.count = SHEAF_BATCH - 3};
    for (size_t i = 0; i < circles->count; i++) {
        sheaf_dvec3 u = lean > 0 ? dvec3_unit(in_cube(&state)) : dvec3_of(1, 0, 0);
        sheaf_dvec3 v = lean > 0 ? dvec3_unit(dvec3_across(in_cube(&state), u)) : dvec3_of(0, 1, 0);
        sheaf_dvec3 normal = dvec3_scale(dvec3_cross(u, v), lift);
        sheaf_dvec3 d = in_cube(&state);
        sheaf_dvec3 c = dvec3_scale(in_cube(&state), size);
        sheaf_dvec3 direction =
            dvec3_unit(dvec3_step(dvec3_blend(u, lean * d.x, v, lean * d.y), normal, d.z));
        dvec3_put(&circles->u, i, u);
        dvec3_put(&circles->v, i, v);
        dvec3_put(&circles->direction, i, direction);
        dvec3_put(&circles->centre, i,
                  dvec3_step(dvec3_step(dvec3_blend(u, c.x, v, c.y), normal, c.z), direction, 20 * size));
        circles->radius[i] = size * (1 + 0.9 * uniform(&state));
    }
}

static sheaf_dvec3 spoke_at(const sheaf_circles *circles, size_t i, double angle) {
    sheaf_dpair turn = sheaf_dcircle(angle);
    return dvec3_scale(dvec3_blend(dvec3_at(&circles->u, i), turn.x, dvec3_at(&circles->v, i), turn.y),
                       circles->radius[i]);
}

static sheaf_dvec3 point_at(const sheaf_circles *circles, size_t i, double angle) {
    return dvec3_add(dvec3_at(&circles->centre, i), spoke_at(circles, i, angle));
}

static bool recedes(const sheaf_circles *circles, size_t i, double angle) {
    return dvec3_dot(dvec3_across(point_at(circles, i, angle), dvec3_at(&circles->direction, i)),
                     spoke_at(circles, i, angle + SHEAF_PI / 2)) > 0;
}

static sheaf_dvec3 bisect(const sheaf_circles *circles, size_t i, double low, double high) {
    for (int step = 0; step < 40; step++)
        *(recedes(circles, i, (low + high) / 2) == recedes(circles, i, low) ? &low : &high) =
            (low + high) / 2;
    return point_at(circles, i, low);
}

static bool is_within(const sheaf_circles *circles, size_t i, sheaf_dvec3 point, double reach) {
    return dvec3_length(dvec3_across(point, dvec3_at(&circles->direction, i))) < reach;
}

/* How far a point is from the nearest of two turnings of circle i. */
static double gap_to(const sheaf_turnings *pair, size_t i, sheaf_dvec3 point) {
    double gap = INFINITY;
    for (const sheaf_turnings *found = pair; found < pair + 2; found++)
        for (size_t k = 0; k < found->count; k++)
            if (found->lane[k] == (int32_t)i)
                gap = fmin(gap, dvec3_length(dvec3_sub(dvec3_at(&found->point, k), point)));
    return gap;
}

/* The solve and a scan find the same minima and maxima within reach. Returns the most on one circle. */
static int compare(double size, double lift, double lean, double reach) {
    sheaf_circles circles;
    sheaf_turnings found[SHEAF_TURNINGS];
    int solved[SHEAF_BATCH] = {0};
    int most = 0;
    make_circles(size, lift, lean, &circles);
    sheaf_view_circles(&circles, reach * size);
    for (uint32_t turning = 0; turning < SHEAF_TURNINGS; turning++) {
        sheaf_find_turnings(&circles, turning, &found[turning]);
        for (size_t k = 0; k < found[turning].count; k++) {
            size_t i = (size_t)found[turning].lane[k];
            solved[i] += is_within(&circles, i, dvec3_at(&found[turning].point, k), reach * size);
        }
    }
    for (size_t i = 0; i < circles.count; i++) {
        int scanned = 0;
        bool before = recedes(&circles, i, 0);
        for (int step = 1; step <= SCAN; step++) {
            if (recedes(&circles, i, step * (2 * SHEAF_PI / SCAN)) == before)
                continue;
            sheaf_dvec3 point =
                bisect(&circles, i, (step - 1) * (2 * SHEAF_PI / SCAN), step * (2 * SHEAF_PI / SCAN));
            if (is_within(&circles, i, point, reach * size)) {
                assert_near(gap_to(&found[before ? SHEAF_OTHER_MAXIMUM : SHEAF_NEAREST], i, point) / size, 0,
                            1e-7);
                scanned++;
            }
            before = !before;
        }
        assert_int_equal(solved[i], scanned);
        most = scanned > most ? scanned : most;
    }
    return most;
}

static void in_general_position(void **state) {
    (void)state;
    assert_int_equal(compare(1, 1, 1, 100), 4);
    assert_true(compare(1, 1, 1, 0.5) >= 3);
    assert_true(compare(1, 1, 1, 0.05) >= 1);
}

static void in_the_plane_or_nearly(void **state) {
    (void)state;
    static const double lifts[] = {0.1, 1e-3, 1e-9, 0};
    for (size_t k = 0; k < sizeof lifts / sizeof lifts[0]; k++) {
        assert_int_equal(compare(1, lifts[k], 1, 100), 4);
        assert_true(compare(1, lifts[k], 1, 0.1) >= 3);
    }
}

static void along_the_axis_or_nearly(void **state) {
    (void)state;
    assert_int_equal(compare(1, 1, 0, 100), 2);
    assert_int_equal(compare(1, 1, 1e-17, 100), 2);
    assert_true(compare(1, 1, 1e-6, 0.1) >= 1);
}

static void at_any_scale(void **state) {
    (void)state;
    assert_int_equal(compare(1e-18, 0.1, 1, 1), 4);
    assert_int_equal(compare(1e18, 0.1, 1, 1), 4);
}

static void most_misses_are_never_solved(void **state) {
    (void)state;
    sheaf_circles circles;
    sheaf_turnings found;
    make_circles(1, 1, 1, &circles);
    sheaf_view_circles(&circles, 0.05);
    sheaf_find_turnings(&circles, SHEAF_NEAREST, &found);
    assert_in_range(found.count, 1, circles.count / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_general_position),          cmocka_unit_test(in_the_plane_or_nearly),
        cmocka_unit_test(along_the_axis_or_nearly),     cmocka_unit_test(at_any_scale),
        cmocka_unit_test(most_misses_are_never_solved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
