#include "library/accumulation.h"

#include "capture/signature.h"
#include "formats/read.h"

void accumulation_load(Accumulation *accumulation, Tree *tree) {
    Take *take = &accumulation->take;
    if (take->scene && !accumulation->origin)
        accumulation->origin = g_steal_pointer(&take->tree);
    g_clear_pointer(&take->tree, tree_free);
    take->tree = tree;
}

/* The same names in another folder are other files. */
static bool has_moved(const Accumulation *accumulation) {
    const Take *take = &accumulation->take;
    if (!accumulation->origin || !g_tree_nnodes(take->scene->files))
        return false;
    g_autofree char *before = tree_path(accumulation->origin, ".");
    g_autofree char *now = tree_path(take->tree, ".");
    return !g_str_equal(before, now);
}

bool accumulation_is_current(Accumulation *accumulation, const Registry *registry) {
    Take *take = &accumulation->take;
    if (!accumulation->signature || !take->tree || has_moved(accumulation) ||
        !scene_restate(take->scene, take->tree, registry))
        return false;
    g_autofree char *signature = signature_of(take->scene, registry, NULL, NULL);
    return g_strcmp0(signature, accumulation->signature) == 0;
}

static bool rebuild(Accumulation *accumulation, const Registry *registry, GError **error) {
    accumulation_restart(accumulation);
    g_clear_pointer(&accumulation->signature, g_free);
    Take *take = &accumulation->take;
    const Scene *before = take->scene;
    take->lasting = true;
    if (take_build(take, registry, error))
        accumulation->signature = signature_of(take->scene, registry, NULL, error);
    if (take->scene != before)
        g_clear_pointer(&accumulation->origin, tree_free);
    return accumulation->signature != NULL;
}

bool accumulation_prepare(Accumulation *accumulation, const Registry *registry, unsigned threads,
                          GError **error) {
    Take *take = &accumulation->take;
    take->threads = threads;
    if (!tree_seek(take->tree, 1, error) ||
        !(accumulation_is_current(accumulation, registry) || rebuild(accumulation, registry, error)))
        return false;
    const uint32_t limit = take->scene->settings.passes;
    if (accumulation->render && limit && render_passes(accumulation->render) > limit)
        accumulation_restart(accumulation);
    if (accumulation->render)
        return render_resume(accumulation->render, threads, error);
    accumulation->render = render_new(take->scene, take->plan, threads, error);
    if (accumulation->render && !render_remember(accumulation->render, accumulation->recollection, error))
        accumulation_restart(accumulation);
    return accumulation->render != NULL;
}

void accumulation_restart(Accumulation *accumulation) {
    g_clear_pointer(&accumulation->render, render_free);
}

void accumulation_strike(Accumulation *accumulation) {
    accumulation_restart(accumulation);
    take_strike(&accumulation->take);
    g_clear_pointer(&accumulation->origin, tree_free);
    g_clear_pointer(&accumulation->signature, g_free);
}
