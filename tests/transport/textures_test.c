/* Textures, normal maps and coverage: against closed forms, and each walker against the others. */
#include <math.h>

#include "transport/scenes.h"

#define CHECKER(even, odd, repeat) "{'checker': {'even': " even ", 'odd': " odd "}, 'repeat': " #repeat "}"
#define PAINT \
    "materials.it={'type': 'diffuse', 'reflectance': " CHECKER("[0.9, 0.1, 0.1]", "[0, 0.3, 0.8]", 1) "};"
/* Tilts of 31 and 38 degrees. */
#define BUMPS "materials.it.normal=" CHECKER("[0.75, 0.55, 0.93]", "[0.4, 0.21, 0.9]", 2) ";"
#define HOLES "materials.it.opacity=" CHECKER("0.8", "0.1", 2) ";"
#define METAL(alpha) "materials.it={'type': 'conductor', 'eta': 0.2, 'k': 3, 'alpha': " #alpha "};"

/* A narrow view of the origin from +z, under a far light whose irradiance is pi. */
#define CLOSE_UP(light)                                                                         \
    "film={'width': 8, 'height': 8}; camera={'from': [0, 0, 5], 'to': [0, 0, 0], 'fov': 0.5}; " \
    "strategies=path;"                                                                          \
    "lights=[{'type': 'point', 'position': [" light "], 'intensity': 3141592.65}];"             \
    "materials.it={'type': 'diffuse', 'reflectance': 1};"                                       \
    "shapes=[{'type': 'quad', 'corner': [-1, -1, 0], 'u': [2, 0, 0], 'v': [0, 2, 0], 'material': 'it'}];"
#define WHITE_QUARTER "materials.it.reflectance=" CHECKER("1", "0", 1) ";"

static void a_map_lies_where_its_coordinates_say(G_GNUC_UNUSED void **state) {
    const char *scene = CLOSE_UP("0, 0, 1000") WHITE_QUARTER;
    expect_mean(estimate(1, "%s shapes.0.corner=[-0.3, -0.7, 0]", scene), 1, 1e-3, "quad, lower left");
    expect_mean(
        estimate(1, "%s shapes.0.corner=[-1.1, -0.7, 0]; materials.it.reflectance.checker.odd=0.25", scene),
        0.25, 1e-3, "quad, lower right");
    /* The point in view has u = 0.4 and v = 2 / 3. */
    const char *globe = "shapes.0={'type': 'sphere', 'material': 'it', 'transform': [{'rotate': [36, 0, 1, "
                        "0]}, {'rotate': [30, 1, 0, 0]}, {'translate': [0, 0, -1]}]};"
                        "camera.fov=0.01; materials.it.reflectance.filter=bilinear";
    expect_mean(estimate(1, "%s %s", scene, globe), 0.7 / 6 + 0.3 * 5 / 6, 1e-3, "sphere");
}

static void a_normal_map_turns_the_light(G_GNUC_UNUSED void **state) {
    const char *scene = CLOSE_UP("480, 640, 600") "materials.it.normal=" CHECKER("[0.68, 0.74, 0.9]",
                                                                                 "[0.68, 0.74, 0.9]", 1) ";";
    const double x = 0.36 * 0.48, y = 0.48 * 0.64, z = 0.8 * 0.6;
    expect_mean(estimate(1, "%s", scene), x + y + z, 1e-3, "tilted");
    expect_mean(estimate(1, "%s shapes.0.corner.0=1; shapes.0.u.0=-2; shapes.0.flip=true", scene), -x + y + z,
                1e-3, "mirrored");
    expect_mean(estimate(1, "%s materials.it.normal.scale=[1, -1]", scene), x - y + z, 1e-3, "green down");
    /* From here the eye is below the shading normal's horizon. */
    expect_mean(estimate(1, "%s camera.from=[-3, -4, 1]; camera.fov=0.01", scene), x + y + z, 1e-3,
                "grazing");
    g_autoptr(Setup) behind = setup_new("%s lights.0.position=[600, 800, -100]", scene);
    g_autoptr(GBytes) picture = setup_picture(behind, 0, 1, 1);
    assert_memory_equal(g_bytes_get_data(picture, NULL), (float[8 * 8 * 3]){0}, g_bytes_get_size(picture));
}

static void a_bumpy_mirror_has_no_black_patch(G_GNUC_UNUSED void **state) {
    const char *scene = VIEW METAL(0) BUMPS
        "materials.it.eta=0.001; materials.it.k=1000; strategies=path;"
        "shapes=[" SPHERE("0, -1, 0", 2, "'it'") "," SPHERE(
            "0, 0, 0", 20, BLACK) "];"
                                  "shapes.1.flip=true; shapes.1.light={'type': 'area', 'radiance': 1}";
    expect_mean(estimate(1, "%s", scene), 1, 1e-3, "furnace");
}

static void coverage_blends_a_surface_with_what_is_behind(G_GNUC_UNUSED void **state) {
    /* The sheet shows 0.6. Its shadow falls beside the wall in view, which shows 0.3. */
    const char *scene = CLOSE_UP(
        "800, 0, 600") "render.max_depth=1;"
                       "shapes.1={'type': 'quad', 'corner': [-9, -9, -3], 'u': [18, 0, 0], 'v': [0, 18, 0]};";
    const double wall = 0.5 * 603 * 1e6 / pow(hypot(800, 603), 3);
    expect_mean(estimate(8, "%s materials.it.opacity=0.3", scene), 0.3 * 0.6 + 0.7 * wall, 0.005, "seen");
    expect_mean(estimate(1, "%s materials.it.opacity=0.3; materials.it.cutoff=0.4", scene), wall, 1e-3,
                "cut off");
    expect_mean(estimate(1, "%s materials.it.opacity=0.5; materials.it.cutoff=0.4", scene), 0.6, 1e-3,
                "kept");
    /* The bar is far below the noise that chance would add. */
    expect_mean(estimate(1, "%s materials.it.opacity=0.3; shapes.0.corner.0=3", scene), 0.7 * wall, 1e-4,
                "shadow");
    expect_mean(estimate(8,
                         "%s materials.it.opacity=0.5; shapes.2=" SPHERE("0, 0, 3", 0.5,
                                                                         BLACK) "; shapes.2.opacity=0.5",
                         scene),
                0.25 * (0.5 * 0.6 + 0.5 * wall), 0.02, "three layers");
}

static void against_naive(const char *name, const char *scene) {
    static const char *const plans[] = {"path", "path+splat", "splat,path", "auto"};
    Estimate oracle = estimate(8, "%s strategies=naive", scene);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(3, "%s strategies=%s", scene, plans[k]), oracle, 0.02, "%s, %s", name, plans[k]);
}

static void the_walkers_agree(G_GNUC_UNUSED void **state) {
    against_naive("painted and bumpy", ROOM PAINT BUMPS "shapes.1.material=it;");
    against_naive("cut out", ROOM PAINT HOLES "shapes.1.material=it;");
    against_naive("bumpy, glossy and cut out", ROOM METAL(0.3) BUMPS HOLES);
}

/* The floor's coverage counts once, though both a photon and a camera walk come to it. */
static void caustics_land_on_a_cut_out_floor(G_GNUC_UNUSED void **state) {
    const char *scene = VIEW POINT_LIGHT PAINT BUMPS HOLES
        "render.paths=L B D E; camera.from.1=2; camera.to.1=-6; camera.fov=12;"
        "shapes=[" BALL "," FLOOR(-6) "]; shapes.1.material=it; render.radius=0.12;";
    Estimate reference = estimate(8, "%s strategies=splat", scene);
    expect_same_energy(estimate(32, "%s strategies=surface-photon-map", scene), reference, 0.04,
                       "photon map");
    expect_same_energy(estimate(8, "%s strategies=surface-sheet", scene), reference, 0.04, "sheets");
}

static void members_see_through_holes(G_GNUC_UNUSED void **state) {
    const char *scene = BALL_SCENE PAINT HOLES
        "render.paths=L B? V E;"
        "shapes.1=" FLOOR(2) "; shapes.1.material=it; shapes.2=" SPHERE("0, -1, -3", 0.7, "'it'") ";";
    expect_same(estimate(4, "%s strategies=hourglass+meridian,nee-equiangular", scene),
                estimate(16, "%s strategies=splat", scene), 0.02, "members");
}

static void threads_change_nothing(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(ROOM PAINT BUMPS HOLES "film.width=80");
    g_autoptr(GBytes) one = setup_picture(setup, 1, 1, 3);
    g_autoptr(GBytes) three = setup_picture(setup, 1, 3, 3);
    assert_true(g_bytes_equal(one, three));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(a_map_lies_where_its_coordinates_say),
        statistical_test(a_normal_map_turns_the_light),
        statistical_test(a_bumpy_mirror_has_no_black_patch),
        statistical_test(coverage_blends_a_surface_with_what_is_behind),
        statistical_test(the_walkers_agree),
        statistical_test(caustics_land_on_a_cut_out_floor),
        statistical_test(members_see_through_holes),
        cmocka_unit_test(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
