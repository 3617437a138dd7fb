#include "base/message.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 64, MOST_LISTED = 24 };

bool refuse(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("sheaf"), 0, format, arguments));
    va_end(arguments);
    return false;
}

/* Separators of lines, and the marks that turn the text after them round. */
static bool moves_text(gunichar character) {
    return (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

char *printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(shown, "\\x%02x", character);
        else if (moves_text(character))
            g_string_append_printf(shown, "\\u%04x", character);
        else
            g_string_append_unichar(shown, character);
    }
    return g_string_free(shown, false);
}

char *printable_lines(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = printable(raw);
    }
    return g_strjoinv("\n", lines);
}

static _Thread_local Listener listener;

Listener say_to(Listener next) {
    Listener before = listener;
    listener = next;
    return before;
}

void say(const char *format, ...) {
    g_autofree char *line = FORMATTED(format);
    g_autofree char *shown = printable(line);
    if (listener.hear)
        listener.hear(shown, listener.data);
    else
        (void)fprintf(stderr, "sheaf: %s\n", shown);
}

void say_each(const GPtrArray *lines) {
    for (guint i = 0; i < lines->len; i++)
        say("%s", (const char *)lines->pdata[i]);
}

char *name_composed(const char *name) {
    return g_utf8_validate(name, -1, NULL) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : g_strdup(name);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_COMPARED);
    size_t columns = strnlen(b, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replaced = cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            cost[i][j] = MIN(replaced, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

char *suggestion(const char *name, const char *const *known) {
    const char *nearest = NULL;
    size_t least = strlen(name) / 2 + 1;
    GString *list = g_string_new(known[0] ? "; known: " : "; there are none");
    for (size_t i = 0; known[i]; i++) {
        size_t distance = edit_distance(name, known[i]);
        if (distance < least) {
            least = distance;
            nearest = known[i];
        }
        if (i <= MOST_LISTED)
            g_string_append_printf(list, "%s%s", i ? ", " : "", i < MOST_LISTED ? known[i] : "...");
    }
    if (nearest)
        g_string_printf(list, "; did you mean \"%s\"?", nearest);
    return g_string_free(list, false);
}
