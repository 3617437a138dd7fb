#include "render/faults.h"

#include "render/turn.h"

Faults faults_new(const Scene *scene, const Plan *plan) {
    const size_t culprits = scene->objects->len + scene->view.medium_count;
    return (Faults){g_new0(atomic_bool, plan->shares->len), g_new0(atomic_size_t, plan->shares->len),
                    g_new0(uint64_t, culprits), culprits};
}

void faults_clear(Faults *faults) {
    g_free(faults->unsplit);
    g_free(faults->dropped);
    g_free(faults->counts);
}

static const sheaf_plugin *plugin_at(const Scene *scene, size_t object) {
    return g_array_index(scene->objects, sheaf_object, object).plugin;
}

/* The key is as the transport's. */
static void blame(Render *render, const void *key, uint64_t count) {
    const Scene *scene = render->scene;
    const size_t objects = scene->objects->len;
    for (size_t k = 0; count && k < render->faults.culprits; k++) {
        if (key == (k < objects ? plugin_at(scene, k) : scene->view.media[k - objects].self)) {
            render->faults.counts[k] += count;
            return;
        }
    }
}

void faults_take(Render *render, bool kept) {
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        const sheaf_object *walker = g_array_index(render->plan->shares, Share, k).walker;
        const size_t count = atomic_exchange(&render->faults.dropped[k], 0);
        if (kept && walker)
            blame(render, walker->plugin, count);
    }
    for (unsigned thread = 0; thread < render->workers->len; thread++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, render->transport->faults(render->workers->pdata[thread]));
        for (void *key = NULL, *count = NULL; g_hash_table_iter_next(&each, &key, &count);
             g_hash_table_iter_remove(&each))
            blame(render, key, kept ? GPOINTER_TO_SIZE(count) : 0);
    }
}

static void name_unsplit(const Render *render, GPtrArray *lines) {
    const Layer *named = NULL;
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        const Layer *layer = g_array_index(render->plan->shares, Share, k).layer;
        if (!render->faults.unsplit[k] || layer == named)
            continue;
        g_ptr_array_add(
            lines, g_strdup_printf(
                       "\"%s\" does not tell diffuse light from the rest, so the specular layers hold both",
                       layer->name));
        named = layer;
    }
}

static void name_overflows(const Render *render, GPtrArray *lines) {
    for (uint32_t k = 0; k < render->scene->view.medium_count; k++) {
        const sheaf_object *medium = &render->scene->view.media[k];
        size_t count = render->faults.counts[render->scene->objects->len + k];
        if (count)
            g_ptr_array_add(lines, g_strdup_printf("tracking overflowed on %zu rays in the medium \"%s\", "
                                                   "which took the rest of it for clear: it is too dense",
                                                   count, medium->name));
    }
}

GPtrArray *render_faults(const Render *render) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (unsigned k = 0; k < render->scene->objects->len; k++) {
        const sheaf_plugin *plugin = plugin_at(render->scene, k);
        const size_t count = render->faults.counts[k];
        if (count)
            g_ptr_array_add(lines, g_strdup_printf("dropped %zu results of %s \"%s\" that were not finite",
                                                   count, kind_name(plugin->kind), plugin->name));
    }
    name_overflows(render, lines);
    name_unsplit(render, lines);
    return lines;
}
