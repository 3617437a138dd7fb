/* The body of a file is the number of memories, then a Label and the kept bytes of each. */
#include "render/recollection.h"

#include "formats/contents.h"
#include "formats/seal.h"

enum { MOST_MEMORIES = 256 };

static const Seal SEAL = {"sheafmem", 1, "memory"};

typedef struct {
    char format[SHEAF_LONGEST_FORMAT + 1];
    uint64_t name_space, generation, length;
} Label;

typedef struct {
    sheaf_memory memory;
    Label label;
    bool unread; /* since it came from the file */
} Entry;

struct Recollection {
    GPtrArray *entries;
    char *file; /* that it came from, or NULL */
    bool unread;
};

static bool resize(sheaf_memory *memory, size_t length) {
    void *bytes = g_try_realloc(memory->bytes, length);
    if (length && !bytes)
        return false;
    memory->bytes = bytes;
    memory->length = length;
    memory->kept = MIN(memory->kept, length);
    return true;
}

static void entry_free(void *entry) {
    g_free(((Entry *)entry)->memory.bytes);
    g_free(entry);
}

static Entry *add_entry(Recollection *recollection, const Label *label) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){{sizeof entry->memory, (uint32_t)label->generation, .resize = resize}, *label};
    g_ptr_array_add(recollection->entries, entry);
    return entry;
}

Recollection *recollection_new(void) {
    Recollection *recollection = g_rc_box_new0(Recollection);
    recollection->entries = g_ptr_array_new_with_free_func(entry_free);
    return recollection;
}

Recollection *recollection_ref(Recollection *recollection) {
    return g_rc_box_acquire(recollection);
}

static void clear(void *data) {
    Recollection *recollection = data;
    g_ptr_array_unref(recollection->entries);
    g_free(recollection->file);
}

void recollection_unref(Recollection *recollection) {
    g_rc_box_release_full(recollection, clear);
}

GBytes *recollection_encode(const Recollection *recollection) {
    GString *bytes =
        g_string_append_len(seal_begin(&SEAL), (const char *)&recollection->entries->len, sizeof(uint32_t));
    for (guint k = 0; k < recollection->entries->len; k++) {
        const Entry *entry = recollection->entries->pdata[k];
        Label label = entry->label;
        label.generation = entry->memory.generation;
        label.length = MIN(entry->memory.kept, entry->memory.length);
        g_string_append_len(bytes, (const char *)&label, sizeof label);
        g_string_append_len(bytes, entry->memory.bytes, (gssize)label.length);
    }
    return seal_end(bytes);
}

static bool read_entries(Recollection *recollection, Body body) {
    uint32_t count = 0;
    if (!body_read(&body, &count, sizeof count) || count > MOST_MEMORIES)
        return false;
    for (Label label; count && body_read(&body, &label, sizeof label); count--) {
        const void *bytes = body_skip(&body, label.length);
        if (label.format[SHEAF_LONGEST_FORMAT] || !bytes)
            return false;
        Entry *entry = add_entry(recollection, &label);
        entry->memory.bytes = g_memdup2(bytes, label.length);
        entry->memory.kept = entry->memory.length = label.length;
        entry->unread = true;
    }
    return !count && body.at == body.end;
}

static bool decode(Recollection *recollection, const GString *bytes, const char *file, GError **error) {
    Body body;
    return seal_break(&SEAL, bytes->str, bytes->len, file, &body, error) &&
           (read_entries(recollection, body) ||
            refuse(error, "%s: the memory is damaged: its parts do not add up", file));
}

Recollection *recollection_read(const char *file, GError **error) {
    g_autoptr(GString) bytes = contents_read(file, error);
    g_autoptr(Recollection) recollection = recollection_new();
    if (!bytes || !decode(recollection, bytes, file, error))
        return NULL;
    recollection->file = g_strdup(file);
    recollection->unread = recollection->entries->len;
    return g_steal_pointer(&recollection);
}

static Entry *find_entry(const Recollection *recollection, const char *format) {
    for (guint k = 0; k < recollection->entries->len; k++)
        if (g_str_equal(((const Entry *)recollection->entries->pdata[k])->label.format, format))
            return recollection->entries->pdata[k];
    return NULL;
}

sheaf_memory *recollection_open(Recollection *recollection, const sheaf_keeper *keeper, const void *self,
                                GError **error) {
    Label label = {.name_space = keeper->name_space(self)};
    g_strlcpy(label.format, keeper->format, sizeof label.format);
    Entry *entry = find_entry(recollection, label.format);
    if (!entry && recollection->unread) {
        refuse(error, "%s: the memory is another strategy's: it has nothing in the format \"%s\"",
               recollection->file, label.format);
        return NULL;
    }
    entry = entry ? entry : add_entry(recollection, &label);
    if (entry->label.name_space != label.name_space) {
        if (entry->unread) {
            refuse(
                error,
                "%s: the memory is of another scene, or of this one with other meshes or lights; name a new "
                "file to start afresh",
                recollection->file);
            return NULL;
        }
        resize(&entry->memory, 0);
        entry->label = label;
    }
    const char *cause = keeper->open(self, &entry->memory);
    if (cause) {
        refuse(error, "%s: the memory cannot be used: %s", entry->unread ? recollection->file : label.format,
               cause);
        return NULL;
    }
    recollection->unread = entry->unread = false;
    return &entry->memory;
}
