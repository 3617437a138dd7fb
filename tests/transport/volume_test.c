/* The members for a glowing box against `path`. Each that has a heavy tail is mixed with a bounded partner,
 * so that the tail cannot hide a wrong density, and draws more often than that partner. */
#include "transport/scenes.h"

/* A sheared, left-handed box in view, over a ball that shades it and shows fog behind it. */
#define BOX_SCENE                                                                \
    BALL_SCENE TINTED_FOG                                                        \
        "lights.0={'type': 'volume', 'corner': [-2, 0.4, -2], 'u': [4, 0.4, 0]," \
        "'v': [0.7, 0, 3], 'w': [0.3, 2, 0.2], 'radiance': [1, 0.8, 0.6]}; render.paths=G V S* E;"

static void compare_plans(const char *scene, const char *const *plans, unsigned passes, double bar) {
    Estimate walked = estimate(64, "%s strategies=path", scene);
    for (; *plans; plans++)
        expect_same(estimate(passes, "%s strategies=%s", scene, *plans), walked, bar, "%s", *plans);
}

static void each_with_a_partner(G_GNUC_UNUSED void **state) {
    compare_plans(BOX_SCENE,
                  (const char *[]){"4*volume-slice-uv+nee-equiangular", "4*volume-slice-vw+nee-equiangular",
                                   "4*volume-slice-wu+nee-equiangular", "2*volume-blade-u+nee-equiangular",
                                   "2*volume-blade-v+nee-equiangular", "2*volume-blade-w+nee-equiangular",
                                   "4*volume-solid+nee-equiangular", "volume-mix+direction-trio", NULL},
                  44, 0.005);
}

static void alone_with_the_eye_in_the_box(G_GNUC_UNUSED void **state) {
    compare_plans(BOX_SCENE "camera.from=[-0.8, 1.5, -1.3];",
                  (const char *[]){"volume-slice", "volume-blade", "volume-mix", "3*volume-solid", NULL}, 44,
                  0.005);
}

static void among_other_lights(G_GNUC_UNUSED void **state) {
    compare_plans(BOX_SCENE
                  "lights.1={'type': 'point', 'position': [3, 3, 0], 'intensity': 10};"
                  "lights.2={'type': 'volume', 'corner': [-3, -3, -3], 'w': [0, 0, 4], 'radiance': 4};"
                  "render.paths=L V E;",
                  (const char *[]){"volume-mix+volume-solid+nee-equiangular", NULL}, 32, 0.005);
}

static void they_need_a_box(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(BALL_SCENE "strategies=volume-mix");
    assert_contains(setup->refusal, "'volume-mix' needs a light that fills a box");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(each_with_a_partner),
        statistical_test(alone_with_the_eye_in_the_box),
        statistical_test(among_other_lights),
        cmocka_unit_test(they_need_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
