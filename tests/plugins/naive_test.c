/* The oracle, against closed forms and quadratures. */
#include <sheaf/maths/vec3.h>

#include "render/render.h"
#include "support/check.h"
#include "support/subject.h"

#define BLACK "'material': {'type': 'diffuse', 'reflectance': 0}"
#define GLOW "'light': {'type': 'area'}"
#define BALL "{'type': 'sphere', 'center': [0, 0, -2], 'material': {'type': 'dielectric'}}"
#define MEDIA                                                                                                \
    "'media': {'fog': {'type': 'homogeneous', 'sigma_a': 0.025, 'g': 0.3}, 'milk': {'type': 'homogeneous', " \
    "'sigma_s': [0, 0.5, 2], 'g': -0.4}, 'ink': {'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': 0.5}}"

/* A hollow that glows with radiance 1 and reflects a half is filled with radiance 2, whatever lossless
 * things stand in it. */
#define FURNACE(keys, shapes) \
    "'shapes': [{'type': 'sphere', 'radius': 4, 'flip': true, " GLOW keys "}" shapes "]"
#define CLOUD(medium) \
    ", {'type': 'sphere', 'center': [0, 0, -2], 'material': {'type': 'interface'}, 'inside': '" medium "'}"

/* One ray of length 7 through fog. The scene is turned so that it runs along -z from the origin. */
#define ONTO_RAY "'transform': [{'translate': [-0.5, 0, 4]}, {'rotate': [164.38387, -2, 1, 0]}]"
#define RAY_END \
    "'medium': 'fog', 'shapes': [{'type': 'sphere', 'center': [0, 0, -7.01], 'radius': 0.01, " BLACK "}"
#define POINT_LIGHT "'lights': [{'type': 'point', 'position': [0, 2, 0], " ONTO_RAY "}]"

typedef struct {
    const char *scene, *render;
    double expected, tolerance; /* in each colour, and as a share of that: about four standard errors */
} Case;

static const Case cases[] = {
    {FURNACE("", ""), "'seed': 0", 2, 0.005},
    {FURNACE("", ""), "'max_depth': 0", 1, 1e-5},
    {FURNACE("", ""), "'min_depth': 1, 'max_depth': 2", 0.75, 0.005},
    {FURNACE("", ""), "'paths': 'A D D E'", 0.25, 0.01},
    {FURNACE(", 'transform': [{'scale': [1, 0.8, -1.2]}]", ""), "'seed': 0", 2, 0.01},
    {FURNACE("", ", " BALL), "'seed': 0", 2, 0.01},
    {FURNACE("", CLOUD("milk")), "'seed': 0", 2, 0.03},
    {FURNACE("", CLOUD("ink")), "'max_depth': 0", 0.367879, 0.025},
    /* Head on, glass reflects 4 %. */
    {FURNACE(", " BLACK, ", " BALL), "'paths': 'A R E'", 0.04, 0.08},
    {FURNACE(", " BLACK, ", " BALL), "'paths': 'A T T E'", 0.9216, 0.005},
    {FURNACE(", " BLACK, ", " BALL), "'paths': 'A T I T E'", 0.036864, 0.08},
    {FURNACE(
         ", " BLACK,
         ", {'type': 'sphere', 'center': [0, 0, -2], 'material': {'type': 'conductor', 'eta': 1, 'k': 2}}"),
     "'paths': 'A M E'", 0.5, 1e-4},
    {RAY_END "], " POINT_LIGHT, "'max_depth': 1", 7.258347e-3, 0.03},
    {RAY_END ", {'type': 'quad', 'corner': [-1, 2, -0.5], 'u': [2, 0, 0], 'v': [0, 0, 1], " BLACK ", " GLOW
             ", " ONTO_RAY "}]",
     "'max_depth': 1", 9.728497e-3, 0.04},
    /* The first half of that ray, measured through an interface. */
    {RAY_END ", {'type': 'sphere', 'material': {'type': 'interface'}}], " POINT_LIGHT, "'paths': 'P N E'",
     4.290699e-03, 0.03},
};

static sheaf_dvec3 mean_radiance(const Case *c) {
    enum { SIDE = 64, PASSES = SANITIZED ? 1 : 16 };
    g_autoptr(Subject) subject = subject_try("'strategies': 'naive', 'film': {'width': %d, 'height': %d}, "
                                             "'render': {'adaptive': false, %s}, " MEDIA ", %s",
                                             SIDE, SIDE, c->render, c->scene);
    subject_object(subject);
    g_autoptr(Plan) plan = plan_make(subject->scene, subject->registry, NULL);
    assert_non_null(plan);
    subject->scene->view.near_distance = 3.5F; /* in place of the plan's choice */
    g_autoptr(Render) render = render_new(subject->scene, plan, 1, NULL);
    assert_non_null(render);
    for (int pass = 0; pass < PASSES; pass++)
        render_pass(render, NULL, NULL);
    g_autofree float *image = render_image(render);
    sheaf_dvec3 mean = dvec3_all(0);
    for (size_t k = 0; k < (size_t)SIDE * SIDE; k++)
        mean =
            dvec3_step(mean, dvec3_of(image[3 * k], image[3 * k + 1], image[3 * k + 2]), 1.0 / SIDE / SIDE);
    return mean;
}

static void naive_finds_the_known_answers(void **state) {
    (void)state;
    for (const Case *c = cases; c < cases + G_N_ELEMENTS(cases); c++) {
        sheaf_vec3 ratio = dvec3_narrow(dvec3_scale(mean_radiance(c), 1 / c->expected));
        sheaf_vec3 error = vec3_abs(vec3_sub(ratio, vec3_all(1)));
        if (!vec3_is_finite(error) || (vec3_largest(error) > c->tolerance && !SANITIZED))
            fail_msg("case %td is %g, %g, %g times its answer", c - cases, ratio.x, ratio.y, ratio.z);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(naive_finds_the_known_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
