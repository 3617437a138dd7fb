/* Every kind of lamp against closed forms, and every way of choosing among lights against the others. */
#include <math.h>

#include "support/sky.h"
#include "transport/scenes.h"

/* The eye sees a speck of floor at the origin, whose radiance is its irradiance over 2 pi. */
#define SPECK                                                                                      \
    "film={'width': 4, 'height': 4}; camera={'from': [0, 0.5, 4], 'to': [0, 0, 0], 'fov': 0.01}; " \
    "shapes=[" FLOOR(0) "];"
#define ABOVE(type, keys) "lights=[{'type': '" type "', 'position': [0, 2, 0], " keys "}];"
#define RECTANGLE ABOVE("rectangle", "'width': 4, 'height': 4")
#define GLOWING(centre, radius, radiance)                                                  \
    "{'type': 'sphere', 'center': [" centre "], 'radius': " #radius ", 'material': " BLACK \
    ", 'light': {'type': 'area', 'radiance': " #radiance "}}"
#define GHOST(light)                                                                                    \
    "shapes=[" FLOOR(                                                                                   \
        0) ", {'type': 'sphere', 'center': [0, 3, 0], 'radius': 2, 'material': {'type': 'interface'}, " \
           "'light': {" light "}}];"
#define METAL "{'type': 'conductor', 'alpha': 0.3}"
#define EVERY_LAMP                                                                               \
    VIEW "shapes=[" FLOOR(-2.5) "," SPHERE("0, -1.5, 0", 1, METAL) "," GLOWING(                  \
        "2, 3, 1", 1,                                                                            \
        2) "," PANEL "];"                                                                        \
           "lights=[{'type': 'point', 'position': [-2, 3, -2], 'intensity': 5},"                 \
           "{'type': 'spot', 'position': [3, 2, -3], 'direction': [-1, -1, 1], 'intensity': 9}," \
           "{'type': 'tube', 'from': [-4, 2, 0], 'to': [-4, 2, 3], 'intensity': 6},"             \
           "{'type': 'disc', 'position': [-3.5, 0, -1], 'direction': [1, -1, 0], 'radius': 1},"  \
           "{'type': 'rectangle', 'position': [4, 0, 0], 'direction': [-1, -1, 0], 'width': 2, " \
           "'door_length': 1},"                                                                  \
           "{'type': 'directional', 'irradiance': 0.3, 'angle': 40}]; render.max_depth=3;"

static double under_square(double half_over_height) {
    double sine = half_over_height / hypot(half_over_height, 1);
    return 4 * sine * atan(sine);
}

static void lamps_meet_their_closed_forms(G_GNUC_UNUSED void **state) {
    const struct {
        const char *name, *scene;
        double irradiance;
    } lamps[] = {
        {"rectangle", RECTANGLE, under_square(1)},
        {"open doors", RECTANGLE "lights.0.door_length=1; lights.0.door_angle=0;", under_square(1)},
        {"disc", ABOVE("disc", "'radius': 2"), G_PI / 2},
        {"tube", "lights=[{'type': 'tube', 'from': [-2, 2, 0], 'to': [2, 2, 0]}];", (G_PI / 4 + 0.5) / 8},
        {"sphere", "shapes=[" FLOOR(0) "," GLOWING("0, 3, 0", 2, 1) "];", G_PI * 4 / 9},
        {"ghost", GHOST("'type': 'area', 'visible': false"), G_PI * 4 / 9},
        {"floodlight", GHOST("'type': 'floodlight', 'direction': [0, -1, 0], 'blend': 0"), G_PI / 4},
        {"spread", RECTANGLE "lights.0.spread=90;", G_PI * (1 - G_PI / 4)},
    };
    const char *const estimators[] = {"mis", "light", "bsdf"};
    for (size_t k = 0; k < G_N_ELEMENTS(lamps); k++)
        for (size_t mode = 0; mode < G_N_ELEMENTS(estimators); mode++)
            expect_mean(estimate(32, SPECK "%s strategies=path; parameters.path.estimator=%s", lamps[k].scene,
                                 estimators[mode]),
                        lamps[k].irradiance / (2 * G_PI), 0.005, "%s, %s", lamps[k].name, estimators[mode]);
}

static void the_eye_does_not_see_a_lamp_that_is_not_visible(G_GNUC_UNUSED void **state) {
    const char *const plans[] = {"path", "splat,path", "naive"};
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        for (int visible = 0; visible < 2; visible++)
            expect_mean(
                estimate(32,
                         "film={'width': 4, 'height': 4}; camera={'to': [0, 2, 0], 'up': [0, 0, 1], 'fov': "
                         "60};" RECTANGLE
                         "shapes=[]; lights.0.visible=%s; film.background=[1, 1, 1, 0]; strategies=%s",
                         visible ? "true" : "false", plans[k]),
                1 + visible, 0.02, "%s", plans[k]);
}

static void barn_doors_shade_as_black_flaps_do(G_GNUC_UNUSED void **state) {
    const char *view = "film={'width': 12, 'height': 12}; camera={'from': [0, 0.9, 0], 'to': [0, 0, 0], "
                       "'up': [0, 0, 1], 'fov': 150};";
    Estimate doors = estimate(32,
                              "%s shapes=[" FLOOR(0) "]; render.max_depth=1;" ABOVE(
                                  "rectangle", "'width': 2, 'height': 2, 'door_length': 1, 'door_angle': 0"),
                              view);
    Estimate flaps = estimate(
        32,
        "%s shapes=[" FLOOR(0) ", {'type': 'mesh', 'material': " BLACK
                               ", 'indices': [0,1,5, 0,5,4, 1,2,6, 1,6,5, 2,3,7, 2,7,6, 3,0,4, 3,4,7],"
                               "'positions': [-1,1,-1, 1,1,-1, 1,1,1, -1,1,1, -1,2,-1, 1,2,-1, 1,2,1, "
                               "-1,2,1]}]; render.max_depth=1;" ABOVE("rectangle", "'width': 2, 'height': 2"),
        view);
    expect_same(doors, flaps, 0.005, "doors");
}

static void no_choice_changes_the_mean(G_GNUC_UNUSED void **state) {
    const char *const changes[] = {"strategies=path",
                                   "strategies=path; parameters.path.estimator=light",
                                   "strategies=path; parameters.path.estimator=bsdf",
                                   "strategies=path; parameters.path.global_share=0",
                                   "strategies=path; parameters.path.global_share=1",
                                   "strategies=path; render.roulette=4",
                                   "strategies=splat,path",
                                   "strategies=path+splat"};
    const Estimate naive = estimate(128, EVERY_LAMP "strategies=naive");
    for (size_t k = 0; k < G_N_ELEMENTS(changes); k++)
        expect_same(estimate(40, EVERY_LAMP "%s", changes[k]), naive, 0.01, "%s", changes[k]);
    const char *fog = GREY_FOG "lights.5.irradiance=0; render.min_depth=1;";
    expect_same(estimate(16, EVERY_LAMP "%s strategies=path", fog),
                estimate(16, EVERY_LAMP "%s strategies=splat", fog), 0.015, "in fog");
}

static double spread_of(Estimate estimated) {
    double sum = 0, squares = 0;
    for (size_t seed = 0; seed < SEEDS; seed++) {
        sum += estimated.mean[0][seed];
        squares += estimated.mean[0][seed] * estimated.mean[0][seed];
    }
    return sqrt(squares / SEEDS - sum * sum / SEEDS / SEEDS);
}

/* The mean is right only if each light is picked as often as its chance says. */
static void the_tree_picks_by_its_chances_and_lowers_the_noise(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) scene = g_string_new(SPECK "strategies=path; lights=[");
    double irradiance = 0;
    for (int k = 0; k < 200; k++) {
        const int x = 3 * (k % 20) - 20, z = 3 * (k / 20) - 11, intensity = 1 + k % 7;
        g_string_append_printf(scene, "%s{'type': 'point', 'position': [%d, 1, %d], 'intensity': %d}",
                               k ? "," : "", x, z, intensity);
        irradiance += intensity * pow(x * x + 1 + z * z, -1.5);
    }
    const Estimate local = estimate(16, "%s];", scene->str);
    const Estimate global = estimate(16, "%s]; parameters.path.global_share=1", scene->str);
    expect_mean(local, irradiance / (2 * G_PI), 0.015, "by place");
    expect_mean(global, irradiance / (2 * G_PI), 0.08, "by power");
    assert_of_estimates(2 * spread_of(local) < spread_of(global));
}

static void a_sky_drawn_evenly_is_noisier_but_the_same(G_GNUC_UNUSED void **state) {
    g_autoptr(SkyFile) file = sky_file_new(16, 8, 0.1F, 9, 2, 50);
    const char *light = "strategies=path; parameters.path.estimator=light;";
    const Estimate by_light =
        estimate(64, SPECK "%s lights=[{'type': 'environment', 'file': '%s'}]", light, file);
    const Estimate even = estimate(
        64, SPECK "%s lights=[{'type': 'environment', 'file': '%s', 'importance': false}]", light, file);
    expect_same_energy(even, by_light, 0.03, "evenly");
    assert_of_estimates(2 * spread_of(by_light) < spread_of(even));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(lamps_meet_their_closed_forms),
        statistical_test(the_eye_does_not_see_a_lamp_that_is_not_visible),
        statistical_test(barn_doors_shade_as_black_flaps_do),
        statistical_test(no_choice_changes_the_mean),
        statistical_test(the_tree_picks_by_its_chances_and_lowers_the_noise),
        statistical_test(a_sky_drawn_evenly_is_noisier_but_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
