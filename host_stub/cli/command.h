/* Subcommands. Each has its own file, and a line in main.c's table. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/arguments.h"
#include "registry/registry.h"

typedef enum { STATUS_DONE = 0, STATUS_CHECK_FAILED = 1, STATUS_REFUSED = 2 } Status;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them; one word for each, in brackets if optional, with ... if
                             more may follow */
    const char *help;
    const Option *options[2]; /* tables, besides the options that all commands take; either may be NULL */
    Status (*run)(const Arguments *arguments, const Registry *registry, GError **error);
    bool loads_plugins; /* itself, so `registry` is NULL */
} Command;

extern const Command render_command, merge_command, capture_command, plan_command, list_command,
    check_command, ledger_command, new_command, diff_command, compare_command, convert_command;

/* The command's tables of options and the common one, then NULL. The caller frees the array alone. */
const Option **command_options(const Command *command);

/* The man page's section on the commands, in roff. */
Status print_manual(const Command *const *commands, size_t count);

/* For a shell: what the last of the words could become, one to a line. Nothing means a file's name. */
Status print_completions(const Command *const *commands, size_t count, char *const *words);

#endif
