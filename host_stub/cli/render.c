#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/bar.h"
#include "cli/check.h"
#include "cli/command.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"

static const Option options[] = {
    {"--output", "FILE", "write an .exr, .png or .pfm image; may be repeated", "-o"},
    {"--aov", "NAMES", "add layers to the .exr image, as in albedo,normal or all; may be repeated"},
    {"--threads", "N", "work on N threads; the default, 0, is one for each core"},
    {"--quiet", NULL, "print only warnings and errors", "-q"},
    {NULL},
};

/* One run of the command. */
typedef struct {
    const Arguments *arguments;
    const char *scene_file;
    const char *const *outputs;
    bool follow_links; /* only among outputs that the user named */
    unsigned threads;
    bool quiet, shows_bar;
    Bar bar;
} Order;

/* A name without a folder: a scene does not choose where files go. */
static char *default_output(const Scene *scene, const char *scene_file, bool layered) {
    const char *wish = scene->settings.output;
    if (wish && (layered ? has_extension(wish, ".exr") : image_knows_format(wish, NULL))) {
        g_autofree char *slashed = g_strdelimit(g_strdup(wish), "\\", '/');
        return g_path_get_basename(slashed);
    }
    g_autofree char *name = g_path_get_basename(scene_file);
    return g_strdup_printf("%.*s.%s", (int)(strrchr(name, '.') - name), name, layered ? "exr" : "png");
}

static bool any_output_is(const Order *order, const char *extension) {
    for (const char *const *output = order->outputs; *output; output++)
        if (has_extension(*output, extension))
            return true;
    return false;
}

static bool check_outputs(const Order *order, GError **error) {
    for (const char *const *output = order->outputs; *output; output++)
        if (!outputs_check(*output, order->follow_links, order->scene_file, "the scene itself", error) ||
            !image_knows_format(*output, error))
            return false;
    return !*order->outputs || any_output_is(order, ".exr") || !argument(order->arguments, "--aov") ||
           refuse(error, "--aov: only an .exr file holds layers, and no output is one");
}

static bool write_output(const Order *order, const Image *image, const char *output, GError **error) {
    g_autoptr(GBytes) content = image_encode(image, output, error);
    return content && outputs_write(output, order->follow_links, content, error);
}

/* One failure does not cost the other files. */
static Status write_outputs(const Order *order, const Image *image) {
    Status status = STATUS_DONE;
    for (const char *const *output = order->outputs; *output; output++) {
        g_autoptr(GError) error = NULL;
        if (!write_output(order, image, *output, &error)) {
            say("%s", error->message);
            status = STATUS_REFUSED;
        } else if (!order->quiet) {
            say("wrote %s", *output);
        }
    }
    return status;
}

static SessionState watch(const Progress *progress, void *data) {
    Order *order = data;
    if (interrupt_asked())
        return SESSION_STOPPED;
    if (order->shows_bar)
        bar_draw(&order->bar, progress);
    return SESSION_GOOD;
}

static void report(const Order *order, const Render *render, bool completed) {
    g_autoptr(GPtrArray) faults = render_faults(render);
    say_each(faults);
    uint32_t passes = render_passes(render);
    const char *noun = passes == 1 ? "pass" : "passes";
    double seconds = (double)(g_get_monotonic_time() - order->arguments->began) / G_USEC_PER_SEC;
    if (!completed)
        say("interrupted after %.1f s; keeping %u finished %s", seconds, passes, noun);
    else if (!order->quiet)
        say("rendered %u %s in %.1f s, with %.3g units of work and %.0f MiB", passes, noun, seconds,
            render_usage(render).work, ceil(render_usage(render).mebibytes));
}

static Image *render_input(Order *order, const Input *input, GError **error) {
    g_autoptr(Render) render = render_new(input->scene, input->plan, order->threads, error);
    if (!render)
        return NULL;
    interrupt_catch();
    if (!order->quiet)
        say("plan: %s (%s)", input->plan->summary, input->plan->label);
    say_each(input->plan->gaps);
    SessionState state =
        session_run(render, &input->scene->settings, order->arguments->began, watch, order, error);
    bar_erase(&order->bar);
    if (state == SESSION_CANCELLED) {
        say("interrupted in the first pass, so there is no image");
        interrupt_obey();
    }
    if (state == SESSION_REFUSED)
        return NULL;
    report(order, render, state == SESSION_GOOD);
    return session_image(render, input->scene, input->plan);
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    g_autofree const char **named = argument_list(arguments, "--output");
    Order order = {arguments, arguments->operands->pdata[0], named, .follow_links = *named != NULL};
    order.quiet = argument(arguments, "--quiet") != NULL;
    order.shows_bar = !order.quiet && isatty(STDERR_FILENO);
    if (!argument_whole(arguments, "--threads", 0, MOST_THREADS, &order.threads, error) ||
        !check_outputs(&order, error))
        return STATUS_REFUSED;
    g_autoptr(Input) input = input_load(arguments, registry, error);
    if (!input)
        return STATUS_REFUSED;

    g_autofree char *unnamed =
        default_output(input->scene, order.scene_file, input->scene->settings.aov_count);
    const char *const defaults[] = {unnamed, NULL};
    if (!*named) {
        order.outputs = defaults;
        if (!check_outputs(&order, error))
            return STATUS_REFUSED;
    }
    input->scene->settings.shown = any_output_is(&order, ".png");
    g_autoptr(Image) image = render_input(&order, input, error);
    Status status = image ? write_outputs(&order, image) : STATUS_REFUSED;
    return status == STATUS_DONE && !interrupt_asked() ? check_rendered(arguments, registry, input, error)
                                                       : status;
}

const Command render_command = {
    "render", "SCENE", "Render a .json or .pbrt scene to images", {options, scene_options}, run};
