/* Caustics of meshes, as `auto` finds them: against closed forms, and against walks from the eye. */
#include <sheaf/maths/optics.h>
#include <sheaf/maths/spectrum.h>

#include "support/sky.h"
#include "transport/scenes.h"

/* A swell of water above the view, so that the eye sees its light and not itself. The fog ends, for skies. */
#define UNDER_WATER                                                                               \
    TINTED_FOG "medium=null; camera={'from': [0, -1.1, -6], 'to': [0, -1.1, 0], 'fov': 14};"      \
               "film={'width': 9, 'height': 9}; render.paths=L [MD] O E;"                         \
               "shapes=[{'type': 'mesh', 'material': {'type': 'dielectric', 'eta': 1.33},"        \
               "'positions': [0, 0.5, 0, 2, 0, 0, 0, 0, -2, -2, 0, 0, 0, 0, 2], 'inside': 'fog'," \
               "'outside': 'fog', 'indices': [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1]},"              \
               "{'type': 'sphere', 'radius': 2.1, 'material': " INTERFACE                         \
               ", 'inside': 'fog', 'outside': null}];"
#define SMOOTH_SHADED "shapes.0.normals=[0, 1, 0, 1, 2, 0, 0, 2, -1, -1, 2, 0, 0, 2, 1];"
#define DISC "{'type': 'disc', 'position': [0, 2.5, 0], 'radius': 2}"

static const struct {
    const char *name, *text;
} SURFACES[] = {{"smooth", ""},
                {"rough", "shapes.0.material.alpha=1; shapes.0.material.eta=3;"},
                {"smooth-shaded", SMOOTH_SHADED}};

/* No ray can hit some lights. Through smooth glass, only a kernel has a second opinion on those. */
static void expect_found(const char *name, const char *light, bool can_be_hit) {
    for (size_t k = 0; k < G_N_ELEMENTS(SURFACES); k++) {
        const char *other = can_be_hit || k == 1 ? "path" : "tracer-beam; render.radius=0.25";
        expect_same_energy(
            estimate(k == 1 ? 16 : 8, UNDER_WATER "%s %s; strategies=splat", SURFACES[k].text, light),
            estimate(k == 1 ? 128 : 80, UNDER_WATER "%s %s; strategies=%s", SURFACES[k].text, light, other),
            0.04, "%s, %s", name, SURFACES[k].name);
    }
}

static void every_light_through_every_mesh(G_GNUC_UNUSED void **state) {
    expect_found("point", "lights=[{'type': 'point', 'position': [0, 1, 0]}]", false);
    expect_found("spot",
                 "lights=[{'type': 'spot', 'position': [0, 1, 0], 'direction': [0, -1, 0], 'angle': 50}]",
                 false);
    expect_found("tube", "lights=[{'type': 'tube', 'from': [-1, 1, 0], 'to': [1, 1, 0]}]", false);
    expect_found("area", "shapes.2=" PANEL, true);
    expect_found("disc", "lights=[" DISC "]", true);
    expect_found("rectangle",
                 "lights=[{'type': 'rectangle', 'position': [0, 2.5, 0], 'up': [0, 0, 1],"
                 "'width': 4, 'height': 3, 'door_length': 0.5}]",
                 true);
    expect_found("volume",
                 "lights=[{'type': 'volume', 'corner': [-2, 2.2, -2], 'u': [4, 0, 0],"
                 "'v': [0, 0.3, 0], 'w': [0, 0, 4]}]",
                 true);
    expect_found("sun", "lights=[{'type': 'directional', 'angle': 60}]", true);
    g_autoptr(SkyFile) file = sky_file_new(8, 4, 1, 3, 0, 20);
    g_autofree char *sky = g_strdup_printf("lights=[{'type': 'environment', 'file': '%s'}]", file);
    expect_found("sky with a sun", sky, true);
}

static void a_lens_and_a_crop(G_GNUC_UNUSED void **state) {
    const char *scene =
        UNDER_WATER "lights=[" DISC "];" SMOOTH_SHADED
                    "camera.lens={'radius': 0.25, 'focus': 4}; camera.window=[-0.2, 1, -1, 0.3];";
    expect_same(estimate(32, "%s", scene), estimate(256, "%s strategies=path", scene), 0.015,
                "lens and crop");
}

/* Unlike in colour, kind and power, so that the choice between them matters. */
static void two_lights_give_the_sum_of_each(G_GNUC_UNUSED void **state) {
#define RED "{'type': 'point', 'position': [0.5, 1.5, 0], 'intensity': [30, 3, 1]}"
#define BLUE "{'type': 'directional', 'direction': [0.2, -1, 0], 'irradiance': [0.1, 0.5, 2]}"
    expect_same(estimate(16, UNDER_WATER "lights=[" RED "," BLUE "]"),
                estimate_sum(estimate(8, UNDER_WATER "lights=[" RED "]"),
                             estimate(8, UNDER_WATER "lights=[" BLUE "]")),
                0.02, "two lights");
}

/* A cone of 0.01 degrees with a flux of 1. */
#define LASER(position, direction)                                                                      \
    "lights=[{'type': 'spot', 'position': [" position "], 'direction': [" direction "], 'angle': 0.01," \
    "'blend': 0, 'intensity': 10449500}];"

/* It goes through a pane, and then crosses the view, which is 2 wide, 3 from the eye and 2 from the laser. */
static void a_thin_laser_has_its_closed_form(G_GNUC_UNUSED void **state) {
    const char *scene = GREY_FOG
        "camera.type=orthographic; film={'width': 16, 'height': 16, 'filter': {'type': 'box'}};" LASER(
            "-3, 0.13, -3", "1, 0, 0");
    const double glow =
        0.1 * sheaf_henyey_greenstein(0, 0.3F) * exp(-0.125 * (3 + 2)) * (1 - exp(-0.125 * 2)) / 0.125 / 4;
    expect_mean(estimate(1, "%s render.paths=L V E; strategies=splat", scene), glow, 0.001, "laser");
    expect_mean(estimate(4, "%s render.paths=L V E", scene), glow, 0.03, "laser, auto");
    expect_mean(estimate(1,
                         "%s render.paths=L M V E; shapes=[{'type': 'quad', 'corner': [-2, -1, -4],"
                         "'u': [0, 0, 2], 'v': [0, 2, 0], 'material': " GLASS
                         ", 'inside': 'fog', 'outside': 'fog'}]",
                         scene),
                0.96 * glow, 0.002, "laser through glass");
}

/* The laser enters a prism of 30 degrees head on, and lands on a wall 4 behind it, in the eye's plain view.
 */
static void a_prism_bends_blue_the_most(G_GNUC_UNUSED void **state) {
    enum { WIDTH = 64 };
    g_autoptr(Setup) setup = setup_new(
        LASER("0, 0, 2",
              "0, 0, -1") "render.paths=L M M D E; render.adaptive=false;"
                          "camera={'type': 'orthographic', 'from': [2, 0, -3], 'to': [2, 0, -4], 'size': "
                          "0.03125};"
                          "film={'width': %d, 'height': 1, 'filter': {'type': 'box'}};"
                          "shapes=[{'type': 'mesh', 'material': {'type': 'dielectric', 'eta': 1.6, 'cauchy': "
                          "0.02},"
                          "'positions': [-1, -1, 0.57735, 1, -1, 0.57735, 1, -1, -0.57735, -1, 1, 0.57735, "
                          "1, 1, 0.57735, 1, 1, -0.57735],"
                          "'indices': [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5, 0, 2, 1, 3, 4, "
                          "5]},"
                          "{'type': 'quad', 'corner': [-5, -5, -4], 'u': [10, 0, 0], 'v': [0, 10, 0]}];",
        WIDTH);
    g_autoptr(GBytes) picture = setup_picture(setup, 1, 1, 16);
    const float *pixels = g_bytes_get_data(picture, NULL);
    for (size_t colour = 0; colour < 3; colour++) {
        double sum = 0, moment = 0;
        for (size_t x = 0; x < WIDTH; x++) {
            sum += pixels[3 * x + colour];
            moment += pixels[3 * x + colour] * (1 + 2 * ((double)x + 0.5) / WIDTH);
        }
        double eta = sheaf_index_at((sheaf_smooth_dielectric){1.6F, 0.02F},
                                    SHEAF_GREEN + (1 - (float)colour) * SHEAF_COLOUR_STEP);
        assert_near(moment / sum, 4 * tan(asin(eta / 2) - SHEAF_PI / 6),
                    0.01); /* they lie 0.07 apart or more */
    }
}

/* They hide a hundredth of each pixel, and no ray of the depth buffer meets one. */
static void wires_a_hundredth_of_a_pixel_wide(G_GNUC_UNUSED void **state) {
    const char *open = GREY_FOG "camera.type=orthographic; render.paths=L V E; strategies=splat; shapes=[];"
                                "film={'width': 32, 'height': 4, 'filter': {'type': 'box'}};"
                                "lights=[{'type': 'spot', 'position': [-12, 0, -3], 'direction': [1, 0, 0], "
                                "'angle': 2, 'blend': 0}];";
    g_autoptr(GString) wired = g_string_new(open);
    for (int k = 0; k < 32; k++)
        g_string_append_printf(wired,
                               "shapes.%d={'type': 'quad', 'corner': [%de-3, -2, -1], 'u': [0.005, 0, 0],"
                               "'v': [0, 4, 0], 'material': " BLACK "};",
                               k, 500 * k - 7750);
    expect_same_energy(estimate(24, "%s", wired->str), estimate(24, "%s lights.0.intensity=0.99", open),
                       0.001, "wires");
}

static void expect_flat(const char *name, const char *scene, double level, unsigned passes) {
    static const char *const filters[] = {"box", "triangle", "gaussian", "mitchell", "sinc"};
    static const char *const windows[] = {"-1, 1, -1, 1", "0.2, 1.4, -1.3, -0.5"};
    for (size_t k = 0; k < 2 * G_N_ELEMENTS(filters); k++) {
        g_autoptr(Setup) setup = setup_new("%s film={'width': 5, 'height': 4, 'filter': {'type': '%s'}};"
                                           "camera.window=[%s]; strategies=splat; render.adaptive=false",
                                           scene, filters[k / 2], windows[k % 2]);
        g_autoptr(GBytes) picture = setup_picture(setup, 1, 1, passes / THRIFT);
        const float *pixels = g_bytes_get_data(picture, NULL);
        double worst = 0;
        for (size_t i = 0; i < (size_t)3 * 5 * 4; i++)
            worst = fmax(worst, fabs(pixels[i] / level - 1));
        print_message("%s, %s, [%s]: off by %.4f at most\n", name, filters[k / 2], windows[k % 2], worst);
        assert_near(worst, 0, 0.04 * THRIFT);
    }
}

/* A wall that glows; and a thin slab of fog, which a far spot lights evenly from the side. */
static void a_flat_field_is_flat_to_the_last_pixel(G_GNUC_UNUSED void **state) {
    expect_flat("wall",
                "camera.fov=90; shapes=[{'type': 'quad', 'corner': [-3, -3, -1], 'u': [6, 0, 0],"
                "'v': [0, 6, 0], 'material': " BLACK ", 'light': {'type': 'area', 'radiance': 1}}];",
                1, 512);
    expect_flat(
        "fog",
        "camera.type=orthographic; render.paths=L V E; medium=fog;"
        "media.fog={'type': 'homogeneous', 'sigma_s': 1e-7, 'sigma_a': 0, 'g': 0};"
        "lights=[{'type': 'spot', 'position': [-3000, -1000, -0.5], 'direction': [3, 1, 0], 'angle': 0.08,"
        "'blend': 0, 'intensity': 1e14}]; shapes=[{'type': 'quad', 'corner': [-9, -9, -1], 'u': [18, 0, 0], "
        "'v': [0, 18, 0]}];",
        1 / (4 * SHEAF_PI), 4096);
}

/* Of the green in a pixel, over independent seeds, summed over the image. */
static double variance_after(const Setup *setup, unsigned passes, unsigned pairs) {
    double sum = 0;
    for (uint64_t pair = 0; pair < pairs; pair++) {
        g_autoptr(GBytes) first = setup_picture(setup, 2 * pair, 1, passes);
        g_autoptr(GBytes) second = setup_picture(setup, 2 * pair + 1, 1, passes);
        const float *a = g_bytes_get_data(first, NULL), *b = g_bytes_get_data(second, NULL);
        for (size_t k = 1; k < g_bytes_get_size(first) / sizeof(float); k += 3)
            sum += pow(a[k] - b[k], 2) / (2 * pairs);
    }
    return sum;
}

/* A pass is a fixed amount of work. Stratification may do better than 1 / passes. */
static void the_error_falls_as_one_over_the_passes(G_GNUC_UNUSED void **state) {
    if (THRIFT > 1)
        skip();
    g_autoptr(Setup) setup = setup_new(UNDER_WATER "lights=[" RED "]; film={'width': 24, 'height': 24};"
                                                   "render.paths=L M V+ E; render.max_depth=3");
    const double fall = variance_after(setup, 4, 8) / variance_after(setup, 400, 1);
    print_message("in 100 times the passes, the variance falls %.0f times\n", fall);
    assert_true(fall > 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(every_light_through_every_mesh),
        statistical_test(a_lens_and_a_crop),
        statistical_test(two_lights_give_the_sum_of_each),
        statistical_test(a_thin_laser_has_its_closed_form),
        cmocka_unit_test(a_prism_bends_blue_the_most),
        statistical_test(wires_a_hundredth_of_a_pixel_wide),
        cmocka_unit_test(a_flat_field_is_flat_to_the_last_pixel),
        cmocka_unit_test(the_error_falls_as_one_over_the_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
