/* Materials whose type no plugin has. All are counted before the scene is refused, or else marked in magenta.
 */
#include "formats/json.h"
#include "scene/fields.h"

static const char MARK[] = "{\"type\": \"diffuse\", \"reflectance\": [1, 0, 1]}";

struct Unsupported {
    const cJSON *type; /* the first that names it */
    unsigned shapes;
};

const cJSON *mark_unsupported(Builder *builder, const cJSON *material, Unsupported **entry) {
    const cJSON *type = field(material, "type");
    if (!cJSON_IsString(type) || registry_find(builder->registry, SHEAF_MATERIAL, type->valuestring, NULL))
        return material;
    *entry = g_tree_lookup(builder->unsupported, type->valuestring);
    if (!*entry) {
        *entry = keep(builder, g_memdup2(&(Unsupported){type}, sizeof(Unsupported)));
        g_tree_insert(builder->unsupported, type->valuestring, *entry);
    }
    cJSON *mark = json_from(MARK);
    cJSON_AddItemToArray(builder->scene->implied, mark);
    return mark;
}

void count_unsupported(const Definition *material) {
    if (material->unsupported)
        material->unsupported->shapes++;
}

static gboolean describe(void *name, void *value, void *text) {
    const unsigned shapes = ((const Unsupported *)value)->shapes;
    g_string_append_printf(text, "%s\"%s\" on %u shape%s", ((GString *)text)->len ? ", " : "",
                           (const char *)name, shapes, shapes == 1 ? "" : "s");
    return false;
}

void report_unsupported(Builder *builder, bool marked) {
    GTreeNode *first = g_tree_node_first(builder->unsupported);
    if (!first || builder->error)
        return;
    for (GTreeNode *node = first; node; node = g_tree_node_next(node)) {
        builder->scene->unsupported_types++;
        builder->scene->unsupported_shapes += ((const Unsupported *)g_tree_node_value(node))->shapes;
    }
    GString *text = g_string_new(NULL);
    g_tree_foreach(builder->unsupported, describe, text);
    const char *list = builder->scene->unsupported = keep(builder, g_string_free(text, false));
    if (marked) {
        say("warning: unsupported materials are shown in magenta: %s", list);
        return;
    }
    const cJSON *type = ((const Unsupported *)g_tree_node_value(first))->type;
    g_autoptr(GError) error = NULL;
    registry_find(builder->registry, SHEAF_MATERIAL, type->valuestring, &error);
    fault(builder, type, "%s (unsupported: %s; render.mark_unsupported=true shows such shapes in magenta)",
          error->message, list);
}
