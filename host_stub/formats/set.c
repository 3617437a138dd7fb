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

/* cJSON's own insertion fails in some builds of 1.7.15. */
static void insert_after(cJSON *list, cJSON *item, cJSON *next) {
    next->prev = item;
    next->next = item->next;
    item->next = next;
    (next->next ? next->next : list->child)->prev = next;
}

static void put_child(Tree *tree, cJSON *parent, const char *step, cJSON *old, cJSON *child) {
    if (old && cJSON_IsArray(parent)) {
        insert_after(parent, old, child);
    } else if (cJSON_IsArray(parent)) {
        cJSON_AddItemToArray(parent, child);
    } else {
        cJSON_AddItemToObject(parent, step, child);
    }
    if (old)
        cJSON_AddItemToArray(tree->spare, cJSON_DetachItemViaPointer(parent, old));
}

/* Where a path leads. */
typedef struct {
    cJSON *parent, *child; /* the child is NULL if it is still to be made */
    char *step;
    int depth; /* the lists and objects around the child */
} Slot;

static int depth_of(const cJSON *node) {
    int below = 0;
    for (const cJSON *child = node->child; child; child = child->next) {
        const int depth = depth_of(child);
        below = MAX(below, depth);
    }
    return below + (cJSON_IsObject(node) || cJSON_IsArray(node));
}

/* Goes on from the slot's parent, and makes the missing objects on the way, with the place of `value`. The
 * caller frees the slot's step. */
static bool find_slot(Tree *tree, const char *path, const cJSON *value, Slot *slot, GError **error) {
    for (const int deepest = JSON_DEEPEST - depth_of(value); ++slot->depth <= deepest;) {
        g_free(slot->step);
        slot->step = first_step(slot->parent, path);
        if (!find_child(slot->parent, slot->step, &slot->child, error))
            return false;
        g_hash_table_remove(tree->digests, slot->parent);
        path += strlen(slot->step);
        if (!*path++)
            return true;
        if (!slot->child) {
            slot->child = tree_place_like(tree, cJSON_CreateObject(), value);
            put_child(tree, slot->parent, slot->step, NULL, slot->child);
        }
        slot->parent = slot->child;
    }
    return refuse(error, "lists and objects would be nested more than %d deep", JSON_DEEPEST);
}

bool tree_set(Tree *tree, const char *assignment, const char *source, GError **error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return refuse(error, "%s: expected KEY=VALUE, such as film.width=640, not \"%s\"", source,
                      assignment);
    g_autofree char *path = g_strndup(assignment, equals - assignment);
    cJSON *value = parse_value(tree, equals + 1, source);
    Slot slot = {tree->root};
    bool found = find_slot(tree, path, value, &slot, error);
    if (found) {
        put_child(tree, slot.parent, slot.step, slot.child, value);
        tree_record(tree, assignment);
    } else {
        cJSON_Delete(value);
        g_prefix_error(error, "%s: cannot set \"%s\": ", source, path);
    }
    g_free(slot.step);
    return found;
}

static bool merges(const cJSON *value, const cJSON *old) {
    return cJSON_IsObject(value) && (cJSON_IsObject(old) || cJSON_IsArray(old)) &&
           !cJSON_IsString(cJSON_GetObjectItemCaseSensitive(value, "type"));
}

/* Nodes are moved, not copied, so that they keep their places. */
static bool merge_into(Tree *tree, cJSON *target, int depth, cJSON *changes, GError **error) {
    for (cJSON *value = changes->child, *next = NULL; value; value = next) {
        next = value->next;
        g_autoptr(GError) cause = NULL;
        Slot slot = {target, .depth = depth};
        bool found = find_slot(tree, value->string, value, &slot, &cause);
        g_autofree char *step = slot.step;
        if (!found)
            return tree_refuse(tree, value, error, "cannot set \"%s\": %s", value->string, cause->message);
        if (!merges(value, slot.child)) {
            cJSON_DetachItemViaPointer(changes, value);
            g_clear_pointer(&value->string, cJSON_free);
            put_child(tree, slot.parent, step, slot.child, value);
        } else if (!merge_into(tree, slot.child, slot.depth, value, error)) {
            return false;
        }
    }
    return true;
}

bool tree_merge(Tree *tree, cJSON *changes, GError **error) {
    return merge_into(tree, tree->root, 0, changes, error);
}
