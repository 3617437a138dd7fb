/* freeze: the capture of an HDRI case, FOLDER/NAME.exr, is fit to serve as ground truth. */
#include "corpus.h"

#define PASSES 2048

static const char *const PROFILE =
    "{\"strategies\": \"path\","
    " \"render\": {\"spp\": " G_STRINGIFY(
        PASSES) ", \"seed\": 1267611, \"max_depth\": 4, \"roulette\": 3, \"adaptive\": false},"
                " \"film\": {\"width\": 512, \"height\": 512, \"filter\": {\"type\": \"box\"}}}";
static const double TOLERANCE = 0.02;
static const double DIM = 0.01;  /* of the image's mean: what every region counts as having besides */
static const double ERRORS = 4;  /* standard errors of the reference, which a region is forgiven */
enum { ESTIMATOR_PASSES = 512 }; /* at 64 x 64 */

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *stray_key(const cJSON *object, const char *const *allowed) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object)
        if (!g_strv_contains(allowed, item->string))
            return item->string;
    return NULL;
}

/* The first key of `expected` that `object` gives another value. */
static const char *changed_key(const cJSON *object, const cJSON *expected) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, expected)
        if (!cJSON_Compare(item, member(object, item->string), true))
            return item->string;
    return NULL;
}

static bool says(const cJSON *object, const char *key, const char *text) {
    return g_strcmp0(cJSON_GetStringValue(member(object, key)), text) == 0;
}

static sheaf_verdict check_contract(const sheaf_trial *trial) {
    g_autoptr(cJSON) scene = cJSON_Parse(trial->scene_text);
    g_autoptr(cJSON) profile = cJSON_Parse(PROFILE);
    g_autoptr(cJSON) file = json_read(trial->scene_file);
    const cJSON *item = NULL;
    const char *key = NULL;
    if ((key = changed_key(scene, profile)))
        return FAILED("\"%s\" is not that of the profile", key);
    if ((key = stray_key(scene,
                         LIST("version", "strategies", "render", "film", "camera", "lights", "shapes"))) ||
        (key = stray_key(member(scene, "camera"), LIST("from", "to", "up", "fov"))))
        return FAILED("the profile has no \"%s\"", key);
    cJSON_ArrayForEach(item, member(scene, "lights"))
        if (!says(item, "type", "environment"))
            return FAILED("a light is not an \"environment\"");
    cJSON_ArrayForEach(item, member(scene, "shapes")) {
        const cJSON *material = member(item, "material");
        if (!says(material, "type", "standard"))
            return FAILED("a material is not \"standard\"");
        if (member(item, "light") || member(material, "emission"))
            return FAILED("a shape gives light");
    }
    if ((key = changed_key(scene, file)))
        return FAILED("the options change \"%s\"", key);
    return NO_OBJECTION;
}

static sheaf_verdict check_sidecar(const sheaf_trial *trial, const char *image) {
    g_autofree char *path = g_strconcat(image, ".json", NULL);
    g_autoptr(cJSON) sidecar = json_read(path);
    const cJSON *flag = NULL;
    if (!says(sidecar, "format", "sheaf-capture") || cJSON_GetNumberValue(member(sidecar, "version")) != 1)
        return FAILED("%s is not the sidecar of a capture, version 1", path);
    if (!has_checksum(image, member(member(sidecar, "image"), "sha256")))
        return FAILED("the image does not have the SHA-256 that its sidecar gives");
    /* `path` finds a sky's caustics only by chance, which is noisy but complete. */
    cJSON_ArrayForEach(flag, member(sidecar, "flags"))
        if (!cJSON_IsFalse(flag) && flag->string && !g_str_equal(flag->string, "missing_light"))
            return FAILED("the capture is flagged \"%s\"", flag->string);
    if (!says(sidecar, "signature", trial->signature))
        return FAILED("the capture's signature is not that of this scene and this sheaf");
    if (cJSON_GetNumberValue(member(member(sidecar, "settings"), "spp")) != PASSES)
        return FAILED("the capture does not have exactly %d samples a pixel", PASSES);
    return NO_OBJECTION;
}

static sheaf_verdict check_pixels(sheaf_trial *trial, const Reference *reference, const char *image) {
    const sheaf_picture *picture = trial->open(trial, image);
    if (!picture)
        return FAILED("%s", trial->error);
    const sheaf_verdict signs = check_signs(picture);
    if (signs.outcome == SHEAF_FAIL)
        return signs;
    Means means;
    if (!means_of(picture, means))
        return FAILED("the image's sides are not multiples of %d", SIDE);
    double worst = 0;
    for (size_t region = 0; region < REGIONS; region++)
        for (size_t c = 0; c < 3; c++) {
            const double mean = reference->mean[region][c], gap = fabs(means[region][c] - mean);
            const double scale = mean + DIM * reference->mean[REGIONS][c];
            if (gap > TOLERANCE * scale + ERRORS * reference->error[region][c])
                return FAILED("%s", describe(reference, region, c, means[region][c]).at);
            worst = fmax(worst, gap / scale);
        }
    const double error = mean_error(reference, means);
    return sheaf_verdict_of(error <= TOLERANCE ? SHEAF_PASS : SHEAF_FAIL,
                            "mean error %.2f %%, worst region %.2f %%", 100 * error, 100 * worst);
}

/* The capture used both at once. */
static sheaf_verdict check_estimators(sheaf_trial *trial, const Reference *reference, sheaf_verdict verdict) {
    for (const char *const *name = LIST("light", "bsdf"); *name && verdict.outcome != SHEAF_FAIL; name++) {
        g_autofree char *choice = g_strconcat("parameters.path.estimator=", *name, NULL);
        fold(&verdict, *name,
             agrees(trial, reference, ESTIMATOR_PASSES, LIST(choice, "film.width=64", "film.height=64")));
    }
    return verdict;
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self, (void)subject;
    g_autofree char *stem = scene_stem(trial);
    g_autofree char *name = g_path_get_basename(stem);
    g_autofree char *image = g_strdup_printf("%s/%s.exr", trial->folder, name);
    Reference reference;
    sheaf_verdict verdict = reference_read(trial, ".reference", &reference);
    if (verdict.outcome != SHEAF_PASS)
        return verdict;
    if (!g_file_test(image, G_FILE_TEST_EXISTS))
        return SKIPPED("not run: there is no capture %s", image);
    verdict = check_contract(trial);
    if (verdict.outcome == SHEAF_PASS)
        verdict = check_sidecar(trial, image);
    if (verdict.outcome == SHEAF_PASS)
        verdict = check_pixels(trial, &reference, image);
    return check_estimators(trial, &reference, verdict);
}

GATE(freeze, "an HDRI case's capture is fit to be ground truth", is_strategy, run, .takes_scenes = true,
     .only_scenes = true);
