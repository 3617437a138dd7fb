#include "support/estimate.h"

#include <math.h>
#include <string.h>

#include "formats/read.h"

enum { WHOLE, RED, BORDER = RED + 3, CORE, GRID };

/* Standard errors. By Student's t, chance exceeds this once in 50,000 ratios. */
static const double MOST_DEVIATION = 5;
static const double ROUNDING = 2e-5; /* of a ratio, in floats */
static const double PART_BAR = 10;   /* times the whole's: a dim part is noisier, but must not say nothing */
static const double FAINT = 0.03;    /* of the whole: too few samples reach a dimmer part for an error bar */

static unsigned misses;

Setup *setup_try(const char *scene) {
    g_autofree char *text = g_strdup(scene);
    static const char empty[] = "{\"version\": 1}";
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) assignments = g_strsplit(g_strdelimit(text, "'", '"'), ";", -1);
    Setup *setup = g_new0(Setup, 1);
    setup->registry = registry_load(NULL, NULL);
    setup->tree = tree_from_json(empty, strlen(empty), "a.json", NULL);
    for (char **assignment = assignments; *assignment && !error; assignment++)
        if (*g_strstrip(*assignment))
            tree_set(setup->tree, *assignment, "a.json", &error);
    setup->scene = error ? NULL : scene_build(setup->tree, setup->registry, &error);
    if (setup->scene) {
        setup->scene->settings.shown = false;
        setup->plan = plan_make(setup->scene, setup->registry, &error);
    }
    setup->refusal = error ? g_strdelimit(g_strdup(error->message), "\"", '\'') : NULL;
    return setup;
}

Setup *setup_new(const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    Setup *setup = setup_try(text);
    if (!setup->scene)
        fail_msg("%s", setup->refusal);
    return setup;
}

void setup_free(Setup *setup) {
    g_clear_pointer(&setup->plan, plan_free);
    g_clear_pointer(&setup->scene, scene_free);
    tree_free(setup->tree);
    registry_free(setup->registry);
    g_free(setup->refusal);
    g_free(setup);
}

Render *setup_start(const Setup *setup, uint64_t seed, unsigned threads) {
    if (setup->refusal)
        fail_msg("%s", setup->refusal);
    setup->scene->settings.seed = seed;
    Render *render = render_new(setup->scene, setup->plan, threads, NULL);
    assert_non_null(render);
    return render;
}

GBytes *picture_of(const Setup *setup, const Render *render) {
    const sheaf_camera *camera = setup->scene->view.camera;
    g_autoptr(GPtrArray) faults = render_faults(render);
    if (faults->len)
        fail_msg("%s", (const char *)faults->pdata[0]);
    return g_bytes_new_take(render_image(render), sizeof(float[3]) * camera->width * camera->height);
}

GBytes *picture_after(const Setup *setup, Render *render, unsigned passes) {
    while (render_passes(render) < passes)
        assert_true(render_pass(render, NULL, NULL));
    return picture_of(setup, render);
}

GBytes *setup_picture(const Setup *setup, uint64_t seed, unsigned threads, unsigned passes) {
    g_autoptr(Render) render = setup_start(setup, seed, threads);
    return picture_after(setup, render, passes);
}

static void average_parts(const sheaf_camera *camera, const float *image, unsigned seed, Estimate *result) {
    double sum[PARTS] = {0};
    double count[PARTS] = {0};
    for (unsigned k = 0; k < 3 * camera->width * camera->height; k++) {
        unsigned x = k / 3 % camera->width;
        unsigned y = k / 3 / camera->width;
        bool border = x == 0 || y == 0 || x == camera->width - 1 || y == camera->height - 1;
        const unsigned parts[] = {WHOLE, RED + k % 3, border ? BORDER : CORE,
                                  GRID + 3 * (3 * y / camera->height) + 3 * x / camera->width};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            sum[parts[i]] += image[k];
            count[parts[i]]++;
        }
    }
    for (unsigned part = 0; part < PARTS; part++)
        result->mean[part][seed] = sum[part] / count[part];
}

static Estimate estimate_from(const char *memory, unsigned passes, const char *text) {
    g_autoptr(Setup) setup = setup_new("render.adaptive=false; %s", text);
    const char *effort = g_getenv("SHEAF_TEST_EFFORT");
    passes *= effort ? (unsigned)g_ascii_strtoull(effort, NULL, 10) : 1;
    Estimate result;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Render) render = setup_start(setup, seed, 1);
        g_autoptr(Recollection) recollection = memory ? recollection_read(memory, NULL) : NULL;
        assert_true(!memory || (recollection && render_remember(render, recollection, NULL)));
        g_autoptr(GBytes) picture = picture_after(setup, render, (passes + THRIFT - 1) / THRIFT);
        average_parts(setup->scene->view.camera, g_bytes_get_data(picture, NULL), seed, &result);
        assert_true(isfinite(result.mean[WHOLE][seed]));
    }
    return result;
}

Estimate estimate(unsigned passes, const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    return estimate_from(NULL, passes, text);
}

Estimate estimate_remembering(const char *file, unsigned passes, const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    return estimate_from(file, passes, text);
}

Estimate estimate_sum(Estimate a, Estimate b) {
    for (unsigned k = 0; k < PARTS * SEEDS; k++)
        a.mean[k / SEEDS][k % SEEDS] += b.mean[k / SEEDS][k % SEEDS];
    return a;
}

typedef struct {
    double value, error;
} Ratio;

static double mean_of(const double *values) {
    double sum = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++)
        sum += values[seed];
    return sum / SEEDS;
}

double estimate_mean(Estimate estimated) {
    return mean_of(estimated.mean[WHOLE]);
}

/* Paired by seed, so the error is right even if the two share their random numbers. Black equals black. */
static Ratio ratio_of(const double *tested, const double *reference) {
    double above = mean_of(tested);
    double below = mean_of(reference);
    if (above == 0 && below == 0)
        return (Ratio){1, 0};
    double squares = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++)
        squares += pow((tested[seed] - above / below * reference[seed]) / below, 2);
    return (Ratio){above / below, sqrt(squares / (SEEDS * (SEEDS - 1)))};
}

static void expect_one(Ratio ratio, double bar, const char *label, unsigned part) {
    if (SANITIZED)
        return;
    bool agrees = fabs(ratio.value - 1) <= MOST_DEVIATION * ratio.error + ROUNDING;
    bool sharp = ratio.error <= bar;
    if (part == WHOLE || !agrees || !sharp)
        print_message("%-52s part %2u: %.5f +- %.5f%s%s\n", label, part, ratio.value, ratio.error,
                      agrees ? "" : " DIFFERS", sharp ? "" : " TOO NOISY");
    misses += !agrees || !sharp;
}

void expect_same(Estimate tested, Estimate reference, double bar, const char *format, ...) {
    g_autofree char *label = FORMATTED(format);
    double least = FAINT * mean_of(reference.mean[WHOLE]);
    for (unsigned part = 0; part < PARTS; part++)
        if (mean_of(tested.mean[part]) >= least || mean_of(reference.mean[part]) >= least)
            expect_one(ratio_of(tested.mean[part], reference.mean[part]),
                       part == WHOLE ? bar : PART_BAR * bar, label, part);
}

void expect_same_energy(Estimate tested, Estimate reference, double bar, const char *format, ...) {
    g_autofree char *label = FORMATTED(format);
    expect_one(ratio_of(tested.mean[WHOLE], reference.mean[WHOLE]), bar, label, WHOLE);
}

void expect_mean(Estimate tested, double mean, double bar, const char *format, ...) {
    g_autofree char *label = FORMATTED(format);
    double exact[SEEDS];
    for (unsigned seed = 0; seed < SEEDS; seed++)
        exact[seed] = mean;
    expect_one(ratio_of(tested.mean[WHOLE], exact), bar, label, WHOLE);
}

int count_misses(G_GNUC_UNUSED void **state) {
    bool any = misses;
    misses = 0;
    return any ? -1 : 0;
}

double setup_mean(const Setup *setup, uint64_t seed, unsigned passes) {
    g_autoptr(GBytes) picture = setup_picture(setup, seed, 1, passes);
    const float *values = g_bytes_get_data(picture, NULL);
    const size_t count = g_bytes_get_size(picture) / sizeof *values;
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += values[k];
    return sum / (double)count;
}
