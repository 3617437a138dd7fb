#include <stdio.h>

#include "cli/command.h"

static void print_roff(const char *before, const char *text, const char *after) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    printf("%s\\&%s%s", before, escaped->str, after);
}

static void print_option(const Option *option) {
    puts(".TP");
    if (option->alias)
        print_roff("\\fB", option->alias, "\\fR, ");
    print_roff("\\fB", option->name, "\\fR");
    if (option->value)
        print_roff(" \\fI", option->value, "\\fR");
    print_roff("\n", option->help, "\n");
}

Status print_manual(const Command *const *commands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        print_roff(".SS sheaf ", commands[i]->name, " ");
        print_roff("", commands[i]->operands, "\n");
        print_roff("", commands[i]->help, ".\n");
        g_autofree const Option **tables = command_options(commands[i]);
        for (const Option **table = tables; *table; table++)
            for (const Option *option = *table; option->name; option++)
                if (!option_is_hidden(tables, option))
                    print_option(option);
    }
    return STATUS_DONE;
}
