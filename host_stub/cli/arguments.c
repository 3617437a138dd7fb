#include "cli/arguments.h"

#include <stdio.h>
#include <string.h>

void arguments_free(Arguments *arguments) {
    g_array_unref(arguments->options);
    g_ptr_array_unref(arguments->operands);
    g_free(arguments);
}

static const Option *find_option(const Option *const *tables, const char *name, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (; *tables; tables++) {
        for (const Option *option = *tables; option->name; option++) {
            if (g_str_equal(name, option->name) || g_strcmp0(name, option->alias) == 0)
                return option;
            g_ptr_array_add(known, (char *)option->name);
        }
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *hint = suggestion(name, (const char *const *)known->pdata);
    refuse(error, "unknown option \"%s\"%s", name, hint);
    return NULL;
}

/* Returns how many words the option takes, or 0. */
static int read_option(Arguments *arguments, char *const *words, const Option *const *tables,
                       GError **error) {
    const char *equals = strchr(words[0], '=');
    g_autofree char *name = g_strndup(words[0], strcspn(words[0], "="));
    const Option *option = find_option(tables, name, error);
    if (!option)
        return 0;
    if (equals && !option->value)
        return refuse(error, "%s takes no value", name);
    bool apart = option->value && !equals;
    if (apart && (!words[1] || g_str_has_prefix(words[1], "--")))
        return refuse(error, "%s needs a value: %s %s", name, name, option->value);
    Given given = {option->name, equals ? equals + 1 : ""};
    if (apart)
        given.value = words[1];
    g_array_append_val(arguments->options, given);
    return 1 + apart;
}

Arguments *arguments_parse(char *const *words, const Option *const *tables, GError **error) {
    g_autoptr(Arguments) arguments = g_new0(Arguments, 1);
    arguments->options = g_array_new(false, false, sizeof(Given));
    arguments->operands = g_ptr_array_new();
    bool options_ended = false;
    for (int used = 0; *words; words += used) {
        used = 1;
        if (options_ended || **words != '-')
            g_ptr_array_add(arguments->operands, *words);
        else if (g_str_equal(*words, "--"))
            options_ended = true;
        else
            used = read_option(arguments, words, tables, error);
        if (!used)
            return NULL;
    }
    return g_steal_pointer(&arguments);
}

const char **argument_list(const Arguments *arguments, const char *name) {
    const char **values = g_new0(const char *, arguments->options->len + 1);
    for (guint i = 0, count = 0; i < arguments->options->len; i++) {
        const Given *given = &g_array_index(arguments->options, Given, i);
        if (g_str_equal(given->name, name))
            values[count++] = given->value;
    }
    return values;
}

const char *argument(const Arguments *arguments, const char *name) {
    g_autofree const char **values = argument_list(arguments, name);
    guint count = g_strv_length((char **)values);
    return count ? values[count - 1] : NULL;
}

void options_print(const Option *const *tables) {
    for (; *tables; tables++) {
        for (const Option *option = *tables; option->name; option++) {
            g_autofree char *form =
                g_strconcat(option->alias ? option->alias : "  ", option->alias ? ", " : "  ", option->name,
                            " ", option->value, NULL);
            printf("  %-24s %s\n", form, option->help);
        }
    }
}
