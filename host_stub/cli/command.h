/* Subcommands. Each has its own file, and a line in main.c's table. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/arguments.h"
#include "registry/registry.h"

typedef enum { STATUS_DONE = 0, STATUS_CHECK_FAILED = 1, STATUS_REFUSED = 2 } Status;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them; one word for each */
    const char *help;
    const Option *options[2]; /* tables, besides the options that all commands take; either may be NULL */
    Status (*run)(const Arguments *arguments, const Registry *registry, GError **error);
} Command;

extern const Command render_command, plan_command, list_command;

#endif
