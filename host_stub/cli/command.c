#include "cli/command.h"

static const Option common_options[] = {
    {"--plugins", "DIR", "look for plugins here first; may be repeated"},
    {"--help", NULL, "show this help", "-h"},
    {NULL},
};

const Option **command_options(const Command *command) {
    const Option **tables = g_new0(const Option *, G_N_ELEMENTS(command->options) + 2);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(command->options); i++)
        if (command->options[i])
            tables[count++] = command->options[i];
    tables[count] = common_options;
    return tables;
}
