/* Media and indices found from the geometry, against the same scenes with every side named by hand. */
#include <math.h>

#include "transport/scenes.h"

#define MEDIA                                                                  \
    "media={'fog': {'type': 'homogeneous', 'sigma_s': 0.15, 'sigma_a': 0.05}," \
    "'wine': {'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': 0.5}};"
#define WATER "{'type': 'dielectric', 'eta': 1.25}"
/* Its faces lie at z = `back` and `front`. */
#define SLAB(back, front, material)                                                                        \
    "{'type': 'mesh', 'material': " material ", 'positions': [-9,-9," #back ", 9,-9," #back ", 9,9," #back \
    ", -9,9," #back ", -9,-9," #front ", 9,-9," #front ", 9,9," #front ", -9,9," #front                    \
    "], 'indices': [0,2,1, 0,3,2, 4,5,6, 4,6,7,"                                                           \
    "0,1,5, 0,5,4, 1,2,6, 1,6,5, 2,3,7, 2,7,6, 3,0,4, 3,4,7]}"
#define HEAD_ON                                                                                      \
    MEDIA "film={'width': 4, 'height': 4}; camera={'from': [0, 0, 5], 'to': [0, 0, 0], 'fov': 0.1};" \
          "lights=[{'type': 'rectangle', 'position': [0, 0, -5], 'direction': [0, 0, 1]}];"

static double passes(double from, double to) {
    return 4 * from * to / ((from + to) * (from + to));
}

static void liquid_meets_glass_where_the_priorities_say(G_GNUC_UNUSED void **state) {
    const double through = passes(1, 1.5) * passes(1.5, 1.25) * passes(1.25, 1);
    const struct {
        const char *name, *shapes;
        double wine;
    } cases[] = {
        {"glass first", "shapes=[" SLAB(0, 1, GLASS) "," SLAB(-1, 0.5, WATER) "]; shapes.0.priority=1;", 1},
        {"wine first", "shapes=[" SLAB(0, 1, GLASS) "," SLAB(-1, 0.5, WATER) "]; shapes.1.priority=1;", 1.5},
        {"in one plane", "shapes=[" SLAB(0, 1, GLASS) "," SLAB(-1, 0, WATER) "];", 1},
        {"spheres",
         "shapes=[" SPHERE("0, 0, 1", 1, GLASS) "," SPHERE("0, 0, 0", 1, WATER) "]; shapes.0.priority=1;", 1},
        {"as OpenPBR",
         "shapes=[" SLAB(
             0, 1,
             "{'type': 'openpbr', 'transmission_weight': 1, 'specular_roughness': 0}") "," SLAB(-1, 0.5,
                                                                                                WATER) "]; "
                                                                                                       "shape"
                                                                                                       "s.1."
                                                                                                       "prior"
                                                                                                       "ity="
                                                                                                       "1;",
         1.5},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        expect_mean(estimate(64, HEAD_ON "%s shapes.1.inside=wine; render.max_depth=3", cases[k].shapes),
                    through * exp(-0.5 * cases[k].wine), 0.004, "%s", cases[k].name);
}

static void a_bubble_has_the_index_of_air(G_GNUC_UNUSED void **state) {
    expect_mean(estimate(64,
                         HEAD_ON "shapes=[" SLAB(-2, 2, GLASS) "," SPHERE(
                             "0, 0, 0", 1,
                             "{'type': 'dielectric', 'eta': 1}") "];"
                                                                 "shapes.0.inside=wine; render.max_depth=4"),
                pow(passes(1, 1.5), 4) * exp(-1), 0.004, "a bubble");
}

static void the_eye_finds_its_medium(G_GNUC_UNUSED void **state) {
#define WALL(z, u, v)                                                     \
    "{'type': 'quad', 'corner': [-9, -9, " #z "], 'u': [" u "], 'v': [" v \
    "], 'inside': 'wine', 'material': " INTERFACE "}"
    const char *const shapes[] = {SPHERE("0, 0, 4", 2, INTERFACE), SLAB(2, 6, INTERFACE),
                                  WALL(2, "0, 18, 0", "18, 0, 0"),
                                  WALL(2, "0, 18, 0", "18, 0, 0") "," WALL(6, "18, 0, 0", "0, 18, 0")};
    for (size_t k = 0; k < G_N_ELEMENTS(shapes); k++)
        expect_mean(estimate(1, HEAD_ON "shapes=[%s]; shapes.0.inside=wine", shapes[k]), exp(-1.5), 0.001,
                    "within %zu", k);
    expect_mean(estimate(1, HEAD_ON "shapes=[%s]; camera.from.2=8", shapes[3]), exp(-2), 0.001,
                "beyond the walls");
}

#define BALL_IN_FOG        \
    MEDIA VIEW POINT_LIGHT \
        "shapes=[" SPHERE("0, 0, 0", 9, INTERFACE) "," BALL "," FLOOR(-1) "]; shapes.0.inside=fog;"

static void a_ball_in_fog_needs_no_names(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) found = setup_new(BALL_IN_FOG);
    g_autoptr(Setup) named = setup_new(
        BALL_IN_FOG "shapes.0.outside=null; shapes.1.outside=fog; camera.medium=fog; lights.0.medium=fog");
    assert_int_equal(found->scene->view.ball_count, 1);
    g_autoptr(GBytes) a = setup_picture(found, 0, 1, 2);
    g_autoptr(GBytes) b = setup_picture(named, 0, 1, 2);
    assert_true(g_bytes_equal(a, b));
}

static void walks_from_both_ends_agree(G_GNUC_UNUSED void **state) {
    const char *room = MEDIA VIEW "shapes=[" SPHERE("0, 0.5, 0", 3, INTERFACE) "," FLOOR(
        -2.5) "," PANEL "]; shapes.0.inside=fog;"
              "render.paths=L .* [DV] E; render.max_depth=5;";
    const char *const changes[] = {"", "shapes.3=" SPHERE("2.5, 0, 0", 1, GLASS) "; shapes.4=" SPHERE(
                                           "1.5, 0, 0", 1, WATER) "; shapes.4.inside=wine;"};
    for (size_t k = 0; k < G_N_ELEMENTS(changes); k++)
        expect_same_energy(estimate(16, "%s %s strategies=splat", room, changes[k]),
                           estimate(16, "%s %s strategies=path", room, changes[k]), 0.015,
                           k ? "with solids across it" : "a lamp across a boundary");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(liquid_meets_glass_where_the_priorities_say),
        statistical_test(a_bubble_has_the_index_of_air),
        statistical_test(the_eye_finds_its_medium),
        cmocka_unit_test(a_ball_in_fog_needs_no_names),
        statistical_test(walks_from_both_ends_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
