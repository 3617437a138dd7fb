/* `lamp-images` against camera rays, under lamps that are large enough for those. */
#include "transport/scenes.h"

#define SEEN "render.paths=L B E; film={'width': 9, 'height': 9};"
#define CLOSE "camera={'from': [0.3, -0.5, -3], 'to': [0, 0, 0], 'fov': 40};"
#define LIT_BALL SEEN CLOSE "shapes=[" BALL "," PANEL "];"
#define TEA \
    "media.tea={'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': [0.1, 0.3, 0.6]}; shapes.0.inside=tea;"
#define BEHIND "shapes.1.corner=[-1.5, -1.3, 2.5]; shapes.1.u=[0, 3, 0]; shapes.1.v=[3, 0, 0];"

static void against_path(const char *name, const char *scene, unsigned passes, double bar) {
    expect_same_energy(estimate(2, "%s strategies=lamp-images", scene),
                       estimate(passes, "%s strategies=path", scene), bar, "%s", name);
}

/* The lamp is a shell round the ball and the eye, so every order sees it. */
static void each_order(G_GNUC_UNUSED void **state) {
    static const char *const orders[] = {"R", "T T", "T I T", "T I I T", "T I I I+ T"};
    for (size_t k = 0; k < G_N_ELEMENTS(orders); k++) {
        g_autofree char *scene = g_strdup_printf(
            LIT_BALL "shapes.0.material.eta=4; shapes.1={'type': 'sphere', 'center': [1, 0, 0], 'radius': 5,"
                     "'material': " BLACK
                     ", 'light': {'type': 'area', 'radiance': 1, 'two_sided': true}}; render.paths=A %s E;",
            orders[k]);
        against_path(orders[k], scene, k < 3 ? 8 : 48, 0.02);
    }
}

/* The lamp lies across the axis, so one image is a ring; and the fold of its rainbow crosses the other. */
static void rings_and_folds(G_GNUC_UNUSED void **state) {
    expect_same(estimate(3, LIT_BALL BEHIND TEA GREY_FOG "strategies=lamp-images"),
                estimate(16, LIT_BALL BEHIND TEA GREY_FOG "strategies=path"), 0.01, "ring, tint and fog");
    against_path("fold",
                 LIT_BALL "shapes.0.material={'type': 'dielectric', 'eta': 1.33, 'cauchy': 0.02};"
                          "shapes.1.corner=[-1.5, 1.5, -4.5]; render.paths=A T I T E;",
                 240, 0.03);
}

static void cameras_lights_and_obstacles(G_GNUC_UNUSED void **state) {
    against_path("lens", LIT_BALL BEHIND "camera.lens={'radius': 0.6, 'focus': 1.5};", 8, 0.01);
    against_path("orthographic",
                 LIT_BALL BEHIND "camera={'type': 'orthographic', 'from': [0, 1, -3],"
                                 "'to': [0.4, 0, 0], 'size': 2};",
                 8, 0.01);
    against_path("two balls and a floor",
                 LIT_BALL BEHIND
                 "shapes.2=" FLOOR(-0.6) "; shapes.3=" SPHERE("0.6, 0.2, -1.6", 0.3, GLASS) ";",
                 16, 0.02);
    against_path("sun",
                 SEEN CLOSE "shapes=[" BALL "]; lights=[{'type': 'directional', 'direction': [0, -1, -2],"
                            "'angle': 50}];",
                 24, 0.015);
}

/* A mirror ball sends the light that it meets evenly in all directions. Glass of a huge index is nearly one:
 * head on, it reflects (49 / 51)^2. */
static void a_tiny_sun_has_its_closed_form(G_GNUC_UNUSED void **state) {
    expect_mean(estimate(1, SEEN
                         "camera={'type': 'orthographic', 'from': [0, 0, 3], 'to': [0, 0, 0], 'size': 2};"
                         "film.filter.type=box; shapes=[" BALL "]; shapes.0.material.eta=50;"
                         "lights=[{'type': 'directional', 'direction': [0, 0, -1], 'irradiance': 1}];"
                         "render.paths=H R E;"),
                pow(49.0 / 51, 2) / 16, 0.001, "glint");
}

static bool is_planned(const char *changes) {
    g_autoptr(Setup) setup = setup_new(LIT_BALL "%s", changes);
    return strstr(setup->plan->summary, "lamp-images");
}

static void auto_takes_it_for_small_lamps(G_GNUC_UNUSED void **state) {
#define TINY "shapes.1.corner=[0, 3, 0]; shapes.1.u.0=0.1; shapes.1.v.2=0.1;"
    assert_false(is_planned(""));
    assert_true(is_planned(TINY));
    assert_false(is_planned(TINY "camera.from=[0, 0, -0.5]; shapes.2=" SPHERE(
        "0, 3, 0", 0.5, GLASS) ";"
                               "shapes.1.corner.1=2.51; shapes.1.u.0=0.01; shapes.1.v.2=0.01;"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(each_order),
        statistical_test(rings_and_folds),
        statistical_test(cameras_lights_and_obstacles),
        statistical_test(a_tiny_sun_has_its_closed_form),
        cmocka_unit_test(auto_takes_it_for_small_lamps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
