#include "check/rig.h"

#include <string.h>

#include "formats/read.h"
#include "registry/descriptor.h"
#include "render/session.h"

#define SOURCE "probe" /* in place of a file's name */

static void extra_free(void *data) {
    Registered *entry = data;
    g_free((void *)entry->plugin);
    g_free(entry);
}

void rig_free(Rig *rig) {
    g_clear_pointer(&rig->plan, plan_free);
    g_clear_pointer(&rig->scene, scene_free);
    g_clear_pointer(&rig->tree, tree_free);
    g_ptr_array_unref(rig->registry.plugins);
    g_ptr_array_unref(rig->extras);
    g_free(rig);
}

static bool gather_plugins(Rig *rig, const Registry *loaded, const sheaf_plugin *const *own, GError **error) {
    for (; own && *own; own++) {
        Registered entry = {descriptor_adopt(*own, error), SOURCE};
        if (!entry.plugin)
            return false;
        g_ptr_array_add(rig->extras, g_memdup2(&entry, sizeof entry));
    }
    g_ptr_array_extend(rig->registry.plugins, rig->extras, NULL, NULL);
    g_ptr_array_extend(rig->registry.plugins, loaded->plugins, NULL, NULL);
    return true;
}

static cJSON *item(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static void put(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (!cJSON_AddItemToObject(object, key, value))
        cJSON_Delete(value);
}

static cJSON *section(cJSON *object, const char *key) {
    return item(object, key) ? item(object, key) : cJSON_AddObjectToObject(object, key);
}

static void merge(cJSON *object, const cJSON *values) {
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, values)
        put(object, value->string, cJSON_Duplicate(value, true));
}

static void merge_into_uses(cJSON *node, const char *type, const cJSON *values) {
    cJSON *child = NULL;
    cJSON_ArrayForEach(child, node)
        merge_into_uses(child, type, values);
    if (g_strcmp0(cJSON_GetStringValue(item(node, "type")), type) == 0)
        merge(node, values);
}

static void give_parameters(cJSON *root, const sheaf_plugin *subject, const cJSON *values) {
    if (!values || !values->child)
        return;
    if (subject->kind == SHEAF_STRATEGY)
        merge(section(section(root, "parameters"), subject->name), values);
    else
        merge_into_uses(root, subject->name, values);
}

static Tree *object_from(const char *text, GError **error) {
    g_autoptr(Tree) tree = tree_from_json(text, strlen(text), SOURCE, error);
    if (tree && !cJSON_IsObject(tree->root)) {
        refuse(error, "the gate gave text that is not a JSON object");
        return NULL;
    }
    return g_steal_pointer(&tree);
}

static Tree *tree_for(const Terms *terms, const sheaf_order *order, GError **error) {
    if (order->scene || !terms->scene)
        return object_from(order->scene ? order->scene : "{}", error);
    Tree *copy = tree_new(terms->scene->file);
    cJSON_Delete(copy->root);
    copy->root = cJSON_Duplicate(terms->scene->root, true);
    return copy;
}

static bool apply_order(Tree *tree, const sheaf_order *order, GError **error) {
    cJSON *render = section(tree->root, "render");
    if (order->passes) {
        put(render, "spp", cJSON_CreateNumber(order->passes));
        put(render, "time", cJSON_CreateNull());
        put(render, "noise", cJSON_CreateNull());
    }
    if (order->paths)
        put(render, "paths", cJSON_CreateString(order->paths));
    if (order->plan)
        put(tree->root, "strategies", cJSON_CreateString(order->plan));
    for (const char *const *change = order->changes; change && *change; change++)
        if (!tree_set(tree, *change, SOURCE, error))
            return false;
    return true;
}

Rig *rig_new(const Terms *terms, const sheaf_plugin *subject, const sheaf_order *order, GError **error) {
    g_autoptr(Rig) rig = g_new0(Rig, 1);
    rig->registry = (Registry){g_ptr_array_new(), terms->registry->folders};
    rig->extras = g_ptr_array_new_with_free_func(extra_free);
    g_autoptr(Tree) parameters = object_from(order->parameters ? order->parameters : "{}", error);
    if (!parameters || !gather_plugins(rig, terms->registry, order->plugins, error))
        return NULL;
    rig->tree = tree_for(terms, order, error);
    if (!rig->tree || !apply_order(rig->tree, order, error))
        return NULL;
    give_parameters(rig->tree->root, subject, terms->parameters);
    give_parameters(rig->tree->root, subject, parameters->root);
    rig->scene = scene_build(rig->tree, &rig->registry, error);
    return rig->scene ? g_steal_pointer(&rig) : NULL;
}

Rig *rig_around(const Terms *terms, const sheaf_plugin *subject, const char *parameters, const char *shape,
                GError **error) {
    static const char *const places[] = {
        [SHEAF_LIGHT] = "lights.0", [SHEAF_MATERIAL] = "materials.it", [SHEAF_MEDIUM] = "media.it"};
    const char *place = subject->kind < G_N_ELEMENTS(places) ? places[subject->kind] : NULL;
    bool carried = shape && subject->kind == SHEAF_LIGHT;
    g_autofree char *scene =
        g_strdup_printf("{\"version\": 1, \"camera\": {\"from\": [0, 0, 0], \"to\": [0, 0, -1]},"
                        "\"lights\": [], \"shapes\": [%s]}",
                        carried ? shape : "");
    g_autofree char *use =
        place ? g_strdup_printf("%s={\"type\": \"%s\"}", carried ? "shapes.0.light" : place, subject->name)
              : NULL;
    sheaf_order order = {.scene = scene, .parameters = parameters, .changes = (const char *[]){use, NULL}};
    return rig_new(terms, subject, &order, error);
}

const sheaf_object *rig_instance(const Rig *rig, const sheaf_plugin *plugin) {
    for (guint i = 0; i < rig->scene->objects->len; i++)
        if (g_array_index(rig->scene->objects, sheaf_object, i).plugin == plugin)
            return &g_array_index(rig->scene->objects, sheaf_object, i);
    return NULL;
}

Image *rig_render(Rig *rig, uint32_t seed, unsigned threads, GError **error) {
    Settings *settings = &rig->scene->settings;
    settings->shown = false;
    settings->seed = seed;
    if (!rig->plan)
        rig->plan = plan_make(rig->scene, &rig->registry, error);
    g_autoptr(Render) render = rig->plan ? render_new(rig->scene, rig->plan, threads, error) : NULL;
    if (!render || session_run(render, settings, g_get_monotonic_time(), NULL, NULL, error) != SESSION_GOOD)
        return NULL;
    return session_image(render, rig->scene, rig->plan);
}
