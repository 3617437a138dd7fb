#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/new.h"

/* The first `kept` characters of the word stay, and the candidate must continue the rest. */
static void offer_after(const char *word, size_t kept, const char *candidate) {
    if (g_str_has_prefix(candidate, word + kept))
        printf("%.*s%s\n", (int)kept, word, candidate);
}

static void offer(const char *word, const char *candidate) {
    offer_after(word, 0, candidate);
}

static void ignore(const char *line, void *data) {
    (void)line, (void)data;
}

/* Of any kind if that is 0. A --plugins on the line is not followed: pressing Tab must not run its code. */
static void offer_plugins(const char *word, size_t kept, uint32_t kind) {
    Listener before = say_to((Listener){ignore});
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    say_to(before);
    for (guint i = 0; registry && i < registry->plugins->len; i++) {
        const sheaf_plugin *plugin = ((const Registered *)registry->plugins->pdata[i])->plugin;
        if (!kind || plugin->kind == kind)
            offer_after(word, kept, plugin->name);
    }
}

static void offer_plans(const char *word) {
    size_t kept = strlen(word);
    while (kept && !strchr("+,", word[kept - 1]))
        kept--;
    if (!kept || word[kept - 1] == ',')
        offer_after(word, kept, "auto");
    offer_plugins(word, kept, SHEAF_STRATEGY);
}

static void offer_arguments(const Command *command, const char *previous, const char *word) {
    const char *value = NULL; /* the placeholder of what `previous` takes */
    g_autofree const Option **tables = command_options(command);
    for (const Option **table = tables; *table; table++) {
        for (const Option *option = *table; option->name; option++) {
            if (option_is_hidden(tables, option))
                continue;
            if (*word == '-')
                offer(word, option->name);
            if (g_str_equal(previous, option->name) || g_strcmp0(previous, option->alias) == 0)
                value = option->value;
        }
    }
    if (value && g_str_has_prefix(value, "PLAN"))
        offer_plans(word);
    else if (command == &new_command && g_str_equal(previous, command->name))
        for (const char *const *kind = template_kinds; *kind; kind++)
            offer(word, *kind);
    else if (!value && g_str_equal(command->name, "check"))
        offer_plugins(word, 0, 0);
    else if (!value && command == &ledger_command)
        offer_plugins(word, 0, SHEAF_STRATEGY);
}

Status print_completions(const Command *const *commands, size_t count, char *const *words) {
    guint length = g_strv_length((char **)words);
    for (size_t i = 0; i < count; i++) {
        if (length == 1)
            offer(words[0], commands[i]->name);
        else if (length > 1 && g_str_equal(words[0], commands[i]->name))
            offer_arguments(commands[i], words[length - 2], words[length - 1]);
    }
    if (length == 1 && *words[0] == '-') {
        offer(words[0], "--help");
        offer(words[0], "--version");
    }
    return STATUS_DONE;
}
