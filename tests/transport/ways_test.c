/* Members by mirrors, chains, rough surfaces and traced photons, and in colour, against `splat`. */
#include "transport/scenes.h"

#define SILVER "{'type': 'conductor', 'eta': [0.2, 0.9, 1.1], 'k': [3.9, 2.5, 2.1]}"
#define QUAD(corner, u, v, material) \
    "{'type': 'quad', 'corner': [" corner "], 'u': [" u "], 'v': [" v "], 'material': " material "}"

/* The mirror at the side is too short for the whole beam. The one below throws the caustic back up. */
#define MIRRORS                                                \
    BALL_SCENE TINTED_FOG                                      \
        "lights.0.position=[0, 3, 0];"                         \
        "shapes.1=" QUAD("1.5, 1, -0.3", "0, 2, 0", "0, 0, 2", \
                         SILVER) ";"                           \
                                 "shapes.2=" QUAD("-4, -2.2, -2", "5, 0.6, 0", "0, 0, 4", SILVER) ";"
#define CHAIN                                                                             \
    BALL_SCENE TINTED_FOG "shapes.0.center.1=1.5; shapes.0.radius=0.7; shapes.1=" SPHERE( \
        "0, -0.3, 0", 0.8, GLASS) "; shapes.2=" SPHERE("0, -2, 0", 0.4, GLASS) ";"
#define FLINT "shapes.0.material.cauchy=0.08;"

typedef void Expect(Estimate tested, Estimate reference, double bar, const char *format, ...);

static void compare(Expect *expect, const char *scene, const char *plan, const char *paths, unsigned passes,
                    double bar) {
    expect(estimate(passes, "%s render.paths=%s; strategies=%s", scene, paths, plan),
           estimate(24, "%s render.paths=%s; strategies=splat", scene, paths), bar, "%s, %s", plan, paths);
}

static void mirrors_on_the_lights_side(G_GNUC_UNUSED void **state) {
    compare(expect_same, MIRRORS, "mirror-relay", "L W B V E", 64, 0.02);
    compare(expect_same, MIRRORS, "mirror-relay", "L B W V E", 64, 0.02);
    compare(expect_same_energy, MIRRORS, "mirror-relay", "L W B W V E", 64, 0.03);
    compare(expect_same,
            MIRRORS "lights=[]; shapes.3=" PANEL "; shapes.4=" SPHERE("1, 1, 0.3", 0.3, BLACK) ";",
            "mirror-relay", "L W? B W? V E", 24, 0.02);
}

/* A perfect mirror just before the eye shows what the eye's image would see. */
static void a_mirror_on_the_cameras_side(G_GNUC_UNUSED void **state) {
    Estimate relayed =
        estimate(24, BALL_SCENE
                 "camera={'from': [0, -1, -5.9], 'to': [0, -1, -7], 'fov': 45};"
                 "shapes.1=" QUAD("-1, -2, -6", "2, 0, 0", "0, 2, 0",
                                  "{'type': 'conductor', 'eta': 0, 'k': 1e6}") ";"
                                                                               "render.paths=L B V W E");
    Estimate direct = estimate(24, BALL_SCENE "camera={'from': [0, -1, -6.1], 'to': [0, -1, 0], 'fov': 45};"
                                              "render.paths=L B V E; strategies=splat");
    expect_same(relayed, direct, 0.015, "camera's mirror");
}

static void chains(G_GNUC_UNUSED void **state) {
    compare(expect_same_energy, CHAIN, "collinear-chain", "L T T T T V E", 64, 0.03);
    compare(expect_same_energy, CHAIN "shapes.3=" SPHERE("0.25, 0.65, 0", 0.12, BLACK) ";", "collinear-chain",
            "L B B+ V E", 64, 0.03);
    compare(expect_same_energy,
            CHAIN FLINT "shapes.3=" QUAD("-4, -3.2, -2", "6, 0.6, 0", "0, 0, 4", SILVER) ";",
            "collinear-chain", "L B B+ W V E", 64, 0.04);
}

static void a_ball_off_the_axis_is_named(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) crooked = setup_new(CHAIN "shapes.2.center.0=0.01; strategies=collinear-chain");
    assert_contains(crooked->refusal, "the ball shapes.2 is off the axis");
    g_autoptr(Setup) wide = setup_new(CHAIN "shapes.3=" PANEL "; strategies=collinear-chain");
    assert_contains(wide->refusal, "only point or spot lights");
}

static void dispersion(G_GNUC_UNUSED void **state) {
    compare(expect_same, BALL_SCENE FLINT, "ball-caustic", "L B V E", 20, 0.015);
    /* The walk from the eye and the light both go through the ball, at one wavelength. */
    const char *scene =
        BALL_SCENE FLINT "lights=[]; shapes.1=" PANEL "; render.paths=L T T V T T E;"
                         "shapes.1.corner=[-6, 1.5, -6]; shapes.1.u=[12, 0, 0]; shapes.1.v=[0, 0, 12]; "
                         "camera={'from': [0, 0.8, -2], 'to': [0, 0, 0], 'fov': 40}; media.fog.sigma_s=0.3;";
    expect_same(estimate(32, "%s strategies=ball-caustic", scene), estimate(256, "%s strategies=path", scene),
                0.03, "behind the ball");
}

#define GLOSSY(alpha)                                                                              \
    GREY_FOG VIEW                                                                                  \
        "lights=[{'type': 'spot', 'position': [-3, 1, 0], 'direction': [1, -1, 0], 'angle': 12}];" \
        "shapes=[" FLOOR(-2) "," SPHERE(                                                           \
            "1.3, -0.6, 0", 0.3, BLACK) "]; shapes.0.material={'type': 'conductor', 'alpha': " #alpha "};"

static void rough_surfaces(G_GNUC_UNUSED void **state) {
    compare(expect_same_energy, GLOSSY(0.05), "glossy-ring", "L D V E", 160, 0.03);
    compare(expect_same_energy, GLOSSY(0.3), "glossy-ring", "L D V E", 160, 0.015);
    compare(expect_same_energy, GLOSSY(0) "shapes.0.material={'type': 'diffuse'};", "glossy-ring", "L D V E",
            160, 0.015);
    g_autoptr(Setup) mixed = setup_new(GLOSSY(0.1) "strategies=glossy-ring+cone");
    assert_contains(mixed->refusal, "'glossy-ring' and 'cone' do not mix: they have no common measure");
}

/* The view is narrow enough for most camera rays to meet the beam, which is 0.001 rad wide. */
static void a_thin_lobe_keeps_its_energy(G_GNUC_UNUSED void **state) {
    const char *laser = GREY_FOG VIEW "camera.fov=0.12; camera.to=[0, 0, 0]; render.paths=L V E;"
                                      "lights=[{'type': 'spot', 'position': [3, 4, 0], 'direction': [-3, -4, "
                                      "0], 'angle': 0.0573, 'blend': 0.02}];";
    expect_same_energy(estimate(64, "%s strategies=32*cone", laser),
                       estimate(32, "%s strategies=path", laser), 0.001, "cone of 0.001 rad");
}

/* The spot fills the ball and some of the mirror at the side. */
#define TRACED                                                                                       \
    MIRRORS "render.radius=0.08; render.shrink=0; lights.0={'type': 'spot', 'position': [0, 3, 0], " \
            "'direction': [0.4, -1, 0], 'angle': 45};"

static void tracers(G_GNUC_UNUSED void **state) {
    compare(expect_same_energy, TRACED, "8*tracer-beam", "L V E", 24, 0.02);
    compare(expect_same_energy, TRACED, "8*tracer-beam", "L B V E", 24, 0.02);
    compare(expect_same_energy, TRACED "shapes.2.material={'type': 'diffuse'};", "tracer-beam",
            "L [SD]* D V E", 128, 0.05);
    compare(expect_same_energy, TRACED "render.radius=0.15;", "32*tracer-point", "L B? V E", 24, 0.04);
    /* Whatever a member finds without tracing, the traced photons must leave out. */
    compare(expect_same_energy, TRACED, "hourglass-pair", "L S+ V E", 32, 0.03);
    compare(expect_same_energy, TRACED, "mirror-relay+tracer-beam", "L S+ V E", 24, 0.03);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(mirrors_on_the_lights_side),
        statistical_test(a_mirror_on_the_cameras_side),
        statistical_test(chains),
        cmocka_unit_test(a_ball_off_the_axis_is_named),
        statistical_test(dispersion),
        statistical_test(rough_surfaces),
        statistical_test(a_thin_lobe_keeps_its_energy),
        statistical_test(tracers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
