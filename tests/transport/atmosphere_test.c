/* The atmosphere in whole renders. */
#include <math.h>

#include "check/fixture.h"
#include "render/developed.h"

#define AIR                                                                                            \
    "medium=air; media.air={'type': 'atmosphere'}; film={'width': 4, 'height': 4, 'filter': {'type': " \
    "'box'}};"
#define SUN "lights=[{'type': 'sun', 'elevation': 30, 'azimuth': 90}];"
#define UP "camera={'from': [0, 2, 0], 'to': [0, 3, -1], 'fov': 20};"
#define DOWN "camera={'from': [0, 2, 0], 'to': [0, 0, -1], 'fov': 20};"
#define SKY AIR SUN UP
#define THIN                                                                                    \
    "media.air.rayleigh_scattering=0; media.air.mie_scattering=0; media.air.mie_absorption=0; " \
    "media.air.ozone_absorption=0;"
#define CLOUDS "media.air.clouds=true; media.air.cloud_coverage=0.9; media.air.cloud_extinction=0.001;"
#define PREVIEW "media.air.mode=preview;"
#define CASES "'" SOURCE_DIR "/scenes/corpora/atmosphere'"

G_GNUC_PRINTF(3, 4) static double mean_of(const char *channel, unsigned passes, const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    g_autofree char *scene = g_strconcat("render.adaptive=false;", text, NULL);
    g_autoptr(Image) image = rendered(passes, scene);
    const size_t count = (size_t)image->width * image->height;
    const char *colour = strchr("RGB", *channel);
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += colour ? image->pixels[3 * k + 3 - strlen(colour)] : at(image, channel, k);
    return sum / (double)count;
}

static void the_ground_is_where_it_should_be(G_GNUC_UNUSED void **state) {
    static const double radii[] = {1e3, 6360e3, 1e8}, altitudes[] = {2, 400e3};
    for (size_t k = 0; k < 12; k++) {
        const long double radius = radii[k % 3], altitude = altitudes[k / 3 % 2];
        const long double far = radius + altitude, excess = altitude * (radius + far);
        /* The tangent of the angle from the nadir: steep, or just inside the horizon. */
        const long double lean = (k / 6 ? 0.99L : 0.001L) * radius / sqrtl(excess);
        const long double climb = far / sqrtl(1 + lean * lean);
        const double depth = mean_of(
            "Z", 1,
            AIR SUN "film={'width': 1, 'height': 1, 'aovs': ['Z']}; media.air.radius=%.0Lf;"
                    "camera={'from': [0, %.0Lf, 0], 'to': [0, %.0Lf, %.17Lg], 'up': [1, 0, 0], 'fov': 0.001}",
            radius, altitude, altitude - 1, -lean);
        assert_near(depth / (double)(climb - sqrtl(climb * climb - excess)), 1, 1e-5);
    }
}

static void without_a_sun_nothing_glows(G_GNUC_UNUSED void **state) {
    assert_near(mean_of("B", 4, AIR UP CLOUDS "film.background=[1, 1, 1, 1]"), 0, 0);
    assert_near(mean_of("B", 4, AIR UP PREVIEW), 0, 0);
    assert_near(mean_of("B", 16, SKY "lights.0.elevation=-90; render.max_depth=3"), 0, 0);
}

static void the_sky_follows_density_phase_and_altitude(G_GNUC_UNUSED void **state) {
    const double blue = mean_of("B", 64, SKY);
    assert_true(blue > 3 * mean_of("R", 64, SKY));
    assert_true(mean_of("B", 64, SKY "media.air.rayleigh_scattering=3.31e-6") < 0.25 * blue);
    assert_true(mean_of("B", 64, SKY "media.air.origin=[0, -30000, 0]") < 0.1 * blue);
    const char *near_sun = SKY "lights.0.azimuth=0; lights.0.visible=false; media.air.mie_scattering=4e-5;";
    assert_true(mean_of("R", 64, "%s", near_sun) > 4 * mean_of("R", 64, "%s media.air.mie_g=0", near_sun));
}

static void sun_and_ground_share_their_units(G_GNUC_UNUSED void **state) {
    assert_near(mean_of("R", 16, AIR SUN DOWN THIN), 10 * 0.5 * 0.1 / G_PI, 1e-4);
    assert_near(mean_of("R", 1, AIR SUN DOWN THIN "media.air.ground=false"), 0, 0);
    const char *disc =
        AIR SUN "camera={'from': [0, 2, 0], 'to': [1.7320508, 3, 0], 'fov': 0.3}; render.max_depth=0;";
    const double radiance = 10 / (G_PI * pow(sin(0.53 * G_PI / 360), 2));
    assert_near(mean_of("G", 1, "%s" THIN, disc) / radiance, 1, 1e-4);
    const double depth =
        2 * (13.558e-6 * 8000 + 4.44e-6 * 1200 + 1.881e-6 * 15e3); /* if the Earth were flat */
    assert_near(mean_of("G", 1, "%s", disc) / radiance, exp(-depth), 0.002);
}

static void what_absorbs_nothing_vanishes_in_a_furnace(G_GNUC_UNUSED void **state) {
    expect_mean(estimate(8, AIR CLOUDS
                         "camera.from=[0, 2, 0]; lights=[{'type': 'environment'}]; media.air.blend=true;"
                         "media.air.ground_albedo=1; media.air.cloud_albedo=1; media.air.mie_absorption=0; "
                         "media.air.ozone_absorption=0"),
                1, 0.015, "air, clouds and ground");
}

static void every_estimator_agrees(G_GNUC_UNUSED void **state) {
    const char *scene =
        AIR SUN CLOUDS "camera.from=[0, 2, 0]; lights.0.angle=120; lights.0.elevation=70; render.max_depth=4;"
                       "media.air.cloud_g=0.3; media.air.mie_g=0.3;";
    const Estimate mixed = estimate(16, "%s", scene);
    expect_same_energy(estimate(32, "%s parameters.path.estimator=light", scene), mixed, 0.02,
                       "connections alone");
    expect_same_energy(estimate(32, "%s parameters.path.estimator=bsdf", scene), mixed, 0.05, "rays alone");
    expect_same_energy(estimate(12, "%s strategies=naive", scene), mixed, 0.05, "naive");
}

static void all_surfaces_share_one_shadow(G_GNUC_UNUSED void **state) {
    const char *scene = AIR SUN DOWN CLOUDS "render.max_depth=1;";
    const char *floor = "shapes=[" FLOOR(0) "]; shapes.0.material={'type': 'diffuse', 'reflectance': 0.1};";
    const Estimate ground = estimate(16, "%s", scene);
    expect_same_energy(estimate(16, "%s %s", scene, floor), ground, 0.04, "a floor, and the ground");
    expect_same_energy(estimate(1, "%s" PREVIEW, scene), ground, 0.03, "by steps, and tracked");
    const double shaded = mean_of("R", 1, "%s" PREVIEW, scene);
    assert_true(shaded < 0.7 * mean_of("R", 1, "%s media.air.clouds=false", scene));
    assert_true(shaded < 0.9 * mean_of("R", 1, "%s" PREVIEW "media.air.cloud_compensation=1", scene));
}

static void the_nearer_event_wins(G_GNUC_UNUSED void **state) {
    const char *wall = "shapes=[" SPHERE("0, 300, -300", 200, BLACK) "];";
    assert_true(mean_of("B", 16, SKY CLOUDS "%s", wall) < 0.05 * mean_of("B", 16, SKY CLOUDS));
    /* Black clouds hide the air behind them, and not that before. */
    const char *black =
        SKY CLOUDS "media.air.cloud_coverage=1; media.air.cloud_albedo=0; media.air.cloud_extinction=0.02;";
    assert_true(mean_of("B", 4, "%s camera.from.1=4000; camera.to=[0, 3999, -1]", black) > 1e-2);
    assert_true(mean_of("B", 16, "%s", black) < 1e-4);
}

static void camera_space_lets_shapes_lie_under_the_ground(G_GNUC_UNUSED void **state) {
    const char *scene = AIR SUN DOWN THIN "shapes=[" FLOOR(-1) "]; render.max_depth=1;";
    assert_near(mean_of("R", 4, "%s", scene), 10 * 0.5 * 0.1 / G_PI, 1e-3);
    assert_near(mean_of("R", 4, "%s media.air.space=camera", scene), 10 * 0.5 * 0.5 / G_PI, 1e-3);
    assert_near(mean_of("R", 4, "%s media.air.space=camera; lights.0.elevation=-5", scene), 0, 0);
}

static void neither_the_unit_nor_idle_clouds_change_the_picture(G_GNUC_UNUSED void **state) {
    const double plain = mean_of("B", 16, SKY);
    assert_near(mean_of("B", 16, SKY CLOUDS "media.air.clouds=false; media.air.cloud_g=0.1"), plain, 0);
    assert_near(mean_of("B", 16, SKY "media.air.unit=1000; camera.from.1=0.002; camera.to.1=1.002") / plain,
                1, 1e-3);
}

static void the_camera_alone_heeds_the_switches(G_GNUC_UNUSED void **state) {
    const char *ground = AIR SUN DOWN "film.aovs=['A']; media.air.";
    const char *sky = SKY "film.aovs=['A']; media.air.";
    assert_near(mean_of("A", 1, "%sblend=false", sky), 1, 0);
    assert_near(mean_of("B", 4, "%sair_visible=false", sky) + mean_of("A", 1, "%sair_visible=false", sky), 0,
                0);
    assert_near(mean_of("B", 4, "%sair_holdout=true", sky) + mean_of("A", 1, "%sair_holdout=true", sky), 0,
                1e-6);
    assert_near(mean_of("B", 16, "%sair_holdout=true", ground) / mean_of("B", 16, "%sblend=false", ground), 1,
                0.01);
    assert_near(mean_of("B", 4, "%sground_visible=false", ground), 0, 1e-3);
    assert_near(mean_of("A", 1, "%sground_visible=false", ground), 1, 0);
    assert_near(mean_of("B", 4, "%sground_holdout=true", ground) +
                    mean_of("A", 1, "%sground_holdout=true", ground),
                0, 1e-3);
    const char *overcast =
        SKY CLOUDS "film.aovs=['A']; media.air.cloud_coverage=1; media.air.cloud_extinction=0.005;";
    const double cloud = mean_of("R", 8, "%s", overcast);
    assert_near(mean_of("A", 4, "%s media.air.air_visible=false", overcast), 1, 0.01);
    assert_near(mean_of("A", 4, "%s media.air.cloud_holdout=true", overcast), 0.04, 0.02);
    assert_true(mean_of("R", 8, "%s media.air.cloud_holdout=true", overcast) < 0.1 * cloud);
    assert_near(mean_of("A", 4, "%s media.air.cloud_visible=false; media.air.air_holdout=true", overcast), 0,
                1e-6);
}

/* Light walks start beside the ball, and must be dimmed as if they had come through the haze. */
static void a_caustic_has_come_through_the_air(G_GNUC_UNUSED void **state) {
    const char *scene =
        AIR SUN "lights.0.angle=60; media.air.mie_absorption=4e-4; render.paths=L S+ D E; render.max_depth=3;"
                "camera={'from': [-2, 3, 0], 'to': [-2, 0, -0.1], 'fov': 30}; shapes=[" SPHERE("0, 1.2, 0", 1,
                                                                                               GLASS) "];";
    g_autoptr(Setup) setup = setup_new("%s", scene);
    assert_contains(setup->plan->summary, "splat");
    expect_same_energy(estimate(16, "%s", scene), estimate(256, "%s strategies=path", scene), 0.04,
                       "auto, and path");
    g_autoptr(Setup) alone = setup_new("%s render.paths=H V E; strategies=splat", scene);
    assert_contains(alone->refusal, "missing light");
}

static void bias_overflow_and_mistakes_are_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) reference = setup_new(SKY CLOUDS);
    g_autoptr(Setup) preview = setup_new(SKY CLOUDS PREVIEW "media.air.cloud_compensation=0.5");
    assert_string_equal(reference->plan->label, "unbiased");
    assert_int_equal(preview->plan->bias, SHEAF_BIASED);
    assert_contains(preview->plan->label, "cloud shadows by steps with a compensation of 0.5");
    g_autoptr(Setup) hazy = setup_new(SKY PREVIEW "media.air.mie_scattering=2e-4");
    assert_true(g_str_has_suffix(hazy->plan->label, "a preview with tables of transmittance"));
#define CHANGED(change) "render " CASES "/sea-noon.json --resolution 1x1 --spp 1 -o a.pfm --set " change
    assert_refuses(CHANGED("media.air.mode=fast"), "\"reference\" or \"preview\"");
    assert_refuses(CHANGED("media.air.origin=[0,12,0]"), "10 m under the ground");
    assert_refuses(CHANGED("'lights.0={\"type\": \"environment\"}'"), "\"blend\"");
    assert_refuses(CHANGED("media.air.cloud_compensation=1"), "\"preview\"");
    assert_refuses(CHANGED("lights.0.north=[0,2,0]"), "up and north");
    if (SANITIZED) /* the gate `parameters` makes it overflow there */
        return;
    g_autoptr(Process) dense = sheaf(
        "%s",
        CHANGED(
            "'media.air={\"type\": \"atmosphere\", \"clouds\": true, \"cloud_extinction\": 1, "
            "\"cloud_thickness\": 50000, \"cloud_coverage\": 0.01}' --max-depth 1 --set camera.to.1=2000"));
    assert_contains(dense->err->str, "tracking overflowed");
}

static void judge(const char *name, const char *options, int status) {
    g_autoptr(Process) run = sheaf("check " CASES "/%s.json --in-process --resolution 8x8 %s", name, options);
    assert_status(run, status);
    assert_contains(run->out, "0 skipped");
}

static void the_corpus_passes_at_a_small_size(G_GNUC_UNUSED void **state) {
    static const char *const names[] = {"sea-noon",   "sea-sunrise", "high-noon",     "high-sunrise",
                                        "space-limb", "clouds-noon", "clouds-sunrise"};
    if (SANITIZED) /* where the clouds are too slow to judge */
        assert_succeeds("render " CASES "/clouds-noon.json --resolution 8x8 --spp 8 -o a.pfm");
    for (size_t k = 0; k < (SANITIZED ? 1 : G_N_ELEMENTS(names)); k++) {
        judge(names[k], "--gate reference --spp 256", 0);
        if (!SANITIZED && !g_str_has_prefix(names[k], "clouds")) { /* those need all their samples for 2 % */
            judge(names[k], "--gate sky:2 --spp 1024", 0);
            judge(names[k], "--gate sky:3 --spp 64", 0);
        }
    }
    judge("sea-sunrise", "--gate sky:3 --spp 16 --set film.exposure=1.1", 1);
    judge("sea-noon", "--gate sky:1 --set camera.from.1=4", 1);
    judge("sea-noon", "--gate sky:1 --set lights.0.elevation=70.5", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_is_where_it_should_be),
        cmocka_unit_test(without_a_sun_nothing_glows),
        cmocka_unit_test(the_sky_follows_density_phase_and_altitude),
        cmocka_unit_test(sun_and_ground_share_their_units),
        statistical_test(what_absorbs_nothing_vanishes_in_a_furnace),
        statistical_test(every_estimator_agrees),
        statistical_test(all_surfaces_share_one_shadow),
        cmocka_unit_test(the_nearer_event_wins),
        cmocka_unit_test(camera_space_lets_shapes_lie_under_the_ground),
        cmocka_unit_test(neither_the_unit_nor_idle_clouds_change_the_picture),
        cmocka_unit_test(the_camera_alone_heeds_the_switches),
        statistical_test(a_caustic_has_come_through_the_air),
        scratch_test(bias_overflow_and_mistakes_are_named),
        scratch_test(the_corpus_passes_at_a_small_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
