/* Lights at infinity under every walker. */
#include <math.h>

#include "support/sky.h"
#include "transport/scenes.h"

#define SKY "lights=[{'type': 'environment', 'radiance': 2}];"
#define SUN(angle) \
    "lights=[{'type': 'directional', 'direction': [3, -4, 0], 'irradiance': 2, 'angle': " #angle "}];"
#define IMAGE "lights=[{'type': 'environment', 'file': '%s'}];"
#define SMALL "film={'width': 8, 'height': 8};"
#define WHITE "{'type': 'diffuse', 'reflectance': 1}"
/* The sphere fills the view. */
#define CLOSE_UP(material) \
    SMALL "camera={'from': [0, 0, 3], 'fov': 20}; shapes=[" SPHERE("0, 0, 0", 1, material) "];"
#define VAST_FLOOR(height) \
    "{'type': 'quad', 'corner': [-1e4, " #height ", -1e4], 'u': [0, 0, 2e4], 'v': [2e4, 0, 0]}"
#define GROUND SMALL "camera={'from': [0, 2, 3], 'to': [0, 0, 0], 'fov': 20}; shapes=[" VAST_FLOOR(0) "];"

static const char *const WALKERS[] = {"path", "splat", "path+splat", "naive"};

static void a_white_sphere_vanishes_in_a_constant_sky(G_GNUC_UNUSED void **state) {
    for (size_t k = 0; k < G_N_ELEMENTS(WALKERS); k++)
        expect_mean(estimate(16, CLOSE_UP(WHITE) SKY "strategies=%s", WALKERS[k]), 2, 0.02, "white, %s",
                    WALKERS[k]);
    expect_mean(estimate(8, CLOSE_UP(GLASS) SKY), 2, 0.005, "glass");
    expect_mean(estimate(8, GREY_FOG CLOSE_UP(INTERFACE) SKY
                         "medium=null; shapes.0.inside=fog; media.fog.sigma_a=0; media.fog.sigma_s=1"),
                2, 0.01, "fog");
}

static void a_sun_gives_its_irradiance(G_GNUC_UNUSED void **state) {
    const char *suns[] = {SUN(0), SUN(0.53), SUN(60)};
    for (size_t sun = 0; sun < G_N_ELEMENTS(suns); sun++)
        for (size_t k = 0; k < G_N_ELEMENTS(WALKERS); k++)
            expect_mean(estimate(32, GROUND "%s strategies=%s", suns[sun], WALKERS[k]), 2 * 0.8 * 0.5 / G_PI,
                        0.01, "sun %zu, %s", sun, WALKERS[k]);
    expect_mean(estimate(1, SMALL SUN(60) "camera={'to': [-3, 4, 0], 'fov': 20}"), 2 / (G_PI * 0.25), 0.001,
                "its disc");
}

/* The mean of a few passes. */
static double glance(const char *scene, const char *changes) {
    g_autoptr(Setup) setup = setup_new("%s %s", scene, changes);
    return setup_mean(setup, 0, 4);
}

static void the_switches_are_separate(G_GNUC_UNUSED void **state) {
    for (unsigned k = 0; k < 8; k++) {
        bool visible = k & 1U;
        bool lighting = k & 2U;
        g_autofree char *scene = g_strdup_printf(
            SKY "lights.0.visible=%s; lights.0.lighting=%s; strategies=%s;", visible ? "true" : "false",
            lighting ? "true" : "false", k & 4U ? "naive" : "auto");
        assert_near(glance(scene, CLOSE_UP(WHITE) "camera.to=[0, 0, 4]"), 2 * visible, 1e-5);
        assert_near(glance(scene, CLOSE_UP(INTERFACE)), 2 * visible, 1e-5);
        assert_near(glance(scene, CLOSE_UP(WHITE)), 2 * lighting, 0.5 * lighting);
        assert_near(glance(scene, CLOSE_UP("{'type': 'conductor', 'eta': 0, 'k': 1}")), 2 * lighting,
                    1e-3 * lighting);
    }
}

static void a_rotation_moves_background_and_lighting(G_GNUC_UNUSED void **state) {
    g_autoptr(SkyFile) file = sky_file_new(16, 8, 0.1F, 9, 3, 20);
    g_autofree char *scene = g_strdup_printf(IMAGE CLOSE_UP(WHITE) "camera.fov=70;", file);
    const char *turned = "lights.0.transform=[{'rotate': [90, 0, 1, 0]}];";
    expect_same(estimate(8, "%s %s camera.from=[3, 0, 0]; camera.to=[0, 0, 0]", scene, turned),
                estimate(8, "%s", scene), 0.005, "turned with the camera");
    const char *reversed = "lights.0.transform=[{'rotate': [180, 0, 1, 0]}];";
    g_autofree char *lighting = g_strconcat(scene, "render.paths=H D E;", NULL);
    assert_true(glance(lighting, reversed) > 1.5 * glance(lighting, ""));
    g_autofree char *background = g_strconcat(scene, "render.paths=K E;", NULL);
    assert_true(glance(background, reversed) < 0.5 * glance(background, ""));
}

/* A box of fog on a vast floor, with an occluder and a ball in it. */
#define YARD                                                                                           \
    TINTED_FOG VIEW                                                                                    \
        "medium=null; render.max_depth=4; camera.fov=35;"                                              \
        "shapes=[{'type': 'mesh', 'material': " INTERFACE ", 'inside': 'fog', 'positions': ["          \
        "-2,-3,-2, 2,-3,-2, 2,1,-2, -2,1,-2, -2,-3,2, 2,-3,2, 2,1,2, -2,1,2], 'indices': ["            \
        "0,2,1, 0,3,2, 4,5,6, 4,6,7, 0,1,5, 0,5,4, 3,6,2, 3,7,6, 0,4,7, 0,7,3, 1,2,6, 1,6,5]}," FLOOR( \
            -2.5) "," SPHERE("0.8, 0, -1", 0.5, BLACK) "," SPHERE("-0.8, -0.3, 0", 0.8,                \
                                                                  GLASS) "]; shapes.3.outside=fog;"
#define PLAIN "render.paths=L ([DV] .*)? [DV] E;"
#define CAUSTIC "render.paths=L S+ [DV] E;"

static void walkers_agree(const char *name, const char *lights) {
    Estimate walked = estimate(6, YARD PLAIN "%s strategies=path", lights);
    for (size_t k = 1; k < G_N_ELEMENTS(WALKERS); k++)
        expect_same(estimate(6, YARD PLAIN "%s strategies=%s", lights, WALKERS[k]), walked, 0.02, "%s, %s",
                    name, WALKERS[k]);
}

static void walkers_agree_under_a_sun_and_a_lamp(G_GNUC_UNUSED void **state) {
    walkers_agree("parallel", SUN(0));
    walkers_agree("with a lamp",
                  SUN(10) "lights.1={'type': 'point', 'position': [0, 3, 0], 'intensity': 20};");
}

static void walkers_agree_under_an_image(G_GNUC_UNUSED void **state) {
    g_autoptr(SkyFile) file = sky_file_new(8, 4, 0.2F, 1, 1, 4);
    g_autofree char *lights = g_strdup_printf(IMAGE, file);
    walkers_agree("image", lights);
    expect_same(estimate(6, YARD "%s strategies=path+splat", lights),
                estimate(6, YARD "%s strategies=naive", lights), 0.01, "all light");
    expect_same_energy(estimate(8, YARD CAUSTIC "%s strategies=splat", lights),
                       estimate(24, YARD CAUSTIC "%s strategies=path", lights), 0.03, "its caustic");
    expect_same_energy(
        estimate(16, CLOSE_UP(WHITE) "%s strategies=surface-photon-map; render.radius=0.1", lights),
        estimate(8, CLOSE_UP(WHITE) "%s", lights), 0.03, "photons");
}

static void a_parallel_caustic_is_that_of_a_far_lamp(G_GNUC_UNUSED void **state) {
    Estimate lamp = estimate(8, YARD CAUSTIC
                             "lights=[{'type': 'point', 'position': [-600.8, 799.7, 0], 'intensity': 2e6}]");
    expect_same(estimate(8, YARD CAUSTIC SUN(0)), lamp, 0.005, "parallel");
    expect_same_energy(estimate(8, YARD SUN(0) "render.paths=L S+ V E; shapes.1=" VAST_FLOOR(-2.5)),
                       estimate(8, YARD SUN(0) "render.paths=L S+ V E"), 0.005, "over a vast floor");
}

static void members_keep_to_the_lamp(G_GNUC_UNUSED void **state) {
    const char *lamp = YARD
        "lights=[{'type': 'point', 'position': [-1, 3, 0]}]; render.paths=L B V E; strategies=ball-caustic;";
    expect_same_energy(estimate(8, "%s lights.1={'type': 'environment'}", lamp), estimate(8, "%s", lamp),
                       0.02, "beside a sky");
    g_autoptr(Setup) setup = setup_new(YARD SUN(0) "strategies=ball-caustic");
    assert_contains(setup->refusal, "would render a black image");
    g_autoptr(Setup) splat = setup_new(YARD SKY "strategies=splat");
    assert_contains(splat->plan->gaps->pdata[0], "views of the sky (paths such as K E)");
}

static void scale_changes_nothing(G_GNUC_UNUSED void **state) {
    const double scales[] = {1, 1000, 0.001};
    Estimate estimates[G_N_ELEMENTS(scales)];
    for (size_t k = 0; k < G_N_ELEMENTS(scales); k++) {
        const double s = scales[k];
        g_autoptr(GString) scene =
            g_string_new(YARD SUN(0) "lights.1={'type': 'environment', 'radiance': 0.1};");
        g_string_append_printf(scene, "camera.from=[%g, %g, %g]; camera.to=[0, %g, 0];", 0.3 * s, -0.5 * s,
                               -6 * s, -s);
        g_string_append_printf(scene, "media.fog.sigma_s=%g; media.fog.sigma_a=%g;", 0.2 / s, 0.1 / s);
        for (int shape = 0; shape < 4; shape++)
            g_string_append_printf(scene, "shapes.%d.transform=[{'scale': %g}];", shape, s);
        estimates[k] = estimate(2, "%s", scene->str);
        if (k)
            expect_same(estimates[k], estimates[0], 0.01, "scaled by %g", s);
    }
}

static void endless_fog_is_named(G_GNUC_UNUSED void **state) {
    const char *scenes[] = {BALL_SCENE SUN(0), GREY_FOG SKY "media.fog.sigma_s=0; lights.0.lighting=false",
                            YARD SKY "shapes.0.outside=fog; shapes.0.inside=null; camera.medium=fog"};
    for (size_t k = 0; k < G_N_ELEMENTS(scenes); k++) {
        g_autoptr(Setup) setup = setup_new("%s", scenes[k]);
        assert_contains(setup->refusal, "the medium 'fog' has no end");
    }
    assert_near(glance(SMALL GREY_FOG SKY, "media.fog.sigma_s=0; media.fog.sigma_a=0"), 2, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(a_white_sphere_vanishes_in_a_constant_sky),
        statistical_test(a_sun_gives_its_irradiance),
        cmocka_unit_test(the_switches_are_separate),
        statistical_test(a_rotation_moves_background_and_lighting),
        statistical_test(walkers_agree_under_a_sun_and_a_lamp),
        statistical_test(walkers_agree_under_an_image),
        statistical_test(a_parallel_caustic_is_that_of_a_far_lamp),
        statistical_test(members_keep_to_the_lamp),
        statistical_test(scale_changes_nothing),
        cmocka_unit_test(endless_fog_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
