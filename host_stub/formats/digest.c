/* A tree's digest is made from those of its parts, so that an edit costs only the parts that it touches. */
#include "formats/sha256.h"
#include "formats/tree.h"

static int compare_keys(const void *a, const void *b) {
    return g_strcmp0((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void add_value(Sha256 *sum, const Tree *tree, const cJSON *node) {
    guint8 type = (guint8)node->type; /* without the flags of ownership */
    sha256_add(sum, &type, 1);
    if (cJSON_IsNumber(node))
        sha256_add(sum, &node->valuedouble, sizeof node->valuedouble);
    else if (node->valuestring)
        sha256_add_text(sum, node->valuestring);
    else
        sha256_add_text(sum, node->child ? tree_digest(tree, node) : "");
}

static void add_children(Sha256 *sum, const Tree *tree, const cJSON *node) {
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (cJSON *child = node->child; child; child = child->next)
        g_ptr_array_add(children, child);
    if (cJSON_IsObject(node))
        g_ptr_array_sort(children, compare_keys);
    for (guint i = 0; i < children->len; i++) {
        const cJSON *child = children->pdata[i];
        if (cJSON_IsObject(node))
            sha256_add_text(sum, child->string);
        add_value(sum, tree, child);
    }
}

const char *tree_digest(const Tree *tree, const cJSON *node) {
    char *digest = g_hash_table_lookup(tree->digests, node);
    if (digest || !node)
        return digest ? digest : "";
    Sha256 sum = sha256_start();
    (node->child ? add_children : add_value)(&sum, tree, node);
    digest = sha256_finish(&sum);
    g_hash_table_insert(tree->digests, (void *)node, digest);
    return digest;
}
