/* The tree of large, still meshes, and the planes of small, convex ones. */
#include <math.h>

#include "support/estimate.h"

enum { RINGS = 130 }; /* and as many sectors, for over 32,768 triangles */

/* A closed ball at the origin, in place of the first shape. */
static char *globe(void) {
    GString *text = g_string_new("shapes.0={'type': 'mesh', 'positions': [");
    for (int k = 0; k < RINGS * (RINGS + 1); k++) {
        const int ring = k / RINGS;
        const double down = G_PI * ring / RINGS, turn = 2 * G_PI * (k % RINGS) / RINGS;
        const double radius = ring % RINGS ? sin(down) : 0;
        g_string_append_printf(text, "%s%.5f,%.5f,%.5f", k ? "," : "", radius * cos(turn), cos(down),
                               radius * sin(turn));
    }
    g_string_append(text, "], 'indices': [");
    for (int k = 0; k < RINGS * RINGS; k++) {
        const int next = k / RINGS * RINGS + (k + 1) % RINGS;
        g_string_append_printf(text, "%s%d,%d,%d,%d,%d,%d", k ? "," : "", k, next, k + RINGS, next,
                               next + RINGS, k + RINGS);
    }
    return g_string_free(g_string_append(text, "]};"), false);
}

#define STAGE                                                                                                \
    "film={'width': 32, 'height': 32}; strategies=path; lights=[{'type': 'environment'}, {'type': 'point', " \
    "'position': [2, 3, 0], 'intensity': 30}];"                                                              \
    "shapes=[{'type': 'sphere'}, {'type': 'quad', 'corner': [-4, -1.1, 4], 'u': [8, 0, 0], 'v': [0, 0, "     \
    "-8]}]; render.adaptive=false;"

static double mean_of(const char *shape, const char *camera) {
    g_autoptr(Setup) setup = setup_new(STAGE "%s camera=%s", shape, camera);
    return setup_mean(setup, 1, 32);
}

static void a_fine_globe_is_a_sphere_and_lets_no_light_in(void **state) {
    (void)state;
    g_autofree char *mesh = globe();
    const char *outside = "{'from': [0, 1, 4], 'to': [0, 0, 0]}";
    assert_near(mean_of(mesh, outside) / mean_of("", outside), 1, 0.003);
    assert_near(mean_of(mesh, "{'from': [0, 0, 0], 'to': [0, 0, -1], 'fov': 120}"), 0, 0);
}

/* Two pyramids on an octagon, without the first so many triangles. A speck above the view makes it no stone.
 */
static double mean_of_gem(double apex, int missing, bool speck) {
    g_autoptr(GString) text =
        g_string_new("shapes.0={'type': 'mesh', 'material': {'type': 'dielectric'}, 'positions': [");
    for (int k = 0; k < 8; k++)
        g_string_append_printf(text, "%.7f,0,%.7f,", cos(k * G_PI / 4), -sin(k * G_PI / 4));
    g_string_append_printf(text, "0,%f,0, 0,-1,0, 0,3,0, 0.001,3,0, 0,3,0.001], 'indices': [%s", apex,
                           speck ? "10,11,12," : "");
    for (int k = missing; k < 16; k++)
        g_string_append_printf(text, "%s%d,%d,%d", k > missing ? "," : "", (k + k / 8) % 8,
                               (k + 1 - k / 8) % 8, 8 + k / 8);
    return mean_of(g_string_append(text, "]};")->str, "{'from': [1, 1.5, -2], 'to': [0, 0, 0]}");
}

static void only_a_closed_convex_mesh_is_taken_for_its_planes(void **state) {
    (void)state;
    assert_near(mean_of_gem(0.6, 0, false) / mean_of_gem(0.6, 0, true), 1, 2e-4);
    assert_near(mean_of_gem(0.6, 1, false) / mean_of_gem(0.6, 1, true), 1, 2e-4);
    assert_near(mean_of_gem(-0.4, 0, false) / mean_of_gem(-0.4, 0, true), 1, 2e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_closed_convex_mesh_is_taken_for_its_planes),
                                       cmocka_unit_test(a_fine_globe_is_a_sphere_and_lets_no_light_in)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
