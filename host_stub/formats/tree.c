#include "formats/tree.h"

#include <string.h>

enum { MOST_RECORDED = 1 << 20 }; /* bytes of edits */

typedef struct {
    const cJSON *node;
    const char *file;
    unsigned line;
} Place;

Tree *tree_new(const char *file) {
    Tree *tree = g_new0(Tree, 1);
    tree->file = g_strdup(file);
    tree->text = g_string_chunk_new(4096);
    tree->places = g_array_new(false, false, sizeof(Place));
    tree->files = manifest_new();
    tree->changes = g_ptr_array_new_with_free_func(g_free);
    tree->digests = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    tree->spare = cJSON_CreateArray();
    return tree;
}

void tree_free(Tree *tree) {
    cJSON_Delete(tree->root);
    g_array_unref(tree->places);
    g_string_chunk_free(tree->text);
    g_tree_unref(tree->files);
    g_clear_pointer(&tree->changes, g_ptr_array_unref);
    cJSON_Delete(tree->spare);
    g_hash_table_unref(tree->digests);
    g_free(tree->file);
    g_free(tree);
}

void tree_abandon(Tree *tree) {
    static cJSON *volatile held; /* so that no checker takes them for lost */
    if (!held)
        held = g_steal_pointer(&tree->root);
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

cJSON *tree_place_like(Tree *tree, cJSON *node, const cJSON *other) {
    const Place *place = latest_place(tree, other);
    return tree_place(tree, node, place ? place->file : tree->file, place ? place->line : 0);
}

void tree_record(Tree *tree, const char *change) {
    tree->changes_size += strlen(change);
    if (tree->changes_size > MOST_RECORDED)
        g_clear_pointer(&tree->changes, g_ptr_array_unref);
    else
        g_ptr_array_add(tree->changes, g_strdup(change));
}

static void visit(const cJSON *node, gboolean (*action)(GHashTable *, void *), GHashTable *table) {
    action(table, (void *)node);
    for (const cJSON *child = node->child; child; child = child->next)
        visit(child, action, table);
}

static gboolean leave(GHashTable *table, void *key) {
    return g_hash_table_remove(table, key);
}

/* Keeps the latest place of each node that is left. */
static void prune_places(Tree *tree) {
    g_autoptr(GHashTable) live = g_hash_table_new(NULL, NULL);
    visit(tree->root, g_hash_table_add, live);
    Place *places = (Place *)tree->places->data;
    guint first = tree->places->len;
    for (guint i = first; i-- > 0;)
        if (g_hash_table_remove(live, places[i].node))
            places[--first] = places[i];
    g_array_remove_range(tree->places, 0, first);
}

void tree_sweep(Tree *tree) {
    visit(tree->spare, leave, tree->digests);
    cJSON_Delete(tree->spare);
    tree->spare = cJSON_CreateArray();
    if (tree->live_places && tree->places->len / 2 < tree->live_places)
        return;
    if (tree->live_places)
        prune_places(tree);
    tree->live_places = tree->places->len;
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
    g_autofree char *cause = FORMATTED(format);
    const Place *place = NULL;
    if (tree->root)
        find_place(tree, tree->root, node, &place);
    if (!place)
        find_place(tree, tree->spare, node, &place);
    if (place && place->line)
        return refuse(error, "%s:%u: %s", place->file, place->line, cause);
    return refuse(error, "%s: %s", place ? place->file : tree->file, cause);
}

char *tree_path(const Tree *tree, const char *name) {
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(tree->file);
    return g_path_is_absolute(slashed) ? g_steal_pointer(&slashed) : g_build_filename(folder, slashed, NULL);
}
