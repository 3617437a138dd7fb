#include "plan/join.h"

/* Adds the row of a camera path that is one event longer than another: the light's half may take that event,
 * and then join the other. The eye itself has no other, and ends on what is `owned`. */
static uint16_t add_row(Join *join, GArray *rows, const Automaton *from_light, unsigned event,
                        const bool *owned, size_t shorter) {
    size_t row = rows->len / join->words;
    join->rows = (uint64_t *)g_array_set_size(rows, rows->len + join->words)->data;
    for (unsigned state = 0; state < from_light->count; state++) {
        unsigned next = from_light->next[state][event];
        uint64_t joins = event == SHEAF_EYE ? owned[next] : join_holds(join, shorter, next);
        join->rows[row * join->words + state / 64] |= joins << (state % 64);
        join->rows[JOIN_ANY_ROW * join->words + state / 64] |= joins << (state % 64);
    }
    return (uint16_t)row;
}

/* Camera paths in one state complete the same light paths, so the first to reach it stands for all. */
const Join *join_new(const Automaton *from_eye, const Automaton *from_light, const bool *owned,
                     GPtrArray *memory) {
    Join *join = g_new(Join, 1);
    *join = (Join){automaton_ownership(from_light, owned), from_light->count / 64 + 1,
                   g_new0(uint16_t, from_eye->count)};
    GArray *rows = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), 2 * join->words);
    g_autofree uint16_t *queue = g_new(uint16_t, from_eye->count);
    size_t queued = 0;
    queue[queued++] = SHEAF_START;
    join->row_of[SHEAF_START] = add_row(join, rows, from_light, SHEAF_EYE, owned, JOIN_NO_ROW);
    for (size_t k = 0; k < queued; k++) {
        for (unsigned event = 0; event < SHEAF_EVENT_COUNT; event++) {
            uint16_t next = from_eye->next[queue[k]][event];
            if (!(SHEAF_ANY_SPECULAR & SHEAF_BIT(event)) || !next || join->row_of[next])
                continue;
            join->row_of[next] = add_row(join, rows, from_light, event, owned, join->row_of[queue[k]]);
            queue[queued++] = next;
        }
    }
    g_ptr_array_add(memory, g_array_free(rows, false));
    g_ptr_array_add(memory, join->row_of);
    g_ptr_array_add(memory, (void *)join->from_light.ahead);
    g_ptr_array_add(memory, join);
    return join;
}
