/* reference: a scene's image, at any size and by any plan, matches its table within the noise of both. */
#include "corpus.h"

/* What the references themselves may be off by: they resample skies and textures. */
static const double WHOLE_ALLOWANCE = 0.002, REGION_ALLOWANCE = 0.005;
static const double DIM = 0.1;         /* of the image's mean: what every region counts as having besides */
static const double WIDEST_BAR = 0.01; /* beyond it, agreement says little */

static sheaf_verdict judge(sheaf_trial *trial, const Reference *reference, Tally tallies[][3]) {
    const double *whole = reference->mean[REGIONS];
    double found = 0, expected = 0, noise = 0;
    for (size_t region = REGIONS + 1; region-- > 0;)
        for (size_t c = 0; c < 3; c++) {
            const Tally *tally = &tallies[region][c];
            const double mean = reference->mean[region][c];
            const double error = hypot(tally_error(tally), reference->error[region][c]);
            const bool part = region < REGIONS;
            const double allowance =
                part ? REGION_ALLOWANCE * (mean + DIM * whole[c]) : WHOLE_ALLOWANCE * mean;
            if (rejects(trial, student_p(tally->mean - mean, error, BATCHES, allowance),
                        part ? 6 * REGIONS : 6))
                return FAILED("%s, with an error of %.2g", describe(reference, region, c, tally->mean).at,
                              error);
            if (!part)
                found += tally->mean, expected += mean, noise += error;
        }
    return sheaf_verdict_of(noise <= WIDEST_BAR * expected ? SHEAF_PASS : SHEAF_WARN,
                            "%.4f +- %.4f of the reference", found / expected, noise / expected);
}

sheaf_verdict agrees(sheaf_trial *trial, const Reference *reference, double passes,
                     const char *const *changes) {
    Tally tallies[REGIONS + 1][3] = {0};
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        const sheaf_order order = {.size = sizeof order,
                                   .seed = trial->seed + batch,
                                   .passes = (uint32_t)CLAMP(passes * trial->effort / BATCHES, 1, 1e9),
                                   .changes = changes,
                                   .again = batch > 0};
        const sheaf_picture *picture = trial->render(trial, &order);
        Means means;
        if (!picture || picture->dropped)
            return FAILED("%s", picture ? picture->dropped : trial->error);
        if (!means_of(picture, means))
            return FAILED("the image's sides must be multiples of %d", SIDE);
        for (size_t k = 0; k < sizeof means / sizeof **means; k++)
            tally_add(&tallies[k / 3][k % 3], means[k / 3][k % 3]);
    }
    return judge(trial, reference, tallies);
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self, (void)subject;
    Reference reference;
    const sheaf_verdict verdict = reference_read(trial, ".reference", &reference);
    g_autoptr(cJSON) scene = cJSON_Parse(trial->scene_text);
    const cJSON *passes = member(member(scene, "render"), "spp");
    return verdict.outcome == SHEAF_PASS
               ? agrees(trial, &reference, cJSON_IsNumber(passes) ? passes->valuedouble : 64, NULL)
               : verdict;
}

GATE(reference, "a scene's image matches the table beside it", is_strategy, run, .takes_scenes = true,
     .only_scenes = true);

extern const sheaf_plugin freeze_gate, sky_gate;
SHEAF_PLUGINS(&freeze_gate, &reference_gate, &sky_gate);
