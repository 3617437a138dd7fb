/* A tree's digest is made from those of its parts, so that an edit costs only the parts that it touches. */
#include <string.h>

#include "formats/tree.h"

static int compare_keys(const void *a, const void *b) {
    return g_strcmp0((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void add_text(GByteArray *bytes, const char *text) {
    g_byte_array_append(bytes, (const guint8 *)text, (guint)strlen(text) + 1);
}

static void add_value(GByteArray *bytes, const Tree *tree, const cJSON *node) {
    guint8 type = (guint8)node->type; /* without the flags of ownership */
    g_byte_array_append(bytes, &type, 1);
    if (cJSON_IsNumber(node))
        g_byte_array_append(bytes, (const guint8 *)&node->valuedouble, sizeof node->valuedouble);
    else if (node->valuestring)
        add_text(bytes, node->valuestring);
    else
        add_text(bytes, node->child ? tree_digest(tree, node) : "");
}

const char *tree_digest(const Tree *tree, const cJSON *node) {
    char *digest = g_hash_table_lookup(tree->digests, node);
    if (digest || !node)
        return digest ? digest : "";
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (cJSON *child = node->child; child; child = child->next)
        g_ptr_array_add(children, child);
    if (cJSON_IsObject(node))
        g_ptr_array_sort(children, compare_keys);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!node->child)
        add_value(bytes, tree, node);
    for (guint i = 0; i < children->len; i++) {
        const cJSON *child = children->pdata[i];
        if (cJSON_IsObject(node))
            add_text(bytes, child->string);
        add_value(bytes, tree, child);
    }
    digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes->data, bytes->len);
    g_hash_table_insert(tree->digests, (void *)node, digest);
    return digest;
}
