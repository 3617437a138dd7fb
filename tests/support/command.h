/* Runs the sheaf command as a user does, in a scratch folder. */
#ifndef TESTS_COMMAND_H
#define TESTS_COMMAND_H

#include <glib.h>
#include <stdbool.h>

#include "support/check.h"

/* A test that runs with a new, empty folder as its working folder. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

/* Makes the folders on the way. */
void put_file(const char *path, const char *text);
void copy_file(const char *from, const char *to);
GBytes *file_bytes(const char *path);

/* The names in a folder, sorted, with a space between them. The caller frees it. */
char *folder_names(const char *folder);

unsigned count_lines(const char *text);

typedef struct {
    GPid pid;
    int errors; /* reads its standard error */
    char *out_file;
    GString *err; /* so far */
    char *out;    /* once it has ended */
    int status;   /* likewise: the exit status, or minus the signal that ended it */
} Process;

/* Starts a line of shell in which $SHEAF is the command. The last command on it should begin with exec. */
Process *process_start(const char *line, bool on_terminal);
/* Reads standard error until the text has appeared. */
void process_await(Process *process, const char *text);
Process *process_finish(Process *process);
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* Runs the command to its end; a shell splits the arguments. */
Process *sheaf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The command, given these arguments, exits with 0; or with 2 and one line that holds the text. */
void assert_succeeds(const char *arguments);
void assert_refuses(const char *arguments, const char *text);

#endif
