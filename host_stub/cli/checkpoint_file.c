#include "cli/checkpoint_file.h"

#include "base/path.h"
#include "capture/signature.h"
#include "cli/outputs.h"

static const double USUAL_PERIOD = 60, LONGEST_PERIOD = 1e7;

static bool check_options(CheckpointFile *file, const Arguments *arguments, GError **error) {
    const char *memory = argument(arguments, "--memory");
    if (!file->name)
        return !argument(arguments, "--checkpoint-every") ||
               refuse(error, "--checkpoint-every needs --checkpoint FILE");
    if (argument(arguments, "--temporal"))
        return refuse(error, "--checkpoint: it cannot keep the history of --temporal");
    if (memory && same_destination(memory, file->name))
        return refuse(error, "cannot write %s: it is named for both the checkpoint and the memory", memory);
    return outputs_check_store(arguments, "--checkpoint", error) &&
           argument_number(arguments, "--checkpoint-every", 0, LONGEST_PERIOD, false, &file->period, error);
}

bool checkpoint_file_open(CheckpointFile *file, const Arguments *arguments, const FrameRange *range,
                          GError **error) {
    *file = (CheckpointFile){argument(arguments, "--checkpoint"), USUAL_PERIOD,
                             argument(arguments, "--quiet"), .began = arguments->began};
    if (!check_options(file, arguments, error))
        return false;
    if (!file->name || !g_file_test(file->name, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(file->name, false, error);
    if (!mapped || !g_mapped_file_get_length(mapped)) /* an empty one is as mktemp leaves it */
        return mapped;
    file->bytes = g_mapped_file_get_bytes(mapped);
    const CheckpointHead *head = &file->found.head;
    return checkpoint_open(&file->found, file->bytes, file->name, error) &&
           ((head->frame >= range->first && head->frame <= range->last) ||
            refuse(
                error,
                "%s: the checkpoint is of frame %u, which is not asked for; name a new file to start afresh",
                file->name, head->frame));
}

void checkpoint_file_close(CheckpointFile *file) {
    g_clear_pointer(&file->bytes, g_bytes_unref);
    g_clear_pointer(&file->signature, g_free);
}

/* The frames before the checkpoint's are skipped, so they must be the ones that were rendered. */
static char *sign(const Scene *scene, const Delivery *delivery, GError **error) {
    const Settings *settings = &scene->settings;
    g_autoptr(GString) more = g_string_new(NULL);
    g_string_printf(more, "part %u/%u", delivery->part.index, delivery->part.count);
    if (settings->frame > delivery->range.first) {
        const cJSON *frame = cJSON_GetObjectItemCaseSensitive(scene->tree->root, "frames");
        g_string_append_printf(more, " from %u by %u passes, %s", delivery->range.first, settings->passes,
                               tree_digest(scene->tree, frame));
    }
    return signature_of_scene(scene, NULL, more->str, error);
}

bool checkpoint_file_resume(CheckpointFile *file, Render *render, const Scene *scene,
                            const Delivery *delivery, GError **error) {
    if (!file->name)
        return true;
    g_autoptr(GBytes) bytes = g_steal_pointer(&file->bytes);
    g_free(file->signature);
    file->signature = sign(scene, delivery, error);
    if (!file->signature || (bytes && !checkpoint_restore(&file->found, render, file->signature, error)))
        return false;
    file->passes = render_passes(render);
    if (bytes && !file->quiet)
        say("resuming from %s, which has %u %s", file->name, file->passes,
            file->passes == 1 ? "pass" : "passes");
    return true;
}

void checkpoint_file_save(CheckpointFile *file, Render *render) {
    if (!file->name || file->passes == render_passes(render))
        return;
    g_autoptr(GBytes) bytes = checkpoint_encode(render, file->signature);
    g_autoptr(GError) error = NULL;
    if (outputs_write(file->name, true, bytes, &error))
        file->passes = render_passes(render);
    else if (!file->failed)
        say("%s; any earlier checkpoint is as it was", error->message);
    file->failed = error;
}

/* A young render saves whenever its age has doubled, so that it never loses more than half. */
void checkpoint_file_tend(CheckpointFile *file, Render *render) {
    if (!file->name || !chore_begin(&file->saving))
        return;
    checkpoint_file_save(file, render);
    chore_end(&file->saving, MIN(file->period, (double)(file->saving.began - file->began) / G_USEC_PER_SEC));
}
