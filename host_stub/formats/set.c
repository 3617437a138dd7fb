#include <string.h>

#include "formats/json.h"
#include "formats/read.h"

/* The first step of a path. Names such as "glass.001" hold dots, so the longest existing key wins. */
static char *first_step(const cJSON *parent, const char *path) {
    size_t length = strcspn(path, ".");
    for (const cJSON *child = parent->child; child && child->string; child = child->next) {
        size_t key = strlen(child->string);
        if (key > length && g_str_has_prefix(path, child->string) && (path[key] == '.' || !path[key]))
            length = key;
    }
    return g_strndup(path, length);
}

static cJSON *parse_value(Tree *tree, const char *text, const char *source) {
    cJSON *value = json_parse(tree, text, strlen(text), source, false, NULL);
    return value ? value : tree_place(tree, cJSON_CreateString(text), source, 0);
}

/* The child that a step names; NULL if it is still to be made. */
static bool find_child(const cJSON *parent, const char *step, cJSON **child, GError **error) {
    if (!*step)
        return refuse(error, "a part of the key is empty");
    if (cJSON_IsObject(parent)) {
        *child = cJSON_GetObjectItemCaseSensitive(parent, step);
        return true;
    }
    if (!cJSON_IsArray(parent))
        return refuse(error, "what comes before \"%s\" is neither an object nor a list", step);
    int count = cJSON_GetArraySize(parent);
    guint64 index = 0;
    if (!g_ascii_string_to_unsigned(step, 10, 0, count, &index, NULL))
        return refuse(error, "\"%s\" is not an index into a list of %d; count from 0", step, count);
    *child = cJSON_GetArrayItem(parent, (int)index);
    return true;
}

static void put_child(cJSON *parent, const char *step, cJSON *old, cJSON *child) {
    if (cJSON_IsObject(parent)) {
        cJSON_DeleteItemFromObjectCaseSensitive(parent, step);
        cJSON_AddItemToObject(parent, step, child);
    } else if (old) {
        cJSON_ReplaceItemViaPointer(parent, old, child);
    } else {
        cJSON_AddItemToArray(parent, child);
    }
}

static bool set_path(Tree *tree, const char *path, const char *value, const char *source, GError **error) {
    cJSON *parent = tree->root;
    for (int depth = 0; depth < JSON_DEEPEST; depth++) {
        g_autofree char *step = first_step(parent, path);
        cJSON *child = NULL;
        if (!find_child(parent, step, &child, error))
            return false;
        path += strlen(step);
        g_hash_table_remove(tree->digests, parent);
        if (!*path++) {
            tree_forget(tree, child);
            put_child(parent, step, child, parse_value(tree, value, source));
            return true;
        }
        if (!child) {
            child = tree_place(tree, cJSON_CreateObject(), source, 0);
            put_child(parent, step, NULL, child);
        }
        parent = child;
    }
    return refuse(error, "the key has more than %d parts", JSON_DEEPEST);
}

bool tree_set(Tree *tree, const char *assignment, const char *source, GError **error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return refuse(error, "%s: expected KEY=VALUE, such as film.width=640, not \"%s\"", source,
                      assignment);
    g_autofree char *path = g_strndup(assignment, equals - assignment);
    if (set_path(tree, path, equals + 1, source, error)) {
        g_ptr_array_add(tree->changes, g_strdup(assignment));
        return true;
    }
    g_prefix_error(error, "%s: cannot set \"%s\": ", source, path);
    return false;
}
