#include "capture/signature.h"

/* They say when to stop, or how to show the result. A key that is not here counts, so a new one is safe. */
static const char *const INERT[] = {"$schema",
                                    "frames",
                                    "gates",
                                    "render.spp",
                                    "render.time",
                                    "render.noise",
                                    "render.max_work",
                                    "render.max_memory",
                                    "film.exposure",
                                    "film.tone",
                                    "film.transparent",
                                    "film.file",
                                    NULL};

static char *digest_lines(GPtrArray *lines) {
    g_ptr_array_add(lines, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static int compare_lines(const void *a, const void *b) {
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

static void list_keys(GPtrArray *lines, const Tree *tree, const cJSON *object, const char *section,
                      const char *const *ignored) {
    for (const cJSON *item = object->child; item && item->string; item = item->next) {
        g_autofree char *key = g_strconcat(section, item->string, NULL);
        if (cJSON_IsObject(item) && (g_str_equal(key, "render") || g_str_equal(key, "film")))
            list_keys(lines, tree, item, *key == 'r' ? "render." : "film.", ignored);
        else if (!g_strv_contains(INERT, key) && !(ignored && g_strv_contains(ignored, key)))
            g_ptr_array_add(lines, g_strconcat(key, " ", tree_digest(tree, item), NULL));
    }
}

static char *signature_of_tree(const Tree *tree, const char *const *ignored) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    list_keys(lines, tree, tree->root, "", ignored);
    if (tree->frame > 1 && !(ignored && g_strv_contains(ignored, "frame")))
        g_ptr_array_add(lines, g_strdup_printf("frame %u", tree->frame));
    g_ptr_array_sort(lines, compare_lines);
    return digest_lines(lines);
}

char *signature_of_scene(const Scene *scene, const char *const *ignored, const char *more, GError **error) {
    if (!manifest_seal(scene->files, error))
        return NULL;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, signature_of_tree(scene->tree, ignored));
    if (scene->settings.noise > 0) /* to measure it changes the random numbers, whatever the limit */
        g_ptr_array_add(lines, g_strdup("noise"));
    for (GTreeNode *node = g_tree_node_first(scene->files); node; node = g_tree_node_next(node))
        g_ptr_array_add(lines, g_strdup(((const Listed *)g_tree_node_value(node))->sha256));
    g_ptr_array_add(lines, g_strdup(more));
    return digest_lines(lines);
}

char *signature_of(const Scene *scene, const Registry *registry, const char *const *ignored, GError **error) {
    g_autoptr(GString) code = g_string_new("sheaf " SHEAF_VERSION ", ABI " ABI_VERSION);
    for (guint i = 0; i < registry->plugins->len; i++)
        g_string_append_printf(code, "\n%s", ((const Registered *)registry->plugins->pdata[i])->plugin->name);
    return signature_of_scene(scene, ignored, code->str, error);
}
