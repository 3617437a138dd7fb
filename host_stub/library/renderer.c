#include <libsheaf.h>
#include <stdatomic.h>

#include "base/output.h"
#include "formats/read.h"
#include "library/errand.h"
#include "render/session.h"

enum { SHOW_MICROSECONDS = 10000 };

struct sheaf_renderer {
    GPtrArray *folders; /* of strings, then NULL */
    Registry *registry; /* NULL until it is needed */
    Tree *tree;
    Image *image;
    char *error;
    Listener listener;
    unsigned threads;
    atomic_bool cancelled, stopped;
    Errand *errand; /* that a cancelled call left; it may still read the registry and the tree */
};

/* One call of the library: while it lasts, what the thread says goes to the renderer's listener. */
typedef struct {
    sheaf_renderer *renderer;
    Listener outer;
    GError *error;
} Call;

static Call begin(sheaf_renderer *renderer) {
    errand_await(&renderer->errand);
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
    errand_await(&renderer->errand);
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

/* A load or a render, which runs as an errand. That may outlast a cancelled call, so it puts its results
 * here. */
typedef struct {
    sheaf_renderer *renderer;
    char *file;
    GString *text; /* or NULL, to read the file */
    const Tree *scene;
    sheaf_progress_call *call;
    void *data;
    Progress latest, shown; /* on the errand's thread and on the caller's */
    gint64 shown_at;
    Tree *tree;   /* for a load: the old one, then the new */
    Image *image; /* likewise for a render */
    SessionState state;
    GError *error;
} Order;

static void order_free(void *data) {
    Order *order = data;
    g_free(order->file);
    if (order->text)
        g_string_free(order->text, true);
    g_clear_pointer(&order->tree, tree_free);
    g_clear_pointer(&order->image, image_free);
    g_clear_error(&order->error);
    g_free(order);
}

static bool stay(void *data) {
    const Order *order = data;
    const Progress *now = &order->shown;
    sheaf_progress shown = {sizeof shown, now->passes, now->done, now->left, now->work};
    return (!order->call || order->call(&shown, order->data)) && !order->renderer->cancelled;
}

static sheaf_status carry_out(void (*work)(void *order), Order given) {
    sheaf_renderer *renderer = given.renderer;
    Call call = {renderer, say_to(renderer->listener)};
    Order *order = g_memdup2(&given, sizeof given);
    order->shown.left = -1;
    SessionState state = SESSION_CANCELLED;
    if (errand_run(&renderer->errand, (Chore){work, stay, order_free, order}, &call.error)) {
        state = order->state;
        call.error = g_steal_pointer(&order->error);
        if (order->tree)
            renderer->tree = g_steal_pointer(&order->tree);
        if (order->image)
            renderer->image = g_steal_pointer(&order->image);
        order_free(order);
    }
    renderer->cancelled = renderer->stopped = false;
    if (end(&call) == SHEAF_REFUSED)
        return SHEAF_REFUSED;
    return state == SESSION_GOOD ? SHEAF_OK : (state == SESSION_STOPPED ? SHEAF_STOPPED : SHEAF_CANCELLED);
}

static void load(void *data) {
    Order *order = data;
    g_clear_pointer(&order->tree, tree_free);
    order->tree = order->text ? tree_from_text(order->text->str, order->text->len, order->file, &order->error)
                              : tree_read(order->file, &order->error);
    order->state = SESSION_GOOD;
}

sheaf_status sheaf_renderer_load(sheaf_renderer *renderer, const char *file) {
    return carry_out(load, (Order){renderer, g_strdup(file), .tree = g_steal_pointer(&renderer->tree)});
}

sheaf_status sheaf_renderer_load_text(sheaf_renderer *renderer, const char *text, size_t size,
                                      const char *name) {
    return carry_out(load, (Order){renderer, g_strdup(name), g_string_new_len(text, (gssize)size),
                                   .tree = g_steal_pointer(&renderer->tree)});
}

static bool has_scene(const Tree *tree, GError **error) {
    return tree || refuse(error, "no scene is loaded");
}

sheaf_status sheaf_renderer_set(sheaf_renderer *renderer, const char *key, const char *value) {
    Call call = begin(renderer);
    g_autofree char *assignment = g_strconcat(key, "=", value, NULL);
    if (has_scene(renderer->tree, &call.error))
        tree_set(renderer->tree, assignment, "sheaf_renderer_set", &call.error);
    return end(&call);
}

static void show(void *data) {
    Order *order = data;
    order->shown = order->latest;
    order->shown_at = g_get_monotonic_time();
}

/* The caller hears of every pass. */
static SessionState watch(const Progress *progress, void *data) {
    Order *order = data;
    order->latest = *progress;
    if (progress->passes != order->shown.passes ||
        g_get_monotonic_time() - order->shown_at > SHOW_MICROSECONDS)
        errand_call(show, order);
    if (errand_is_left())
        return SESSION_CANCELLED;
    return order->renderer->stopped ? SESSION_STOPPED : SESSION_GOOD;
}

static void render_tree(void *data) {
    Order *order = data;
    sheaf_renderer *renderer = order->renderer;
    GError **error = &order->error;
    gint64 began = g_get_monotonic_time();
    g_clear_pointer(&order->image, image_free);
    if (!has_scene(order->scene, error) || !(renderer->registry || load_plugins(renderer, error)))
        return;
    g_autoptr(Scene) scene = scene_build(order->scene, renderer->registry, error);
    g_autoptr(Plan) plan = scene && !errand_is_left() ? plan_make(scene, renderer->registry, error) : NULL;
    g_autoptr(Render) render = plan ? render_new(scene, plan, renderer->threads, error) : NULL;
    if (!render)
        return;
    say_each(plan->gaps);
    order->state = session_run(render, &scene->settings, began, watch, order, error);
    if (order->state != SESSION_GOOD && order->state != SESSION_STOPPED)
        return;
    g_autoptr(GPtrArray) faults = render_faults(render);
    say_each(faults);
    order->image = session_image(render, scene, plan);
}

sheaf_status sheaf_renderer_render(sheaf_renderer *renderer, sheaf_progress_call *progress, void *data) {
    return carry_out(render_tree, (Order){renderer, .scene = renderer->tree, .call = progress, .data = data,
                                          .image = g_steal_pointer(&renderer->image)});
}

void sheaf_renderer_stop(sheaf_renderer *renderer) {
    renderer->stopped = true;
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
