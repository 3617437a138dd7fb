/* pixels: a test of every pixel against the oracle, for faults too fine to move the mean of a region. */
#include <stdio.h>

#include "oracle.h"
#include "probes.h"

enum { WIDTH = 32, PIXELS = WIDTH * WIDTH, PASSES = 8 }; /* of a probe; in a batch */

static const double SUSPECT = 1e-3; /* a pixel's p-value */
static const double RARE =
    0.25; /* an error bar, relative to its mean, beyond which the noise is far from normal */
static const double SLACK = 0.02; /* relative */
static const double LEAST_PASSING = 0.9975;

typedef struct {
    float ratio[PIXELS], p[PIXELS]; /* p is 1 where a pixel is too noisy to test */
    unsigned tested;
} Map;

static bool map_pixels(sheaf_trial *trial, const Comparison *comparison, uint32_t look, Map *map) {
    Tally sides[2][PIXELS] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        sheaf_order order = side ? comparison->reference.order : comparison->subject.order;
        order.passes = (uint32_t)ceil(PASSES * trial->effort);
        for (uint32_t batch = 0; batch < BATCHES; batch++, order.again = true) {
            order.seed = sheaf_branch(sheaf_hash(trial->seed), 2 * (BATCHES * look + batch) + side);
            const sheaf_picture *picture = trial->render(trial, &order);
            if (!picture)
                return false;
            for (size_t k = 0; k < PIXELS; k++)
                tally_add(&sides[side][k], vec3_mean(picture->pixels[k]));
        }
    }
    map->tested = 0;
    for (size_t k = 0; k < PIXELS; k++) {
        const Tally *subject = &sides[0][k];
        const Tally *oracle = &sides[1][k];
        bool steady =
            tally_error(subject) < RARE * subject->mean && tally_error(oracle) < RARE * oracle->mean;
        map->ratio[k] = steady ? (float)(subject->mean / oracle->mean) : 1;
        map->p[k] = steady ? (float)student_p(subject->mean - oracle->mean,
                                              hypot(tally_error(subject), tally_error(oracle)), BATCHES,
                                              (SLACK + comparison->allowance) * oracle->mean)
                           : 1;
        map->tested += steady;
    }
    return true;
}

/* As a grey PFM, whose rows run upward. */
static const char *save_image(sheaf_trial *trial, const char *name, const float *pixels) {
    char file[32 + PIXELS * sizeof(float)];
    size_t size = (size_t)snprintf(file, 32, "Pf\n%d %d\n-1.0\n", WIDTH, WIDTH);
    for (size_t row = WIDTH; row--; size += WIDTH * sizeof(float))
        memcpy(file + size, pixels + row * WIDTH, WIDTH * sizeof(float));
    const char *path = trial->save(trial, name, file, size);
    return path ? path : trial->error;
}

/* A pixel fails only if it is suspect in two independent looks. */
static sheaf_verdict judge(sheaf_trial *trial, const Comparison *comparison) {
    Map first;
    Map second;
    if (!map_pixels(trial, comparison, 0, &first))
        return SKIPPED("%s", trial->error);
    if (first.tested < PIXELS / 4) /* the few that look steady may only have missed their rare samples */
        return SKIPPED("its pixels are too noisy to tell");
    double allowed = fmax((1 - LEAST_PASSING) * first.tested, 2);
    unsigned suspects = 0;
    for (size_t k = 0; k < PIXELS; k++)
        suspects += first.p[k] < SUSPECT;
    if (suspects > allowed && map_pixels(trial, comparison, 1, &second))
        for (size_t k = 0; k < PIXELS; k++)
            suspects -= first.p[k] < SUSPECT && second.p[k] >= SUSPECT;
    if (suspects <= allowed)
        return PASSED("%u pixels agree", first.tested);
    save_image(trial, "p.pfm", first.p);
    return FAILED("%u of %u pixels differ; see %s", suspects, first.tested,
                  save_image(trial, "ratio.pfm", first.ratio));
}

static sheaf_verdict run_pixels(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    /* Classes that are calm enough in single pixels, calmest first. */
    static const struct {
        const char *path, *pattern;
        Probe probe;
    } classes[] = {{"POE", "P O E", BULB},
                   {"AOE", "A O E", PANEL},
                   {"ADE", "A D E", PANEL},
                   {"FTTOE", "F T T O E", SPOT}};
    for (size_t k = 0; k < COUNT(classes); k++) {
        if (!claims_path(trial, subject, classes[k].path))
            continue;
        Showing showing;
        show(&showing, trial, subject, classes[k].probe);
        Comparison comparison = {{showing.order}};
        comparison.subject.order.paths = classes[k].pattern;
        face_oracle(trial, subject, &comparison);
        sheaf_verdict verdict = judge(trial, &comparison);
        return sheaf_verdict_of(verdict.outcome, "\"%s\": %s", classes[k].pattern, verdict.cause);
    }
    return SKIPPED("it claims no class that is calm in single pixels");
}

static bool is_unbiased(const void *self, const sheaf_plugin *subject) {
    return is_strategy(self, subject) && strategy_of(subject)->bias == SHEAF_UNBIASED;
}

GATE(pixels, "single pixels match the oracle", is_unbiased, run_pixels);
