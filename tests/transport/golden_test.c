/* Single scattering along single rays, against quadratures that share nothing with the renderer. */
#include <math.h>
#include <string.h>

#include "transport/scenes.h"

/* A black sphere ends the ray. Every pixel of so narrow a view is the same ray. */
#define RAY(from, to)                                                     \
    GREY_FOG "camera={'from': [" from "], 'to': [" to "], 'fov': 0.001};" \
             "film={'width': 16, 'height': 16, 'filter': {'type': 'box', 'radius': 0.5}};"
#define RAY_A RAY("0.5, 0, -4", "1.5, 2, 4") "shapes=[" SPHERE("0.5, 0, -4", 7, BLACK) "];"
#define PAST_BALL(from, to) RAY(from, to) POINT_LIGHT "shapes=[" BALL "," SPHERE(from, 10, BLACK) "];"
#define RAY_B PAST_BALL("0.05, -1.5, -5", "0.05, -2.5, 15")
#define RAY_C PAST_BALL("0.5, 1.5, -5", "0.5, 2.5, 5")
/* It leaves the ball at sqrt(0.37) from the centre, and runs on for 10. */
#define RAY_D PAST_BALL("0.1, 0.6, -5", "0.1, 0.6, 0") "shapes.1.center=[0, 0, 0]; shapes.1.radius=10.810851;"

#define POINT_A RAY_A "lights=[{'type': 'point', 'position': [0, 2, 0], 'intensity': 1}];"
#define QUAD_A                                                                                  \
    RAY_A "shapes.1={'type': 'quad', 'corner': [-1, 2, -0.5], 'u': [2, 0, 0], 'v': [0, 0, 1], " \
          "'material': " BLACK ", 'light': {'type': 'area', 'radiance': 1}};"
#define BOX_A                                                                                    \
    RAY_A "lights=[{'type': 'volume', 'corner': [-1, 2, -0.5], 'u': [2, 0, 0], 'v': [0, 0, 1], " \
          "'w': [0, 0.5, 0]}];"

/* No beam would cross a view of no width. What a slit adds is of second order in its width. */
#define SLIT(degrees) "splat; film.width=32; film.height=32; camera.fov=" #degrees
#define MEMBERS "hourglass+meridian"

typedef struct {
    const char *name, *scene, *paths, *strategy;
    double radiance;
    unsigned passes;
    double bar;
} Golden;

static void check_all(const Golden *golden, size_t count) {
    for (; count--; golden++)
        expect_mean(estimate(golden->passes, "%s render.paths=%s; strategies=%s", golden->scene,
                             golden->paths, golden->strategy),
                    golden->radiance, golden->bar, "%s, %s, %.*s", golden->name, golden->paths,
                    (int)strcspn(golden->strategy, ";"), golden->strategy);
}

static void direct_light(G_GNUC_UNUSED void **state) {
    static const Golden values[] = {
        {"A, quad", QUAD_A, "L V E", "path", 9.728497e-3, 16, 0.002},
        {"A, quad", QUAD_A, "L V E", "naive", 9.728497e-3, 12, 0.01},
        {"A, quad", QUAD_A, "L V E", SLIT(2), 9.728497e-3, 32, 0.01},
        {"A, point", POINT_A, "L V E", "path", 7.258347e-3, 16, 0.002},
        {"A, point", POINT_A, "L V E", "naive", 7.258347e-3, 12, 0.01},
        {"A, point", POINT_A, "L V E", SLIT(2), 7.258347e-3, 16, 0.01},
        {"A, box", BOX_A, "L V E", "path", 6.130700e-3, 16, 0.002},
        {"A, box", BOX_A, "L V E", "naive", 6.130700e-3, 12, 0.01},
        {"A, box", BOX_A, "L V E", SLIT(2), 6.130700e-3, 48, 0.01},
        {"B", RAY_B, "L V E", "path", 3.452771e-4, 16, 0.002},
        {"B", RAY_B, "L V E", SLIT(2), 3.452771e-4, 32, 0.02},
        {"D", RAY_D, "L V T T E", "path", 1.460267e-4, 16, 0.002},
    };
    check_all(values, G_N_ELEMENTS(values));
}

static void caustics(G_GNUC_UNUSED void **state) {
    static const Golden values[] = {
        {"B", RAY_B, "L R V E", MEMBERS, 3.393859e-6, 24, 0.012},
        {"B", RAY_B, "L T T V E", MEMBERS, 1.448811e-3, 16, 0.01},
        {"B", RAY_B, "L T I T V E", MEMBERS, 0, 4, 0},
        {"B", RAY_B, "L T I I T V E", MEMBERS, 5.721322e-8, 32, 0.02},
        {"C", RAY_C, "L R V E", MEMBERS, 4.132090e-6, 16, 0.01},
        {"C", RAY_C, "L T T V E", MEMBERS, 0, 4, 0},
        {"C", RAY_C, "L T I T V E", MEMBERS, 5.317078e-6, 16, 0.01},
        {"C", RAY_C, "L T I I T V E", MEMBERS, 1.301193e-6, 48, 0.02},
        {"D", RAY_D, "L R V T T E", MEMBERS, 3.019010e-6, 16, 0.01},
        {"D", RAY_D, "L T T V T T E", MEMBERS, 2.507005e-9, 16, 0.01},
        {"D", RAY_D, "L T I T V T T E", MEMBERS, 2.482995e-6, 16, 0.01},
        {"B", RAY_B, "L T T V E", "hourglass", 1.448811e-3, 24, 0.02},
        {"B", RAY_B, "L T T V E", "meridian", 1.448811e-3, 16, 0.01},
        {"B", RAY_B, "L T T V E", SLIT(0.1), 1.448811e-3, 20, 0.01},
        {"C", RAY_C, "L T I T V E", SLIT(2), 5.317078e-6, 24, 0.04},
    };
    check_all(values, G_N_ELEMENTS(values));
}

static Estimate past_the_axis(double miss) {
    return estimate(8,
                    RAY_B "camera.from.0=%g; camera.to.0=%g; camera.window=[%g, %g, -1, 1];"
                          "render.paths=L T T V E; strategies=" MEMBERS,
                    miss, miss, -miss, miss);
}

/* Light gathers on the axis as 1 / distance, so a ray's radiance is linear in the logarithm of its miss. */
static void rays_that_graze_the_axis(G_GNUC_UNUSED void **state) {
    Estimate middle = past_the_axis(1e-5);
    expect_same(estimate_sum(past_the_axis(1e-4), past_the_axis(1e-6)), estimate_sum(middle, middle), 0.02,
                "rays that graze the axis");
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median over batches of the relative variance of one sample. Each pixel holds one. */
static double typical_variance(GBytes *picture, size_t batch) {
    const sheaf_vec3 *pixels = g_bytes_get_data(picture, NULL);
    size_t count = g_bytes_get_size(picture) / sizeof *pixels / batch;
    g_autofree double *variances = g_new0(double, count);
    for (size_t k = 0; k < count * batch; k++)
        variances[k / batch] += pow(pixels[k].x / 1.448811e-3 - 1, 2) / (double)batch;
    qsort(variances, count, sizeof *variances, by_size);
    return variances[count / 2];
}

static double variance_growth(const char *strategy) {
    g_autoptr(Setup) setup = setup_new(RAY_B "render={'paths': 'L T T V E', 'adaptive': false};"
                                             "film.width=600; film.height=600; strategies=%s",
                                       strategy);
    g_autoptr(GBytes) picture = setup_picture(setup, 0, 1, 1);
    double few = typical_variance(picture, 400);
    double many = typical_variance(picture, 40000);
    print_message("%s: variance %.3f in small batches, %.3f in large ones\n", strategy, few, many);
    return many / few;
}

static void only_the_mixture_has_a_variance(G_GNUC_UNUSED void **state) {
    if (SANITIZED)
        skip();
    assert_near(variance_growth(MEMBERS), 1, 0.03);
    assert_true(variance_growth("hourglass") > 1.4);
    assert_true(variance_growth("meridian") > 1.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(direct_light),
        statistical_test(caustics),
        statistical_test(rays_that_graze_the_axis),
        cmocka_unit_test(only_the_mixture_has_a_variance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
