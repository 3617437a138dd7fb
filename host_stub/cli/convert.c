/* A scene's tree as a native file. The scene is built first, so the tree is known to be sound. */
#include "base/output.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/input.h"
#include "formats/json.h"
#include "scene/fields.h"

static const Option options[] = {
    {"--output", "FILE", "write this .json file", "-o"},
    {NULL},
};

/* What is left out of an object under each key, or of each in a list or section under it. */
static const char defaults[] =
    "{\"\": {\"strategies\": \"auto\", \"media\": {}, \"materials\": {}, \"lights\": [], \"shapes\": []},"
    " \"film\": {\"width\": 1280, \"height\": 720, \"exposure\": 1,"
    "            \"filter\": {\"type\": \"gaussian\", \"radius\": [1.5, 1.5], \"sigma\": 0.5}},"
    " \"map\": {\"scale\": 1}, \"shapes\": {\"flip\": false, \"radius\": 1}}";

static const struct {
    const char *key;
    uint32_t kind;
} plugin_places[] = {{"materials", SHEAF_MATERIAL},
                     {"material", SHEAF_MATERIAL},
                     {"media", SHEAF_MEDIUM},
                     {"lights", SHEAF_LIGHT},
                     {"light", SHEAF_LIGHT}};

typedef struct {
    const Tree *tree;
    const Registry *registry;
    const cJSON *defaults;
    const char *folder; /* of the output */
} Conversion;

static bool is_fallback(const cJSON *value, const sheaf_param *param) {
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) == (param->fallback[0] != 0);
    const cJSON *number = cJSON_IsArray(value) ? value->child : value;
    for (size_t i = 0; i < sheaf_param_numbers(param); i++) {
        if (!cJSON_IsNumber(number) || number->valuedouble != param->fallback[i])
            return false;
        number = number == value ? value : number->next;
    }
    return sheaf_param_numbers(param);
}

static const sheaf_param *find_param(const Conversion *conversion, const cJSON *object, const char *place,
                                     const char *name) {
    const char *type = cJSON_GetStringValue(field(object, "type"));
    const Registered *found = NULL;
    for (size_t i = 0; type && i < G_N_ELEMENTS(plugin_places); i++)
        if (g_str_equal(place, plugin_places[i].key))
            found = registry_find(conversion->registry, plugin_places[i].kind, type, NULL);
    if (object == field(field(conversion->tree->root, "parameters"), place))
        found = registry_find(conversion->registry, SHEAF_STRATEGY, place, NULL);
    const sheaf_param *param = found ? found->plugin->params : NULL;
    while (param && param->name && !g_str_equal(param->name, name))
        param++;
    return param && param->name ? param : NULL;
}

static bool names_input(const cJSON *value, const char *place, const sheaf_param *param) {
    const bool usual = g_strv_contains(NAMES("file", "image"), value->string) && !g_str_equal(place, "film");
    return cJSON_IsString(value) && !g_path_is_absolute(value->valuestring) &&
           !g_str_has_prefix(value->valuestring, "data:") &&
           (usual || (param && param->type == SHEAF_PARAM_IMAGE));
}

static void tidy(const Conversion *conversion, cJSON *node, const char *place) {
    const bool section = node->string && node == field(conversion->tree->root, node->string) &&
                         g_strv_contains(NAMES("materials", "media", "objects"), node->string);
    for (cJSON *value = node->child, *next = NULL; value; value = next) {
        next = value->next;
        if (!value->string || section) {
            tidy(conversion, value, g_str_equal(place, "objects") ? "shapes" : place);
            continue;
        }
        const sheaf_param *param = find_param(conversion, node, place, value->string);
        if (param ? is_fallback(value, param)
                  : json_equal(value, field(field(conversion->defaults, place), value->string))) {
            cJSON_Delete(cJSON_DetachItemViaPointer(node, value));
        } else if (names_input(value, place, param)) {
            g_autofree char *path = tree_path(conversion->tree, value->valuestring);
            g_autofree char *name = path_from(conversion->folder, path);
            cJSON_SetValuestring(value, name);
        } else {
            tidy(conversion, value, field(value, "clip") ? "map" : value->string);
        }
    }
}

static bool write_scene(Tree *tree, const Registry *registry, const char *output, GError **error) {
    g_autofree char *folder = g_path_get_dirname(output);
    cJSON *usual = cJSON_Parse(defaults);
    tidy(&(Conversion){tree, registry, usual, folder}, tree->root, "");
    cJSON_Delete(usual);
    GString *text = json_print(tree->root);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(text);
    if (g_bytes_get_size(bytes) > (size_t)JSON_MOST_MEBIBYTES << 20)
        return refuse(error, "%s: it would pass the limit of %d MiB; put large meshes in PLY files", output,
                      JSON_MOST_MEBIBYTES);
    if (!g_utf8_validate_len(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL))
        return refuse(error, "%s: a name in it is not UTF-8, which JSON needs", tree->file);
    return output_write(output, bytes, error);
}

static bool check_output(const char *output, const char *scene, GError **error) {
    if (!output || !has_extension(output, ".json"))
        return refuse(error, "convert needs --output, with a name that ends in .json");
    if (same_file(output, scene))
        return refuse(error, "%s: this would overwrite the scene", output);
    return output_check(output, error);
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    const char *output = argument(arguments, "--output");
    if (!check_output(output, arguments->operands->pdata[0], error))
        return STATUS_REFUSED;
    g_autoptr(Input) input = input_read(arguments, error);
    Scene *scene = input ? scene_build(input->tree, registry, error) : NULL;
    if (!scene)
        return STATUS_REFUSED;
    scene_free(scene);
    return write_scene(input->tree, registry, output, error) ? STATUS_DONE : STATUS_REFUSED;
}

const Command convert_command = {"convert",
                                 "SCENE",
                                 "Write a pbrt scene as a native one that renders the same",
                                 {options, scene_options},
                                 run};
