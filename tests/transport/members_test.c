/* The members solve for light paths, and `splat` traces them, so the two share no geometry. */
#include "transport/scenes.h"

#define ABOVE BALL_SCENE "camera.to.1=1;" /* where light goes after a reflection inside */

static void compare_by(unsigned passes, const char *name, const char *scene, const char *paths, double bar) {
    expect_same(estimate(40, "%s render.paths=%s; strategies=hourglass+meridian", scene, paths),
                estimate(passes, "%s render.paths=%s; strategies=splat", scene, paths), bar, "%s, %s", name,
                paths);
}

static void compare(const char *name, const char *scene, const char *paths, double bar) {
    compare_by(32, name, scene, paths, bar);
}

static void each_order(G_GNUC_UNUSED void **state) {
    compare("point", BALL_SCENE, "L R V E", 0.02);
    compare("point", BALL_SCENE, "L T T V E", 0.015);
    compare("point", ABOVE, "L T I T V E", 0.03);
    compare_by(128, "point", ABOVE, "L T I I I* T V E", 0.06);
}

static void other_lights_and_glass(G_GNUC_UNUSED void **state) {
    compare("area", BALL_SCENE TINTED_FOG "lights=[]; shapes.1=" PANEL ";", "L B V E", 0.015);
    compare("spot and point",
            BALL_SCENE "lights.1={'type': 'spot', 'position': [3, 3, 0], 'direction': [-1, -1, 0], "
                       "'angle': 25, 'intensity': [0, 1, 3]};",
            "L B V E", 0.015);
    compare_by(128, "close light, dense glass",
               BALL_SCENE "lights.0.position.1=1.3; shapes.0.material.eta=2.4;", "L B V E", 0.015);
    compare("tinted glass",
            BALL_SCENE "media.tint={'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': [0.1, 0.4, 0.8]};"
                       "shapes.0.inside=tint;",
            "L B V E", 0.015);
}

static void obstacles(G_GNUC_UNUSED void **state) {
    compare("before the ball", BALL_SCENE "shapes.1=" SPHERE("0.2, 2.5, 0", 0.25, BLACK) ";", "L B V E",
            0.015);
    compare("in the ball", BALL_SCENE "shapes.1=" SPHERE("0.3, 0, 0", 0.4, BLACK) ";", "L B V E", 0.015);
    compare("after the ball", BALL_SCENE "shapes.1=" SPHERE("0.2, -1.4, 0", 0.25, BLACK) ";", "L B V E",
            0.015);
    compare("before the eye", BALL_SCENE "shapes.1=" SPHERE("0.3, -1.5, -3", 0.4, BLACK) ";", "L B V E",
            0.015);
    compare(
        "sunk in the floor",
        BALL_SCENE
        "lights.0.position=[-4, 0.5, 0]; camera.from.1=1; camera.to=[1.5, 0, 0]; shapes.1=" FLOOR(-0.5) ";",
        "L B V E", 0.015);
    compare("second ball", BALL_SCENE "shapes.1=" SPHERE("1.3, 1.5, 0.3", 0.6, GLASS) ";", "L B V E", 0.015);
}

static void each_member_alone(G_GNUC_UNUSED void **state) {
    Estimate traced = estimate(32, BALL_SCENE "render.paths=L B V E; strategies=splat");
    expect_same(estimate(160, BALL_SCENE "render.paths=L B V E; strategies=hourglass"), traced, 0.03,
                "hourglass");
    expect_same(estimate(64, BALL_SCENE "render.paths=L B V E; strategies=meridian"), traced, 0.03,
                "meridian");
}

/* The members also own caustics that scatter again on their way to the eye. */
static void behind_other_events(G_GNUC_UNUSED void **state) {
    compare("room", BALL_ROOM "camera.from=[0.3, -1, -3]; camera.to=[0, -2.5, 0];", "L B V D E", 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(each_order),          statistical_test(other_lights_and_glass),
        statistical_test(obstacles),           statistical_test(each_member_alone),
        statistical_test(behind_other_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
