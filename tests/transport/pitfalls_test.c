/* Scenes that people build without a thought, and on which one strategy alone goes wrong. */
#include <string.h>

#include "transport/scenes.h"

/* A cube of fog from -1 to 1, as shape 0, seen from outside. */
#define CUBE                                                                                     \
    "{'type': 'mesh', 'material': " INTERFACE ", 'inside': 'fog', 'outside': null, 'positions':" \
    "[-1,-1,-1, 1,-1,-1, 1,1,-1, -1,1,-1, -1,-1,1, 1,-1,1, 1,1,1, -1,1,1], 'indices':"           \
    "[0,2,1, 0,3,2, 4,5,6, 4,6,7, 0,1,5, 0,5,4, 3,6,2, 3,7,6, 0,4,7, 0,7,3, 1,2,6, 1,6,5]}"
#define OUTSIDE                                                                                            \
    "media.fog={'type': 'homogeneous', 'sigma_s': 0.6, 'sigma_a': 0.1}; film={'width': 16, 'height': 16};" \
    "camera={'from': [0.3, 0.8, -6], 'to': [0, 0, 0], 'fov': 25};"
#define FOG_CUBE OUTSIDE POINT_LIGHT "shapes=[" CUBE "];"

static bool warns(const Setup *setup, const char *text) {
    for (unsigned k = 0; k < setup->plan->gaps->len; k++)
        if (strstr(setup->plan->gaps->pdata[k], text))
            return true;
    return false;
}

static void a_distant_light_fills_the_fog(G_GNUC_UNUSED void **state) {
    const char *scene = FOG_CUBE "lights.0.position=[3000, 10000, 0]; lights.0.intensity=1e8;";
    expect_same(estimate(4, "%s", scene), estimate(8, "%s strategies=naive", scene), 0.02, "distant light");
}

static void an_untagged_lamp_is_in_the_fog_around_it(G_GNUC_UNUSED void **state) {
    const char *scene = FOG_CUBE "lights.0.position=[0, 0.8, 0]; camera.to.1=-0.6; camera.fov=10;";
    expect_same(estimate(16, "%s strategies=splat", scene), estimate(8, "%s strategies=path", scene), 0.02,
                "untagged lamp");
}

static void a_volume_stands_on_the_floor(G_GNUC_UNUSED void **state) {
    expect_same(estimate(24, FOG_CUBE "shapes.1=" FLOOR(-1)),
                estimate(48, FOG_CUBE "shapes.1=" FLOOR(-0.9999) "; strategies=path"), 0.01, "on the floor");
}

static void a_lamp_is_flush_with_the_ceiling(G_GNUC_UNUSED void **state) {
    const char *scene = OUTSIDE
        "camera.to.1=2.5; camera.fov=60; shapes=[" FLOOR(3) "," FLOOR(-1) "," PANEL "]; strategies=path;";
    expect_same(estimate(4, "%s", scene), estimate(4, "%s shapes.0.corner.1=3.001", scene), 0.01,
                "flush lamp");
}

static void an_absorbing_haze_lies_before_the_fog(G_GNUC_UNUSED void **state) {
    const char *scene = FOG_CUBE "media.haze={'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': 0.4}; "
                                 "medium=haze; shapes.0.outside=haze;"
                                 "render.paths=L V E;";
    expect_same(estimate(64, "%s strategies=splat", scene), estimate(4, "%s strategies=path", scene), 0.015,
                "haze");
}

static void a_lamp_below_a_pixel_is_seen(G_GNUC_UNUSED void **state) {
    /* Radiance 1e6 on 1e-6 of area at distance 1, in an image that spans 2 x 2 there. */
    expect_mean(
        estimate(1, "film={'width': 16, 'height': 16}; film.filter.type=box; camera={'from': [0, 0, 0], "
                    "'to': [0, 0, -1], 'fov': 90};"
                    "shapes=[{'type': 'quad', 'corner': [0, 0, -1], 'u': [1e-3, 0, 0], 'v': [0, 1e-3, 0], "
                    "'material': " BLACK ", 'light': {'type': 'area', 'radiance': 1e6}}, " SPHERE(
                        "0, 0, 3", 1, BLACK) "]; lights=[{'type': 'point'}]"),
        0.25, 0.02, "tiny lamp");
}

static void contradictory_media_are_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) sound = setup_new(FOG_CUBE);
    assert_false(warns(sound, "contradict"));
    g_autoptr(Setup) misnamed = setup_new(
        FOG_CUBE "camera.from=[0, 0, -0.9]; camera.fov=90; camera.medium=null; lights.0.position.1=0.5");
    assert_true(warns(misnamed, "the camera finds vacuum, but light arrives in \"fog\""));

    const char *open = OUTSIDE POINT_LIGHT
        "shapes=[" FLOOR(-1) "," FLOOR(1) "]; shapes.1.material=" INTERFACE ";"
                                          "shapes.1.inside=fog; shapes.1.outside=null; camera.fov=60;";
    g_autoptr(Setup) leaking = setup_new("%s", open);
    assert_true(warns(leaking, "contradict"));
    assert_string_equal(leaking->plan->summary, "path");
}

static void a_scene_without_light_says_so(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) dark = setup_new(FOG_CUBE "lights=[]");
    assert_true(warns(dark, "the scene has no light"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(a_distant_light_fills_the_fog),
        statistical_test(an_untagged_lamp_is_in_the_fog_around_it),
        statistical_test(a_volume_stands_on_the_floor),
        statistical_test(a_lamp_is_flush_with_the_ceiling),
        statistical_test(an_absorbing_haze_lies_before_the_fog),
        statistical_test(a_lamp_below_a_pixel_is_seen),
        cmocka_unit_test(contradictory_media_are_named),
        cmocka_unit_test(a_scene_without_light_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
