/* The builder lists the keys that it knows when it meets a strange one, and the schema must list the same. */
#include "fixture.h"

#define STRANGE "'##########': 0"

static Tree *schema;

static int load_schema(void **state) {
    schema = tree_read(SOURCE_DIR "/docs/scene.schema.json", NULL);
    return !schema || load_plugins(state);
}

static int unload_schema(void **state) {
    tree_free(schema);
    return unload_plugins(state);
}

static const cJSON *definition(const char *name) {
    const cJSON *found = cJSON_GetObjectItem(cJSON_GetObjectItem(schema->root, "$defs"), name);
    assert_non_null(found);
    return found;
}

static const char *known_to_builder(const char *members) {
    const char *lead = "; known: ";
    const char *message = refusal(members);
    assert_contains(message, lead);
    return strstr(message, lead) + strlen(lead);
}

static void append_name(GString *list, const char *name) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
}

/* With those of the definition that it refers to, first. */
static void append_keys(GString *list, const cJSON *object) {
    const cJSON *base = cJSON_GetObjectItem(object, "$ref");
    if (base)
        append_keys(list, definition(strrchr(base->valuestring, '/') + 1));
    for (const cJSON *key = cJSON_GetObjectItem(object, "properties")->child; key; key = key->next)
        if (!base || strcmp(key->string, "type") != 0)
            append_name(list, key->string);
}

static void assert_same_keys(const cJSON *object, const char *members) {
    g_autoptr(GString) keys = g_string_new(NULL);
    append_keys(keys, object);
    assert_string_equal(keys->str, known_to_builder(members));
}

static void the_sections_have_the_same_keys(G_GNUC_UNUSED void **state) {
    assert_same_keys(schema->root, STRANGE);
    assert_same_keys(definition("render"), "'render': {" STRANGE "}");
    assert_same_keys(definition("film"), "'film': {" STRANGE "}");
    assert_same_keys(definition("camera"), "'camera': {" STRANGE "}");
    assert_same_keys(definition("lens"), "'camera': {'lens': {" STRANGE "}}");
    assert_same_keys(definition("step"), "'camera': {'transform': [{" STRANGE "}]}");
}

/* `before` and `after` surround the object in a scene. */
static void assert_same_types(const char *family, const char *before, const char *after) {
    g_autoptr(GString) types = g_string_new(NULL);
    for (const cJSON *option = cJSON_GetObjectItem(definition(family), "oneOf")->child; option;
         option = option->next) {
        const char *type = strrchr(option->child->valuestring, '/') + 1;
        g_autofree char *members = g_strdup_printf("%s{'type': '%s', " STRANGE "}%s", before, type, after);
        assert_same_keys(definition(type), members);
        append_name(types, type);
    }
    g_autofree char *members = g_strconcat(before, "{'type': '##########'}", after, NULL);
    assert_string_equal(types->str, known_to_builder(members));
}

static void shapes_and_filters_have_the_same_types_and_keys(G_GNUC_UNUSED void **state) {
    assert_same_types("shape", "'shapes': [", "]");
    assert_same_types("filter", "'film': {'filter': ", "}");
}

static void the_manuals_example_builds(G_GNUC_UNUSED void **state) {
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents(SOURCE_DIR "/docs/scenes.md", &manual, NULL, NULL));
    g_auto(GStrv) parts = g_strsplit(manual, "```", 3);
    assert_non_null(try_text(parts[1] + strlen("json")));
    assert_int_equal(fixture.scene->view.ball_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sections_have_the_same_keys),
        cmocka_unit_test(shapes_and_filters_have_the_same_types_and_keys),
        cmocka_unit_test(the_manuals_example_builds),
    };
    return cmocka_run_group_tests(tests, load_schema, unload_schema);
}
