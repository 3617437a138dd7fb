/* The walkers, alone, mixed and as `auto` layers them, against `naive` and each other, at full depth. */
#include "transport/scenes.h"

#define MATTE_ROOM ROOM "materials.it={'type': 'diffuse', 'reflectance': [0.8, 0.5, 0.2]};"
#define METAL(alpha) \
    "materials.it={'type': 'conductor', 'eta': [0.2, 0.9, 1.1], 'k': 3, 'alpha': " #alpha "};"
#define CLEAR(alpha) "materials.it={'type': 'dielectric', 'eta': 1.5, 'alpha': " #alpha "};"
#define CORNERS "[1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1]"
#define SMOOTH_OCTAHEDRON                                                                           \
    "shapes.0={'type': 'mesh', 'material': 'it', 'positions': " CORNERS ", 'normals': " CORNERS "," \
    "'indices': [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5],"          \
    "'transform': [{'scale': 1.5}, {'rotate': [25, 1, 2, 0]}, {'translate': [0, -0.8, 0]}]};"

/* What `splat` can find, of which the rest is seen through glass or is a lamp. */
#define SEEN_DIRECTLY "render.paths=L .* [DV] E;"

static void against_naive(const char *name, const char *scene, double bar) {
    static const char *const plans[] = {"path", "path+splat", "splat,path", "auto"};
    Estimate oracle = estimate(12, "%s strategies=naive", scene);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(k == 2 ? 10 : 6, "%s strategies=%s", scene, plans[k]), oracle, bar, "%s, %s",
                    name, plans[k]);
}

static void materials(G_GNUC_UNUSED void **state) {
    against_naive("glossy metal", ROOM METAL(0.25), 0.015);
    against_naive("smooth metal", ROOM METAL(0), 0.015);
    against_naive("rough glass", ROOM CLEAR(0.5) "shapes.0.inside=null;", 0.015);
    against_naive("smooth glass", ROOM CLEAR(0), 0.015);
}

static void shading_normals(G_GNUC_UNUSED void **state) {
    against_naive("smooth-shaded matte", MATTE_ROOM SMOOTH_OCTAHEDRON, 0.015);
    against_naive("smooth-shaded glass", ROOM CLEAR(0) SMOOTH_OCTAHEDRON "film.width=32;", 0.015);
}

static void lights(G_GNUC_UNUSED void **state) {
    against_naive(
        "point and area",
        MATTE_ROOM
        "lights=[{'type': 'point', 'position': [3, 2, -3], 'medium': null, 'intensity': [3, 6, 12]}];",
        0.015);
    against_naive(
        "spot",
        MATTE_ROOM
        "shapes.2.light.radiance=0; lights=[{'type': 'spot', 'position': [3, 3, -1], 'medium': null, "
        "'direction': [-2, -4, 1], 'angle': 25, 'intensity': 1}];",
        0.015);
    against_naive(
        "round lamp",
        MATTE_ROOM
        "shapes.2={'type': 'sphere', 'center': [1, 4.2, -1], 'radius': 1.2, 'outside': null, 'inside': null, "
        "'light': {'type': 'area', 'radiance': 1}};",
        0.025);
}

/* A spot that is set in the ceiling shines as it does under a higher one. */
static void light_on_a_surface(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"naive", "path", "splat"};
    const char *scene =
        MATTE_ROOM "shapes.2.light.radiance=0; render.max_depth=1;"
                   "shapes.2.corner=[-4, 5, -5]; shapes.2.u.0=10; shapes.2.v.2=10; lights=[{'type': 'spot', "
                   "'position': [3, 5, -1], 'medium': null, 'direction': [-1, -3, 0]}];";
    Estimate below = estimate(8, "%s shapes.2.corner.1=6; strategies=path", scene);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(8, "%s strategies=%s", scene, plans[k]), below, 0.015, "in the ceiling, %s",
                    plans[k]);
}

#define WALLED MATTE_ROOM "camera.medium=null; shapes.3.radius=3; shapes.3.center.2=0;"
#define MILK "media.milk={'type': 'homogeneous', 'sigma_s': [1, 0.7, 0.5], 'sigma_a': 0.1, 'g': -0.2};"

static void media(G_GNUC_UNUSED void **state) {
    against_naive("camera outside the fog", WALLED, 0.015);
    against_naive("nested fog", WALLED MILK "materials.it=" INTERFACE "; shapes.0.inside=milk;", 0.015);
    against_naive("fog in glass", ROOM MILK CLEAR(0) "shapes.0.inside=milk;", 0.015);
}

/* Only `splat` finds a point light's caustics, so in a mixture it must take their whole weight. */
static void mixture_leaves_each_its_own(G_GNUC_UNUSED void **state) {
    expect_same(estimate(20, BALL_ROOM SEEN_DIRECTLY "strategies=path+splat"),
                estimate(20, BALL_ROOM SEEN_DIRECTLY "strategies=splat"), 0.01,
                "point light, mixed and splat");
}

static void splat_against_path(const char *name, const char *scene, const char *changes, double bar) {
    expect_same(estimate(32, "%s %s; strategies=splat", scene, changes),
                estimate(8, "%s %s; strategies=path", scene, changes), bar, "%s %s", name, changes);
}

/* Few pixels, so that most of them feel the border. */
static void filters(G_GNUC_UNUSED void **state) {
    static const char *const choices[] = {
        "film.filter.type=box",      "film.filter.type=triangle",
        "film.filter.type=gaussian", "film.filter.type=mitchell",
        "film.filter.type=sinc",     "film.filter={'type': 'box', 'radius': [0.3, 1.7]}",
    };
    for (size_t k = 0; k < G_N_ELEMENTS(choices); k++)
        splat_against_path("",
                           MATTE_ROOM "render.max_depth=1;" SEEN_DIRECTLY "film={'width': 18, 'height': 12};",
                           choices[k], 0.015);
}

/* Each wire lies between two columns of pixel corners, where the depth buffer does not see it. */
static void wires_thinner_than_a_pixel(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) scene = g_string_new(
        GREY_FOG "camera={'from': [0, 0, 0], 'to': [0, 0, -1], 'fov': 90}; shapes=[]; render.paths=L V E;"
                 "film={'width': 12, 'height': 12, 'filter': {'type': 'box', 'radius': 0.5}};"
                 "lights=[{'type': 'point', 'position': [0, 5, -3], 'intensity': 1}];");
    for (int k = 0; k < 12; k++)
        g_string_append_printf(scene,
                               "shapes.%d={'type': 'quad', 'corner': [%f, -2, -1], 'u': [%f, 0, 0], "
                               "'v': [0, 4, 0], 'material': " BLACK "};",
                               k, (k + 0.3) / 6 - 1, 0.4 / 6);
    expect_same(estimate(256, "%s strategies=splat", scene->str),
                estimate(12, "%s strategies=path", scene->str), 0.015, "wires");
}

static void eye_in_lit_fog(G_GNUC_UNUSED void **state) {
    const char *scene =
        TINTED_FOG VIEW "lights=[{'type': 'point', 'position': [1.5, 0, -6], 'intensity': 1}];";
    splat_against_path("eye in lit fog", scene, "render.paths=L V E", 0.01);
    expect_same(estimate(128, "%s render.paths=L N E; strategies=splat", scene),
                estimate(8, "%s render.paths=L N E; strategies=path", scene), 0.01, "near fog alone");
    splat_against_path("eye in lit fog", MATTE_ROOM "film={'width': 32, 'height': 32};",
                       "render.paths=L [DV] N E", 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(materials),      statistical_test(shading_normals),
        statistical_test(lights),         statistical_test(light_on_a_surface),
        statistical_test(media),          statistical_test(mixture_leaves_each_its_own),
        statistical_test(filters),        statistical_test(wires_thinner_than_a_pixel),
        statistical_test(eye_in_lit_fog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
