/* The swept members against walkers, which share no geometry with them. Each is mixed with a bounded partner
 * of the same class, so that its tail cannot hide a wrong density, and draws more often than that partner. */
#include "transport/scenes.h"

/* A slanted lamp that shines both ways in the fog, over a ball that shades it and shows fog behind it. */
#define LAMP_SCENE                                                                          \
    BALL_SCENE TINTED_FOG                                                                   \
        "lights=[]; shapes.1={'type': 'quad', 'corner': [-1.5, 1.6, -1], 'u': [3, 0.4, 0]," \
        "'v': [0.7, 0, 2], 'material': {'type': 'diffuse', 'reflectance': 0},"              \
        "'light': {'type': 'area', 'two_sided': true}}; camera.to.1=-1.2;"
#define DIRECT "render.paths=L V S* E;"

static void straight_members(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {
        "2*nee-free-flight+nee-equiangular",
        "2*sphere+nee-equiangular",
        "2*cone+nee-equiangular",
        "2*disk+nee-equiangular",
        "4*plane-uv+nee-equiangular",
        "2*plane-ut+nee-equiangular",
        "2*plane-vt+nee-equiangular",
        "2*plane-random+nee-equiangular",
        "2*plane-continuous+nee-equiangular",
        "plane-trio",
        "direction-trio",
        "six-way",
    };
    Estimate walked = estimate(48, LAMP_SCENE DIRECT "strategies=path");
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(16, LAMP_SCENE DIRECT "strategies=%s", plans[k]), walked, 0.01, "%s", plans[k]);
}

static void about_a_point_light(G_GNUC_UNUSED void **state) {
    expect_same(estimate(8, BALL_SCENE DIRECT "strategies=direction-trio"),
                estimate(4, BALL_SCENE DIRECT "strategies=path"), 0.01, "direction-trio, point");
}

static void members_that_begin_on_the_glass(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *member, *paths;
    } cases[] = {
        {"vertex-hourglass", "L B V E"}, {"exit-cone", "L T I* T V E"}, {"reflection-cone", "L R V E"}};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        expect_same(estimate(16, LAMP_SCENE "render.paths=%s; strategies=6*%s+ball-caustic", cases[k].paths,
                             cases[k].member),
                    estimate(64, LAMP_SCENE "render.paths=%s; strategies=splat", cases[k].paths), 0.02, "%s",
                    cases[k].member);
}

static void presets_and_counts_expand(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(LAMP_SCENE "strategies=plane-pair + 3 * cone + cone");
    assert_string_equal(setup->plan->summary, "plane-ut+plane-vt+4*cone");
    g_autoptr(Setup) uncounted = setup_new(LAMP_SCENE "strategies=0*cone");
    assert_contains(uncounted->refusal, "a count from 1 to 64");
    g_autoptr(Setup) pointlike = setup_new(BALL_SCENE "strategies=six-way");
    assert_contains(pointlike->refusal, "'six-way' needs flat lamps");
    g_autoptr(Setup) misspelt = setup_new(BALL_SCENE "strategies=atuo");
    assert_contains(misspelt->refusal, "did you mean 'auto'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(straight_members),
        statistical_test(about_a_point_light),
        statistical_test(members_that_begin_on_the_glass),
        cmocka_unit_test(presets_and_counts_expand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
