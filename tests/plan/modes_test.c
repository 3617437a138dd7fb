/* Kernels, complements, walls that rays pass through, single bounces and frozen batches. */
#include <math.h>

#include "transport/scenes.h"

#define DIRECT BALL_SCENE "render.paths=L V E;"

static void kernels_are_labelled(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) shrinking = setup_new(DIRECT "strategies=tracer-beam; render.radius=0.2");
    assert_string_equal(shrinking->plan->label, "consistent; a kernel of radius 0.2 * pass^-0.2");
    assert_contains(shrinking->plan->table, "blurred by a kernel");
    g_autoptr(Setup) fixed = setup_new(DIRECT "strategies=tracer-beam; render.radius=0.2; render.shrink=0");
    assert_string_equal(fixed->plan->label, "biased; a kernel of radius 0.2");
    g_autoptr(Setup) exact = setup_new(DIRECT "strategies=cone; render.radius=0.2");
    assert_string_equal(exact->plan->label, "unbiased");
}

static void the_radius_follows_the_scene(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) near = setup_new(DIRECT "strategies=tracer-beam; camera.from=[0, 0, -3]");
    g_autoptr(Setup) far = setup_new(
        DIRECT
        "strategies=tracer-beam; camera.from=[0, 0, -3000]; lights.0.position.1=4000; shapes.0.radius=1000");
    assert_near(near->plan->radius, 0.03, 1e-6);
    assert_near(far->plan->radius, 30, 1e-3);
    g_autoptr(Setup) sea =
        setup_new("camera={'from': [0, 5, 0], 'to': [0, 0, 0], 'up': [0, 0, 1], 'fov': 10}; lights=[{'type': "
                  "'directional'}];"
                  "shapes=[" FLOOR(0) "," FLOOR(2) "]; shapes.1.material=" GLASS
                                                   "; shapes.0.transform=[{'scale': [1000, 1, 1000]}]; "
                                                   "shapes.1.transform=[{'scale': [1000, 1, 1000]}]");
    assert_near(sea->plan->radius, 2.5 * 4 * 2 * tan(G_PI / 36) / 720, 0.001);
}

/* No light reaches the view, but a wide kernel blurs some into it: in the first passes only, if it shrinks.
 */
static void the_radius_shrinks(G_GNUC_UNUSED void **state) {
    const char *scene = GREY_FOG VIEW "render.paths=L V E; render.adaptive=false; strategies=64*tracer-beam; "
                                      "camera={'from': [0.3, 0, -6], 'to': [0.3, 0, 0], 'fov': 0.01};"
                                      "lights=[{'type': 'spot', 'position': [0, 4, 0], 'direction': [0, -1, "
                                      "0], 'angle': 0.01, 'blend': 0}]; render.radius=0.5;";
    double beyond = 1 / (2 * 0.5);
    double within = 0;
    for (int pass = 1; pass <= 8; pass++) {
        double radius = 0.5 * pow(pass, -0.4);
        within += radius > 0.3 ? 1 / (2 * radius) : 0;
    }
    g_autoptr(Setup) fixed = setup_new("%s render.shrink=0", scene);
    g_autoptr(Setup) shrinking = setup_new("%s render.shrink=0.4", scene);
    g_autoptr(GBytes) wide = setup_picture(fixed, 0, 1, 8);
    g_autoptr(GBytes) narrow = setup_picture(shrinking, 0, 1, 8);
    const float *pixels[] = {g_bytes_get_data(wide, NULL), g_bytes_get_data(narrow, NULL)};
    assert_near(pixels[1][0] / pixels[0][0], within / (8 * beyond), 0.03);
}

static void a_consistent_mixture_cannot_claim_an_unbiased_class(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) greedy = setup_new(BALL_SCENE "strategies=cone+tracer-beam,path");
    assert_contains(
        greedy->refusal,
        "the mixture 'cone+tracer-beam' has a kernel, so it cannot claim 'L V .* E', which 'path' finds");
    static const char *const allowed[] = {"tracer-beam,path", "hourglass-pair,path", "path,cone+tracer-beam"};
    for (size_t k = 0; k < G_N_ELEMENTS(allowed); k++) {
        g_autoptr(Setup) setup = setup_new(BALL_SCENE "strategies=%s", allowed[k]);
        assert_int_equal(setup->plan->bias, SHEAF_CONSISTENT);
    }
}

static void a_complement_adds_up_to_the_whole(G_GNUC_UNUSED void **state) {
    expect_same(estimate(16, BALL_ROOM "render.max_depth=4; strategies=direction-trio,ball-caustic,auto"),
                estimate(16, BALL_ROOM "render.max_depth=4"), 0.02, "complement");
}

/* The eye and the light are both outside the fog. */
static void walls_pass_every_way(G_GNUC_UNUSED void **state) {
    const char *scene = TINTED_FOG VIEW POINT_LIGHT "medium=null; shapes=[" BALL "," SPHERE(
        "0, -1, 0", 3, INTERFACE) "];"
                                  "shapes.0.outside=fog; shapes.1.inside=fog; render.paths=L B? V E;";
    Estimate traced = estimate(48, "%s strategies=splat", scene);
    expect_same(estimate(24, "%s strategies=direction-trio,ball-caustic", scene), traced, 0.015, "exact");
    expect_same_energy(estimate(24, "%s strategies=16*tracer-beam; render.radius=0.1", scene), traced, 0.03,
                       "blurred");
}

static void depths_isolate_a_bounce(G_GNUC_UNUSED void **state) {
    const char *scene = BALL_SCENE "strategies=direction-trio,ball-caustic;";
    expect_same(estimate(16, "%s render.min_depth=3; render.max_depth=3; render.paths=L S* V E", scene),
                estimate(16, "%s render.paths=L T T V E", scene), 0.02, "three events");
}

static unsigned lit_pixels(GBytes *picture) {
    size_t size = 0;
    const float *values = g_bytes_get_data(picture, &size);
    unsigned lit = 0;
    for (size_t k = 0; k < size / sizeof *values; k += 3)
        lit += values[k] > 0;
    return lit;
}

/* A thin beam covers few pixels, however many passes there are. Many primitives tend to the mean. */
static void a_frozen_batch_stays(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) frozen = setup_new(DIRECT "strategies=tracer-beam; render.frozen=4; render.radius=0.02; "
                                               "render.shrink=0; lights.0.position=[0, -1, 2]; shapes=[]");
    assert_string_equal(frozen->plan->label, "biased; a kernel of radius 0.02; a frozen batch of 4");
    g_autoptr(GBytes) picture = setup_picture(frozen, 0, 1, 24);
    assert_in_range(lit_pixels(picture), 8, 100);
    expect_same(estimate(1, DIRECT "strategies=direction-trio; render.frozen=64"),
                estimate(8, DIRECT "strategies=path"), 0.02, "64 primitives");
    g_autoptr(Setup) walked = setup_new(DIRECT "strategies=path; render.frozen=4");
    assert_contains(walked->refusal, "'path' has none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_are_labelled),
        cmocka_unit_test(the_radius_follows_the_scene),
        cmocka_unit_test(the_radius_shrinks),
        cmocka_unit_test(a_consistent_mixture_cannot_claim_an_unbiased_class),
        statistical_test(a_complement_adds_up_to_the_whole),
        statistical_test(walls_pass_every_way),
        statistical_test(depths_isolate_a_bounce),
        statistical_test(a_frozen_batch_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
