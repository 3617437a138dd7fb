#include "capture/sidecar.h"

#include <sheaf/camera.h>
#include <string.h>

#include "capture/signature.h"

cJSON *json_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

static void add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, json_text(text));
}

static void add_lines(cJSON *object, const char *key, const GPtrArray *lines) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (guint i = 0; i < lines->len; i++)
        cJSON_AddItemToArray(list, json_text(lines->pdata[i]));
}

/* From the scene's folder, since a sidecar gets passed on and the rest of the path is private. */
static void add_files(cJSON *files, const Tree *tree, Manifest *manifest) {
    g_autofree char *scene = g_canonicalize_filename(tree->file, NULL);
    for (GTreeNode *node = g_tree_node_first(manifest); node; node = g_tree_node_next(node)) {
        const Listed *listed = g_tree_node_value(node);
        size_t shared = 0;
        for (size_t i = 0; scene[i] && scene[i] == listed->path[i]; i++)
            shared = scene[i] == '/' ? i + 1 : shared;
        g_autoptr(GString) path = g_string_new(listed->path + shared);
        for (const char *slash = strchr(scene + shared, '/'); slash; slash = strchr(slash + 1, '/'))
            g_string_prepend(path, "../");
        g_autofree char *valid = g_utf8_make_valid(path->str, -1);
        if (!cJSON_GetObjectItemCaseSensitive(files, valid))
            add_text(files, valid, listed->sha256);
    }
}

static void describe_counts(cJSON *counts, const Scene *scene) {
    const sheaf_scene *view = &scene->view;
    double triangles = 0;
    for (uint32_t k = 0; k < view->shape_count; k++)
        triangles += view->shapes[k]->triangle_count;
    cJSON_AddNumberToObject(counts, "shapes", view->shape_count);
    cJSON_AddNumberToObject(counts, "triangles", triangles);
    cJSON_AddNumberToObject(counts, "lights", view->light_count);
    cJSON_AddNumberToObject(counts, "backdrops", view->backdrop_count);
    cJSON_AddNumberToObject(counts, "materials", view->material_count);
    cJSON_AddNumberToObject(counts, "media", view->medium_count);
    cJSON_AddNumberToObject(counts, "unsupported_materials", scene->unsupported_types);
    cJSON_AddNumberToObject(counts, "unsupported_shapes", scene->unsupported_shapes);
}

static void describe_scene(cJSON *object, const Scene *scene) {
    static const char *const QUOTED[] = {"camera", "film",  "render", "parameters",
                                         "medium", "media", "lights", NULL};
    const Tree *tree = scene->tree;
    g_autofree char *name = g_path_get_basename(tree->file);
    add_text(object, "file", name);
    if (tree->changes)
        add_lines(object, "changes", tree->changes);
    else
        cJSON_AddNullToObject(object, "changes");
    cJSON *files = cJSON_AddObjectToObject(object, "files");
    add_files(files, tree, tree->files);
    add_files(files, tree, scene->files);
    describe_counts(cJSON_AddObjectToObject(object, "counts"), scene);
    add_text(object, "unsupported", scene->unsupported);
    cJSON *given = cJSON_AddObjectToObject(object, "given");
    for (const cJSON *item = tree->root->child; item; item = item->next)
        if (g_strv_contains(QUOTED, item->string))
            cJSON_AddItemToObject(given, item->string, cJSON_Duplicate(item, true));
}

static void describe_settings(cJSON *object, const Scene *scene, const Plan *plan) {
    const Settings *settings = &scene->settings;
    const sheaf_camera *camera = scene->view.camera;
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, settings->seed);
    cJSON_AddNumberToObject(object, "spp", capture_passes(scene, plan));
    add_text(object, "seed", seed);
    cJSON_AddNumberToObject(object, "frame", settings->frame);
    cJSON_AddBoolToObject(object, "adaptive", plan->adaptive);
    cJSON_AddNumberToObject(object, "min_depth", scene->view.min_depth);
    cJSON_AddNumberToObject(object, "max_depth", scene->view.max_depth);
    cJSON_AddNumberToObject(object, "roulette", scene->view.roulette_depth);
    add_text(object, "paths", settings->paths);
    add_text(object, "sampler", plan->grid ? "grid" : "owen-sobol");
    add_text(object, "camera",
             camera->orthographic     ? "orthographic"
             : sheaf_has_lens(camera) ? "thin-lens"
                                      : "pinhole");
}

static cJSON *default_of(const sheaf_param *param) {
    if (param->type == SHEAF_PARAM_BOOL)
        return cJSON_CreateBool(param->fallback[0] != 0);
    size_t count = sheaf_param_numbers(param);
    if (count == 3)
        return cJSON_CreateDoubleArray(param->fallback, 3);
    return count ? cJSON_CreateNumber(param->fallback[0]) : cJSON_CreateNull();
}

static void describe_strategy(cJSON *strategies, const sheaf_plugin *plugin, const Tree *tree) {
    if (cJSON_GetObjectItemCaseSensitive(strategies, plugin->name))
        return;
    const cJSON *section = cJSON_GetObjectItemCaseSensitive(tree->root, "parameters");
    cJSON *parameters = cJSON_AddObjectToObject(strategies, plugin->name);
    for (const sheaf_param *param = plugin->params; param && param->name; param++) {
        const cJSON *given = cJSON_GetObjectItemCaseSensitive(
            cJSON_GetObjectItemCaseSensitive(section, plugin->name), param->name);
        cJSON_AddItemToObject(parameters, param->name,
                              given ? cJSON_Duplicate(given, true) : default_of(param));
    }
}

static void describe_plan(cJSON *object, const Plan *plan, const Tree *tree) {
    add_text(object, "summary", plan->summary);
    add_text(object, "bias", bias_name(plan->bias));
    add_text(object, "label", plan->label);
    add_lines(object, "missing", plan->gaps);
    cJSON *strategies = cJSON_AddObjectToObject(object, "strategies");
    for (guint i = 0; i < plan->layers->len; i++) {
        const Layer *layer = plan->layers->pdata[i];
        for (guint k = 0; k < layer->parts->len; k++)
            describe_strategy(strategies, layer_part(layer, k)->plugin, tree);
    }
}

static void describe_flags(cJSON *flags, const Scene *scene, const Plan *plan) {
    cJSON_AddBoolToObject(flags, "biased", plan->bias != SHEAF_UNBIASED);
    cJSON_AddBoolToObject(flags, "missing_light", plan->gaps->len > 0);
    cJSON_AddBoolToObject(flags, "some_paths", scene->settings.paths || scene->view.min_depth > 0);
    cJSON_AddBoolToObject(flags, "unsupported", scene->unsupported != NULL);
}

cJSON *sidecar_new(const char *name, const Scene *scene, const Plan *plan, const Registry *registry,
                   GError **error) {
    g_autofree char *signature =
        manifest_seal(scene->tree->files, error) ? signature_of(scene, registry, NULL, error) : NULL;
    if (!signature)
        return NULL;
    cJSON *sidecar = cJSON_CreateObject();
    add_text(sidecar, "format", "sheaf-capture");
    cJSON_AddNumberToObject(sidecar, "version", SIDECAR_VERSION);
    add_text(sidecar, "case", name);
    add_text(sidecar, "signature", signature);
    cJSON_AddFalseToObject(sidecar, "reference");
    describe_flags(cJSON_AddObjectToObject(sidecar, "flags"), scene, plan);
    cJSON_AddObjectToObject(sidecar, "image");
    describe_settings(cJSON_AddObjectToObject(sidecar, "settings"), scene, plan);
    describe_plan(cJSON_AddObjectToObject(sidecar, "plan"), plan, scene->tree);
    describe_scene(cJSON_AddObjectToObject(sidecar, "scene"), scene);
    if (describe_build(cJSON_AddObjectToObject(sidecar, "build"), scene, registry, error))
        return sidecar;
    cJSON_Delete(sidecar);
    return NULL;
}

static void describe_pixels(cJSON *object, const Image *image) {
    const size_t count = (size_t)image->width * image->height;
    double mean[3] = {0};
    double negative = 0;
    double not_finite = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        mean[i % 3] += image->pixels[i] / (double)count;
        negative += image->pixels[i] < 0;
        not_finite += !isfinite(image->pixels[i]);
    }
    cJSON_AddNumberToObject(object, "width", image->width);
    cJSON_AddNumberToObject(object, "height", image->height);
    cJSON *channels = cJSON_CreateStringArray((const char *[]){"R", "G", "B"}, 3);
    for (guint i = 0; i < image->channels->len; i++)
        cJSON_AddItemToArray(channels, json_text(g_array_index(image->channels, Channel, i).name));
    cJSON_AddItemToObject(object, "channels", channels);
    cJSON_AddItemToObject(object, "mean", cJSON_CreateDoubleArray(mean, 3));
    cJSON_AddNumberToObject(object, "negative", negative);
    cJSON_AddNumberToObject(object, "not_finite", not_finite);
}

void sidecar_finish(cJSON *sidecar, const Image *image, const char *file, GBytes *content) {
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    const char *dropped = image_attribute(image, "sheaf:dropped");
    cJSON *object = cJSON_GetObjectItem(sidecar, "image");
    add_text(object, "file", name);
    add_text(object, "sha256", sha256);
    describe_pixels(object, image);
    add_text(object, "dropped", dropped);
    cJSON *flags = cJSON_GetObjectItem(sidecar, "flags");
    cJSON_AddBoolToObject(flags, "dropped", dropped != NULL);
    bool flagged = false;
    for (const cJSON *flag = flags->child; flag; flag = flag->next)
        flagged |= cJSON_IsTrue(flag);
    cJSON_ReplaceItemInObject(sidecar, "reference", cJSON_CreateBool(!flagged));
}
