/* Virtual lights, photon beams and steering, against walkers that have none of them. */
#include <math.h>

#include "support/waves.h"
#include "transport/scenes.h"

#define TWICE "render.paths=L .* [DV] [DV] E; render.max_depth=4;"
#define WALL                                                                                           \
    "{'type': 'quad', 'corner': [-5, -2.5, 2], 'u': [0, 6, 0], 'v': [10, 0, 0], 'material': {'type': " \
    "'conductor', 'alpha': 0.4}}"
#define LIT_ROOM TINTED_FOG VIEW "shapes=[" BALL "," FLOOR(-2.5) "," PANEL "," WALL "];"
#define STEERED "render.adaptive=true;"

static void virtual_lights_agree_with_path(G_GNUC_UNUSED void **state) {
    const Estimate walked = estimate(48, LIT_ROOM TWICE "strategies=path");
    expect_same_energy(estimate(16, LIT_ROOM TWICE "strategies=virtual-lights"), walked, 0.02, "alone");
    expect_same(estimate(8, LIT_ROOM TWICE "strategies=path+virtual-lights"), walked, 0.01, "with path");
    expect_same(estimate(8, LIT_ROOM TWICE "strategies=both-ways"), walked, 0.01, "all three");
    expect_same(estimate(6, LIT_ROOM TWICE STEERED "strategies=both-ways"), walked, 0.01, "steered");
}

static void they_carry_on_the_caustic_of_a_point(G_GNUC_UNUSED void **state) {
    const char *scene = BALL_ROOM "render.paths=L S+ [DV] [DV] E;";
    expect_same(estimate(16, "%s strategies=both-ways", scene), estimate(32, "%s strategies=splat", scene),
                0.015, "a point");
}

/* A pane of glass with an index of 1 changes nothing but the class. */
static void beams_agree_with_splat(G_GNUC_UNUSED void **state) {
    const char *pane =
        "shapes.2={'type': 'quad', 'corner': [-9, -9, -5], 'u': [18, 0, 0], 'v': [0, 18, 0], 'inside': 'fog',"
        "'outside': 'fog', 'material': {'type': 'dielectric', 'eta': 1}}; render.radius=0.05; "
        "strategies=photon-beams;";
    const char *scene =
        BALL_ROOM "lights=[{'type': 'spot', 'position': [0, 4, 0], 'direction': [0, -1, 0], 'angle': 16}];";
    const char *const glasses[] = {"", "shapes.0.material.cauchy=0.02;"};
    for (size_t k = 0; k < G_N_ELEMENTS(glasses); k++)
        expect_same(estimate(8, "%s %s %s render.paths=L T T V M E", scene, glasses[k], pane),
                    estimate(16, "%s %s strategies=splat; render.paths=L T T V E", scene, glasses[k]), 0.015,
                    k ? "dispersed" : "white");
}

static void glints_agree_with_path(G_GNUC_UNUSED void **state) {
    const char *scene = TINTED_FOG VIEW
        "shapes=[" FLOOR(-2.5) "," PANEL "]; shapes.0.material={'type': 'conductor'};"
                               "shapes.1.corner=[-0.1, -1, -0.1]; shapes.1.u.0=0.2; shapes.1.v.2=0.2;"
                               "camera.to.1=-4; camera.fov=6; render.paths=A S+ E; render.radius=0.1;";
    expect_same_energy(estimate(16, "%s strategies=glints", scene), estimate(16, "%s strategies=path", scene),
                       0.015, "glints");
    g_autoptr(Setup) speck =
        setup_new("%s shapes.1.u.0=1e-3; shapes.1.v.2=1e-3; shapes.0.material=" GLASS, scene);
    assert_string_equal(speck->plan->summary, "glints");
}

static double noise_of(const char *scene, const char *changes) {
    g_autoptr(Setup) setup = setup_new("%s %s", scene, changes);
    g_autoptr(GBytes) first = setup_picture(setup, 1, 1, 40);
    g_autoptr(GBytes) second = setup_picture(setup, 2, 1, 40);
    const float *a = g_bytes_get_data(first, NULL), *b = g_bytes_get_data(second, NULL);
    double squares = 0, sum = 0;
    for (size_t k = 0; k < g_bytes_get_size(first) / sizeof *a; k++) {
        squares += (a[k] - b[k]) * (a[k] - b[k]);
        sum += a[k] + b[k];
    }
    return sqrt(squares) / sum;
}

static void glints_in_ripples_are_calm_and_cast_shadows(G_GNUC_UNUSED void **state) {
    g_autofree char *mesh = waves(96, 8);
    g_autofree char *scene = g_strdup_printf(
        VIEW "shapes=[%s," PANEL "]; shapes.0.material={'type': 'conductor'}; render.paths=A S E;"
             "camera={'from': [0, 0, -1], 'to': [0, -2.5, 0], 'fov': 60}; render.radius=0.1;",
        mesh);
    const char *small =
        "shapes.1.corner=[-0.1, 3, -0.1]; shapes.1.u.0=0.2; shapes.1.v.2=0.2; strategies=glints;";
    expect_same_energy(estimate(64, "%s %s", scene, small),
                       estimate(512, "%s %s strategies=path", scene, small), 0.04, "ripples");
    g_autofree char *lit = g_strconcat(scene, small, NULL);
    assert_true(3 * noise_of(lit, "") < noise_of(lit, "strategies=path"));
    const char *shade =
        "shapes.2={'type': 'quad', 'corner': [-0.25, 2.9, -0.25], 'u': [0.5, 0, 0], 'v': [0, 0, 0.5]}";
    assert_true(estimate_mean(estimate(8, "%s %s", lit, shade)) == 0);
}

/* The eye sees a hundredth of the floor that the lamp lights through the water. */
#define WIDE_SEA                                                                \
    "film={'width': 32, 'height': 32}; strategies=splat; render.paths=L M D E;" \
    "camera={'from': [1, 1, 1], 'to': [1, 0, 1], 'up': [0, 0, 1], 'fov': 50};"  \
    "lights=[{'type': 'point', 'position': [0, 6, 0]}];"                        \
    "shapes=[" FLOOR(0) "," FLOOR(2) "]; shapes.1.material=" GLASS ";"

static void steering_finds_what_the_eye_sees(G_GNUC_UNUSED void **state) {
    expect_same_energy(estimate(6, WIDE_SEA STEERED), estimate(16, WIDE_SEA), 0.03, "steered");
    /* A steered pass has about four times the paths, which alone would halve the noise. */
    assert_true(8 * noise_of(WIDE_SEA, STEERED) < noise_of(WIDE_SEA, "render.adaptive=false"));
}

static void steering_gives_the_same_bytes_on_any_threads(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(
        BALL_ROOM STEERED "film={'width': 80, 'height': 70}; shapes.0.transform=[{'scale': [1, 1.1, 1]}]");
    g_autoptr(GBytes) one = setup_picture(setup, 0, 1, 4);
    g_autoptr(GBytes) three = setup_picture(setup, 0, 3, 4);
    assert_true(g_bytes_equal(one, three));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(virtual_lights_agree_with_path),
        statistical_test(they_carry_on_the_caustic_of_a_point),
        statistical_test(beams_agree_with_splat),
        statistical_test(glints_agree_with_path),
        statistical_test(glints_in_ripples_are_calm_and_cast_shadows),
        statistical_test(steering_finds_what_the_eye_sees),
        cmocka_unit_test(steering_gives_the_same_bytes_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
