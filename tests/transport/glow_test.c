/* The glowing volume under every walker. */
#include <math.h>

#include "transport/scenes.h"

/* From z = 2 to 5 on the axis of a narrow view. */
#define ON_AXIS                                                                                           \
    "camera={'from': [0, 0, 0], 'to': [0, 0, 1], 'fov': 0.001}; film={'width': 8, 'height': 8};"          \
    "lights=[{'type': 'volume', 'corner': [-1, -1, 2], 'u': [2, 0, 0], 'v': [0, 2, 0], 'w': [0.3, 0, 3]," \
    "'radiance': 2}]; render.paths=G S* E;"
#define ABSORBING(sigma) "medium=fog; media.fog={'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': " sigma "};"
#define WALL(material)                                                                                      \
    "shapes=[{'type': 'quad', 'corner': [-1, -1, 4], 'u': [0, 2, 0], 'v': [2, 0, 0], 'material': " material \
    "}];"

static double dimmed(double sigma, double from, double to) {
    return 2 * (exp(-sigma * from) - exp(-sigma * to)) / sigma;
}

static void the_glow_has_its_closed_form(G_GNUC_UNUSED void **state) {
    const struct {
        const char *name, *changes;
        double radiance;
    } cases[] = {
        {"in vacuum", "", 6},
        {"in fog", GREY_FOG, dimmed(0.125, 2, 5)},
        {"from inside, in thick fog", ABSORBING("[0, 2, 9]") "camera.from.2=3; camera.to.2=4;",
         (4 + dimmed(2, 0, 2) + dimmed(9, 0, 2)) / 3},
        {"cut by a wall", GREY_FOG WALL(BLACK), dimmed(0.125, 2, 4)},
        {"in a mirror", GREY_FOG WALL("{'type': 'conductor', 'eta': 0, 'k': 1}"), dimmed(0.125, 2, 6)},
        {"half in fog", GREY_FOG WALL(INTERFACE) "shapes.0.inside=null; shapes.0.outside=fog;",
         dimmed(0.125, 2, 4) + 2 * exp(-0.5)},
        {"behind glass", "shapes=[" SPHERE("0, 0, 1", 0.5, GLASS) "]; render.paths=G T T E;",
         6 * 0.96 * 0.96},
        {"mirrored and stretched", "lights.0.transform=[{'scale': [-1, 1, 2]}];", 12},
        {"with a second box", "lights.1={'type': 'volume', 'corner': [-0.5, -0.5, 2.5], 'radiance': 3};", 9},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        expect_mean(estimate(8, ON_AXIS "%s strategies=auto", cases[k].changes), cases[k].radiance, 0.004,
                    "the glow %s, auto", cases[k].name);
        expect_mean(estimate(16, ON_AXIS "%s strategies=naive", cases[k].changes), cases[k].radiance, 0.01,
                    "the glow %s, naive", cases[k].name);
    }
}

/* The floor and a black ball reach into the sheared box. */
#define GLOWING_ROOM                                                                                         \
    TINTED_FOG VIEW "lights=[{'type': 'volume', 'corner': [-2, -2.7, -1], 'u': [2.2, 0.3, 0],"               \
                    "'v': [0.2, 2.5, 0], 'w': [0, 0.3, 2], 'radiance': [1, 0.8, 0.6]}]; render.max_depth=3;" \
                    "shapes=[" FLOOR(-2.5) "," SPHERE("-1, 0, -1", 0.7, BLACK) "];"
#define WITH_BALL "shapes.2=" SPHERE("1.5, -1.3, -1", 1, GLASS) ";"
#define SCATTERED "render.paths=G .* [DV] E;"

static void walkers_agree(const char *name, const char *changes) {
    static const struct {
        const char *name;
        unsigned passes;
    } plans[] = {{"splat", 6}, {"path+splat", 4}, {"naive", 16}, {"auto", 6}};
    Estimate walked = estimate(12, GLOWING_ROOM "%s strategies=path", changes);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(plans[k].passes, GLOWING_ROOM "%s strategies=%s", changes, plans[k].name),
                    walked, 0.015, "%s, %s", name, plans[k].name);
}

static void from_outside(G_GNUC_UNUSED void **state) {
    walkers_agree("outside", WITH_BALL SCATTERED);
}

static void from_inside(G_GNUC_UNUSED void **state) {
    walkers_agree("inside", WITH_BALL SCATTERED "camera.from=[-0.3, -1, -0.5]; camera.to=[1, -2.5, 0];"
                                                "camera.fov=90;");
}

static void across_a_boundary(G_GNUC_UNUSED void **state) {
    walkers_agree("half in fog", SCATTERED
                  "medium=null; shapes.2=" SPHERE("0.7, -1, 0", 1.45,
                                                  INTERFACE) ";"
                                                             "shapes.2.inside=fog; render.paths=G .* V E;");
}

static void the_mixture_counts_all_light_once(G_GNUC_UNUSED void **state) {
    expect_same(estimate(8, GLOWING_ROOM WITH_BALL "strategies=path+splat"),
                estimate(16, GLOWING_ROOM WITH_BALL "strategies=naive"), 0.005, "all light");
}

static void caustics(G_GNUC_UNUSED void **state) {
    const char *scene =
        BALL_SCENE "lights.0={'type': 'volume', 'corner': [-1.5, 1.2, -1.5], 'u': [3, 0, 0], 'w': [0, 0, 3]};"
                   "camera.fov=25; camera.to.1=-1.7; render.paths=G T T O E;";
    Estimate splatted = estimate(16, "%s strategies=splat", scene);
    expect_same(estimate(40, "%s strategies=path", scene), splatted, 0.03, "caustics, path");
    expect_same(estimate(8, "%s strategies=ball-caustic", scene), splatted, 0.02, "caustics, members");
}

static Estimate scaled(double scale) {
    return estimate(2,
                    GREY_FOG "film={'width': 16, 'height': 16}; strategies=path+splat; render.max_depth=2;"
                             "lights=[{'type': 'volume', 'corner': [-0.5, -0.4, -1.5], 'radiance': %g, "
                             "'transform': [{'scale': %g}]}];"
                             "media.fog.sigma_s=%g; media.fog.sigma_a=0; render.paths=G V+ E",
                    1 / scale, scale, 0.5 / scale);
}

static void scale_changes_nothing(G_GNUC_UNUSED void **state) {
    Estimate usual = scaled(1);
    expect_same(scaled(1000), usual, 0.02, "1000 times the size");
    expect_same(scaled(0.001), usual, 0.02, "a thousandth of the size");
}

/* No radiance in the box exceeds that along its diagonal, so a sample far above it is a firefly. */
static void no_firefly_inside_the_box(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup =
        setup_new(GREY_FOG "lights=[{'type': 'volume', 'corner': [-0.5, -0.1, -0.9]}]; shapes=[" FLOOR(
            -0.05) "];"
                   "film={'width': 400, 'height': 400, 'filter': {'type': 'box'}}; strategies=path;"
                   "render={'paths': 'G [DV] E', 'adaptive': false}");
    g_autoptr(GBytes) picture = setup_picture(setup, 0, 1, 1);
    const float *values = g_bytes_get_data(picture, NULL);
    float brightest = 0;
    for (size_t k = 0; k < g_bytes_get_size(picture) / sizeof *values; k++)
        brightest = fmaxf(brightest, values[k]);
    print_message("the brightest sample is %g\n", brightest);
    assert_true(brightest > 0.1F && brightest < sqrtf(3));
}

static void auto_misses_nothing(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(GLOWING_ROOM WITH_BALL "render.max_depth=8; shapes.3=" SPHERE(
        "0, -1, 0", 0.6, INTERFACE) "; shapes.3.inside=null; shapes.3.outside=fog");
    assert_null(setup->refusal);
    for (unsigned k = 0; k < setup->plan->gaps->len; k++)
        assert_contains(setup->plan->gaps->pdata[k], "found only by chance");
    g_autoptr(Setup) splat = setup_new(GLOWING_ROOM "strategies=splat");
    assert_contains(splat->plan->gaps->pdata[0], "views of the lamps (paths such as G E)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(the_glow_has_its_closed_form),
        statistical_test(from_outside),
        statistical_test(from_inside),
        statistical_test(across_a_boundary),
        statistical_test(the_mixture_counts_all_light_once),
        statistical_test(caustics),
        statistical_test(scale_changes_nothing),
        cmocka_unit_test(no_firefly_inside_the_box),
        cmocka_unit_test(auto_misses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
