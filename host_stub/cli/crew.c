#include "cli/crew.h"

#include "capture/signature.h"
#include "cli/frames.h"
#include "cli/interrupt.h"
#include "cli/previewer.h"
#include "formats/read.h"
#include "render/session.h"

/* The leader's words are a frame's number, then GO. END may come in place of either. */
enum { END, GO };

enum { ANSWER_WORDS = 64, MOST_SLICE_MEBIBYTES = 16000 };

typedef struct {
    Part part;
    bool shown;
} Brief;

/* A rank's signature, or else what went wrong there. */
typedef union {
    struct {
        bool failed;
        char text[ANSWER_WORDS * sizeof(uint64_t) - 1];
    };
    uint64_t words[ANSWER_WORDS];
} Answer;

/* Ranks that were each given work of their own must not be taken for a team. */
static char *sign(const Arguments *arguments, const Input *input, GError **error) {
    g_autoptr(GString) more =
        g_string_append(g_string_new(SHEAF_VERSION " " ABI_VERSION " "), input->plan->table);
    for (const char *const *option = (const char *[]){"--output", "--part", "--frames", "--checkpoint", NULL};
         *option; option++)
        g_string_append_printf(more, "\n%s",
                               argument(arguments, *option) ? argument(arguments, *option) : "");
    return signature_of_scene(input->scene, NULL, more->str, error);
}

void crew_call(const Ranks *ranks, unsigned frame) {
    if (ranks->count > 1)
        ranks_pass_word(frame);
}

bool crew_enlist(const Ranks *ranks, const Arguments *arguments, Render *render, const Input *input,
                 Part part, GError **error) {
    if (ranks->count == 1)
        return true;
    if (render_usage(render).mebibytes / ranks->count > MOST_SLICE_MEBIBYTES)
        return refuse(error, "the film is too large for MPI to move between %u ranks; use more, or --part",
                      ranks->count);
    g_autofree char *signature = sign(arguments, input, error);
    if (!signature)
        return false;
    g_autofree Answer *answers = g_new0(Answer, ranks->count);
    ranks_pass_word(GO);
    ranks_broadcast(&(Brief){part, input->scene->settings.shown}, sizeof(Brief));
    ranks_gather((Answer){0}.words, answers->words, ANSWER_WORDS);
    for (unsigned rank = 1; rank < ranks->count; rank++) {
        if (answers[rank].failed)
            return refuse(error, "rank %u: %s", rank, answers[rank].text);
        if (!g_str_equal(answers[rank].text, signature))
            return refuse(error,
                          "rank %u has another scene, other options or another plan than rank 0; "
                          "for separate renders under one launcher, set SHEAF_MPI=off",
                          rank);
    }
    ranks_pass_word(GO);
    team_lead(render, ranks);
    return true;
}

static bool is_unstopped(double done, void *data) {
    (void)done;
    (void)data;
    return !interrupt_asked();
}

/* `failure` may be set already. Returns whether the leader goes on. */
static bool follow_frame(const Ranks *ranks, const Arguments *arguments, const Input *input,
                         GError **failure) {
    g_autofree char *signature = !input || *failure ? NULL : sign(arguments, input, failure);
    if (ranks_pass_word(END) == END)
        return false;
    Brief brief;
    ranks_broadcast(&brief, sizeof brief);
    if (signature)
        input->scene->settings.shown = brief.shown;
    g_autoptr(Render) render =
        signature ? render_new(input->scene, input->plan, input->threads, failure) : NULL;
    Answer answer = {.failed = !render};
    g_strlcpy(answer.text, render ? signature : (*failure)->message, sizeof answer.text);
    ranks_gather(answer.words, NULL, ANSWER_WORDS);
    if (ranks_pass_word(END) == END)
        return false;
    if (brief.part.count)
        render_take_part(render, brief.part);
    team_follow(render, ranks, is_unstopped);
    return true;
}

static bool read_order(const Arguments *arguments, const Ranks *ranks, Input *input, GError **error) {
    FrameRange range;
    Previewer previewer = {0};
    const bool read = argument_whole(arguments, "--threads", 0, MOST_THREADS, &input->threads, error) &&
                      frames_choose(arguments, input->tree, &range, error) &&
                      previewer_open(&previewer, arguments, error) &&
                      previewer_ask_for_layers(&previewer, input->tree, error);
    previewer_clear(&previewer);
    input->threads = input->threads ? input->threads : MIN(ranks->cores, MOST_THREADS);
    input->lasting = read && range.first < range.last;
    return read;
}

static void keep_silent(const char *line, void *data) {
    (void)line;
    (void)data;
}

/* A failure waits until the leader asks, so that it is said once and nobody is left waiting. */
static void follow(const Arguments *arguments, const Ranks *ranks) {
    say_to((Listener){keep_silent});
    interrupt_catch();
    g_autoptr(GError) failure = NULL;
    g_autofree const char **folders = argument_list(arguments, "--plugins");
    g_autoptr(Registry) registry = registry_load(folders, &failure);
    g_autoptr(Input) input = registry ? input_read(arguments, &failure) : NULL;
    if (input)
        read_order(arguments, ranks, input, &failure);
    for (unsigned frame = END; (frame = (unsigned)ranks_pass_word(END)) != END;) {
        if (input && !failure && tree_seek(input->tree, frame, &failure))
            take_build(input, registry, &failure);
        if (!follow_frame(ranks, arguments, input, &failure))
            break;
    }
}

Status crew_run(const Arguments *arguments, Leader *lead, GError **error) {
    Ranks ranks;
    if (!ranks_join(&ranks, error))
        return STATUS_REFUSED;
    Status status = STATUS_DONE;
    if (ranks.rank) {
        follow(arguments, &ranks);
    } else {
        status = lead(arguments, &ranks, error);
        crew_call(&ranks, END);
    }
    ranks_leave(&ranks);
    return status;
}
