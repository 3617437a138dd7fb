/* The layers of docs/architecture.md: which file may include which. */
#include "support/shell.h"

static const char LIBC[] = "^(complex|float|limits|math|std(arg|bool|def|int|io|lib)|string)\\.h$";

/* NULL without a match. */
static char *first_group(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    GMatchInfo *match = NULL;
    char *group = g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    g_match_info_free(match);
    return group;
}

/* Of a path within the host; -1 if the page does not list its folder. */
static int level_of(const char *page, const char *path) {
    g_autofree char *row =
        g_strdup_printf("^\\| (\\d+) \\| `\\Q%.*s\\E/` \\|", (int)strcspn(path, "/"), path);
    g_autofree char *level = first_group(row, page);
    return level ? (int)g_ascii_strtoll(level, NULL, 10) : -1;
}

static bool host_may_include(const char *page, const char *file, const char *header) {
    if (!strchr(file, '/')) /* the command's `main` */
        return true;
    const int above = level_of(page, file), below = level_of(page, header);
    return below >= 0 && (below < above || strncmp(file, header, strcspn(file, "/") + 1) == 0);
}

/* `line` is FILE:#include HEADER, as grep prints it. */
static bool is_allowed(const char *page, const char *line) {
    g_autofree char *header = first_group("[<\"](.+?)[>\"]", line);
    g_autofree char *file = g_strndup(line, strcspn(line, ":"));
    const bool quoted = line[strcspn(line, "<\"")] == '"';
    if (strstr(header, ".."))
        return g_regex_match_simple("^plugins/[^/]+/[^/]+/[^:]+:.*\"\\.\\./\\w+\\.h\"", line, 0, 0) ||
               g_regex_match_simple("^plugins/gates/[^:]+:.*\"\\.\\./\\w+/\\w+\\.h\"", line, 0, 0);
    if (g_str_has_prefix(file, "plugin_api/"))
        return !quoted && (g_str_has_prefix(header, "sheaf/") || g_regex_match_simple(LIBC, header, 0, 0));
    if (g_str_has_prefix(file, "plugins/"))
        return quoted ? !strchr(header, '/') : level_of(page, header) < 0;
    return quoted || level_of(page, header) >= 0 ? host_may_include(page, file + strlen("host_stub/"), header)
                                                 : true;
}

static char *read_page(void) {
    return g_strdup(must("cat \"$SOURCE/docs/architecture.md\""));
}

static void every_include_keeps_to_the_layers(G_GNUC_UNUSED void **state) {
    g_autofree char *page = read_page();
    g_auto(GStrv) lines =
        g_strsplit(must("cd \"$SOURCE\"; grep -rE '^ *# *include *[<\"]' plugin_api plugins host_stub "
                        "--include='*.[ch]' --include='*.cpp'"),
                   "\n", -1);
    assert_true(g_strv_length(lines) > 1000);
    unsigned breaches = 0;
    for (char **line = lines; **line; line++) {
        if (is_allowed(page, *line))
            continue;
        print_error("%s\n", *line);
        breaches++;
    }
    if (breaches)
        fail_msg("%u includes break the layers of docs/architecture.md", breaches);
}

static void breaches_are_caught(G_GNUC_UNUSED void **state) {
    static const char *const breaches[] = {
        "host_stub/plan/a.c:#include \"render/film.h\"",
        "host_stub/plan/a.c:#include <render/film.h>",
        "host_stub/check/a.c:#include \"compare/error.h\"",
        "host_stub/unlisted/a.c:#include \"base/path.h\"",
        "host_stub/cli/a.c:#include \"../../plugins/strategies/path/path.h\"",
        "plugins/strategies/path/a.c:#include \"../splat/aim.h\"",
        "plugins/gates/corpus/a.c:#include \"../../../host_stub/base/path.h\"",
        "plugins/lights/a.c:#include \"scene/scene.h\"",
        "plugin_api/include/sheaf/a.h:#include <glib.h>",
    };
    g_autofree char *page = read_page();
    for (size_t k = 0; k < G_N_ELEMENTS(breaches); k++)
        if (is_allowed(page, breaches[k]))
            fail_msg("%s is allowed", breaches[k]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_include_keeps_to_the_layers),
                                       cmocka_unit_test(breaches_are_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
