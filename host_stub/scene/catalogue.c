/* Materials and media by name. All are checked, but only those in use reach the view. */
#include <sheaf/traits.h>

#include "formats/json.h"
#include "scene/fields.h"

#define DEFAULT_MATERIAL "diffuse"
#define GHOST_MATERIAL "interface"

/* The keys that every material takes. */
static void read_finish(Builder *builder, const cJSON *object, Definition *material) {
    material->coverage = read_coverage(builder, object);
    material->normal_map = read_normal_map(builder, object);
    material->textured = builder->textured;
    if (!material->normal_map)
        return;
    if (only_bounds_media(&material->object))
        fault(builder, field(object, "normal"), "\"%s\" only bounds a medium, so it takes no normal map",
              material->object.name);
    material->object = tilt_material(builder, material->object);
}

/* The definition that a trait of a material holds, or NULL. */
static const cJSON *implied_by(Builder *builder, const sheaf_object *material, const cJSON *node,
                               const char *id) {
    const char *text = builder->error ? NULL : sheaf_trait(material, id);
    if (!text || !*text)
        return NULL;
    cJSON *definition = json_from(text);
    if (!cJSON_AddItemToArray(builder->scene->implied, definition))
        fault(builder, node, "%s material: its trait %s is not JSON", material->name, id);
    return definition;
}

/* Without a plugin it is a mix, unless there has been a fault. */
static Definition *instance_of(Builder *builder, const sheaf_plugin *plugin, const cJSON *object) {
    const sheaf_object made =
        plugin ? instantiate(builder, plugin, object, read_transform(builder, object), NULL)
               : read_blend(builder, object);
    Definition definition = {made, SHEAF_NONE};
    definition.plugin = made.plugin;
    definition.node = object;
    if (!builder->error && made.plugin->kind == SHEAF_MATERIAL)
        read_finish(builder, object, &definition);
    return builder->error ? NULL : keep(builder, g_memdup2(&definition, sizeof definition));
}

static Definition *define(Builder *builder, const sheaf_plugin *plugin, const cJSON *object) {
    Definition *definition = instance_of(builder, plugin, object);
    if (!definition || definition->plugin->kind != SHEAF_MATERIAL)
        return definition;
    const cJSON *interior = implied_by(builder, &definition->object, object, SHEAF_TRAIT_INTERIOR);
    if (interior)
        definition->interior = instance_of(builder, read_plugin(builder, interior, SHEAF_MEDIUM), interior);
    definition->glow = implied_by(builder, &definition->object, object, SHEAF_TRAIT_GLOW);
    return builder->error ? NULL : definition;
}

Definition *read_definition(Builder *builder, const cJSON *object, uint32_t kind) {
    if (kind == SHEAF_MATERIAL && !g_strcmp0(cJSON_GetStringValue(field(object, "type")), BLEND_TYPE))
        return define(builder, NULL, object);
    Unsupported *unsupported = NULL;
    if (kind == SHEAF_MATERIAL)
        object = mark_unsupported(builder, object, &unsupported);
    Definition *definition = define(builder, read_plugin(builder, object, kind), object);
    if (definition)
        definition->unsupported = unsupported;
    return definition;
}

void catalogue_open(Builder *builder, Catalogue *catalogue, uint32_t kind, const char *key) {
    *catalogue = (Catalogue){kind, read_object(builder, builder->scene->tree->root, key),
                             g_hash_table_new(g_str_hash, g_str_equal),
                             g_array_new(false, false, sizeof(sheaf_object)),
                             g_hash_table_new_full(g_str_hash, g_str_equal, cJSON_free, NULL)};
    const cJSON *object = NULL;
    cJSON_ArrayForEach(object, catalogue->section) {
        Definition *definition = read_definition(builder, object, kind);
        if (!definition)
            return;
        definition->object.name = object->string;
        g_hash_table_insert(catalogue->by_name, object->string, definition);
    }
}

const sheaf_object *catalogue_close(Builder *builder, Catalogue *catalogue, uint32_t *count) {
    g_hash_table_unref(catalogue->by_name);
    g_hash_table_unref(catalogue->by_text);
    *count = catalogue->used->len;
    return keep(builder, g_array_free(catalogue->used, false));
}

int32_t catalogue_use(Catalogue *catalogue, Definition *definition) {
    if (!definition)
        return SHEAF_NONE;
    if (definition->index == SHEAF_NONE) {
        definition->index = (int32_t)catalogue->used->len;
        g_array_append_val(catalogue->used, definition->object);
    }
    return definition->index;
}

Definition *tilted_form(Builder *builder, Definition *material) {
    if (material->normal_map)
        return material;
    if (!material->tilted) {
        material->tilted = keep(builder, g_memdup2(material, sizeof *material));
        material->tilted->object = tilt_material(builder, material->object);
        material->tilted->index = SHEAF_NONE;
    }
    return material->tilted;
}

Definition *known_immersion(Definition *material, const sheaf_smooth_dielectric *glass) {
    if (!glass || (glass->eta == 1 && glass->cauchy == 0))
        return material;
    while (material && (material->outer.eta != glass->eta || material->outer.cauchy != glass->cauchy))
        material = material->immersed;
    return material;
}

Definition *immersed_form(Builder *builder, Definition *material, const sheaf_smooth_dielectric *glass) {
    Definition *form = known_immersion(material, glass);
    if (form || !material)
        return form;
    builder->outer = *glass;
    form = instance_of(builder, material->plugin, material->node);
    builder->outer = (sheaf_smooth_dielectric){0};
    if (!form)
        return material;
    form->object.name = material->object.name;
    form->outer = *glass;
    form->immersed = material->immersed;
    return material->immersed = form;
}

static Definition *look_up(Builder *builder, const Catalogue *catalogue, const cJSON *name) {
    Definition *definition = g_hash_table_lookup(catalogue->by_name, name->valuestring);
    if (definition)
        return definition;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    const cJSON *object = NULL;
    g_autofree char *wanted = name_composed(name->valuestring);
    cJSON_ArrayForEach(object, catalogue->section) {
        g_autofree char *composed = name_composed(object->string);
        if (g_str_equal(composed, wanted))
            return g_hash_table_lookup(catalogue->by_name, object->string);
        g_ptr_array_add(known, object->string);
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *what = g_strconcat(kind_name(catalogue->kind), " name", NULL);
    unknown(builder, name, what, name->valuestring, (const char *const *)known->pdata);
    return NULL;
}

/* Shapes that spell out the same material share it, so their hits are shaded in one call. */
static Definition *read_in_place(Builder *builder, const cJSON *object) {
    char *text = cJSON_PrintUnformatted(object);
    Definition *material = g_hash_table_lookup(builder->materials.by_text, text);
    material = material ? material : read_definition(builder, object, SHEAF_MATERIAL);
    g_hash_table_insert(builder->materials.by_text, text, material);
    return material;
}

Definition *read_material(Builder *builder, const cJSON *shape) {
    const cJSON *node = field(shape, "material");
    if (cJSON_IsString(node))
        return look_up(builder, &builder->materials, node);
    if (cJSON_IsObject(node))
        return read_in_place(builder, node);
    if (node)
        mismatch(builder, node, "material", "a material's name or an object");
    if (!builder->default_material)
        builder->default_material =
            define(builder, find_plugin(builder, shape, SHEAF_MATERIAL, DEFAULT_MATERIAL), NULL);
    return builder->default_material;
}

Definition *ghost_material(Builder *builder, const cJSON *node) {
    if (!builder->ghost_material)
        builder->ghost_material =
            define(builder, find_plugin(builder, node, SHEAF_MATERIAL, GHOST_MATERIAL), NULL);
    return builder->ghost_material;
}

Definition *read_medium(Builder *builder, const cJSON *object, const char *key, Definition *fallback) {
    const cJSON *node = field(object, key);
    if (!node)
        return fallback;
    if (cJSON_IsString(node))
        return look_up(builder, &builder->media, node);
    if (!cJSON_IsNull(node))
        mismatch(builder, node, key, "a name from \"media\", or null for vacuum");
    return NULL;
}
