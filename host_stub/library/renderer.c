#include "library/renderer.h"

#include "formats/read.h"
#include "render/session.h"

Call call_begin(sheaf_renderer *renderer) {
    errand_await(&renderer->errand);
    return (Call){renderer, say_to(renderer->listener)};
}

sheaf_status call_end(Call *call) {
    say_to(call->outer);
    g_free(call->renderer->error);
    call->renderer->error = call->error ? printable(call->error->message) : NULL;
    g_clear_error(&call->error);
    return call->renderer->error ? SHEAF_REFUSED : SHEAF_OK;
}

const char *sheaf_version(void) {
    return SHEAF_VERSION;
}

sheaf_renderer *sheaf_renderer_new(void) {
    sheaf_renderer *renderer = g_new0(sheaf_renderer, 1);
    renderer->folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(renderer->folders, NULL);
    renderer->work.recollection = recollection_new();
    return renderer;
}

void sheaf_renderer_free(sheaf_renderer *renderer) {
    if (!renderer)
        return;
    errand_await(&renderer->errand);
    g_clear_pointer(&renderer->image, image_free);
    accumulation_strike(&renderer->work);
    accumulation_load(&renderer->work, NULL);
    g_clear_pointer(&renderer->sequence, sequence_free);
    recollection_unref(renderer->work.recollection);
    g_free(renderer->signature);
    g_clear_pointer(&renderer->registry, registry_free);
    g_ptr_array_unref(renderer->folders);
    g_free(renderer->error);
    g_free(renderer);
}

const char *sheaf_renderer_error(const sheaf_renderer *renderer) {
    return renderer->error ? renderer->error : "";
}

void sheaf_renderer_on_warning(sheaf_renderer *renderer, sheaf_warning_call *call, void *data) {
    renderer->listener = (Listener){call, data};
}

bool load_plugins(sheaf_renderer *renderer, GError **error) {
    accumulation_strike(&renderer->work);
    g_clear_pointer(&renderer->registry, registry_free);
    renderer->registry = registry_load((const char *const *)renderer->folders->pdata, error);
    return renderer->registry != NULL;
}

sheaf_status sheaf_renderer_add_plugins(sheaf_renderer *renderer, const char *folder) {
    Call call = call_begin(renderer);
    guint last = renderer->folders->len - 1;
    g_ptr_array_insert(renderer->folders, (gint)last, g_strdup(folder));
    if (!load_plugins(renderer, &call.error))
        g_ptr_array_remove_index(renderer->folders, last);
    return call_end(&call);
}

sheaf_status sheaf_renderer_set_threads(sheaf_renderer *renderer, uint32_t threads) {
    Call call = call_begin(renderer);
    if (threads <= MOST_THREADS)
        renderer->threads = threads;
    else
        refuse(&call.error, "%u threads are more than the limit of %d", threads, MOST_THREADS);
    return call_end(&call);
}

bool has_scene(bool loaded, GError **error) {
    return loaded || refuse(error, "no scene is loaded");
}

sheaf_status sheaf_renderer_set(sheaf_renderer *renderer, const char *key, const char *value) {
    Call call = call_begin(renderer);
    g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
    if (has_scene(renderer->loaded, &call.error))
        tree_set(renderer->work.take.tree, assignment, "sheaf_renderer_set", &call.error);
    return call_end(&call);
}

uint32_t sheaf_renderer_frames(sheaf_renderer *renderer) {
    errand_await(&renderer->errand);
    return renderer->loaded ? tree_frames(renderer->work.take.tree) : 0;
}

sheaf_status sheaf_renderer_advance(sheaf_renderer *renderer, const char *changes) {
    Call call = call_begin(renderer);
    Tree *tree = renderer->work.take.tree;
    if (has_scene(renderer->loaded, &call.error) && tree_seek(tree, MAX(tree->frame, 1) + 1, &call.error) &&
        changes)
        tree_change(tree, changes, "sheaf_renderer_advance", &call.error);
    return call_end(&call);
}

void sheaf_renderer_restart(sheaf_renderer *renderer) {
    errand_await(&renderer->errand);
    accumulation_restart(&renderer->work);
    g_clear_pointer(&renderer->sequence, sequence_free);
}
