/* Entries of "shapes" that stand for several: instances of objects, and models in OBJ or glTF files. Each
 * shape is copied into render space. */
#include "formats/model.h"
#include "scene/fields.h"

enum { MOST_COPIED = 1 << 26, SHAPE_WEIGHT = 16 }; /* in triangles */

static const char *const group_types[] = {"instance", "obj", "gltf", NULL};

typedef struct {
    const cJSON *shapes;
    unsigned uses;
    bool weighed;
} Object;

typedef struct {
    Builder *builder;
    GHashTable *objects; /* by name */
    double copied;
} Placing;

static void check_copies(Builder *builder, const cJSON *node, double triangles) {
    if (triangles > MOST_COPIED)
        fault(builder, node, "instances are copied, and these would make %.3g triangles; the limit is %d",
              triangles, MOST_COPIED);
}

/* The entry's own keys, and the part's material unless it names one. The scene keeps it. */
static const cJSON *dress(Builder *builder, const cJSON *object, const ModelPart *part) {
    if (field(object, "material") || !part->material)
        return object;
    cJSON *dressed = cJSON_CreateObject();
    for (cJSON *key = object->child; key; key = key->next)
        cJSON_AddItemReferenceToObject(dressed, key->string, key);
    cJSON_AddItemReferenceToObject(dressed, "material", part->material);
    cJSON_AddItemToArray(builder->scene->implied, dressed);
    return dressed;
}

/* What a model brought is not in the tree, so a fault in it has no line yet. */
static void blame_file(Builder *builder, const cJSON *object, const char *file) {
    g_autofree char *lead = g_strconcat(builder->scene->tree->file, ": ", NULL);
    if (!builder->error || !g_str_has_prefix(builder->error->message, lead))
        return;
    g_autoptr(GError) error = g_steal_pointer(&builder->error);
    fault(builder, field(object, "file"), "%s: %s", file, error->message + strlen(lead));
}

static void read_model(Builder *builder, const cJSON *object, bool gltf, Affine outer) {
    allow_shape_keys(builder, object, gltf ? "gltf" : "obj", NAMES("file"));
    require_keys(builder, object, "model", NAMES("file"));
    const char *name = read_string(builder, object, "file", NULL);
    const Affine to_world = affine_then(read_transform(builder, object), outer);
    if (builder->error)
        return;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model =
        (gltf ? model_read_gltf : model_read_obj)(file, !field(object, "material"), &error);
    if (!model) {
        fault(builder, field(object, "file"), "%s", error->message);
        return;
    }
    cJSON_AddItemToArray(builder->scene->implied, g_steal_pointer(&model->materials));
    album_take(builder, model->images);
    const ModelPart *parts = (const ModelPart *)(const void *)model->parts->data;
    double triangles = 0;
    for (guint i = 0; i < model->parts->len; i++)
        triangles += (double)parts[i].mesh->triangle_count + SHAPE_WEIGHT;
    check_copies(builder, object, triangles);
    for (guint i = 0; i < model->parts->len && !builder->error; i++)
        read_shape(builder, dress(builder, object, &parts[i]), affine_then(parts[i].transform, to_world),
                   parts[i].mesh);
    blame_file(builder, object, file);
}

static void read_entry(Placing *placing, const cJSON *entry, Affine outer, bool nested);

static void read_instance(Placing *placing, const cJSON *entry) {
    Builder *builder = placing->builder;
    allow_keys(builder, entry, "instance", NAMES("type", "object", "transform"));
    require_keys(builder, entry, "shape of type instance", NAMES("object"));
    const char *name = read_string(builder, entry, "object", "");
    Object *object = g_hash_table_lookup(placing->objects, name);
    if (!object) {
        g_autofree void **known = g_hash_table_get_keys_as_array(placing->objects, NULL);
        unknown(builder, field(entry, "object"), "object name", name, (const char *const *)known);
        return;
    }
    const Affine to_world = read_transform(builder, entry);
    guint first = builder->shapes->len;
    builder->keeps_meshes = object->uses > 1;
    for (const cJSON *shape = object->shapes; shape && !builder->error; shape = shape->next)
        read_entry(placing, shape, to_world, true);
    builder->keeps_meshes = false;
    for (; !object->weighed && first < builder->shapes->len; first++)
        placing->copied +=
            ((double)((sheaf_shape *)builder->shapes->pdata[first])->triangle_count + SHAPE_WEIGHT) *
            object->uses;
    object->weighed = true;
    check_copies(builder, entry, placing->copied);
}

static void read_entry(Placing *placing, const cJSON *entry, Affine outer, bool nested) {
    const char *type = cJSON_GetStringValue(field(entry, "type"));
    if (!type || !g_strv_contains(group_types, type))
        read_shape(placing->builder, entry, outer, NULL);
    else if (!g_str_equal(type, "instance"))
        read_model(placing->builder, entry, g_str_equal(type, "gltf"), outer);
    else if (nested)
        fault(placing->builder, entry, "an object cannot hold an instance");
    else
        read_instance(placing, entry);
}

void read_shapes(Builder *builder, const cJSON *root) {
    g_autoptr(GHashTable) objects = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const cJSON *section = read_object(builder, root, "objects"),
                *first = read_items(builder, root, "shapes");
    for (const cJSON *list = section ? section->child : NULL; list; list = list->next) {
        if (!cJSON_IsArray(list))
            mismatch(builder, list, list->string, "a list of shapes");
        g_hash_table_insert(objects, list->string, g_memdup2(&(Object){list->child}, sizeof(Object)));
    }
    for (const cJSON *entry = section ? first : NULL; entry; entry = entry->next) {
        const char *name = cJSON_GetStringValue(field(entry, "object"));
        Object *object = name ? g_hash_table_lookup(objects, name) : NULL;
        if (object)
            object->uses++;
    }
    Placing placing = {builder, objects};
    for (const cJSON *entry = first; entry && !builder->error; entry = entry->next)
        read_entry(&placing, entry, AFFINE_IDENTITY, false);
}
