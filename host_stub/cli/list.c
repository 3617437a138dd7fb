#include <stdio.h>

#include "cli/command.h"
#include "cli/roster.h"
#include "registry/module.h"

static const Option options[] = {
    {"--json", NULL, "print an array with an object for each plugin"},
    {NULL},
};

G_GNUC_PRINTF(2, 3) static void print_line(int indent, const char *format, ...) {
    g_autofree char *line = FORMATTED(format);
    g_autofree char *shown = printable(line);
    printf("%*s%s\n", indent, "", shown);
}

static const cJSON *field(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(field(object, key));
}

static void append_value(GString *text, const cJSON *value) {
    if (cJSON_IsNumber(value)) {
        g_string_append_printf(text, "%.7g", value->valuedouble);
    } else if (cJSON_IsArray(value)) {
        for (const cJSON *item = value->child; item; item = item->next)
            g_string_append_printf(text, "%s%.7g", item == value->child ? "[" : ", ", item->valuedouble);
        g_string_append_c(text, ']');
    } else {
        g_string_append(text, cJSON_IsTrue(value) ? "true" : "false");
    }
}

static void print_parameter(const cJSON *parameter) {
    static const char *const parts[][2] = {
        {"minimum", ", at least "}, {"maximum", ", at most "}, {"default", ", default "}};
    g_autoptr(GString) facts = g_string_new(text_of(parameter, "type"));
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!cJSON_IsNull(field(parameter, parts[i][0])))
            append_value(g_string_append(facts, parts[i][1]), field(parameter, parts[i][0]));
    print_line(6, "%s (%s): %s", text_of(parameter, "name"), facts->str, text_of(parameter, "help"));
}

static void print_strategy(const cJSON *strategy) {
    g_autoptr(GString) facts = g_string_new(text_of(strategy, "shape"));
    if (text_of(strategy, "preset"))
        g_string_append_printf(facts, " for %s", text_of(strategy, "preset"));
    g_string_append_printf(facts, ", %s", text_of(strategy, "bias"));
    if (cJSON_IsTrue(field(strategy, "kernel")))
        g_string_append(facts, ", blurs with a kernel");
    if (cJSON_IsTrue(field(strategy, "infinite_variance")))
        g_string_append(facts, ", infinite variance unless mixed");
    if (cJSON_IsTrue(field(strategy, "automatic")))
        g_string_append(facts, ", open to auto");
    const cJSON *needs = field(strategy, "needs");
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, needs)
        g_string_append_printf(facts, "%s%s", item == needs->child ? "; needs " : ", ", item->valuestring);
    print_line(6, "%s", facts->str);
    cJSON_ArrayForEach(item, field(strategy, "claims"))
        print_line(6, "claims \"%s\" (quality %d): %s", text_of(item, "pattern"),
                   field(item, "quality")->valueint, text_of(item, "help"));
}

static void print_plugin(const cJSON *plugin) {
    print_line(2, "%s: %s", text_of(plugin, "name"), text_of(plugin, "help"));
    if (cJSON_IsFalse(field(plugin, "installed")))
        print_line(6, "from %s", text_of(plugin, "file"));
    if (field(plugin, "shape"))
        print_strategy(plugin);
    const cJSON *parameter = NULL;
    cJSON_ArrayForEach(parameter, field(plugin, "parameters"))
        print_parameter(parameter);
}

static void print_text(const cJSON *roster, const Registry *registry) {
    const char *kind = "";
    const cJSON *plugin = NULL;
    cJSON_ArrayForEach(plugin, roster) {
        if (!g_str_equal(kind, text_of(plugin, "kind")))
            printf("%s%s plugins:\n", *kind ? "\n" : "", text_of(plugin, "kind"));
        kind = text_of(plugin, "kind");
        print_plugin(plugin);
    }
    printf("\ninstruction set: %s\nfolders searched:\n", module_isa(NULL));
    for (guint i = 0; i < registry->folders->len; i++)
        print_line(2, "%s", (const char *)registry->folders->pdata[i]);
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    (void)error;
    cJSON *roster = roster_of(registry);
    if (argument(arguments, "--json")) {
        char *text = cJSON_Print(roster);
        puts(text);
        cJSON_free(text);
    } else {
        print_text(roster, registry);
    }
    cJSON_Delete(roster);
    return STATUS_DONE;
}

const Command list_command = {
    "list", "", "Show the plugins that load, with their parameters", {options}, run};
