/* Entries of "shapes" that stand for several: instances of objects, and models in OBJ or glTF files. */
#include "formats/model.h"
#include "scene/fields.h"
#include "scene/object.h"

enum { MOST_COPIED = 1 << 26 }; /* triangles */

typedef struct {
    const cJSON *entries; /* NULL once they are among the object's parts */
    Object *object;
} Named;

typedef struct {
    Builder *builder;
    GHashTable *objects; /* of Named */
    GPtrArray *models;   /* in those */
    double copied;
} Placing;

static void named_free(void *named) {
    object_free(((Named *)named)->object);
    g_free(named);
}

static bool is_of_type(const cJSON *entry, const char *type) {
    return !g_strcmp0(cJSON_GetStringValue(field(entry, "type")), type);
}

static void count_copies(Placing *placing, const cJSON *entry, double triangles) {
    placing->copied += triangles;
    if (placing->copied > MOST_COPIED)
        fault(placing->builder, entry,
              "these instances weigh as much as %.3g triangles, and the limit is %d; glass, lights and "
              "displaced meshes are copied for each",
              placing->copied, MOST_COPIED);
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

/* NULL if the entry is no model, and after a fault. */
static Model *read_model(Builder *builder, const cJSON *entry, Affine *to_world) {
    const bool gltf = is_of_type(entry, "gltf");
    if (!gltf && !is_of_type(entry, "obj"))
        return NULL;
    allow_shape_keys(builder, entry, gltf ? "gltf" : "obj", NAMES("file"));
    require_keys(builder, entry, "model", NAMES("file"));
    const char *name = read_string(builder, entry, "file", NULL);
    *to_world = read_transform(builder, entry);
    if (builder->error)
        return NULL;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autoptr(GError) error = NULL;
    Model *model = (gltf ? model_read_gltf : model_read_obj)(file, !field(entry, "material"), &error);
    if (!model) {
        fault(builder, field(entry, "file"), "%s", error->message);
        return NULL;
    }
    cJSON_AddItemToArray(builder->scene->implied, g_steal_pointer(&model->materials));
    album_take(builder, model->images);
    return model;
}

/* Each of its meshes is an object, since several of its nodes may use one. */
static void place_model(Placing *placing, const cJSON *entry, const Model *model, Affine to_world) {
    g_autoptr(GHashTable) objects = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)object_free);
    const ModelPart *parts = (const ModelPart *)(const void *)model->parts->data;
    for (guint k = 0; k < model->parts->len; k++) {
        Object *object = g_hash_table_lookup(objects, parts[k].mesh);
        if (!object) {
            g_hash_table_insert(objects, (void *)parts[k].mesh, object = object_new());
            object_add(object, (Part){dress(placing->builder, entry, &parts[k]), AFFINE_IDENTITY,
                                      parts[k].mesh, entry});
        }
        object_expect_use(object);
    }
    for (guint k = 0; k < model->parts->len && !placing->builder->error; k++)
        count_copies(placing, entry,
                     object_place(placing->builder, g_hash_table_lookup(objects, parts[k].mesh),
                                  affine_then(parts[k].transform, to_world), entry));
}

static void add_parts(Placing *placing, const cJSON *entry, Object *object) {
    Affine outer = AFFINE_IDENTITY;
    Model *model = read_model(placing->builder, entry, &outer);
    if (is_of_type(entry, "instance"))
        fault(placing->builder, entry, "an object cannot hold an instance");
    if (!model) {
        object_add(object, (Part){entry, outer});
        return;
    }
    g_ptr_array_add(placing->models, model);
    for (guint k = 0; k < model->parts->len; k++) {
        const ModelPart *part = &g_array_index(model->parts, ModelPart, k);
        count_copies(placing, entry, (double)part->mesh->triangle_count);
        object_add(object, (Part){dress(placing->builder, entry, part), affine_then(part->transform, outer),
                                  part->mesh, entry});
    }
}

static void read_instance(Placing *placing, const cJSON *entry) {
    Builder *builder = placing->builder;
    allow_keys(builder, entry, "instance", NAMES("type", "object", "transform"));
    require_keys(builder, entry, "shape of type instance", NAMES("object"));
    const char *name = read_string(builder, entry, "object", "");
    Named *named = g_hash_table_lookup(placing->objects, name);
    if (!named) {
        g_autofree void **known = g_hash_table_get_keys_as_array(placing->objects, NULL);
        unknown(builder, field(entry, "object"), "object name", name, (const char *const *)known);
        return;
    }
    const Affine to_world = read_transform(builder, entry);
    for (; named->entries && !builder->error; named->entries = named->entries->next)
        add_parts(placing, named->entries, named->object);
    count_copies(placing, entry, object_place(builder, named->object, to_world, entry));
}

static void read_entry(Placing *placing, const cJSON *entry) {
    if (is_of_type(entry, "instance")) {
        read_instance(placing, entry);
        return;
    }
    Affine to_world = AFFINE_IDENTITY;
    g_autoptr(Model) model = read_model(placing->builder, entry, &to_world);
    if (model)
        place_model(placing, entry, model, to_world);
    else if (!placing->builder->error)
        read_shape(placing->builder, entry, to_world, NULL);
}

void read_shapes(Builder *builder, const cJSON *root) {
    g_autoptr(GHashTable) objects = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, named_free);
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    const cJSON *section = read_object(builder, root, "objects"),
                *first = read_items(builder, root, "shapes");
    for (const cJSON *list = section ? section->child : NULL; list; list = list->next) {
        if (!cJSON_IsArray(list))
            mismatch(builder, list, list->string, "a list of shapes");
        g_hash_table_insert(objects, list->string,
                            g_memdup2(&(Named){list->child, object_new()}, sizeof(Named)));
    }
    for (const cJSON *entry = section ? first : NULL; entry; entry = entry->next) {
        const char *name = cJSON_GetStringValue(field(entry, "object"));
        const Named *named = name ? g_hash_table_lookup(objects, name) : NULL;
        if (named)
            object_expect_use(named->object);
    }
    Placing placing = {builder, objects, models};
    for (const cJSON *entry = first; entry && !builder->error; entry = entry->next)
        read_entry(&placing, entry);
}
