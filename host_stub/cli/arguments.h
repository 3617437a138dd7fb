/* Command lines, read against tables of options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "base/message.h"

typedef struct {
    const char *name;  /* "--output"; NULL ends a table */
    const char *value; /* its placeholder in the help; NULL if it takes none, "X..." if several */
    const char *help;
    const char *alias; /* "-o", or NULL */
} Option;

typedef struct {
    const char *name; /* the option's, as in its table */
    const char *value;
} Given;

/* Strings belong to argv. */
typedef struct {
    GArray *options;     /* of Given, in order */
    GPtrArray *operands; /* of strings */
    gint64 began;        /* the process, as a g_get_monotonic_time() */
} Arguments;

/* Both lists end with NULL. Takes "--name value", "--name=value" and "--" before operands. */
Arguments *arguments_parse(char *const *words, const Option *const *tables, GError **error);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

/* The option's last value, "" if it takes none, or NULL if it was not given. */
const char *argument(const Arguments *arguments, const char *name);

/* Every value of the option, then NULL. The caller frees the array alone. */
const char **argument_list(const Arguments *arguments, const char *name);

/* Leaves `value` alone if the option was not given. */
bool argument_whole(const Arguments *arguments, const char *name, unsigned least, unsigned most,
                    unsigned *value, GError **error);
bool argument_number(const Arguments *arguments, const char *name, double low, double high, bool whole,
                     double *value, GError **error);

/* An option hides any of its name in later tables. */
bool option_is_hidden(const Option *const *tables, const Option *option);

void options_print(const Option *const *tables);

#endif
