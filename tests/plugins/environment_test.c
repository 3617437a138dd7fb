/* The environment's images: where their texels lie, and how directions are drawn from them. */
#include <sheaf/light.h>
#include <sheaf/maths/random.h>
#include <sheaf/maths/sampling.h>

#include "support/check.h"
#include "support/sky.h"
#include "support/subject.h"

#define SKY "'lights': [{'type': 'environment', 'file': '%s', %s}]"
#define LAT_LONG "'equal_area': false"
#define SQUARE "'equal_area': true, 'forward': [0, 1, 0], 'up': [0, 0, 1]"

enum { BANDS = 12, BINS = BANDS * BANDS, DRAWS = 1 << 15, POINTS = 1 << 18 };

static size_t bin_of(sheaf_vec3 direction) {
    double band = fmin((direction.y + 1) / 2 * BANDS, BANDS - 1);
    double sector = fmin((atan2f(direction.x, direction.z) / (2 * G_PI) + 0.5) * BANDS, BANDS - 1);
    return (size_t)band * BANDS + (size_t)sector;
}

/* Integrates `evaluate` over the sphere, and returns the power. */
static double integrate(const sheaf_object *sky, double *chances) {
    double power = 0;
    sheaf_emission batch = {.count = SHEAF_BATCH};
    for (uint32_t first = 0; first < POINTS; first += SHEAF_BATCH) {
        for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
            sheaf_pair u = sheaf_random(1, first + i, 0);
            vec3_put(&batch.direction, i, sheaf_in_cone(vec3_of(1, 0, 0), 2, u.x, u.y));
        }
        ((const sheaf_light *)sky->plugin->table)->evaluate(sky->self, &batch);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            assert_true(batch.value.x[i] >= 0);
            chances[bin_of(vec3_at(&batch.direction, i))] += batch.direction_density[i] * 4 * G_PI / POINTS;
            power += batch.value.x[i] * 4 * G_PI / POINTS;
        }
    }
    return power;
}

static void check_draws(const SkyFile *file, const char *more) {
    g_autoptr(Subject) subject = subject_try(SKY, file, more);
    const sheaf_object *sky = subject_object(subject);
    const sheaf_light *light = sky->plugin->table;
    double chances[BINS] = {0};
    double counts[BINS] = {0};
    const double power = light->power(sky->self).x;
    assert_near(integrate(sky, chances) / power, 1, 0.005);
    sheaf_emission batch = {.count = SHEAF_BATCH};
    for (uint32_t first = 0; first < DRAWS; first += SHEAF_BATCH) {
        for (uint32_t i = 0; i < 2 * SHEAF_BATCH; i++)
            batch.u[i % 2][i / 2] = sheaf_uniform(sheaf_hash(2 * first + i));
        light->emit(sky->self, &batch);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            counts[bin_of(vec3_at(&batch.direction, i))]++;
            /* A corner is at most 4 times its cell, which at a pole may be drawn 1.5 times too often. */
            assert_true(batch.value.x[i] <=
                        6 * 9 * power * batch.direction_density[i]); /* a sun has nine shares */
        }
    }
    for (size_t bin = 0; bin < BINS; bin++)
        assert_near(counts[bin], DRAWS * chances[bin], 4.5 * sqrt(DRAWS * chances[bin]) + 1);
}

static void draws_follow_the_density(G_GNUC_UNUSED void **state) {
    const struct {
        unsigned x, y;
        float level, bright;
    } maps[] = {{0, 0, 2, 2}, {5, 2, 0, 7}, {0, 3, 1, 300}, {7, 0, -1, 300}, {3, 7, 1, 300}};
    for (size_t k = 0; k < G_N_ELEMENTS(maps); k++) {
        g_autoptr(SkyFile) file = sky_file_new(8, 8, maps[k].level, maps[k].x, maps[k].y, maps[k].bright);
        check_draws(file, LAT_LONG);
        check_draws(file, SQUARE ", 'intensity': 1000, 'transform': [{'rotate': [40, 1, 2, 3]}]");
    }
}

static float seen_toward(const SkyFile *file, const char *more, sheaf_vec3 toward) {
    g_autoptr(Subject) subject = subject_try(SKY, file, more);
    const sheaf_object *sky = subject_object(subject);
    sheaf_emission batch = {.count = 1};
    vec3_put(&batch.direction, 0, vec3_neg(vec3_unit(toward)));
    ((const sheaf_light *)sky->plugin->table)->evaluate(sky->self, &batch);
    return batch.value.y[0];
}

static void texels_lie_where_the_manual_says(G_GNUC_UNUSED void **state) {
    /* Its centre is 45 degrees to the right of the middle, and 45 up. */
    g_autoptr(SkyFile) wide = sky_file_new(4, 2, 1, 2, 0, 9);
    const sheaf_vec3 centre = {1, sqrtf(2), -1};
    assert_near(seen_toward(wide, LAT_LONG, centre), 9, 1e-4);
    assert_near(seen_toward(wide, LAT_LONG, vec3_of(0, 0, -1)), 3, 1e-4);
    assert_near(seen_toward(wide, "'radiance': [1, 0.5, 1], 'intensity': 4", centre), 18, 1e-3);
    assert_near(seen_toward(wide, "'transform': [{'scale': [-3, 3, 3]}]", vec3_of(-1, sqrtf(2), -1)), 9,
                1e-4);
    /* The middle of the right edge is +x, and the corners are -z. */
    g_autoptr(SkyFile) edge = sky_file_new(5, 5, 1, 4, 2, 9);
    g_autoptr(SkyFile) corner = sky_file_new(5, 5, 1, 0, 4, 9);
    assert_near(seen_toward(edge, SQUARE, vec3_of(1, 0, 0.1F)), 9, 0);
    assert_near(seen_toward(corner, SQUARE, vec3_of(-0.1F, 0.1F, -1)), 9, 0);
    assert_near(seen_toward(corner, SQUARE, vec3_of(-0.1F, -0.1F, -1)), 1, 0);
}

static void a_black_map_is_left_out(G_GNUC_UNUSED void **state) {
    g_autoptr(SkyFile) file = sky_file_new(4, 2, 0, 1, 1, -1);
    g_autoptr(Subject) subject = subject_try(SKY, file, LAT_LONG);
    assert_int_equal(subject->scene->view.light_count + subject->scene->view.backdrop_count, 0);
}

static void bad_settings_are_named(G_GNUC_UNUSED void **state) {
    g_autoptr(SkyFile) file = sky_file_new(4, 2, 1, 0, 0, 1);
    const char *cases[][2] = {{SQUARE, "must be square, and this one is 4 x 2"},
                              {"'up': [0, 0, 1]", "must be at right angles"},
                              {"'up': [0, 0, 0]", "must be at right angles"}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Subject) subject = subject_try(SKY, file, cases[k][0]);
        assert_contains(subject->error->message, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_follow_the_density),
        cmocka_unit_test(texels_lie_where_the_manual_says),
        cmocka_unit_test(a_black_map_is_left_out),
        cmocka_unit_test(bad_settings_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
