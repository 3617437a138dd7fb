#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/bar.h"
#include "cli/command.h"
#include "cli/input.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "compare/page.h"
#include "compare/table.h"

enum { DEFAULT_RUNS = 4, DEFAULT_EFFORT = 2, MOST_EFFORT = 1000, MOST_PLANS = 64 };

static const double CHECKPOINT_GROWTH = 1.5; /* in passes */

static const Option options[] = {
    {"--strategy", "PLAN...", "the plans to compare; speed-ups are over the first; may be repeated"},
    {"--time", "SECONDS", "render each plan for this long, shared among its runs"},
    {"--spp", "N", "stop each run after N passes"},
    {"--output", "FILE.html", "also write a page with the table, images and plots", "-o"},
    {"--reference", "IMAGE", "measure against this .exr or .pfm, not against a render of auto"},
    {"--reference-effort", "N", "give the render of auto N times a plan's time; the default is 2"},
    {"--runs", "N", "independent runs for each plan, from 3 to 32; the default is 4"},
    {"--threads", "N", "work on N threads; the default, 0, is one for each core"},
    {"--quiet", NULL, "show no progress", "-q"},
    {NULL},
};

/* One use of the command. */
typedef struct {
    const char *const *plans;
    const char *output, *reference;
    unsigned effort;
    bool quiet;
    Bench bench;
    Settings limits; /* of the current trial */
    const Trial *trial;
    Bar bar;
} Contest;

static bool check_output(const Contest *contest, const char *scene_file, GError **error) {
    const char *output = contest->output;
    if (!has_extension(output, ".html") && !has_extension(output, ".htm"))
        return refuse(error, "cannot write %s: the name must end in .html", output);
    return outputs_check(output, true, scene_file, "the scene itself", error) &&
           outputs_check(output, true, contest->reference, "the reference", error);
}

static bool read_options(Contest *contest, const Arguments *arguments, GError **error) {
    guint count = g_strv_length((char **)contest->plans);
    if (count == 0 || count > MOST_PLANS)
        return refuse(error, "compare needs from 1 to %d plans, as in --strategy path auto", MOST_PLANS);
    if (contest->reference && argument(arguments, "--reference-effort"))
        return refuse(error, "--reference-effort has no use with --reference");
    return argument_whole(arguments, "--threads", 0, MOST_THREADS, &contest->bench.threads, error) &&
           argument_whole(arguments, "--runs", FEWEST_RUNS, MOST_RUNS, &contest->bench.runs, error) &&
           argument_whole(arguments, "--reference-effort", 1, MOST_EFFORT, &contest->effort, error) &&
           (!contest->output || check_output(contest, arguments->operands->pdata[0], error));
}

/* A mistake in the last plan should not cost the renders of the others. */
static bool check_plans(const Contest *contest, Scene *scene, GError **error) {
    if (MIN(scene->view.camera->width, scene->view.camera->height) < LEAST_SIDE)
        return refuse(error, "compare needs an image of at least %dx%d pixels", LEAST_SIDE, LEAST_SIDE);
    for (const char *const *name = contest->plans; *name; name++) {
        scene->settings.strategies = *name;
        g_autoptr(Plan) plan = plan_remake(scene, contest->bench.registry,
                                           &(Handover){.threads = contest->bench.threads}, error);
        if (!plan)
            return false;
    }
    return true;
}

/* From 0 to 1, by whichever limit comes first, after so many more passes of each run. */
static double share_done(const Contest *contest, double more) {
    const Trial *trial = contest->trial;
    double passes = trial->passes + more;
    double seconds = trial->passes ? trial->seconds * passes / trial->passes : 0;
    return fmax(contest->limits.passes ? passes / contest->limits.passes : 0,
                contest->limits.seconds > 0 ? seconds / contest->limits.seconds : 0);
}

static bool proceed(double of_pass, void *data) {
    (void)of_pass, (void)data;
    return !interrupt_asked();
}

/* Returns false if it is interrupted. `comparison`, unless NULL, gets checkpoints. */
static bool run_trial(Contest *contest, Trial *trial, Comparison *comparison, GError **error) {
    bool shows_bar = !contest->quiet && isatty(STDERR_FILENO);
    contest->trial = trial;
    uint32_t checked = 0;
    for (bool last = false; !last && trial_advance(trial, proceed, NULL);) {
        last = share_done(contest, 0.5) > 1; /* whichever count ends nearest to the limit */
        double done = fmin(share_done(contest, 0), 1);
        if (shows_bar)
            bar_draw(&contest->bar, &(Progress){trial->passes, done, trial->seconds * (1 - done) / done});
        if (comparison && (last || trial->passes >= CHECKPOINT_GROWTH * checked)) {
            comparison_checkpoint(comparison, trial, last);
            checked = trial->passes;
        }
    }
    bar_erase(&contest->bar);
    for (unsigned k = 0; k < trial->count; k++)
        if (!render_within_limits(trial->runs[k].render, error))
            return false;
    return !interrupt_asked() || refuse(error, "interrupted; nothing was written");
}

static bool read_reference(const char *file, Comparison *comparison, const Scene *scene, GError **error) {
    g_autoptr(Image) image = image_read(file, error);
    if (!image)
        return false;
    guint32 width = scene->view.camera->width, height = scene->view.camera->height;
    if (image_is_preview(image))
        return refuse(error, "%s: a preview cannot be a reference; use the raw image", file);
    if (image->clipped)
        return refuse(error, "%s: a PNG is clipped and rounded, so it cannot be a reference; use EXR or PFM",
                      file);
    if (image->width != width || image->height != height)
        return refuse(error, "the sizes differ: %s is %ux%u, and the scene is %ux%u", file, image->width,
                      image->height, width, height);
    g_autofree char *name = g_path_get_basename(file);
    return comparison_refer_to_image(comparison, name, g_steal_pointer(&image), error);
}

static bool render_reference(Contest *contest, Comparison *comparison, GError **error) {
    contest->limits = comparison->settings;
    contest->limits.seconds *= contest->effort;
    contest->limits.passes = (uint32_t)MIN((guint64)contest->limits.passes * contest->effort, G_MAXINT32);
    g_autoptr(Trial) trial = trial_new(&contest->bench, "auto", 0, error);
    if (!trial) {
        g_prefix_error(error, "cannot render a reference, so give one with --reference: ");
        return false;
    }
    if (!contest->quiet)
        say("rendering the reference");
    return run_trial(contest, trial, NULL, error) &&
           comparison_refer_to_trial(comparison, "auto", trial, error);
}

static bool render_plans(Contest *contest, Comparison *comparison, GError **error) {
    contest->limits = comparison->settings;
    for (unsigned k = 0; contest->plans[k]; k++) {
        if (!contest->quiet)
            say("rendering %s", contest->plans[k]);
        g_autoptr(Trial) trial = trial_new(&contest->bench, contest->plans[k], k + 1, error);
        comparison_begin_plan(comparison, contest->plans[k]);
        if (!trial || !run_trial(contest, trial, comparison, error))
            return false;
        if (contest->limits.seconds > 0 && trial->passes == 1 &&
            trial->seconds > 1.2 * contest->limits.seconds)
            say("one pass in each run took %.3g s, so the times are not equal; raise --time or lower "
                "--resolution",
                trial->seconds);
    }
    return true;
}

static void append_word(GString *line, const char *word) {
    bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./=_")];
    g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(line, " %s", quoted);
}

/* Without folders, since a page is for publishing and they may tell who made it. */
static char *command_line(const Arguments *arguments, const Comparison *comparison) {
    GString *line = g_string_new("sheaf compare");
    append_word(line, comparison->scene_file);
    for (guint i = 0; i < arguments->options->len; i++) {
        const Given *given = &g_array_index(arguments->options, Given, i);
        bool file =
            g_strv_contains((const char *[]){"--output", "--reference", "--plugins", NULL}, given->name);
        g_autofree char *value = file ? g_path_get_basename(given->value) : g_strdup(given->value);
        append_word(line, given->name);
        if (*value)
            append_word(line, value);
    }
    return g_string_free(line, false);
}

static bool write_page(const Contest *contest, const Arguments *arguments, const Comparison *comparison,
                       GError **error) {
    g_autofree char *command = command_line(arguments, comparison);
    g_autoptr(GBytes) page = page_make(comparison, command, error);
    if (!page || !outputs_write(contest->output, true, page, error))
        return false;
    if (!contest->quiet)
        say("wrote %s", contest->output);
    return true;
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    g_autofree const char **plans = argument_list(arguments, "--strategy");
    Contest contest = {
        plans,          argument(arguments, "--output"),        argument(arguments, "--reference"),
        DEFAULT_EFFORT, argument(arguments, "--quiet") != NULL, {.registry = registry, .runs = DEFAULT_RUNS}};
    g_autoptr(Input) input = read_options(&contest, arguments, error) ? input_read(arguments, error) : NULL;
    if (!input || !input_ignore_noise(input, arguments, error) ||
        !input_build(input, arguments, registry, error) || !check_plans(&contest, input->scene, error))
        return STATUS_REFUSED;
    contest.bench.tree = input->tree;
    g_autoptr(Comparison) comparison = comparison_new(&contest.bench, input->scene);
    interrupt_catch();
    bool referred = contest.reference ? read_reference(contest.reference, comparison, input->scene, error)
                                      : render_reference(&contest, comparison, error);
    if (!referred || !render_plans(&contest, comparison, error))
        return STATUS_REFUSED;
    comparison_conclude(comparison);
    table_print(comparison);
    return !contest.output || write_page(&contest, arguments, comparison, error) ? STATUS_DONE
                                                                                 : STATUS_REFUSED;
}

const Command compare_command = {"compare",
                                 "SCENE",
                                 "Render plans for equal times and measure their errors",
                                 {options, scene_options},
                                 run};
