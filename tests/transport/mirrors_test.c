/* `mirror-splat` against camera walks; and what a mirror or a pane before the camera does to a caustic. */
#include "transport/scenes.h"

#define METAL "{'type': 'conductor', 'eta': [0.2, 0.9, 1.5], 'k': [3, 1.5, 0.5]}"
#define MIRROR(corner, u, v) \
    "{'type': 'quad', 'corner': [" corner "], 'u': [" u "], 'v': [" v "], 'material': " METAL "}"
/* Two mirrors in a corner, one of them partly behind a post. */
#define HALL                                                                                                 \
    TINTED_FOG "camera={'from': [0.3, 0, -5], 'to': [0, -1, 0], 'fov': 50};" POINT_LIGHT                     \
               "film={'width': 18, 'height': 18}; render.paths=L [DV] W E;"                                  \
               "shapes=[" MIRROR("-2, -2.4, -0.5", "2, 0, 1.5", "0, 3, 0.3") "," MIRROR(                     \
                   "0.1, -2.2, 1", "0, 2.5, 0", "2, 0, -1") "," FLOOR(-2.5) "," SPHERE("0.8, -1, -1.5", 0.3, \
                                                                                       BLACK) "];"

static void against_path(const char *name, const char *changes, unsigned passes) {
    expect_same(estimate(passes, HALL "%s strategies=mirror-splat", changes),
                estimate(passes / 8, HALL "%s strategies=path", changes), 0.015, "%s", name);
}

static void cameras(G_GNUC_UNUSED void **state) {
    against_path("pinhole", "", 32);
    against_path("lens", "camera.lens={'radius': 0.4, 'focus': 3};", 32);
    against_path("orthographic",
                 "camera={'type': 'orthographic', 'from': [1, 1, -5], 'to': [0, -1, 0], 'size': 4};", 32);
}

static void media_and_mirrors(G_GNUC_UNUSED void **state) {
    against_path("a floor that passes under the eye", "shapes.2.material=" METAL "; shapes.2.corner.2=-6;",
                 24);
    against_path("fog that ends",
                 "medium=null; shapes.4=" SPHERE("0, 0, -1", 2.6, INTERFACE) "; shapes.4.inside=fog;", 32);
    const char *indirect = HALL "render.paths=L [DV]+ [DV] W E; render.max_depth=3; lights.0.position.2=-3;";
    expect_same_energy(estimate(24, "%s strategies=mirror-splat", indirect),
                       estimate(8, "%s strategies=path", indirect), 0.03, "indirect light, to a depth");
    g_autoptr(GString) tiles = g_string_new(NULL);
    for (int k = 0; k < 5; k++)
        g_string_append_printf(tiles, "shapes.%d=" MIRROR("%d, 0.4, 1", "0.9, 0, 0", "0, 1, -0.%d") ";",
                               4 + k, k - 3, k);
    against_path("more mirrors than looks", tiles->str, 64);
}

/* A wedge's caustic, seen down the z axis: plainly, or from the eye's image in a mirror at 45 degrees. */
#define CAUSTIC                                                                                   \
    GREY_FOG "camera={'type': 'orthographic', 'from': [0, -1, 6], 'to': [0, -1, 0], 'size': 2};"  \
             "film={'width': 12, 'height': 12}; lights=[{'type': 'spot', 'position': [0, 4, 0], " \
             "'direction': [0, -1, 0], 'angle': 8}];"                                             \
             "shapes=[{'type': 'mesh', 'material': " GLASS                                        \
             ", 'positions': [-1, 1, -1, 1, 1, -1, 0, 1, 1, 0, 0.7, 0],"                          \
             "'indices': [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]}];"

static void a_mirror_dims_a_caustic_by_its_fresnel_loss(G_GNUC_UNUSED void **state) {
    /* At 45 degrees, an index of 1.5 reflects 0.0920 of one polarisation, and the square of that of the
     * other. */
    expect_same(estimate(8, CAUSTIC
                         "render.paths=L M M V W E; camera.from=[0, 2, 3]; camera.to=[0, -1, 3];"
                         "camera.up=[0, 0, 1]; shapes.1=" MIRROR(
                             "-2, -2.4, 1.6", "4, 0, 0",
                             "0, 2.8, 2.8") ";"
                                            "shapes.1.material={'type': 'conductor', 'eta': 1.5, 'k': 0};"),
                estimate(8, CAUSTIC "render.paths=L M M V E; lights.0.intensity=0.0502399;"), 0.005,
                "mirror");
}

/* Only a kernel reaches this light. Each face passes 0.96 of it. */
static void a_pane_dims_a_caustic_by_its_fresnel_loss(G_GNUC_UNUSED void **state) {
    expect_same(estimate(16,
                         CAUSTIC "render.paths=L M M V M M E; render.radius=0.03;"
                                 "shapes.1={'type': 'quad', 'corner': [-2, -3, 3], 'u': [4, 0, 0], 'v': [0, "
                                 "4, 0], 'material': " GLASS ", 'inside': 'fog', 'outside': 'fog'};"
                                 "shapes.2={'type': 'quad', 'corner': [-2, -3, 2.9], 'v': [4, 0, 0], 'u': "
                                 "[0, 4, 0], 'material': " GLASS ", 'inside': 'fog', 'outside': 'fog'};"),
                estimate(8, CAUSTIC "render.paths=L M M V E; lights.0.intensity=0.9216;"), 0.01, "pane");
}

static void auto_leaves_to_path_what_that_does_better(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) direct = setup_new(HALL);
    assert_string_equal(direct->plan->summary, "path");
    g_autoptr(Setup) caustic = setup_new(HALL "render.paths=L W V W E");
    assert_string_equal(caustic->plan->summary, "mirror-splat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(cameras),
        statistical_test(media_and_mirrors),
        statistical_test(a_mirror_dims_a_caustic_by_its_fresnel_loss),
        statistical_test(a_pane_dims_a_caustic_by_its_fresnel_loss),
        cmocka_unit_test(auto_leaves_to_path_what_that_does_better),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
