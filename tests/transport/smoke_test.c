/* Every kind of strategy in uneven fog, against `naive`, which tracks it by itself, and against closed forms.
 */
#include "transport/scenes.h"

#define BOX "'low': [-5, -6, -7], 'high': [5, 4, 3]"
#define LUMPS "{'size': [3, 2, 2], " BOX ", 'values': [0, 2, 0, 1, 0, 3, 3, 3, 3, 0, 0, 1]}"
#define VOXELS "media.fog.type=voxels; media.fog.density=" LUMPS ";"
#define HAZE "media.fog.type=haze; media.fog.size=2; media.fog.contrast=2;"
#define COLOURS                                                                          \
    "media.fog={'type': 'voxels', 'sigma_s': 0.15, 'sigma_a': 0.1, 'absorption': " LUMPS \
    ", 'scattering': {'size': [2, 1, 1], " BOX ", 'values': [2, 1, 0, 0, 0.5, 3], 'fade': true}};"
#define MATTE_ROOM ROOM "materials.it={'type': 'diffuse'}; film={'width': 12, 'height': 12};"
#define CAUSTIC BALL_SCENE "render.paths=L B V E; shapes.0.inside=null; shapes.0.outside=fog;"

static void against_naive(const char *name, const char *scene, const char *mixture, unsigned passes) {
    const char *const plans[] = {"path", mixture};
    Estimate oracle = estimate(2 * passes, "%s strategies=naive", scene);
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_same(estimate(passes, "%s strategies=%s", scene, plans[k]), oracle, 0.02, "%s, %s", name,
                    plans[k]);
}

static void walkers_match_naive(G_GNUC_UNUSED void **state) {
    against_naive("voxels", MATTE_ROOM VOXELS, "path+splat", 3);
    against_naive("colours from outside", MATTE_ROOM COLOURS "camera.medium=null; camera.from.2=-8;",
                  "splat,path", 3);
    against_naive("haze", MATTE_ROOM HAZE "media.fog.sigma_s=0.15; media.fog.sigma_a=0.05;", "splat,path", 5);
}

static void members_match_splat(G_GNUC_UNUSED void **state) {
    expect_same(estimate(8, CAUSTIC VOXELS "strategies=hourglass+meridian"),
                estimate(8, CAUSTIC VOXELS "strategies=splat"), 0.02, "a caustic in voxels");
}

static void nearly_even_voxels_give_the_homogeneous_picture(G_GNUC_UNUSED void **state) {
    expect_same(estimate(2, MATTE_ROOM VOXELS "media.fog.density.values=[1.01, 0.99, 1.01, 0.99, 1.01, 0.99, "
                                              "0.99, 1.01, 0.99, 1.01, 0.99, 1.01];"),
                estimate(2, MATTE_ROOM), 0.015, "voxels within 1%%");
}

#define WHITE_SKY \
    VIEW "film={'width': 8, 'height': 8}; render.max_depth=1000; lights=[{'type': 'environment'}];"
#define IN_BALL "shapes=[" SPHERE("0, -1, 0", 3, INTERFACE) "]; shapes.0.inside=fog;"

/* LUMPS has a plateau, on which the density is its own majorant. */
static void white_smoke_vanishes_in_a_furnace(G_GNUC_UNUSED void **state) {
    expect_mean(
        estimate(12, WHITE_SKY
                 "medium=fog; media.fog={'type': 'voxels', 'sigma_s': [0.1, 0.2, 0], 'density': " LUMPS "};"),
        1, 0.006, "voxels in a furnace");
    expect_mean(estimate(12, WHITE_SKY IN_BALL
                         "media.fog={'type': 'haze', 'sigma_s': 0.7, 'contrast': 50, 'g': 0.5};"),
                1, 0.006, "haze in a furnace");
    expect_mean(estimate(12, WHITE_SKY "medium=fog; media.fog={'type': 'cloud', 'sigma_s': 1}; "
                                       "media.fog.transform=[{'scale': 4}, {'translate': [-2, -3, -2]}];"),
                1, 0.006, "a cloud in a furnace");
}

/* Straight through a ramp from 0 to 4 over a length of 1, of which a shape keeps the denser half. */
static void a_flame_glows_as_much_as_it_absorbs(G_GNUC_UNUSED void **state) {
    expect_mean(
        estimate(8, "camera={'from': [0.5, 0.5, -1], 'to': [0.5, 0.5, 0], 'fov': 0.1}; film={'width': 8, "
                    "'height': 8};"
                    "media.fire={'type': 'voxels', 'sigma_s': 0, 'sigma_a': 1, 'radiance': 3, 'density': "
                    "{'size': [1, 1, 2], 'values': [0, 4], 'low': [0, 0, -0.5], 'high': [1, 1, 1.5]}};"
                    "shapes=[" SPHERE("0.5, 0.5, 0.75", 0.25, INTERFACE) "]; shapes.0.inside=fire;"),
        3 * (1 - exp(-1.5)), 0.01, "a ramp");
    against_naive("flame",
                  MATTE_ROOM VOXELS
                  "shapes.2.light.radiance=0; media.fog.radiance=[1, 2, 3]; media.fog.temperature=" LUMPS
                  "; media.fog.temperature_scale=2000; render.max_depth=2; render.min_depth=1; "
                  "camera.medium=null; camera.from.2=-8;",
                  "splat,path", 14);
}

static void a_strategy_for_even_fog_is_refused(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) refused = setup_new(BALL_SCENE HAZE "strategies=nee-free-flight");
    assert_contains(refused->refusal, "strategy 'nee-free-flight' needs every medium to be homogeneous");
    g_autoptr(Setup) planned = setup_new(BALL_SCENE HAZE "shapes.0.inside=null;");
    assert_contains(planned->plan->summary, "splat");
}

/* A colour that is hardly dimmed takes the steps that the densest one needs. */
static void an_overflow_is_named_and_not_dark(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(
        WHITE_SKY "film={'width': 2, 'height': 2}; medium=ink; strategies=path;"
                  "media.ink={'type': 'voxels', 'sigma_s': 0, 'sigma_a': [1e6, 1e-9, 0], 'density': " LUMPS
                  "};");
    g_autoptr(Render) render = setup_start(setup, 1, 1);
    render_pass(render, NULL, NULL);
    g_autoptr(GPtrArray) faults = render_faults(render);
    assert_int_equal(faults->len, 1);
    assert_contains(faults->pdata[0], "rays in the medium \"ink\"");
    g_autofree float *pixels = render_image(render);
    assert_near(pixels[1], 1, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(walkers_match_naive),
        statistical_test(members_match_splat),
        statistical_test(nearly_even_voxels_give_the_homogeneous_picture),
        statistical_test(white_smoke_vanishes_in_a_furnace),
        statistical_test(a_flame_glows_as_much_as_it_absorbs),
        cmocka_unit_test(a_strategy_for_even_fog_is_refused),
        cmocka_unit_test(an_overflow_is_named_and_not_dark),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
