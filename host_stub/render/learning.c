#include "render/learning.h"

#include "render/turn.h"

/* Samples stay stratified only while the memory stands still, so later it learns from ever fewer passes. */
enum { EAGER_PASSES = 4 };

typedef struct {
    sheaf_memory *memory; /* NULL if its walker keeps none */
    bool first;           /* of the shares with that memory */
    GPtrArray *notes;     /* of GByteArray, by strip */
} Pupil;

struct Learning {
    Recollection *recollection;
    unsigned count;
    Pupil pupils[]; /* by share */
};

static const sheaf_object *walker_at(const Render *render, unsigned share) {
    return g_array_index(render->plan->shares, Share, share).walker;
}

static const sheaf_keeper *keeper_at(const Render *render, unsigned share) {
    return walker_at(render, share) ? walker_of(walker_at(render, share))->keeper : NULL;
}

static void free_notes(void *notes) {
    if (notes)
        g_byte_array_unref(notes);
}

void learning_free(Learning *learning) {
    for (unsigned k = 0; k < learning->count; k++)
        g_clear_pointer(&learning->pupils[k].notes, g_ptr_array_unref);
    recollection_unref(learning->recollection);
    g_free(learning);
}

static bool enrol(const Render *render, Learning *learning, unsigned share, GError **error) {
    const sheaf_keeper *keeper = keeper_at(render, share);
    Pupil *pupil = &learning->pupils[share];
    for (unsigned k = 0; k < share; k++)
        if (learning->pupils[k].memory && g_str_equal(keeper_at(render, k)->format, keeper->format))
            pupil->memory = learning->pupils[k].memory;
    pupil->first = !pupil->memory;
    if (pupil->first)
        pupil->memory =
            recollection_open(learning->recollection, keeper, walker_at(render, share)->self, error);
    pupil->notes = g_ptr_array_new_with_free_func(free_notes);
    g_ptr_array_set_size(pupil->notes, (gint)film_strips(render->film));
    return pupil->memory;
}

bool render_remember(Render *render, Recollection *recollection, GError **error) {
    const unsigned count = render->plan->shares->len;
    g_clear_pointer(&render->learning, learning_free);
    Learning *learning = render->learning = g_malloc0(sizeof *learning + count * sizeof(Pupil));
    learning->recollection = recollection_ref(recollection);
    learning->count = count;
    for (unsigned k = 0; k < count; k++)
        if (keeper_at(render, k) && !enrol(render, learning, k, error))
            return false;
    return true;
}

static bool is_lesson(uint64_t pass) {
    return pass < EAGER_PASSES || !(pass & (pass + 1));
}

uint64_t learning_next_lesson(const Render *render) {
    uint64_t pass = render->passes;
    for (unsigned k = 0; k < render->learning->count; k++)
        if (render->learning->pupils[k].memory)
            return is_lesson(pass) ? pass : (UINT64_C(1) << g_bit_storage(pass)) - 1;
    return UINT64_MAX;
}

sheaf_memory *learning_memory(const Render *render, unsigned share) {
    return render->learning->pupils[share].first ? render->learning->pupils[share].memory : NULL;
}

void learning_equip(const Render *render, unsigned share, size_t strip, Task *task) {
    const Pupil *pupil = &render->learning->pupils[share];
    task->memory = pupil->memory;
    if (pupil->memory && is_lesson(render->passes))
        task->notes = pupil->notes->pdata[strip] = g_byte_array_new();
}

bool learning_fits(Render *render) {
    size_t bytes = 0;
    for (unsigned k = 0; k < render->learning->count; k++) {
        const Pupil *pupil = &render->learning->pupils[k];
        bytes += pupil->first ? pupil->memory->length : 0;
        for (guint strip = 0; pupil->notes && strip < pupil->notes->len; strip++)
            bytes += pupil->notes->pdata[strip] ? ((const GByteArray *)pupil->notes->pdata[strip])->len : 0;
    }
    return limits_store(&render->limits, STORE_LEARNT, bytes);
}

void learning_end_pass(Render *render, bool finished) {
    for (unsigned k = 0; k < render->learning->count; k++) {
        const Pupil *pupil = &render->learning->pupils[k];
        for (guint strip = 0; pupil->notes && strip < pupil->notes->len; strip++) {
            g_autoptr(GByteArray) notes = g_steal_pointer(&pupil->notes->pdata[strip]);
            limits_consult(&render->limits);
            if (!notes || !finished || render->limits.cancelled)
                continue;
            keeper_at(render, k)->learn(walker_at(render, k)->self, pupil->memory, notes->data, notes->len);
            pupil->memory->generation++;
        }
    }
}

bool render_could_remember(const Render *render) {
    for (guint k = 0; k < render->plan->layers->len; k++) {
        const Layer *layer = render->plan->layers->pdata[k];
        for (guint part = 0; part < layer->parts->len; part++)
            if (walker_of(layer_part(layer, part)) && walker_of(layer_part(layer, part))->keeper)
                return true;
    }
    return false;
}

GPtrArray *render_memories(const Render *render) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (unsigned k = 0; k < render->learning->count; k++) {
        if (!render->learning->pupils[k].first)
            continue;
        char line[256] = "";
        if (keeper_at(render, k)->describe)
            keeper_at(render, k)->describe(render->learning->pupils[k].memory, line, sizeof line);
        g_ptr_array_add(lines, g_strdup_printf("memory of %s: %s", walker_at(render, k)->plugin->name, line));
    }
    return lines;
}
