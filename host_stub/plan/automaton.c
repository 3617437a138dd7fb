#include "plan/automaton.h"

#include <string.h>

enum { MOST_STATES = 20000, REQUIRED = 2 }; /* the first two patterns bound the universe */

/* A state is the set of positions in each pattern. */
typedef struct {
    GArray *patterns;
    GPtrArray *states;   /* of GBytes */
    GHashTable *numbers; /* by state */
} Subsets;

static uint16_t number_of(Subsets *subsets, const Positions *positions) {
    GBytes *state = g_bytes_new(positions, subsets->patterns->len * sizeof *positions);
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(subsets->numbers, state, NULL, &number)) {
        g_bytes_unref(state);
        return (uint16_t)GPOINTER_TO_UINT(number);
    }
    g_hash_table_insert(subsets->numbers, state, GUINT_TO_POINTER(subsets->states->len));
    g_ptr_array_add(subsets->states, state);
    return (uint16_t)(subsets->states->len - 1);
}

static const Positions *positions_of(const Subsets *subsets, unsigned state) {
    return g_bytes_get_data(subsets->states->pdata[state], NULL);
}

static const Pattern *pattern_of(const Subsets *subsets, unsigned k) {
    return &g_array_index(subsets->patterns, Pattern, k);
}

static uint16_t step(Subsets *subsets, unsigned state, unsigned event) {
    g_autofree Positions *reached = g_new(Positions, subsets->patterns->len);
    for (unsigned k = 0; k < subsets->patterns->len; k++) {
        reached[k] = pattern_step(pattern_of(subsets, k), positions_of(subsets, state)[k], event);
        if (k < REQUIRED && !reached[k])
            return 0;
    }
    return number_of(subsets, reached);
}

static bool is_whole(const Subsets *subsets, unsigned state) {
    const Positions *at = positions_of(subsets, state);
    return (at[0] & pattern_of(subsets, 0)->last) && (at[1] & pattern_of(subsets, 1)->last);
}

static void add_first_states(Subsets *subsets, bool from_light) {
    g_autofree Positions *positions = g_new0(Positions, subsets->patterns->len);
    number_of(subsets, positions);
    for (unsigned k = 0; k < subsets->patterns->len; k++)
        positions[k] =
            from_light ? PATTERN_START : pattern_step(pattern_of(subsets, k), PATTERN_START, SHEAF_EYE);
    number_of(subsets, positions);
}

static void free_examples(char **examples, unsigned count) {
    for (unsigned state = 0; state < count; state++)
        g_free(examples[state]);
    g_free(examples);
}

static char *extended(const char *path, unsigned event, bool from_light) {
    const char letter[] = {EVENT_LETTERS[event], 0};
    return from_light ? g_strconcat(path, letter, NULL) : g_strconcat(letter, path, NULL);
}

/* Lengthens one path for each state, event by event, until none reaches a state for the first time. */
static void find_examples(Automaton *automaton, const Subsets *subsets, const Universe *universe,
                          bool from_light) {
    unsigned count = automaton->count;
    g_autofree bool *seen = g_new0(bool, count);
    char **paths = g_new0(char *, count);
    paths[SHEAF_START] = g_strdup(from_light ? "" : "E");
    bool growing = true;
    for (unsigned length = from_light ? 1 : 2; growing && length <= universe->max_depth + 2; length++) {
        char **longer = g_new0(char *, count);
        bool deep_enough = length >= universe->min_depth + 2;
        growing = false;
        for (unsigned state = 1; state < count; state++) {
            for (unsigned event = 0; paths[state] && event < SHEAF_EVENT_COUNT; event++) {
                unsigned next = automaton->next[state][event];
                if (!next || seen[next] || longer[next])
                    continue;
                longer[next] = extended(paths[state], event, from_light);
                seen[next] = deep_enough;
                growing = true;
                if (deep_enough && is_whole(subsets, next))
                    automaton->example[next] = g_strdup(longer[next]);
            }
        }
        free_examples(paths, count);
        paths = longer;
    }
    free_examples(paths, count);
}

static GArray *oriented_patterns(const Universe *universe, const GArray *patterns, bool from_light) {
    GArray *all = g_array_new(false, false, sizeof(Pattern));
    Pattern any_path;
    pattern_compile(universe->fog_is_lit ? "([PFAGU] | [UH] O | H [SD]) [SD]* E | K E"
                                         : "[PFAGU] [SDO]* N? E | H ([SDO]+ N? | N) E | K E",
                    &any_path, NULL);
    g_array_append_val(all, any_path);
    g_array_append_val(all, universe->filter);
    g_array_append_vals(all, patterns->data, patterns->len);
    for (unsigned k = 0; k < all->len && !from_light; k++)
        g_array_index(all, Pattern, k) = pattern_reversed(&g_array_index(all, Pattern, k));
    return all;
}

Automaton *automaton_new(const Universe *universe, const GArray *patterns, bool from_light, GError **error) {
    g_autoptr(GArray) all = oriented_patterns(universe, patterns, from_light);
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GArray) table = g_array_new(false, false, sizeof(uint16_t[16]));
    Subsets subsets = {all, states, numbers};
    add_first_states(&subsets, from_light);
    for (unsigned state = 0; state < states->len; state++) {
        if (states->len > MOST_STATES) {
            refuse(error, "the classes of paths are too intricate: they need over %d states", MOST_STATES);
            return NULL;
        }
        uint16_t next[16] = {0};
        for (unsigned event = 0; event < SHEAF_EVENT_COUNT; event++)
            next[event] = universe->events & SHEAF_BIT(event) ? step(&subsets, state, event) : 0;
        g_array_append_vals(table, next, 1);
    }
    Automaton *automaton = g_new(Automaton, 1);
    *automaton = (Automaton){states->len, g_array_steal(table, NULL), g_new0(char *, states->len)};
    find_examples(automaton, &subsets, universe, from_light);
    return automaton;
}

void automaton_free(Automaton *automaton) {
    free_examples(automaton->example, automaton->count);
    g_free(automaton->next);
    g_free(automaton);
}

sheaf_ownership automaton_ownership(const Automaton *automaton, const bool *owned) {
    uint16_t *ahead = g_new0(uint16_t, 2 * (size_t)automaton->count);
    uint16_t *later = ahead + automaton->count;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned state = automaton->count - 1; state > 0; state--) {
            uint16_t before = later[state];
            for (unsigned event = 0; event < SHEAF_EVENT_COUNT; event++) {
                unsigned next = automaton->next[state][event];
                if (owned[next] || later[next]) {
                    ahead[state] |= SHEAF_BIT(event);
                    later[state] |= SHEAF_BIT(event) | later[next];
                }
            }
            changed |= later[state] != before;
        }
    }
    return (sheaf_ownership){(const uint16_t(*)[16])automaton->next, ahead, later};
}
