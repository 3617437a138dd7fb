#include "capture/capture.h"

#include <unistd.h>

#include "cli/bar.h"
#include "cli/command.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "formats/read.h"

static const Option options[] = {
    {"--output", "FILE", "a new .exr image; FILE.json is written beside it", "-o"},
    {"--case", "NAME", "a name for the sidecar"},
    {"--aov", "NAMES", "add layers, as in albedo,normal or all; may be repeated"},
    {"--verify", "FILE", "render nothing; test whether a capture is intact, and of this scene and build"},
    {"--threads", "N", "work on N threads; the default, 0, is one for each core"},
    {"--quiet", NULL, "print only warnings and errors", "-q"},
    {NULL},
};

static SessionState watch(const Progress *progress, void *bar) {
    if (bar && !interrupt_asked())
        bar_draw(bar, progress);
    return interrupt_asked() ? SESSION_STOPPED : SESSION_GOOD;
}

static void report(const Capture *capture, bool quiet) {
    g_autoptr(GString) flags = g_string_new(NULL);
    for (const cJSON *flag = cJSON_GetObjectItem(capture->sidecar, "flags")->child; flag; flag = flag->next)
        if (cJSON_IsTrue(flag))
            g_string_append_printf(flags, "%s%s", flags->len ? ", " : "", flag->string);
    if (!quiet)
        say("wrote %s and %s", capture->file, capture->sidecar_file);
    if (flags->len)
        say("warning: %s is not a reference: %s", capture->file, flags->str);
}

static bool make(Capture *capture, const Arguments *arguments, unsigned threads, GError **error) {
    const bool quiet = argument(arguments, "--quiet") != NULL;
    g_autoptr(Render) render = render_new(capture->scene, capture->plan, threads, error);
    if (!render)
        return false;
    interrupt_catch();
    if (!quiet)
        say("plan: %s (%s)", capture->plan->summary, capture->plan->label);
    say_each(capture->plan->gaps);
    Bar bar = {0};
    const Settings limits = {.passes = capture->scene->settings.passes};
    SessionState state = session_run(render, &limits, arguments->began, watch,
                                     !quiet && isatty(STDERR_FILENO) ? &bar : NULL, error);
    bar_erase(&bar);
    if (state == SESSION_REFUSED)
        return false;
    g_autoptr(GPtrArray) faults = render_faults(render);
    say_each(faults);
    interrupt_hold();
    bool written = capture_write(capture, render, error);
    interrupt_release();
    if (written)
        report(capture, quiet);
    return written;
}

static Status verify(const Capture *capture, const Arguments *arguments, GError **error) {
    g_autoptr(GPtrArray) differences = capture_verify(capture, error);
    if (!differences)
        return STATUS_REFUSED;
    say_each(differences);
    if (differences->len || !argument(arguments, "--quiet"))
        say("%s is %s", capture->file, differences->len ? "void" : "intact, and of this scene and build");
    return differences->len ? STATUS_CHECK_FAILED : STATUS_DONE;
}

static bool check_options(const Arguments *arguments, GError **error) {
    g_autofree const char **outputs = argument_list(arguments, "--output");
    if (argument(arguments, "--time"))
        return refuse(error, "--time: a capture has an exact number of passes; use --spp");
    if (g_strv_length((char **)outputs) + (argument(arguments, "--verify") != NULL) != 1)
        return refuse(error, "capture needs one -o FILE.exr, or else --verify FILE.exr");
    return !*outputs || capture_check(*outputs, error);
}

/* Unless the user asks for it, no pixel gets more samples than another. */
static bool sample_evenly(Tree *tree, GError **error) {
    const cJSON *render = cJSON_GetObjectItemCaseSensitive(tree->root, "render");
    return cJSON_GetObjectItemCaseSensitive(render, "adaptive") || (render && !cJSON_IsObject(render)) ||
           tree_set(tree, "render.adaptive=false", "capture", error);
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    unsigned threads = 0;
    if (!argument_whole(arguments, "--threads", 0, MOST_THREADS, &threads, error) ||
        !check_options(arguments, error))
        return STATUS_REFUSED;
    g_autoptr(Input) input = input_read(arguments, error);
    if (!input || !input_ignore_noise(input, arguments, error) || !sample_evenly(input->tree, error) ||
        !input_build(input, arguments, registry, error))
        return STATUS_REFUSED;
    input->scene->settings.shown = false;
    const char *output = argument(arguments, "--output");
    g_autoptr(Capture) capture =
        capture_new(output ? output : argument(arguments, "--verify"), argument(arguments, "--case"),
                    input->scene, input->plan, registry, error);
    if (capture && !output)
        return verify(capture, arguments, error);
    return capture && make(capture, arguments, threads, error) ? STATUS_DONE : STATUS_REFUSED;
}

const Command capture_command = {"capture",
                                 "SCENE",
                                 "Render a raw reference image, with a record of how it was made",
                                 {options, scene_options},
                                 run};
