#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/exhaustion.h"
#include "cli/main.h"
#include "render/session.h"

static const Command *const commands[] = {&render_command, &merge_command,   &capture_command, &plan_command,
                                          &list_command,   &check_command,   &ledger_command,  &new_command,
                                          &diff_command,   &compare_command, &convert_command};

static void print_overview(void) {
    puts("sheaf renders light that glass or water has focused into fog.\n\n"
         "Usage: sheaf COMMAND [OPTION]...\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %s %-*s %s\n", commands[i]->name, 18 - (int)strlen(commands[i]->name),
               commands[i]->operands, commands[i]->help);
    puts("\n\"sheaf COMMAND --help\" lists a command's options, and \"sheaf --version\" the versions.");
}

static void print_version(void) {
    g_autofree char *libraries = session_libraries();
    printf("sheaf %s\nplugin ABI %s\n%s\n", SHEAF_VERSION, ABI_VERSION, libraries);
}

static const Command *find_command(const char *name, GError **error) {
    const char *known[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i]->name))
            return commands[i];
        known[i] = commands[i]->name;
    }
    bool option = *name == '-';
    g_autofree char *hint = suggestion(name, option ? (const char *[]){"--help", "--version", NULL} : known);
    refuse(error, "unknown %s \"%s\"%s", option ? "option" : "command", name, hint);
    return NULL;
}

static bool check_operands(const Command *command, const GPtrArray *given, GError **error) {
    g_auto(GStrv) wanted = g_strsplit(command->operands, " ", -1);
    guint count = g_strv_length(wanted);
    if (given->len < count && *wanted[given->len] != '[')
        return refuse(error, "%s needs %s; see \"sheaf %s --help\"", command->name, wanted[given->len],
                      command->name);
    return given->len <= count || g_str_has_suffix(command->operands, "...") ||
           refuse(error, "unexpected argument \"%s\"; see \"sheaf %s --help\"",
                  (const char *)given->pdata[count], command->name);
}

static Status run_command(const Command *command, char *const *words, GError **error) {
    gint64 began = g_get_monotonic_time();
    g_autofree const Option **tables = command_options(command);
    g_autoptr(Arguments) arguments = arguments_parse(words, tables, error);
    if (!arguments)
        return STATUS_REFUSED;
    arguments->began = began;
    if (argument(arguments, "--help")) {
        printf("Usage: sheaf %s [OPTION]... %s\n%s.\n\n", command->name, command->operands, command->help);
        options_print(tables);
        return STATUS_DONE;
    }
    if (!check_operands(command, arguments->operands, error))
        return STATUS_REFUSED;
    if (command->loads_plugins)
        return command->run(arguments, NULL, error);
    g_autofree const char **folders = argument_list(arguments, "--plugins");
    g_autoptr(Registry) registry = registry_load(folders, error);
    return registry ? command->run(arguments, registry, error) : STATUS_REFUSED;
}

static Status run(char *const *words, GError **error) {
    if (!words[0]) {
        print_overview();
        return STATUS_REFUSED;
    }
    if (g_str_equal(words[0], "--version")) {
        print_version();
        return STATUS_DONE;
    }
    if (g_str_equal(words[0], "--manual"))
        return print_manual(commands, G_N_ELEMENTS(commands));
    if (g_str_equal(words[0], "--complete"))
        return print_completions(commands, G_N_ELEMENTS(commands), words + 1);
    bool help = g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[0]);
    if (help && !words[1]) {
        print_overview();
        return STATUS_DONE;
    }
    const Command *command = find_command(words[help], error);
    return command ? run_command(command, help ? (char *[]){"--help", NULL} : words + 1, error)
                   : STATUS_REFUSED;
}

int sheaf_main(int argc, char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    exhaustion_catch();
    g_autoptr(GError) error = NULL;
    Status status = run(argv + (argc > 0), &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        refuse(&error, "cannot write to standard output: %s", g_strerror(errno));
    if (error)
        say("%s", error->message);
    return error ? STATUS_REFUSED : (int)status;
}
