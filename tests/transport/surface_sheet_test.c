/* `surface-sheet` against `splat`, which traces plain photons and knows nothing of a ball's symmetry. */
#include "support/waves.h"
#include "transport/scenes.h"

/* The eye is above the floor and beside the ball, which hides little of the caustic. */
#define STAGE                                                                                             \
    TINTED_FOG POINT_LIGHT "shapes=[" BALL                                                                \
                           "," FLOOR(-2.5) "]; lights.0.position=[1, 4, 0.5];"                            \
                                           "camera={'from': [2, 0.5, -6], 'to': [0, -2, 0], 'fov': 45}; " \
                                           "film={'width': 16, 'height': 12};"                            \
                                           "render.paths=L B D E;"
#define CLOSE_UP "camera.to=[-0.6, -2.5, -0.3]; camera.fov=20;"
#define MATTE "{'type': 'diffuse', 'reflectance': [0.8, 0.5, 0.2]}"

/* Passes are in proportion to `effort`. */
static Estimate by_photons(unsigned effort, const char *changes) {
    return estimate(8 * effort, STAGE "%s; strategies=splat", changes);
}

static Estimate by_sheets(unsigned effort, const char *changes) {
    return estimate(effort, STAGE "%s; strategies=surface-sheet", changes);
}

static void against_splat(unsigned effort, const char *name, const char *changes) {
    expect_same(by_sheets(effort, changes), by_photons(effort, changes), 0.01, "%s", name);
}

static void each_order(G_GNUC_UNUSED void **state) {
    against_splat(5, "reflected, by the depth limit", "render.max_depth=2; lights.0.position=[3, -1, 0]");
    against_splat(1, "straight through", CLOSE_UP "render.paths=L T T D E");
    against_splat(10, "one inner reflection", "render.paths=L T I T D E; lights.0.position=[1, -2.2, 1]");
    against_splat(16, "more inner reflections",
                  "render.paths=L T I I I* T D E; shapes.0.material.eta=6; camera.fov=90");
}

static void rows_and_columns_alone(G_GNUC_UNUSED void **state) {
    Estimate reference = by_photons(2, CLOSE_UP);
    expect_same(by_sheets(1, CLOSE_UP "parameters.surface-sheet.columns=false"), reference, 0.01, "rows");
    expect_same(by_sheets(1, CLOSE_UP "parameters.surface-sheet.rows=false"), reference, 0.01, "columns");
}

#define BAR(corner, u, v) "{'type': 'quad', 'corner': [" corner "], 'u': [" u "], 'v': [" v "]}"

static void occluders(G_GNUC_UNUSED void **state) {
    against_splat(2, "before the ball", "shapes.2=" BAR("0.6, 2, -2", "2, 0, 0", "0, 0, 4"));
    against_splat(2, "in the ball", "shapes.2=" BAR("-0.6, 0, -0.6", "0.6, 0, 0", "0, 0, 1.2"));
    against_splat(3, "behind the ball, and before the eye",
                  CLOSE_UP "shapes.2=" BAR("-0.45, -1.9, -1", "1, 0, 0",
                                           "0, 0, 2") ";"
                                                      "shapes.3=" BAR("0.7, -2, -3", "0.1, 0, 0", "0, 2, 0"));
}

static void meshes(G_GNUC_UNUSED void **state) {
    g_autofree char *mesh = waves(24, 1);
    g_autofree char *wavy = g_strconcat(CLOSE_UP "shapes.1=", mesh, NULL);
    against_splat(1, "waves", wavy);
    against_splat(1, "a floor of many patches, wide filter",
                  "shapes.1=" BAR("-500, -2.5, -500", "0, 0, 1000",
                                  "1000, 0, 0") ";" CLOSE_UP
                                                "film={'width': 80, 'height': 2, 'filter': {'type': "
                                                "'mitchell'}}; camera.window=[-1, 1, -1, 1]");
    against_splat(1, "faces that overlap",
                  CLOSE_UP
                  "shapes.1={'type': 'mesh', 'positions': [-4, 0, -4, 0, 0, 5, 4, 0, -4, -0.6, 0, 3],"
                  "'indices': [0, 1, 2, 2, 1, 0, 0, 3, 2],"
                  "'transform': [{'rotate': [10, -1, 0, 1]}, {'translate': [0, -2.5, 0]}]};"
                  "shapes.2=" FLOOR(-2.5) "; shapes.3=" FLOOR(-2.5));
}

static void spheres(G_GNUC_UNUSED void **state) {
    against_splat(1, "ellipsoid",
                  CLOSE_UP "shapes.2={'type': 'sphere', 'transform': [{'scale': [1.2, 0.5, 0.7]},"
                           "{'rotate': [30, 0, 1, 1]}, {'translate': [-0.3, -2.6, 0]}]}");
    against_splat(1, "dome about the eye",
                  "shapes.1=" SPHERE("2, 0.5, -6", 9, MATTE) "; camera.to=[-1, -4, 0]");
    against_splat(1, "planet", "shapes.1=" SPHERE("0, -102.5, 0", 100, MATTE));
}

static void lights(G_GNUC_UNUSED void **state) {
    against_splat(2, "area light", "lights=[]; shapes.2=" PANEL);
    against_splat(14, "spot and point, two balls",
                  "lights.1={'type': 'spot', 'position': [-1, 3, 0], 'direction': [1, -2, 0], 'angle': 15, "
                  "'intensity': [4, 2, 1]}; shapes.2=" SPHERE("1.6, -1, 0", 0.7, GLASS));
}

static void materials_and_media(G_GNUC_UNUSED void **state) {
    against_splat(2, "dispersion", "shapes.0.material.cauchy=0.1;" CLOSE_UP "camera.fov=6");
    against_splat(
        1, "tinted ball, glossy floor",
        "media.ink={'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': [0.1, 0.4, 0.8]}; shapes.0.inside=ink;"
        "shapes.1.material={'type': 'conductor', 'eta': [0.2, 0.9, 1.1], 'k': 3, 'alpha': 0.5}");
    against_splat(1, "a cloud on the floor",
                  "media.cloud={'type': 'homogeneous', 'sigma_s': [0.9, 0.5, 0.2]};"
                  "shapes.2=" SPHERE("0, -2.5, 0", 1.2, INTERFACE) "; shapes.2.inside=cloud");
}

static void refusals(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"shapes.2=" SPHERE("2, 0.5, -6", 1, GLASS), "the camera is inside a ball"},
        {"shapes.2=" SPHERE("1, 4, 0", 1, GLASS) "; shapes.3=" SPHERE("1, 4, 0", 2,
                                                                      GLASS) "; shapes.2.outside=fog",
         "inside two balls"},
        {"shapes.0.material=" MATTE, "ball"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Setup) setup = setup_new(STAGE "%s; strategies=surface-sheet", cases[k][0]);
        assert_non_null(setup->refusal);
        assert_contains(setup->refusal, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(each_order),
        statistical_test(rows_and_columns_alone),
        statistical_test(occluders),
        statistical_test(meshes),
        statistical_test(spheres),
        statistical_test(lights),
        statistical_test(materials_and_media),
        cmocka_unit_test(refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
