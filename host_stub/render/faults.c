/* What went wrong in a render, in words. */
#include "render/turn.h"

static void name_unsplit(const Render *render, GPtrArray *lines) {
    const Layer *named = NULL;
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        const Layer *layer = g_array_index(render->plan->shares, Share, k).layer;
        if (!render->unsplit[k] || layer == named)
            continue;
        g_ptr_array_add(
            lines, g_strdup_printf(
                       "\"%s\" does not tell diffuse light from the rest, so the specular layers hold both",
                       layer->name));
        named = layer;
    }
}

static size_t count_faults(const Render *render, const void *key) {
    size_t count = 0;
    for (unsigned thread = 0; thread < render->workers->len; thread++)
        count += GPOINTER_TO_SIZE(
            g_hash_table_lookup(render->transport->faults(render->workers->pdata[thread]), key));
    return count;
}

static void name_overflows(const Render *render, GPtrArray *lines) {
    for (uint32_t k = 0; k < render->scene->view.medium_count; k++) {
        const sheaf_object *medium = &render->scene->view.media[k];
        size_t count = count_faults(render, medium->self);
        if (count)
            g_ptr_array_add(lines, g_strdup_printf("tracking overflowed on %zu rays in the medium \"%s\", "
                                                   "which took the rest of it for clear: it is too dense",
                                                   count, medium->name));
    }
}

GPtrArray *render_faults(const Render *render) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (unsigned k = 0; k < render->scene->objects->len; k++) {
        const sheaf_plugin *plugin = g_array_index(render->scene->objects, sheaf_object, k).plugin;
        size_t count = count_faults(render, plugin);
        for (unsigned share = 0; share < render->plan->shares->len; share++) {
            const sheaf_object *walker = g_array_index(render->plan->shares, Share, share).walker;
            count += walker && walker->plugin == plugin ? render->dropped[share] : 0;
        }
        if (count && g_hash_table_add(named, (void *)plugin))
            g_ptr_array_add(lines, g_strdup_printf("dropped %zu results of %s \"%s\" that were not finite",
                                                   count, kind_name(plugin->kind), plugin->name));
    }
    name_overflows(render, lines);
    name_unsplit(render, lines);
    return lines;
}
