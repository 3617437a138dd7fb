#include "scene/stock.h"

static void ware_clear(void *data) {
    Ware *ware = data;
    ware->free(ware->data);
    g_clear_pointer(&ware->files, g_tree_unref);
}

static void ware_release(void *ware) {
    g_rc_box_release_full(ware, ware_clear);
}

Stock stock_new(void) {
    return (Stock){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, ware_release)};
}

void stock_clear(Stock *stock) {
    g_hash_table_unref(stock->wares);
}

size_t stock_bytes(const Stock *stock) {
    g_autoptr(GList) wares = g_hash_table_get_values(stock->wares);
    size_t bytes = 0;
    for (const GList *link = wares; link; link = link->next)
        bytes += ((const Ware *)link->data)->bytes;
    return bytes;
}

static Ware *shelve(Stock *stock, const char *key, Ware *ware) {
    if (ware->files)
        manifest_note_all(ware->files);
    g_hash_table_insert(stock->wares, g_strdup(key), ware);
    return ware;
}

Ware *stock_find(Stock *stock, const char *key) {
    Ware *ware = g_hash_table_lookup(stock->wares, key);
    if (ware || !stock->before)
        return ware;
    ware = g_hash_table_lookup(stock->before->wares, key);
    return ware && (!ware->files || manifest_holds(ware->files)) ? shelve(stock, key, g_rc_box_acquire(ware))
                                                                 : NULL;
}

Ware *stock_add(Stock *stock, WareKind kind, const char *key, Ware ware) {
    stock->made[kind]++;
    return shelve(stock, key, g_rc_box_dup(sizeof ware, &ware));
}

Ware *stock_obtain(Stock *stock, WareKind kind, const char *key, WareMaker *make, void *context) {
    Ware *found = stock_find(stock, key);
    if (found)
        return found;
    g_autoptr(GTree) files = manifest_new();
    Manifest *outer = manifest_follow(files);
    Ware ware = make(context);
    manifest_follow(outer);
    if (!ware.data)
        return NULL;
    ware.files = g_tree_nnodes(files) ? g_steal_pointer(&files) : NULL;
    return stock_add(stock, kind, key, ware);
}

char *stock_key(const char *word, const void *bytes, size_t size) {
    g_autofree char *text = g_base64_encode(bytes, size);
    return g_strconcat(word, " ", text, NULL);
}
