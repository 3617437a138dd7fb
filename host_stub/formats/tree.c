#include "formats/tree.h"

typedef struct {
    const char *file;
    unsigned line;
} Place;

Tree *tree_new(const char *file) {
    Tree *tree = g_new0(Tree, 1);
    tree->file = g_strdup(file);
    tree->text = g_string_chunk_new(256);
    tree->places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return tree;
}

void tree_free(Tree *tree) {
    cJSON_Delete(tree->root);
    g_hash_table_unref(tree->places);
    g_string_chunk_free(tree->text);
    g_free(tree->file);
    g_free(tree);
}

cJSON *tree_place(Tree *tree, cJSON *node, const char *file, unsigned line) {
    Place place = {g_string_chunk_insert_const(tree->text, file), line};
    g_hash_table_insert(tree->places, node, g_memdup2(&place, sizeof place));
    return node;
}

/* Nodes do not know their parents, so search from the root; only a refusal pays for it. */
static bool find_place(const Tree *tree, const cJSON *from, const cJSON *node, Place *place) {
    const Place *own = g_hash_table_lookup(tree->places, from);
    Place inner = own ? *own : *place;
    bool found = from == node;
    for (const cJSON *child = from->child; child && !found; child = child->next)
        found = find_place(tree, child, node, &inner);
    if (found)
        *place = inner;
    return found;
}

bool tree_refuse(const Tree *tree, const cJSON *node, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Place place = {tree->file, 0};
    if (tree->root)
        find_place(tree, tree->root, node, &place);
    if (place.line)
        return refuse(error, "%s:%u: %s", place.file, place.line, cause);
    return refuse(error, "%s: %s", place.file, cause);
}
