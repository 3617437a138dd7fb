/* sky: a case of the atmosphere's corpus is as near to its tables as each mode promises. It leaves its
 * evidence in the folder. */
#include <time.h>

#include "corpus.h"

static const double ALTITUDE_SLACK = 1, ELEVATION_SLACK = 0.25; /* metres, and degrees */

static const struct {
    const char *name, *table, *change;
    double tolerance;
} CASES[] = {
    {"whole", ".reference", "media.air.mode=reference", 0.02},
    {"single", ".single.reference", "render.max_depth=1", 0.02},
    {"preview", ".reference", "media.air.mode=preview", 0.05},
};

static double altitude_of(const cJSON *scene) {
    const cJSON *air = member(member(scene, "media"), "air");
    const cJSON *from = member(member(scene, "camera"), "from");
    return cJSON_GetNumberValue(member(air, "space") ? member(air, "altitude") : cJSON_GetArrayItem(from, 1));
}

/* Adds what it measures to the evidence. */
static sheaf_verdict examine(sheaf_trial *trial, const Reference *reference, cJSON *evidence) {
    g_autoptr(cJSON) scene = cJSON_Parse(trial->scene_text);
    const double altitude = altitude_of(scene);
    const double elevation =
        cJSON_GetNumberValue(member(cJSON_GetArrayItem(member(scene, "lights"), 0), "elevation"));
    cJSON_AddNumberToObject(evidence, "altitude", altitude);
    cJSON_AddNumberToObject(evidence, "elevation", elevation);
    cJSON_AddNumberToObject(evidence, "spp", cJSON_GetNumberValue(member(member(scene, "render"), "spp")));
    if (!(fabs(altitude - reference->altitude) <= ALTITUDE_SLACK))
        return FAILED("the eye's altitude is %g m, and the table's %g", altitude, reference->altitude);
    if (!(fabs(elevation - reference->elevation) <= ELEVATION_SLACK))
        return FAILED("the sun's elevation is %g degrees, and the table's %g", elevation,
                      reference->elevation);

    const clock_t began = clock();
    const sheaf_order order = {.size = sizeof order,
                               .seed = trial->seed,
                               .changes = (const char *const[]){CASES[trial->index].change, NULL}};
    const sheaf_picture *picture = trial->render(trial, &order);
    cJSON_AddNumberToObject(evidence, "cpu_seconds", (double)(clock() - began) / CLOCKS_PER_SEC);
    if (!picture || picture->dropped)
        return FAILED("%s", picture ? picture->dropped : trial->error);
    const sheaf_verdict signs = check_signs(picture);
    if (signs.outcome == SHEAF_FAIL)
        return signs;
    Means means;
    if (!means_of(picture, means))
        return FAILED("the image's sides must be multiples of %d", SIDE);
    const double error = mean_error(reference, means);
    cJSON_AddNumberToObject(evidence, "mean_error", error);
    return sheaf_verdict_of(error <= CASES[trial->index].tolerance ? SHEAF_PASS : SHEAF_FAIL, "%s %.2f %%",
                            CASES[trial->index].name, 100 * error);
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self, (void)subject;
    Reference reference;
    sheaf_verdict verdict = reference_read(trial, CASES[trial->index].table, &reference);
    if (verdict.outcome != SHEAF_PASS)
        return verdict;
    if (isnan(reference.altitude))
        return SKIPPED("the table is not that of a sky");
    g_autoptr(cJSON) evidence = cJSON_CreateObject();
    cJSON_AddNumberToObject(evidence, "version", 1);
    cJSON_AddStringToObject(evidence, "signature", trial->signature);
    cJSON_AddStringToObject(evidence, "change", CASES[trial->index].change);
    verdict = examine(trial, &reference, evidence);
    cJSON_AddBoolToObject(evidence, "passed", verdict.outcome == SHEAF_PASS);
    cJSON_AddStringToObject(evidence, "cause", verdict.cause);
    g_autofree char *text = cJSON_Print(evidence);
    g_autofree char *name = g_strconcat(CASES[trial->index].name, ".json", NULL);
    return text && trial->save(trial, name, text, strlen(text)) ? verdict
                                                                : FAILED("its evidence cannot be saved");
}

static uint32_t cases(const void *self, const sheaf_plugin *subject) {
    (void)self, (void)subject;
    return COUNT(CASES);
}

GATE(sky, "a case of the atmosphere's corpus matches its tables", is_strategy, run, cases,
     .takes_scenes = true, .only_scenes = true);
