/* `surface-photon-map`, and through it the host's maps, against the unbiased walkers. */
#include <math.h>

#include "transport/scenes.h"

#define MAP "strategies=surface-photon-map; render.shrink=0; render.radius=0.1;"
/* The floor fills the view, so that no edge is seen. */
#define ABOVE "camera={'from': [0.2, -0.2, -2.2], 'to': [0, -2.5, 0], 'fov': 40};"
#define LIT_FLOOR TINTED_FOG VIEW POINT_LIGHT ABOVE "shapes=[" BALL "," FLOOR(-2.5) "];"
#define SPOT "lights.0.type=spot; lights.0.direction=[0, -1, 0]; lights.0.angle=35;"
#define PRISMATIC "{'type': 'dielectric', 'eta': 1.5, 'cauchy': 0.03}"
/* Between the eye and the floor, and clear of the light. */
#define PANE(material)                                                                             \
    "shapes.2={'type': 'quad', 'corner': [-1, -1.5, -1.9], 'u': [0, 1.5, 0.8], 'v': [2.4, 0, 0], " \
    "'material': " material ", 'inside': 'fog', 'outside': 'fog'};"

static void expect_as(const char *other, const char *scene, unsigned passes, double bar, const char *label) {
    expect_same(estimate(passes, "%s" MAP, scene), estimate(passes, "%s strategies=%s", scene, other), bar,
                "%s, against %s", label, other);
}

static void light_seen_directly_matches(G_GNUC_UNUSED void **state) {
    expect_as("path", LIT_FLOOR SPOT "lights.0.position.0=2; render.paths=L D E;", 24, 0.01, "direct light");
    expect_as("splat", LIT_FLOOR "render.paths=L S+ D E;", 16, 0.01, "a caustic");
    expect_as("splat",
              LIT_FLOOR "render.paths=L S+ D E; shapes.1.material={'type': 'conductor', 'alpha': 0.4};", 16,
              0.01, "on a glossy floor");
    expect_as("splat", LIT_FLOOR "render.paths=L S+ D E; shapes.0.material=" PRISMATIC ";", 16, 0.01,
              "dispersed");
}

/* A panel's caustic is one that `path` finds too. */
#define PANEL_LIT LIT_FLOOR "lights=[]; render.max_depth=4;"
#define HIDDEN "shapes.3=" PANEL "; render.paths=L T T D S+ E;"

static void caustics_behind_glass_and_in_mirrors_match(G_GNUC_UNUSED void **state) {
    expect_as("path", PANEL_LIT PANE(GLASS) HIDDEN, 48, 0.02, "through a pane");
    expect_as("path", PANEL_LIT PANE(PRISMATIC) HIDDEN "shapes.0.material=" PRISMATIC ";", 48, 0.02,
              "dispersed in both halves");
    expect_as("path",
              PANEL_LIT "shapes.2={'type': 'quad', 'corner': [-3, -2.4, 2], 'u': [6, 0, 0], 'v': [0, 3, 0],"
                        "'material': {'type': 'conductor'}};" HIDDEN
                        "camera={'from': [0, -1, -0.5], 'to': [0, -1.8, 2], 'fov': 30};",
              96, 0.02, "in a mirror");
}

/* Each of these cuts depends on both halves of a path, which the eye sees through an interface. */
static void only_the_paths_asked_for_count(G_GNUC_UNUSED void **state) {
    static const char *const cuts[] = {"render.paths=L D M E | L V D E",
                                       "render.paths=L [DV] D S* E | L T T D E",
                                       "render.min_depth=3; render.max_depth=3; render.paths=L .* D S* E"};
    for (size_t k = 0; k < G_N_ELEMENTS(cuts); k++) {
        g_autofree char *scene =
            g_strdup_printf(PANEL_LIT PANE(GLASS) "shapes.2.v.0=1.1; shapes.3=" PANEL
                                                  "; shapes.4=" SPHERE("0, -2.5, 0", 1, INTERFACE) "; %s;",
                            cuts[k]);
        expect_as("path", scene, 64, 0.02, cuts[k]);
    }
}

static void a_crowd_of_photons_is_thinned_fairly(G_GNUC_UNUSED void **state) {
    const char *scene = VIEW POINT_LIGHT ABOVE SPOT
        "lights.0.position.1=60; lights.0.angle=1; lights.0.blend=0;"
        "camera.fov=4; shapes=[" FLOOR(-2.5) "]; film={'width': 64, 'height': 64};";
    expect_same(estimate(1, "%s" MAP "render.radius=0.5", scene), estimate(1, "%s strategies=path", scene),
                0.002, "a crowd");
}

/* Paths are so long in a white sphere that the map is full before a tenth of them are shot. */
static void a_full_map_counts_only_its_own_paths(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(VIEW POINT_LIGHT MAP "shapes=[" SPHERE(
        "0, 4, 0", 10,
        "{'type': 'diffuse', 'reflectance': 0.99}") "];"
                                                    "film={'width': 256, 'height': 256}; "
                                                    "render.adaptive=false; render.min_depth=2;");
    g_autoptr(GBytes) picture = setup_picture(setup, 0, 1, 1);
    size_t size = 0;
    const float *values = g_bytes_get_data(picture, &size);
    double sum = 0;
    for (size_t k = 0; k < size / sizeof *values; k++)
        sum += values[k];
    double exact = 0.99 * 0.99 / (1 - 0.99) / (G_PI * 10 * 10);
    assert_near(sum * sizeof *values / (double)size / exact, 1, 0.02);
}

static float brightest(const char *scene) {
    g_autoptr(Setup) setup =
        setup_new(VIEW POINT_LIGHT MAP "render.radius=0.5; render.paths=L D E; %s", scene);
    g_autoptr(GBytes) picture = setup_picture(setup, 0, 1, 2);
    size_t size = 0;
    const float *values = g_bytes_get_data(picture, &size);
    float most = 0;
    for (size_t k = 0; k < size / sizeof *values; k++)
        most = MAX(most, values[k]);
    return most;
}

static void no_light_leaks_under_a_lit_floor(G_GNUC_UNUSED void **state) {
    assert_true(brightest("shapes=[" FLOOR(-2.5) "]") > 0);
    assert_true(brightest("shapes=[" FLOOR(-0.4) "]; camera.to.1=0") == 0);
    assert_true(brightest("shapes=[" FLOOR(-0.4) "," FLOOR(
                    -0.6) "]; camera.from.2=-4; camera.to=[0, -0.6, -3.5]") == 0);
}

/* The focus is a fraction of the view, and a wide kernel moves its light out of it. */
static void the_bias_falls_with_the_radius(G_GNUC_UNUSED void **state) {
    const char *scene = LIT_FLOOR "render.paths=L T T D E; camera.fov=12;";
    Estimate exact = estimate(16, "%s strategies=splat", scene);
    double before = 1;
    for (int rung = 0; rung < 3; rung++) {
        Estimate blurred = estimate(4, "%s" MAP "render.radius=%g", scene, ldexp(1.2, -rung));
        double kept = 0;
        for (unsigned seed = 0; seed < SEEDS; seed++)
            kept += blurred.mean[0][seed] / exact.mean[0][seed] / SEEDS;
        print_message("radius %g loses %.4f\n", ldexp(1.2, -rung), 1 - kept);
        assert_of_estimates(1 - kept > 0 && 1 - kept < before * (rung ? 0.7 : 1));
        before = 1 - kept;
    }
    expect_same(estimate(24, "%s" MAP "render.radius=0.02", scene), exact, 0.01, "radius 0.02");
}

static void learning_changes_only_the_noise(G_GNUC_UNUSED void **state) {
    const char *scene = LIT_FLOOR "render.paths=L S+ D E;";
    expect_same(estimate(10, "%s" MAP "render.adaptive=true", scene),
                estimate(16, "%s strategies=splat", scene), 0.01, "adaptive");
}

/* Gives up at the check that `left` counts down to. */
static bool count_down(G_GNUC_UNUSED double done, void *left) {
    return --*(int *)left > 0;
}

static void threads_and_abandoned_passes_change_no_byte(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(
        BALL_ROOM "film={'width': 70, 'height': 18}; render.max_depth=5; strategies=surface-photon-map");
    g_autoptr(GBytes) straight = setup_picture(setup, 5, 1, 11);
    g_autoptr(GBytes) threaded = setup_picture(setup, 5, 7, 11);
    assert_true(g_bytes_equal(straight, threaded));
    g_autoptr(Render) render = setup_start(setup, 5, 1);
    for (int pass = 0; pass < 11; pass++) {
        assert_false(render_pass(render, count_down, &(int){1 + 4 * pass}));
        assert_true(render_pass(render, NULL, NULL));
    }
    g_autoptr(GBytes) interrupted = picture_of(setup, render);
    assert_true(g_bytes_equal(straight, interrupted));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(light_seen_directly_matches),
        statistical_test(caustics_behind_glass_and_in_mirrors_match),
        statistical_test(only_the_paths_asked_for_count),
        statistical_test(a_crowd_of_photons_is_thinned_fairly),
        cmocka_unit_test(a_full_map_counts_only_its_own_paths),
        cmocka_unit_test(no_light_leaks_under_a_lit_floor),
        statistical_test(the_bias_falls_with_the_radius),
        statistical_test(learning_changes_only_the_noise),
        cmocka_unit_test(threads_and_abandoned_passes_change_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
