/* The estimate of the noise against the spread of independent renders, and stopping by it. */
#include "render/budget.h"
#include "render/session.h"
#include "transport/scenes.h"

#define SCENE BALL_ROOM "film={'width': 32, 'height': 24}; render.max_depth=3; render.paths=L [DV] .* E;"

enum { RUNS = SANITIZED ? 2 : 8, PIXELS = 32 * 24 };

/* By the definition in docs/command.md, with the variance over seeds in place of the estimated one. */
static double true_noise(const Setup *setup, GBytes *const *pictures) {
    const Film film = film_layout(setup->scene);
    double weights[PIXELS] = {0}, variances[PIXELS] = {0};
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        const size_t block = film_block(&film, (int32_t)(pixel % film.width), (int32_t)(pixel / film.width));
        sheaf_vec3 values[RUNS], mean = {0};
        for (size_t run = 0; run < RUNS; run++) {
            values[run] = ((const sheaf_vec3 *)g_bytes_get_data(pictures[run], NULL))[pixel];
            mean = vec3_step(mean, values[run], 1.0F / RUNS);
        }
        weights[block] += vec3_luminance(mean) / (BLOCK_SIZE * BLOCK_SIZE);
        for (size_t run = 0; run < RUNS; run++) {
            sheaf_vec3 miss = vec3_sub(values[run], mean);
            variances[block] += vec3_luminance(vec3_mul(miss, miss)) / (BLOCK_SIZE * BLOCK_SIZE * (RUNS - 1));
        }
    }
    budget_weigh_errors(&film, weights);
    double error = 0;
    for (size_t block = 0; block < film.blocks; block++)
        error += weights[block] * variances[block] / PIXELS;
    return sqrt(error);
}

/* Pass 10 ends an epoch, and the others lie within one. */
static void expect_honest(const char *changes) {
    static const unsigned stops[] = {4, 10, 17};
    g_autoptr(Setup) setup = setup_new(SCENE "render.noise=0.01; %s", changes);
    GBytes *pictures[G_N_ELEMENTS(stops)][RUNS];
    double estimated[G_N_ELEMENTS(stops)] = {0};
    for (unsigned run = 0; run < RUNS; run++) {
        g_autoptr(Render) render = setup_start(setup, run, 1);
        for (size_t k = 0; k < G_N_ELEMENTS(stops); k++) {
            while (render_passes(render) < stops[k])
                assert_true(render_pass(render, NULL, NULL));
            pictures[k][run] = picture_of(setup, render);
            estimated[k] += pow(render_noise(render), 2) / RUNS;
        }
    }
    for (size_t k = 0; k < G_N_ELEMENTS(stops); k++) {
        double ratio = sqrt(estimated[k]) / true_noise(setup, pictures[k]);
        print_message("%s %u passes: estimated over true noise %.3f\n", changes, stops[k], ratio);
        assert_of_estimates(fabs(ratio - 1) <= 0.1);
        for (size_t run = 0; run < RUNS; run++)
            g_bytes_unref(pictures[k][run]);
    }
}

static void the_estimate_is_honest(G_GNUC_UNUSED void **state) {
    expect_honest("render.adaptive=true;");
    expect_honest("render.adaptive=false;");
}

static Image *rendered(const char *limits, unsigned threads) {
    g_autoptr(Setup) setup = setup_new(SCENE "%s", limits);
    g_autoptr(Render) render = setup_start(setup, 1, threads);
    assert_int_equal(session_run(render, &setup->scene->settings, g_get_monotonic_time(), NULL, NULL, NULL),
                     SESSION_GOOD);
    return session_image(render, setup->scene, setup->plan);
}

static double number_in(const Image *image, const char *name) {
    return g_ascii_strtod(image_attribute(image, name), NULL);
}

static void it_stops_at_the_first_limit(G_GNUC_UNUSED void **state) {
    g_autoptr(Image) one = rendered("render.noise=5%", 1);
    g_autoptr(Image) three = rendered("render.noise=0.05; render.time=1000", 3);
    assert_true(number_in(one, "sheaf:samples") > 8);
    assert_true(number_in(one, "sheaf:noise") <= 0.05 && number_in(one, "sheaf:noise") > 0.035);
    assert_memory_equal(one->pixels, three->pixels, sizeof(float[3]) * PIXELS);
    g_autoptr(Image) cut = rendered("render.noise=5%; render.spp=5", 1);
    assert_int_equal(number_in(cut, "sheaf:samples"), 5);
    assert_true(number_in(cut, "sheaf:noise") > 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_is_honest),
        cmocka_unit_test(it_stops_at_the_first_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
