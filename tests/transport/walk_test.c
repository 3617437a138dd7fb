/* The member that finds lamps by hitting them, against walkers that connect to them or start from them. */
#include "transport/scenes.h"

#define SHADE SPHERE("0.9, 1.7, 0", 0.5, BLACK)
#define GLOBE SPHERE("-1, 3.2, -1", 2, BLACK)
#define BUBBLE SPHERE("-1, 3.2, -1", 2.2, INTERFACE)
#define TRIANGLE                                                                              \
    "{'type': 'mesh', 'positions': [1.5, -4, -4, 1.5, 2, 0, 2, -4, 4], 'indices': [0, 1, 2]," \
    "'material': " BLACK ", 'light': {'type': 'area', 'two_sided': true}}"

/* A wide lamp over a black sphere and a ball, which shades the fog and shows fog behind it. */
#define WIDE                                            \
    TINTED_FOG VIEW "shapes=[" BALL "," PANEL "," SHADE \
                    "]; shapes.1.corner=[-4, 2.5, -5]; shapes.1.u.0=8; shapes.1.v.2=9;"
/* The lamps are a globe in a bubble of vacuum, and a triangle that shines both ways. */
#define ODD                                                                                               \
    TINTED_FOG VIEW                                                                                       \
        "shapes=[" BALL "," GLOBE "," SHADE "," TRIANGLE "," BUBBLE "]; shapes.1.light={'type': 'area'};" \
        "shapes.1.inside=null; shapes.1.outside=null; shapes.4.inside=null; shapes.4.outside=fog;"
#define TWO_BALLS WIDE "shapes.3=" SPHERE("-1.2, -1.6, -1.5", 0.9, GLASS) ";"
#define WITH_A_POINT ODD POINT_LIGHT "lights.0.position=[0, -2, 0];"

static void compare(const char *name, const char *scene, const char *paths, const char *plan, unsigned passes,
                    Estimate reference) {
    expect_same(estimate(passes, "%s render.paths=%s; strategies=%s", scene, paths, plan), reference, 0.01,
                "%s, %s, %s", plan, name, paths);
}

static void straight(G_GNUC_UNUSED void **state) {
    Estimate wide = estimate(12, WIDE "render.paths=L V S* E; strategies=path");
    compare("wide", WIDE, "L V S* E", "8*walk+plane-ut+cone", 3, wide);
    compare("odd", WITH_A_POINT, "A V S* E", "8*walk", 4,
            estimate(16, ODD "render.paths=A V S* E; strategies=path"));
    compare("odd", WITH_A_POINT, "L V S* E", "4*walk+nee-equiangular", 6,
            estimate(16, WITH_A_POINT "render.paths=L V S* E; strategies=path"));
}

static void by_a_ball(G_GNUC_UNUSED void **state) {
    Estimate traced = estimate(64, WIDE "render.paths=L B V E; strategies=splat");
    compare("wide", WIDE, "L B V E", "32*walk", 12, traced);
    compare("wide", WIDE, "L B V E", "32*walk+ball-caustic", 8, traced);
}

static void by_either_of_two_balls_and_behind_them(G_GNUC_UNUSED void **state) {
    compare("two balls", TWO_BALLS, "L B V S* E", "32*walk", 16,
            estimate(384, TWO_BALLS "render.paths=L B V S* E; strategies=path"));
}

static void a_point_cannot_be_hit(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(BALL_SCENE "strategies=walk");
    assert_contains(setup->refusal, "'walk' needs a lamp");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(straight),
        statistical_test(by_a_ball),
        statistical_test(by_either_of_two_balls_and_behind_them),
        cmocka_unit_test(a_point_cannot_be_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
