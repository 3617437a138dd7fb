#include <libsheaf.h>
#include <stdatomic.h>

#include "base/output.h"
#include "formats/read.h"
#include "render/session.h"

struct sheaf_renderer {
    GPtrArray *folders; /* of strings, then NULL */
    Registry *registry; /* NULL until it is needed */
    Tree *tree;
    Image *image;
    char *error;
    Listener listener;
    unsigned threads;
    atomic_bool cancelled;
};

/* One call of the library: while it lasts, what the thread says goes to the renderer's listener. */
typedef struct {
    sheaf_renderer *renderer;
    Listener outer;
    GError *error;
} Call;

static Call begin(sheaf_renderer *renderer) {
    return (Call){renderer, say_to(renderer->listener)};
}

static sheaf_status end(Call *call) {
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
    return renderer;
}

void sheaf_renderer_free(sheaf_renderer *renderer) {
    if (!renderer)
        return;
    g_clear_pointer(&renderer->image, image_free);
    g_clear_pointer(&renderer->tree, tree_free);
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

static bool load_plugins(sheaf_renderer *renderer, GError **error) {
    g_clear_pointer(&renderer->registry, registry_free);
    renderer->registry = registry_load((const char *const *)renderer->folders->pdata, error);
    return renderer->registry != NULL;
}

sheaf_status sheaf_renderer_add_plugins(sheaf_renderer *renderer, const char *folder) {
    Call call = begin(renderer);
    guint last = renderer->folders->len - 1;
    g_ptr_array_insert(renderer->folders, (gint)last, g_strdup(folder));
    if (!load_plugins(renderer, &call.error))
        g_ptr_array_remove_index(renderer->folders, last);
    return end(&call);
}

sheaf_status sheaf_renderer_set_threads(sheaf_renderer *renderer, uint32_t threads) {
    Call call = begin(renderer);
    if (threads <= MOST_THREADS)
        renderer->threads = threads;
    else
        refuse(&call.error, "%u threads are more than the limit of %d", threads, MOST_THREADS);
    return end(&call);
}

sheaf_status sheaf_renderer_load(sheaf_renderer *renderer, const char *file) {
    Call call = begin(renderer);
    g_clear_pointer(&renderer->tree, tree_free);
    renderer->tree = tree_read(file, &call.error);
    return end(&call);
}

sheaf_status sheaf_renderer_load_text(sheaf_renderer *renderer, const char *text, size_t size,
                                      const char *name) {
    Call call = begin(renderer);
    g_autoptr(GString) terminated = g_string_new_len(text, (gssize)size);
    g_clear_pointer(&renderer->tree, tree_free);
    renderer->tree = tree_from_text(terminated->str, terminated->len, name, &call.error);
    return end(&call);
}

static bool has_scene(const sheaf_renderer *renderer, GError **error) {
    return renderer->tree || refuse(error, "no scene is loaded");
}

sheaf_status sheaf_renderer_set(sheaf_renderer *renderer, const char *key, const char *value) {
    Call call = begin(renderer);
    g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
    if (has_scene(renderer, &call.error))
        tree_set(renderer->tree, assignment, "sheaf_renderer_set", &call.error);
    return end(&call);
}

typedef struct {
    sheaf_renderer *renderer;
    sheaf_progress_call *call;
    void *data;
} Watcher;

static SessionState watch(const Progress *progress, void *data) {
    const Watcher *watcher = data;
    sheaf_progress shown = {sizeof shown, progress->passes, progress->done, progress->left};
    if ((watcher->call && !watcher->call(&shown, watcher->data)) || watcher->renderer->cancelled)
        return SESSION_CANCELLED;
    return SESSION_GOOD;
}

/* Returns whether it reached the scene's limits. */
static bool render_tree(sheaf_renderer *renderer, Watcher watcher, GError **error) {
    gint64 began = g_get_monotonic_time();
    if (!has_scene(renderer, error) || !(renderer->registry || load_plugins(renderer, error)))
        return false;
    g_autoptr(Scene) scene = scene_build(renderer->tree, renderer->registry, error);
    g_autoptr(Plan) plan = scene ? plan_make(scene, renderer->registry, error) : NULL;
    g_autoptr(Render) render = plan ? render_new(scene, plan, renderer->threads, error) : NULL;
    if (!render)
        return false;
    say_each(plan->gaps);
    if (session_run(render, &scene->settings, began, watch, &watcher, error) != SESSION_GOOD)
        return false;
    g_autoptr(GPtrArray) faults = render_faults(render);
    say_each(faults);
    renderer->image = session_image(render, scene, plan);
    return true;
}

sheaf_status sheaf_renderer_render(sheaf_renderer *renderer, sheaf_progress_call *progress, void *data) {
    Call call = begin(renderer);
    g_clear_pointer(&renderer->image, image_free);
    bool completed = render_tree(renderer, (Watcher){renderer, progress, data}, &call.error);
    renderer->cancelled = false;
    sheaf_status status = end(&call);
    return status == SHEAF_OK && !completed ? SHEAF_CANCELLED : status;
}

void sheaf_renderer_cancel(sheaf_renderer *renderer) {
    renderer->cancelled = true;
}

const float *sheaf_renderer_film(const sheaf_renderer *renderer, uint32_t *width, uint32_t *height) {
    Image image = renderer->image ? *renderer->image : (Image){0};
    *width = image.width;
    *height = image.height;
    return image.pixels;
}

const float *sheaf_renderer_channel(const sheaf_renderer *renderer, const char *name) {
    return renderer->image ? image_channel(renderer->image, name) : NULL;
}

const char *sheaf_renderer_channel_name(const sheaf_renderer *renderer, uint32_t index) {
    const GArray *channels = renderer->image ? renderer->image->channels : NULL;
    return channels && index < channels->len ? g_array_index(channels, Channel, index).name : NULL;
}

const char *sheaf_renderer_attribute(const sheaf_renderer *renderer, const char *name) {
    return renderer->image ? image_attribute(renderer->image, name) : NULL;
}

static bool write_film(const sheaf_renderer *renderer, const char *file, GError **error) {
    if (!renderer->image)
        return refuse(error, "cannot write %s: nothing has been rendered", file);
    g_autoptr(GBytes) content = output_check(file, error) ? image_encode(renderer->image, file, error) : NULL;
    return content && output_write(file, content, error);
}

sheaf_status sheaf_renderer_write(sheaf_renderer *renderer, const char *file) {
    Call call = begin(renderer);
    write_film(renderer, file, &call.error);
    return end(&call);
}
