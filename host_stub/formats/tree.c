#include "formats/tree.h"

#include <string.h>

typedef struct {
    const cJSON *node;
    const char *file;
    unsigned line;
} Place;

Tree *tree_new(const char *file) {
    Tree *tree = g_new0(Tree, 1);
    tree->file = g_strdup(file);
    tree->text = g_string_chunk_new(256);
    tree->places = g_array_new(false, false, sizeof(Place));
    tree->files = manifest_new();
    tree->changes = g_ptr_array_new_with_free_func(g_free);
    tree->digests = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return tree;
}

void tree_free(Tree *tree) {
    cJSON_Delete(tree->root);
    g_array_unref(tree->places);
    g_string_chunk_free(tree->text);
    g_tree_unref(tree->files);
    g_ptr_array_unref(tree->changes);
    g_hash_table_unref(tree->digests);
    g_free(tree->file);
    g_free(tree);
}

cJSON *tree_place(Tree *tree, cJSON *node, const char *file, unsigned line) {
    GArray *places = tree->places;
    const char *last = places->len ? g_array_index(places, Place, places->len - 1).file : NULL;
    bool same = last && strcmp(last, file) == 0;
    Place place = {node, same ? last : g_string_chunk_insert_const(tree->text, file), line};
    g_array_append_val(places, place);
    return node;
}

static const Place *latest_place(const Tree *tree, const cJSON *node) {
    for (guint i = tree->places->len; i-- > 0;)
        if (g_array_index(tree->places, Place, i).node == node)
            return &g_array_index(tree->places, Place, i);
    return NULL;
}

/* Nodes know neither their parents nor their places, so search for both; only a refusal pays for it. */
static bool find_place(const Tree *tree, const cJSON *from, const cJSON *node, const Place **place) {
    bool found = from == node;
    for (const cJSON *child = from->child; child && !found; child = child->next)
        found = find_place(tree, child, node, place);
    if (found && !*place)
        *place = latest_place(tree, from);
    return found;
}

bool tree_refuse(const Tree *tree, const cJSON *node, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Place *place = NULL;
    if (tree->root)
        find_place(tree, tree->root, node, &place);
    if (place && place->line)
        return refuse(error, "%s:%u: %s", place->file, place->line, cause);
    return refuse(error, "%s: %s", place ? place->file : tree->file, cause);
}

char *tree_path(const Tree *tree, const char *name) {
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(tree->file);
    return g_path_is_absolute(slashed) ? g_steal_pointer(&slashed) : g_build_filename(folder, slashed, NULL);
}
