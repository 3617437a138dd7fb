/* The calls that take long. */
#include "formats/read.h"
#include "library/renderer.h"
#include "render/session.h"

enum { SHOW_MICROSECONDS = 10000 };

/* A load or a render, which runs as an errand. That may outlast a cancelled call, so it puts its results
 * here. */
typedef struct {
    sheaf_renderer *renderer;
    char *file;
    GString *text; /* or NULL, to read the file */
    sheaf_progress_call *call;
    void *data;
    Progress latest, shown; /* on the errand's thread and on the caller's */
    gint64 shown_at;
    bool loaded;  /* whether the renderer has a scene */
    Image *image; /* for a render: the old one, then the new */
    SessionState state;
    GError *error;
} Order;

static void order_free(void *data) {
    Order *order = data;
    g_free(order->file);
    if (order->text)
        g_string_free(order->text, true);
    g_clear_pointer(&order->image, image_free);
    g_clear_error(&order->error);
    g_free(order);
}

static bool stay(void *data) {
    const Order *order = data;
    const Progress *now = &order->shown;
    sheaf_progress shown = {sizeof shown, now->passes, now->done, now->left, now->work, now->noise};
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
        renderer->loaded = order->loaded;
        if (order->image)
            renderer->image = g_steal_pointer(&order->image);
        order_free(order);
    }
    renderer->cancelled = renderer->stopped = false;
    if (call_end(&call) == SHEAF_REFUSED)
        return SHEAF_REFUSED;
    return state == SESSION_GOOD ? SHEAF_OK : (state == SESSION_STOPPED ? SHEAF_STOPPED : SHEAF_CANCELLED);
}

static void load(void *data) {
    Order *order = data;
    Accumulation *work = &order->renderer->work;
    accumulation_load(work, NULL);
    Tree *tree = order->text ? tree_from_text(order->text->str, order->text->len, order->file, &order->error)
                             : tree_read(order->file, &order->error);
    accumulation_load(work, tree);
    order->loaded = tree != NULL;
    order->state = SESSION_GOOD;
}

sheaf_status sheaf_renderer_load(sheaf_renderer *renderer, const char *file) {
    renderer->loaded = false;
    return carry_out(load, (Order){renderer, g_strdup(file)});
}

sheaf_status sheaf_renderer_load_text(sheaf_renderer *renderer, const char *text, size_t size,
                                      const char *name) {
    renderer->loaded = false;
    return carry_out(load, (Order){renderer, g_strdup(name), g_string_new_len(text, (gssize)size)});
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
    if (!has_scene(order->loaded, error) || !(renderer->registry || load_plugins(renderer, error)))
        return;
    Accumulation *work = &renderer->work;
    const Take *take = &work->take;
    if (!accumulation_prepare(work, renderer->registry, renderer->threads, error) ||
        !slate_of(take->scene, renderer->registry, &renderer->slate, error))
        return;
    if (!render_passes(work->render))
        say_each(take->plan->gaps);
    order->state = session_run(work->render, &take->scene->settings, began, watch, order, error);
    if (order->state != SESSION_GOOD && order->state != SESSION_STOPPED) {
        accumulation_restart(work);
        return;
    }
    g_autoptr(GPtrArray) faults = render_faults(work->render);
    say_each(faults);
    order->image = session_image(work->render, take->scene, take->plan);
    g_free(renderer->signature);
    renderer->signature = g_strdup(work->signature);
}

sheaf_status sheaf_renderer_render(sheaf_renderer *renderer, sheaf_progress_call *progress, void *data) {
    return carry_out(render_tree, (Order){renderer, .loaded = renderer->loaded, .call = progress,
                                          .data = data, .image = g_steal_pointer(&renderer->image)});
}

void sheaf_renderer_stop(sheaf_renderer *renderer) {
    renderer->stopped = true;
}

void sheaf_renderer_cancel(sheaf_renderer *renderer) {
    renderer->cancelled = true;
}
