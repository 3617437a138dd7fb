/* Smooth normals on coarse meshes, and what passes beneath a surface: in an ear, and by a walk. */
#include <math.h>

#include "transport/scenes.h"

#define SKY "lights=[{'type': 'environment', 'radiance': 1}];"
#define SUN(direction) \
    "lights=[{'type': 'directional', 'direction': [" direction "], 'irradiance': 3.14159265}];"
#define FROM_AFAR(fov, size)                     \
    "film={'width': " #size ", 'height': " #size \
    "}; camera={'from': [0, 0, 100], 'to': [0, 0, 0], 'fov': " #fov "}; strategies=path;"

/* Makes the first shape a tilted unit sphere of "it", with facets as wide as they are high. */
static char *coarse_sphere(int rings) {
    g_autoptr(GString) points = g_string_new(NULL);
    g_autoptr(GString) indices = g_string_new(NULL);
    const int sectors = 2 * rings;
    for (int k = 0; k < (rings + 1) * sectors; k++) {
        const int ring = k / sectors, next = ring * sectors + (k + 1) % sectors;
        const double down = G_PI * ring / rings, round = G_PI * (k % sectors) / rings;
        g_string_append_printf(points, ", %.6f, %.6f, %.6f", sin(down) * cos(round), sin(down) * sin(round),
                               cos(down));
        if (ring < rings)
            g_string_append_printf(indices, ", %d, %d, %d, %d, %d, %d", k, k + sectors, next, next,
                                   k + sectors, next + sectors);
    }
    return g_strdup_printf("shapes.0={'type': 'mesh', 'material': 'it', 'positions': [%s], 'normals': [%s], "
                           "'indices': [%s], 'transform': [{'rotate': [70, 1, 0.5, 0]}]};",
                           points->str + 1, points->str + 1, indices->str + 1);
}

static void coarse_spheres_keep_their_light(G_GNUC_UNUSED void **state) {
    g_autofree char *sphere = coarse_sphere(10);
    g_autofree char *scene = g_strconcat(FROM_AFAR(1.2, 16) SKY "shapes=[];", sphere, NULL);
    expect_mean(estimate(8, "%s materials.it={'type': 'diffuse', 'reflectance': 1}", scene), 1, 2e-3,
                "matte");
    expect_mean(
        estimate(1, "%s materials.it={'type': 'conductor', 'eta': 0.001, 'k': 1000, 'alpha': 0}", scene), 1,
        1e-4, "mirror");
}

/* The greatest difference between neighbouring pixels. */
static float steepest_step(const char *scene, const char *more) {
    enum { SIZE = 96 };
    g_autoptr(Setup) setup =
        setup_new("%s film.width=%d; film.height=%d; film.filter={'type': 'box'}; render.max_depth=1; %s",
                  scene, SIZE, SIZE, more);
    g_autoptr(GBytes) picture = setup_picture(setup, 0, 1, 1);
    const float *pixels = g_bytes_get_data(picture, NULL);
    float steepest = 0;
    for (size_t k = 1; k < (size_t)SIZE * SIZE; k++)
        steepest = k % SIZE ? fmaxf(steepest, fabsf(pixels[3 * k] - pixels[3 * k - 3])) : steepest;
    print_message("the steepest step is %.4f\n", steepest);
    return steepest;
}

static void no_facet_shows_at_the_terminator(G_GNUC_UNUSED void **state) {
    g_autofree char *sphere = coarse_sphere(10);
    g_autofree char *scene =
        g_strconcat(FROM_AFAR(0.4, 1) SUN("1, 0, 0") "shapes=[];", sphere,
                    "materials.it={'type': 'openpbr', 'base_color': 1, 'specular_weight': 0};", NULL);
    /* Two pixels span 0.015 of the cosine, and the fade is three or four times as steep as that. */
    assert_true(steepest_step(scene, "") < 0.06);
    assert_true(steepest_step(scene, "render.plain_normals=true") > 0.12);
}

static void no_light_leaks_through_a_facet(G_GNUC_UNUSED void **state) {
    const char *scene =
        FROM_AFAR(0.4, 1) SUN("-1, 0, 0.1") "shapes=[{'type': 'mesh', 'positions': [-1, -1, 0, 1, -1, 0, 0, "
                                            "1, 0], 'indices': [0, 1, 2], "
                                            "'normals': [1, 0, 3, 1, 0, 3, 1, 0, 3], 'material': {'type': "
                                            "'conductor', 'alpha': 0.5}}];";
    assert_true(steepest_step(scene, "") == 0);
    assert_true(steepest_step(scene, "render.plain_normals=true") > 0.001);
}

static void both_ends_agree(const char *name, const char *shape, const char *material) {
    g_autofree char *scene =
        g_strconcat(VIEW "camera.to.1=0; camera.fov=25; render.paths=L .* D E; shapes=[" BALL
                         "," FLOOR(-1.5) "," PANEL "];",
                    shape, "materials.it=", material, ";", NULL);
    expect_same(estimate(160, "%s strategies=splat", scene), estimate(12, "%s strategies=path", scene), 0.01,
                "%s", name);
}

static void light_paths_see_the_same_normals(G_GNUC_UNUSED void **state) {
    g_autofree char *sphere = coarse_sphere(5);
    both_ends_agree("matte", sphere, "{'type': 'diffuse', 'reflectance': 0.9}");
    both_ends_agree("plastic", sphere, "{'type': 'openpbr', 'specular_roughness': 0.6}");
}

#define EAR                                                                                                  \
    "{'type': 'openpbr', 'subsurface_weight': 1, 'subsurface_color': [0.8, 0.5, 0.4], 'subsurface_radius': " \
    "0.5, 'subsurface_ear_weight': 0.7}"
#define SLAB(thickness)                                                                         \
    FROM_AFAR(0.01, 8)                                                                          \
    "materials.it=" EAR "; materials.it.specular_weight=0; "                                    \
    "shapes=[{'type': 'sphere', 'material': 'it', 'transform': [{'scale': [99, 99, " #thickness \
    "]}, {'scale': [1, 1, 0.5]}]}];"

static void an_ear_passes_light_by_its_thickness(G_GNUC_UNUSED void **state) {
    const double passed =
        0.7 * (0.8 * exp(-0.2 / 0.5) + 0.5 * exp(-0.2 / 0.25) + 0.4 * exp(-0.2 / 0.125)) / 3;
    expect_mean(estimate(16, SLAB(0.2) SUN("0, 0.6, 0.8")), 0.8 * passed, 0.005, "thin");
    expect_mean(estimate(1, SLAB(4.1) SUN("0, 0, -1")), (0.8 + 0.5 + 0.4) / 3, 1e-4, "thick");
    both_ends_agree(
        "ear",
        "shapes.0.material=it; shapes.0.transform=[{'scale': [1, 0.3, 1]}, {'rotate': [40, 1, 0, 0]}];", EAR);
}

#define SKIN(colour)                                                                                        \
    FROM_AFAR(0.01, 8)                                                                                      \
    SKY "shapes=[" SPHERE("0, 0, 0", 1, "'it'") "];"                                                        \
                                                "materials.it={'type': 'openpbr', 'subsurface_weight': 1, " \
                                                "'subsurface_radius': 0.5, 'subsurface_color': " colour "};"

/* Were colours weighed anew at each step, the error would be many times the bar. */
static void a_walk_beneath_the_surface_keeps_each_colour(G_GNUC_UNUSED void **state) {
    expect_mean(estimate(8, SKIN("1")), 1, 0.005, "white");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(coarse_spheres_keep_their_light),
        cmocka_unit_test(no_facet_shows_at_the_terminator),
        cmocka_unit_test(no_light_leaks_through_a_facet),
        statistical_test(light_paths_see_the_same_normals),
        statistical_test(an_ear_passes_light_by_its_thickness),
        statistical_test(a_walk_beneath_the_surface_keeps_each_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
