/* Materials and media by name. pbrt lets a name be used before it is defined, so references wait until
 * the end of the scene. */
#include "formats/pbrt/reader.h"

enum { MOST_OBJECTS = 256, DEEPEST_DEFINITION = 40 };
enum { BLOCK = 256 }; /* Freed one by one, definitions would leave holes all over a large tree. */

typedef struct {
    cJSON *name; /* null so far */
    Definitions *among;
    Definition *definition;
} Reference;

static Definitions definitions_new(const char *noun, const char *key) {
    return (Definitions){noun, key, g_hash_table_new(g_str_hash, g_str_equal),
                         g_ptr_array_new_with_free_func(g_free)};
}

static Definition *definition_at(const Definitions *definitions, unsigned k) {
    return (Definition *)definitions->blocks->pdata[k / BLOCK] + k % BLOCK;
}

static void definitions_clear(Definitions *definitions) {
    for (unsigned i = 0; i < definitions->count; i++)
        g_clear_error(&definition_at(definitions, i)->refusal);
    g_ptr_array_unref(definitions->blocks);
    g_hash_table_unref(definitions->named);
}

void pbrt_definitions_start(Reader *reader) {
    reader->materials = definitions_new("material", "materials");
    reader->media = definitions_new("medium", "media");
    reader->textures[0] = definitions_new("float texture", NULL);
    reader->textures[1] = definitions_new("spectrum texture", NULL);
    reader->references = g_array_new(false, false, sizeof(Reference));
    reader->inlined_materials =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

void pbrt_definitions_clear(Reader *reader) {
    definitions_clear(&reader->materials);
    definitions_clear(&reader->media);
    definitions_clear(&reader->textures[0]);
    definitions_clear(&reader->textures[1]);
    g_array_unref(reader->references);
    g_hash_table_unref(reader->inlined_materials);
}

static void set_mention(Definition *definition, const Statement *statement) {
    definition->file = statement->file;
    definition->line = statement->line;
}

static Definition *add_definition(Definitions *definitions) {
    if (definitions->count % BLOCK == 0)
        g_ptr_array_add(definitions->blocks, g_new0(Definition, BLOCK));
    return definition_at(definitions, definitions->count++);
}

Definition *pbrt_mention(Definitions *definitions, const Statement *statement, const char *name) {
    g_autofree char *normal = g_str_is_ascii(name) ? NULL : name_composed(name);
    Definition *definition = g_hash_table_lookup(definitions->named, normal ? normal : name);
    if (!definition) {
        definition = add_definition(definitions);
        definition->name = g_string_chunk_insert(statement->tree->text, normal ? normal : name);
        set_mention(definition, statement);
        g_hash_table_insert(definitions->named, definition->name, definition);
    }
    return definition;
}

/* A texture or mix holds a copy of each that it names, so a short file could double one without end. */
static unsigned count_objects(const cJSON *node, unsigned depth) {
    unsigned count = depth > DEEPEST_DEFINITION ? MOST_OBJECTS + 1 : (unsigned)cJSON_IsObject(node);
    for (const cJSON *child = node->child; child && count <= MOST_OBJECTS; child = child->next)
        count += count_objects(child, depth + 1);
    return count;
}

Definition *pbrt_define(Definitions *definitions, Statement *statement, const char *name, cJSON *node) {
    Definition *definition = name ? pbrt_mention(definitions, statement, name) : add_definition(definitions);
    cJSON_AddItemToArray(statement->spare, node);
    if (definition->node) {
        g_clear_error(&statement->error);
        statement_fail(statement, statement->line, "the %s \"%s\" is already defined, at %s:%u",
                       definitions->noun, name, definition->file, definition->line);
        return definition;
    }
    if (count_objects(node, 0) > MOST_OBJECTS)
        statement_fail(statement, statement->line,
                       "this %s is made of more than %d parts, or they nest more than %d deep",
                       definitions->noun, MOST_OBJECTS, DEEPEST_DEFINITION);
    definition->node = tree_place(statement->tree, node, statement->file, statement->line);
    definition->refusal = g_steal_pointer(&statement->error);
    if (definition->refusal)
        g_ptr_array_set_size(statement->parameters, 0); /* unread, but not unknown */
    set_mention(definition, statement);
    return definition;
}

void pbrt_refer(Reader *reader, cJSON *node, const char *key, Definitions *among, Definition *definition) {
    const Reference reference = {cJSON_CreateNull(), among, definition};
    cJSON_AddItemToObjectCS(node, key, reference.name);
    if (definition)
        g_array_append_val(reader->references, reference);
}

/* Whether vacuum on both sides goes without saying. */
static bool is_opaque(const Definition *material) {
    static const char *const types[] = {"diffuse", "conductor", "coated-diffuse", "coated-conductor", NULL};
    const char *type = material ? cJSON_GetStringValue(tree_member(material->node, "type")) : *types;
    return type && g_strv_contains(types, type);
}

void pbrt_refer_shape(Reader *reader, cJSON *shape) {
    const Attributes *now = &reader->now;
    if (now->material)
        pbrt_refer(reader, shape, "material", &reader->materials, now->material);
    if (!now->inside && !now->outside && is_opaque(now->material))
        return;
    pbrt_refer(reader, shape, "inside", &reader->media, now->inside);
    pbrt_refer(reader, shape, "outside", &reader->media, now->outside);
}

static bool refuse_undefined(const Definitions *among, const Definition *missing, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < among->count; i++) {
        const Definition *definition = definition_at(among, i);
        if (definition->node && definition->name)
            g_ptr_array_add(names, definition->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggestion(missing->name, (const char *const *)names->pdata);
    return refuse(error, "%s:%u: no %s is named \"%s\"%s", missing->file, missing->line, among->noun,
                  missing->name, hint);
}

/* An inline material gets a name too, so that its shapes share one instance. */
static char *unused_name(const Definitions *among, const Definition *definition, unsigned serial) {
    const char *type = cJSON_GetObjectItemCaseSensitive(definition->node, "type")->valuestring;
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s-%u", type, serial);
    while (g_hash_table_contains(among->named, name->str))
        g_string_append_c(name, '_');
    return g_string_free(name, false);
}

static bool enter_tree(Reader *reader, Definitions *among, Definition *definition, GError **error) {
    if (!definition->node)
        return refuse_undefined(among, definition, error);
    if (definition->refusal)
        return refuse(error, "%s", definition->refusal->message);
    g_autofree char *made = definition->name ? NULL : unused_name(among, definition, ++among->inlined);
    if (made)
        definition->name = g_string_chunk_insert(reader->tree->text, made);
    cJSON *section = tree_member(reader->tree->root, among->key);
    cJSON_AddItemToObjectCS(section, definition->name,
                            cJSON_DetachItemViaPointer(reader->spare, definition->node));
    definition->in_tree = true;
    return true;
}

bool pbrt_resolve(Reader *reader, GError **error) {
    for (unsigned i = 0; i < reader->references->len; i++) {
        Reference reference = g_array_index(reader->references, Reference, i);
        Definition *definition = reference.definition;
        if (!definition->in_tree && !enter_tree(reader, reference.among, definition, error))
            return false;
        reference.name->type = cJSON_String | cJSON_IsReference | cJSON_StringIsConst;
        reference.name->valuestring = definition->name;
    }
    return true;
}
