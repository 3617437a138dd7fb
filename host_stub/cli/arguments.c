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

/* Returns how many words the option takes, or 0. `spare` becomes the index of the last further value. */
static int read_option(Arguments *arguments, char *const *words, const Option *const *tables, guint *spare,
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
    int used = 1 + apart;
    while (apart && g_str_has_suffix(option->value, "...") && words[used] && *words[used] != '-') {
        given.value = words[used++];
        *spare = arguments->options->len;
        g_array_append_val(arguments->options, given);
    }
    return used;
}

Arguments *arguments_parse(char *const *words, const Option *const *tables, GError **error) {
    g_autoptr(Arguments) arguments = g_new0(Arguments, 1);
    arguments->options = g_array_new(false, false, sizeof(Given));
    arguments->operands = g_ptr_array_new();
    bool options_ended = false;
    guint spare = 0;
    for (int used = 0; *words; words += used) {
        used = 1;
        if (options_ended || **words != '-')
            g_ptr_array_add(arguments->operands, *words);
        else if (g_str_equal(*words, "--"))
            options_ended = true;
        else
            used = read_option(arguments, words, tables, &spare, error);
        if (!used)
            return NULL;
    }
    if (spare && !arguments->operands->len) { /* as in "--strategy a b SCENE" */
        g_ptr_array_add(arguments->operands, (char *)g_array_index(arguments->options, Given, spare).value);
        g_array_remove_index(arguments->options, spare);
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

bool argument_whole(const Arguments *arguments, const char *name, unsigned least, unsigned most,
                    unsigned *value, GError **error) {
    const char *text = argument(arguments, name);
    guint64 number = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return refuse(error, "%s: \"%s\" is not a whole number from %u to %u", name, text, least, most);
    *value = (unsigned)number;
    return true;
}

bool argument_number(const Arguments *arguments, const char *name, double low, double high, bool whole,
                     double *value, GError **error) {
    const char *text = argument(arguments, name);
    char *end = NULL;
    if (!text)
        return true;
    *value = g_ascii_strtod(text, &end);
    if (end != text && !*end && *value >= low && *value <= high && (!whole || *value == (guint32)*value))
        return true;
    return refuse(error, "%s: \"%s\" is not a %snumber from %.10g to %.10g", name, text,
                  whole ? "whole " : "", low, high);
}

bool option_is_hidden(const Option *const *tables, const Option *option) {
    return find_option(tables, option->name, NULL) != option;
}

void options_print(const Option *const *tables) {
    for (const Option *const *table = tables; *table; table++) {
        for (const Option *option = *table; option->name; option++) {
            if (option_is_hidden(tables, option))
                continue;
            g_autofree char *form =
                g_strconcat(option->alias ? option->alias : "  ", option->alias ? ", " : "  ", option->name,
                            " ", option->value, NULL);
            printf("  %-24s %s\n", form, option->help);
        }
    }
}
