#include "formats/json.h"

#include <math.h>

#include "formats/read.h"

typedef struct {
    Tree *tree;
    const char *file;
    const unsigned *line; /* of the next node */
    bool numbered;
    GError **error;
} Walk;

/* Places a node and all below it, and refuses what only shows once the text is decoded. */
static bool place(Walk *walk, cJSON *node) {
    unsigned line = *walk->line++;
    tree_place(walk->tree, node, walk->file, walk->numbered ? line : 0);
    if (cJSON_IsNumber(node) && !isfinite(node->valuedouble))
        return refuse(walk->error, "%s:%u: a number is too large", walk->file, line);
    g_autoptr(GHashTable) keys = cJSON_IsObject(node) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (cJSON *child = node->child; child; child = child->next) {
        if (keys && !g_hash_table_add(keys, child->string))
            return refuse(walk->error, "%s:%u: the key \"%s\" appears twice", walk->file, *walk->line,
                          child->string);
        if (!place(walk, child))
            return false;
    }
    return true;
}

cJSON *json_parse(Tree *tree, const char *text, size_t size, const char *file, bool numbered,
                  GError **error) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(unsigned));
    if (!json_scan(text, size, file, lines, error))
        return NULL;
    cJSON *value = cJSON_ParseWithLength(text, size);
    if (!value) {
        refuse(error, "%s: cannot be read as JSON", file);
        return NULL;
    }
    Walk walk = {tree, file, &g_array_index(lines, unsigned, 0), numbered, error};
    if (!place(&walk, value))
        g_clear_pointer(&value, cJSON_Delete);
    return value;
}

Tree *tree_from_json(const char *text, size_t size, const char *file, GError **error) {
    if (size > (size_t)JSON_MOST_MEBIBYTES << 20) {
        refuse(error, "%s: larger than the limit of %d MiB; put large meshes in PLY files", file,
               JSON_MOST_MEBIBYTES);
        return NULL;
    }
    g_autoptr(Tree) tree = tree_new(file);
    tree->root = json_parse(tree, text, size, file, true, error);
    return tree->root ? g_steal_pointer(&tree) : NULL;
}
