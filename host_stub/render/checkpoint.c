/* The body of the file is the head and then named entries: the plan, the state's arrays and the memories. */
#include "render/checkpoint.h"

#include <string.h>

#include "render/state.h"
#include "render/turn.h"

static const Seal SEAL = {"sheafckp", 1, "checkpoint"};

typedef struct {
    char name[SHEAF_LONGEST_FORMAT + 1];
    uint64_t length;
} Label;

/* Before the bytes of a memory. */
typedef struct {
    uint64_t generation, kept;
} Standing;

static void put(GString *bytes, const void *more, size_t length) {
    g_string_append_len(bytes, more, (gssize)length);
}

static void put_label(GString *bytes, const char *name, size_t length) {
    Label label = {.length = length};
    g_strlcpy(label.name, name, sizeof label.name);
    put(bytes, &label, sizeof label);
}

static const sheaf_object *walker_at(const Render *render, unsigned share) {
    return g_array_index(render->plan->shares, Share, share).walker;
}

GBytes *checkpoint_encode(Render *render, const char *signature) {
    render_gather(render);
    CheckpointHead head = {"", render->scene->settings.frame, render->passes, render->balanced};
    memcpy(head.signature, signature, sizeof head.signature);
    GString *bytes = seal_begin(&SEAL);
    put(bytes, &head, sizeof head);
    put_label(bytes, "plan", strlen(render->plan->summary));
    g_string_append(bytes, render->plan->summary);
    g_autoptr(GArray) state = state_of(render);
    for (const Array *array = (Array *)state->data; array < (Array *)state->data + state->len; array++) {
        put_label(bytes, array->name, array_bytes(array));
        put(bytes, array->values, array_bytes(array));
    }
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        const sheaf_memory *memory = learning_memory(render, k);
        if (!memory)
            continue;
        put_label(bytes, walker_of(walker_at(render, k))->keeper->format, sizeof(Standing) + memory->length);
        put(bytes, &(Standing){memory->generation, memory->kept}, sizeof(Standing));
        put(bytes, memory->bytes, memory->length);
    }
    return seal_end(bytes);
}

static bool damaged(const char *file, GError **error) {
    return refuse(error, "%s: the checkpoint is damaged: its parts do not add up", file);
}

bool checkpoint_open(Checkpoint *checkpoint, GBytes *bytes, const char *file, GError **error) {
    CheckpointHead *head = &checkpoint->head;
    checkpoint->file = file;
    return seal_break(&SEAL, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), file,
                      &checkpoint->entries, error) &&
           ((body_read(&checkpoint->entries, head, sizeof *head) && head->passes &&
             head->passes <= G_MAXINT32) ||
            damaged(file, error));
}

/* The next entry, if it has that name. */
static bool take(Body *entries, const char *name, Body *entry) {
    Label label;
    if (!body_read(entries, &label, sizeof label) || strncmp(label.name, name, sizeof label.name) != 0)
        return false;
    entry->at = body_skip(entries, label.length);
    entry->end = entries->at;
    return entry->at;
}

static bool take_array(Body *entries, const Array *array) {
    Body entry;
    return take(entries, array->name, &entry) && body_read(&entry, array->values, array_bytes(array)) &&
           entry.at == entry.end && array_is_in_range(array);
}

static bool take_memory(Body *entries, const sheaf_object *walker, sheaf_memory *memory) {
    const sheaf_keeper *keeper = walker_of(walker)->keeper;
    Body entry;
    Standing standing;
    if (!take(entries, keeper->format, &entry) || !body_read(&entry, &standing, sizeof standing) ||
        !memory->resize(memory, (size_t)(entry.end - entry.at)))
        return false;
    if (memory->length)
        memcpy(memory->bytes, entry.at, memory->length);
    memory->generation = (uint32_t)standing.generation;
    memory->kept = MIN(standing.kept, memory->length);
    return !keeper->is_whole || keeper->is_whole(walker->self, memory);
}

static bool take_state(Body entries, Render *render) {
    g_autoptr(GArray) state = state_of(render);
    for (guint k = 0; k < state->len; k++)
        if (!take_array(&entries, &g_array_index(state, Array, k)))
            return false;
    for (unsigned k = 0; k < render->plan->shares->len; k++)
        if (learning_memory(render, k) &&
            !take_memory(&entries, walker_at(render, k), learning_memory(render, k)))
            return false;
    return entries.at == entries.end;
}

bool checkpoint_restore(const Checkpoint *checkpoint, Render *render, const char *signature, GError **error) {
    const char *file = checkpoint->file;
    if (memcmp(checkpoint->head.signature, signature, SIGNATURE_LENGTH) != 0)
        return refuse(
            error,
            "%s: the checkpoint is of another scene, or the scene, its files or the options have changed; "
            "name a new file to start afresh",
            file);
    Body entries = checkpoint->entries, entry;
    if (!take(&entries, "plan", &entry))
        return damaged(file, error);
    g_autofree char *plan = g_strndup(entry.at, (size_t)(entry.end - entry.at));
    if (!g_str_equal(plan, render->plan->summary))
        return refuse(error,
                      "%s: the checkpoint was begun with the plan %s, and now it is %s; resume with the "
                      "plugins that it had",
                      file, plan, render->plan->summary);
    render->passes = checkpoint->head.passes;
    render->balanced = checkpoint->head.balanced;
    return take_state(entries, render) ||
           refuse(error,
                  "%s: the checkpoint does not fit this render: it is damaged, or a plugin has changed",
                  file);
}
