/* raster-gather: its mean against walkers, and its bytes against its own traced form. */
#include "transport/scenes.h"

#define SECOND_BALL SPHERE("-1.2, -1.6, -1.5", 0.9, GLASS)
#define SHADE SPHERE("0.2, -1.6, 0", 0.25, BLACK)
#define WIDE_LAMP \
    "lights=[]; shapes.3=" PANEL "; shapes.3.corner=[-3, 2.5, -3]; shapes.3.u.0=6; shapes.3.v.2=6;"
/* The second ball has a caustic of its own, and shows the first one's behind it. */
#define CROWDED BALL_SCENE "shapes=[" BALL "," SECOND_BALL "," SHADE "];"
#define TWO_LIGHTS                                                                                     \
    CROWDED "lights.1={'type': 'spot', 'position': [3, 3, 0], 'direction': [-1, -1, 0], 'angle': 25, " \
            "'intensity': [0, 1, 3]};"

#define CLOSE "camera={'from': [0.3, -1.5, -6], 'to': [0, -2.2, 0], 'fov': 22}; render.paths=L B V E;"
#define THROUGH_GLASS                                                                                       \
    "camera={'from': [-3.6, -1.2, -4.5], 'to': [-1.2, -1.6, -1.5], 'fov': 18}; render.paths=L T T V T T E;" \
    "film={'width': 8, 'height': 8};"

static void agrees_with_walkers(G_GNUC_UNUSED void **state) {
    Estimate traced = estimate(40, TWO_LIGHTS CLOSE "strategies=splat");
    expect_same(estimate(24, TWO_LIGHTS CLOSE "strategies=raster-gather"), traced, 0.01, "alone");
    expect_same(
        estimate(24, TWO_LIGHTS CLOSE "strategies=raster-gather+meridian; parameters.raster-gather.batch=13"),
        traced, 0.01, "with meridian");
    expect_same(estimate(96, CROWDED WIDE_LAMP THROUGH_GLASS "strategies=raster-gather+meridian"),
                estimate(768, CROWDED WIDE_LAMP THROUGH_GLASS "strategies=path"), 0.01,
                "a lamp, behind glass");
}

static GBytes *picture(const char *scene, const char *rasterise, unsigned threads) {
    g_autoptr(Setup) setup =
        setup_new("%s film.width=45; film.height=27; render.paths=L B V [SD]? S? E; strategies=raster-gather;"
                  "parameters.raster-gather={'batch': 12, 'rasterise': %s}",
                  scene, rasterise);
    return setup_picture(setup, 7, threads, 3);
}

static bool is_black(GBytes *image) {
    size_t size = 0;
    const float *values = g_bytes_get_data(image, &size);
    for (size_t k = 0; k < size / sizeof *values; k++)
        if (values[k] != 0)
            return false;
    return true;
}

static void rasterising_changes_no_byte(G_GNUC_UNUSED void **state) {
    static const char *const scenes[] = {
        BALL_SCENE "film.filter={'type': 'box'};",
        BALL_ROOM "film.filter={'type': 'gaussian', 'radius': 4};",
        TWO_LIGHTS "film.filter={'type': 'mitchell'};",
        CROWDED WIDE_LAMP "film.filter={'type': 'sinc'};",
        BALL_SCENE "camera={'from': [0, 0, -3000], 'to': [0, -1, 0], 'fov': 0.1}; media.fog.sigma_s=1e-4; "
                   "media.fog.sigma_a=0;",
        BALL_SCENE "camera={'from': [0, -5, 0.01], 'to': [0, 0, 0], 'up': [1, 0, 0], 'fov': 120};",
        BALL_SCENE "shapes.0.material.cauchy=0.02;",
    };
    for (size_t k = 0; k < G_N_ELEMENTS(scenes); k++) {
        g_autoptr(GBytes) traced = picture(scenes[k], "false", 1);
        g_autoptr(GBytes) rasterised = picture(scenes[k], "true", 2);
        assert_false(is_black(traced));
        if (!g_bytes_equal(traced, rasterised))
            fail_msg("scene %zu differs", k);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(agrees_with_walkers),
        cmocka_unit_test(rasterising_changes_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
