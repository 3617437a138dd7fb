/* The text of OBJ and MTL files: lines of words, with # for comments and \ to go on. The first failure is
 * kept. */
#ifndef FORMATS_OBJ_LINES_H
#define FORMATS_OBJ_LINES_H

#include "formats/model.h"

typedef struct {
    const char *file;
    GString *text;
    const char *at, *end; /* what is left of the line */
    char *next;           /* where the following line begins */
    unsigned line, next_line, warnings;
    GError *error;
} Lines;

Lines lines_open(const char *file);
void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

/* False at the end, and after a failure. */
bool lines_next(Lines *lines);
void lines_fail(Lines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Only the first few of a file are shown. */
void lines_warn(Lines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Exporters add statements of their own, so one that is not `harmless` is no failure; but it may be misspelt.
 */
void lines_pass_over(Lines *lines, const char *const *harmless);

bool lines_has_more(Lines *lines);
/* Passes the next word if it is this one, in either case. */
bool lines_take(Lines *lines, const char *word);
/* Reads from `least` to `most` finite numbers, and returns how many. */
unsigned lines_numbers(Lines *lines, unsigned least, unsigned most, double *numbers);
/* The caller frees these. The rest may hold spaces and #, and loses any quotes around it. */
char *lines_word(Lines *lines);
char *lines_rest(Lines *lines);
char *lines_name(Lines *lines); /* the rest, as name_composed gives it */

/* mtl.c: adds a file's materials to the model, and to a table of them by name. */
bool mtl_read(const char *file, Model *model, GHashTable *named, GError **error);

#endif
