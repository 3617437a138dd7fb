#include <math.h>

#include "cli/audience.h"
#include "cli/check.h"
#include "cli/checkpoint_file.h"
#include "cli/command.h"
#include "cli/crew.h"
#include "cli/delivery.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "cli/memory_file.h"
#include "cli/part.h"
#include "cli/previewer.h"
#include "formats/read.h"

static const Option options[] = {
    {"--output", "FILE", "write an .exr, .png or .pfm image; may be repeated", "-o"},
    {"--aov", "NAMES", "add layers to the .exr image, as in albedo,normal or all; may be repeated"},
    {"--uncompressed", NULL, "write .exr images without compression, which is quicker"},
    {"--denoise", NULL, "make the outputs previews, with Open Image Denoise"},
    {"--temporal", NULL, "make the outputs previews, by gathering light over the frames of a moving camera"},
    {"--history", "N", "with --temporal, keep the light of up to N frames; the default is 32"},
    {"--raw", "FILE", "beside a preview, write the image as it was rendered; may be repeated"},
    {"--memory", "FILE",
     "begin with what the strategies learnt in this file, if it exists, and save it there"},
    {"--checkpoint", "FILE", "go on from this file, if it exists, and save the render there now and then"},
    {"--checkpoint-every", "SECONDS", "the longest time between two saves; the default is 60"},
    {"--part", "I/N", "render part I of N, from 1, for sheaf merge"},
    {"--display", "HOST:PORT", "show the converging image in the viewer tev"},
    {"--progress", NULL, "print the progress on standard output, as lines of JSON"},
    {"--threads", "N", "work on N threads; the default, 0, is one for each core"},
    {"--quiet", NULL, "print only warnings and errors", "-q"},
    {NULL},
};

/* One run of the command. */
typedef struct {
    const Arguments *arguments;
    const Registry *registry;
    const Ranks *ranks;
    Delivery delivery;
    CheckpointFile checkpoint;
    Previewer previewer;
    Recollection *recollection;
    unsigned threads;
    bool quiet, stopped;
    Audience audience;
    Render *render;  /* of this frame */
    gint64 began;    /* this frame */
    char label[32];  /* of this frame, in messages */
    char *told_plan; /* of an earlier frame, with its gaps */
} Order;

static void order_clear(Order *order) {
    audience_close(&order->audience);
    checkpoint_file_close(&order->checkpoint);
    previewer_clear(&order->previewer);
    g_free(order->delivery.unnamed);
    g_free(order->told_plan);
    g_clear_pointer(&order->recollection, recollection_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

static SessionState watch(const Progress *progress, void *data) {
    Order *order = data;
    if (interrupt_asked())
        return SESSION_STOPPED;
    audience_tell(&order->audience, order->render, progress);
    if (progress->resting)
        checkpoint_file_tend(&order->checkpoint, order->render);
    return SESSION_GOOD;
}

static void report(const Order *order, const Render *render, bool completed) {
    g_autoptr(GPtrArray) faults = render_faults(render);
    g_autoptr(GPtrArray) memories = render_memories(render);
    say_each(faults);
    for (guint i = 0; !order->quiet && i < memories->len; i++)
        say("%s%s", order->label, (const char *)memories->pdata[i]);
    g_autofree char *team = order->quiet ? NULL : team_summary(render);
    if (team)
        say("%s%s", order->label, team);
    uint32_t passes = render_passes(render);
    const char *noun = passes == 1 ? "pass" : "passes";
    double seconds = (double)(g_get_monotonic_time() - order->began) / G_USEC_PER_SEC;
    double noise = order->quiet ? -1 : render_noise(render);
    g_autofree char *error = noise >= 0 ? g_strdup_printf("; noise %.3g%%", 100 * noise) : g_strdup("");
    if (!completed)
        say("%sinterrupted after %.1f s; keeping %u finished %s%s", order->label, seconds, passes, noun,
            error);
    else if (!order->quiet)
        say("%srendered %u %s in %.*f s, with %.3g units of work and %.0f MiB%s", order->label, passes, noun,
            *order->label ? 3 : 1, seconds, render_usage(render).work, ceil(render_usage(render).mebibytes),
            error);
}

/* Unless the frame before had the same. */
static void tell_plan(Order *order, const Plan *plan) {
    GString *text = g_string_new(plan->summary);
    g_string_append(text, plan->label);
    for (guint i = 0; i < plan->gaps->len; i++)
        g_string_append(text, plan->gaps->pdata[i]);
    g_autofree char *before = order->told_plan;
    order->told_plan = g_string_free(text, false);
    if (g_strcmp0(before, order->told_plan) == 0)
        return;
    if (!order->quiet)
        say("plan: %s (%s)", plan->summary, plan->label);
    say_each(plan->gaps);
}

static Render *begin_render(Order *order, const Input *input, GError **error) {
    g_autoptr(Render) render = render_new(input->scene, input->plan, order->threads, error);
    if (!render || !memory_file_lend(order->arguments, order->recollection, render, error) ||
        !part_begin(order->delivery.part, render, &input->scene->settings, error) ||
        !checkpoint_file_resume(&order->checkpoint, render, input->scene, &order->delivery, error) ||
        !crew_enlist(order->ranks, order->arguments, render, input, order->delivery.part, error))
        return NULL;
    return g_steal_pointer(&render);
}

static Image *render_input(Order *order, const Input *input, GError **error) {
    g_autoptr(Render) render = order->render = begin_render(order, input, error);
    g_autofree char *signature =
        render && order->delivery.part.count ? part_signature(input->scene, error) : NULL;
    if (!render || (order->delivery.part.count && !signature))
        return NULL;
    interrupt_catch();
    tell_plan(order, input->plan);
    SessionState state = session_run(render, &input->scene->settings, order->began, watch, order, error);
    bar_erase(&order->audience.bar);
    if (state == SESSION_CANCELLED) {
        say("%sinterrupted in the first pass, so there is no image", order->label);
        interrupt_obey();
    }
    if (state == SESSION_REFUSED)
        return NULL;
    checkpoint_file_save(&order->checkpoint, render);
    order->stopped = state == SESSION_STOPPED;
    report(order, render, !order->stopped);
    Image *image = session_image(render, input->scene, input->plan);
    if (signature)
        part_label(image, order->delivery.part, render_weight(render), signature);
    return image;
}

/* The raw files come first, and if the filter fails, the others get the raw image too. */
static bool deliver(Order *order, const Scene *scene, Image *image) {
    const unsigned frame = scene->settings.frame;
    bool done = delivery_write(&order->delivery, "--raw", frame, image);
    g_autoptr(GError) error = NULL;
    if (order->delivery.previews &&
        !previewer_filter(&order->previewer, image, scene, order->registry, order->threads, &error)) {
        say("%s; writing the raw image instead", error->message);
        done = false;
    }
    audience_show(&order->audience, image);
    return delivery_write(&order->delivery, "--output", frame, image) && done;
}

static bool render_frame(Order *order, Input *input, unsigned frame, GError **error) {
    if (order->delivery.range.listed)
        g_snprintf(order->label, sizeof order->label, "frame %u: ", frame);
    interrupt_uncatch();
    crew_call(order->ranks, frame);
    if (!tree_seek(input->tree, frame, error) || !take_build(input, order->registry, error) ||
        (!order->delivery.unnamed && !delivery_choose_name(&order->delivery, input->scene, error)))
        return false;
    /* A later command may ask for a PNG file of these passes. */
    input->scene->settings.shown =
        delivery_has_png(&order->delivery) || order->checkpoint.name || order->delivery.part.count;
    g_autoptr(Image) image = render_input(order, input, error);
    image_use_threads(order->threads);
    bool delivered = image && deliver(order, input->scene, image);
    image_use_threads(1); /* gates run in forks, which would wait for those threads for ever */
    order->began = g_get_monotonic_time();
    return delivered;
}

static bool has_layers(const Tree *tree) {
    const cJSON *aovs =
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(tree->root, "film"), "aovs");
    return aovs && (aovs->child || aovs->valuestring);
}

/* All that can be refused before the scene is built. */
static bool open_order(Order *order, Tree *tree, GError **error) {
    const Arguments *arguments = order->arguments;
    Delivery *delivery = &order->delivery;
    order->quiet = argument(arguments, "--quiet") != NULL;
    if (!argument_whole(arguments, "--threads", 0, MOST_THREADS, &order->threads, error) ||
        !previewer_open(&order->previewer, arguments, error) ||
        !part_choose(arguments, &delivery->part, error))
        return false;
    order->threads = order->threads ? order->threads : MIN(order->ranks->cores, MOST_THREADS);
    delivery->previews = previewer_is_on(&order->previewer);
    delivery->layered = has_layers(tree) || delivery->part.count;
    return frames_choose(arguments, tree, &delivery->range, error) && delivery_check(delivery, error) &&
           checkpoint_file_open(&order->checkpoint, arguments, &delivery->range, error) &&
           (order->recollection = memory_file_read(arguments, error)) &&
           previewer_ask_for_layers(&order->previewer, tree, error) &&
           audience_open(&order->audience, arguments, error);
}

static Status lead(const Arguments *arguments, const Ranks *ranks, GError **error) {
    g_autofree const char **folders = argument_list(arguments, "--plugins");
    g_autoptr(Registry) registry = registry_load(folders, error);
    g_auto(Order) order = {arguments, registry, ranks, {arguments, {1, 1}}, .began = arguments->began};
    g_autoptr(Input) input = registry ? input_read(arguments, error) : NULL;
    if (!input || !open_order(&order, input->tree, error))
        return STATUS_REFUSED;
    const FrameRange *range = &order.delivery.range;
    input->threads = order.threads;
    input->lasting = range->first < range->last;
    for (unsigned frame = MAX(range->first, order.checkpoint.found.head.frame);
         frame <= range->last && !order.stopped; frame++) {
        if (!render_frame(&order, input, frame, error)) {
            g_prefix_error(error, "%s", order.label);
            return STATUS_REFUSED;
        }
        order.stopped |= interrupt_asked();
    }
    if (!memory_file_write(arguments, order.recollection, error) || order.checkpoint.failed)
        return STATUS_REFUSED;
    return order.stopped ? STATUS_DONE : check_rendered(arguments, registry, input, error);
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    (void)registry;
    return crew_run(arguments, lead, error);
}

const Command render_command = {"render",
                                "SCENE",
                                "Render a .json or .pbrt scene to images",
                                {options, scene_options},
                                run,
                                .loads_plugins = true};
