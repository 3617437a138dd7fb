/* How the host tells users what went wrong. A function that can fail takes a GError and returns false
 * or NULL; the command prints the message and exits with status 2. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include <glib.h>
#include <stdbool.h>

/* In a function like printf, a new string of its format and the arguments after that. */
#define FORMATTED(format)                                 \
    __extension__({                                       \
        va_list rest;                                     \
        va_start(rest, format);                           \
        char *formatted = g_strdup_vprintf(format, rest); \
        va_end(rest);                                     \
        formatted;                                        \
    })

/* Sets the error and returns false. */
bool refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One line on standard error, after "sheaf: ". Control characters in it are shown, not obeyed. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void say_each(const GPtrArray *lines);

typedef struct {
    void (*hear)(const char *line, void *data); /* NULL for standard error */
    void *data;
} Listener;

/* Sends what this thread says to the listener instead, and returns the one before. */
Listener say_to(Listener next);

/* A copy of the text that is safe on a terminal: valid UTF-8 on one line, without control characters. */
char *printable(const char *text);

/* The same, but it keeps the line breaks. */
char *printable_lines(const char *text);

/* A copy of the name in which a letter and its accent are one character, however they were typed. */
char *name_composed(const char *name);

/* The tail of a message about an unknown name: `; did you mean "x"?` if one of the NULL-terminated
 * names is close, else `; known: a, b, c`. The caller frees it. */
char *suggestion(const char *name, const char *const *known);

#endif
