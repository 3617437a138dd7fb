/* The manual's commands run, and its links lead somewhere. The pages on plugins and embedding need an
 * installation, so install_test.c runs theirs. */
#include <string.h>

#include "support/shell.h"

/* The examples run as they stand, but small and briefly. Other tests run the gates. */
#define SMALL_SHEAF                                       \
    "#!/bin/sh\n"                                         \
    "case \"$*\" in\n"                                    \
    "check*) more=--list ;;\n"                            \
    "ledger*) more='--effort 0.01' ;;\n"                  \
    "*--time*) more='--resolution 12x8 --time 0.05' ;;\n" \
    "*--spp*) more='--resolution 12x8' ;;\n"              \
    "render*) more='--resolution 12x8 --spp 1' ;;\n"      \
    "esac\n"                                              \
    "exec \"$SHEAF\" \"$@\" $more\n"

static GStrv pages(void) {
    g_autofree char *list = g_strdup(must("cd \"$SOURCE\"; ls README.md docs/*.md"));
    return g_strsplit(g_strchomp(list), "\n", -1);
}

static char *text_of(const char *page) {
    g_autofree char *path = g_build_filename(SOURCE_DIR, page, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* The first group of each match. */
static GPtrArray *matches(const char *pattern, const char *text) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

static unsigned run_examples(const char *page) {
    g_autofree char *text = text_of(page);
    g_autoptr(GPtrArray) blocks = matches("^```sh\n((?s:.*?))^```", text);
    unsigned count = 0;
    for (guint k = 0; k < blocks->len; k++) {
        g_autoptr(GPtrArray) lines =
            matches("^(?:time )?((?:mpirun -n 2 |build/)?sheaf .*)", blocks->pdata[k]);
        for (guint i = 0; i < lines->len; i++, count++) {
            const char *line = lines->pdata[i];
            g_autoptr(Process) run =
                shell("export PATH=\"$PWD/build:$PATH\" SHEAF_OIDN=\"$BUILD/test_plugins/mock_denoiser.so\"\n"
                      "mpirun() { mpirun.mpich -launcher fork -hosts localhost \"$@\"; }\n%s",
                      line);
            if (run->status != 0)
                fail_msg("%s: status %d from %s\n%s", page, run->status, line, run->err->str);
        }
    }
    return count;
}

static void its_commands_run(void **state) {
    (void)state;
    put_file("build/sheaf", SMALL_SHEAF);
    put_file("kitchen.pbrt", "WorldBegin LightSource \"infinite\" Translate 0 0 4 Shape \"sphere\"");
    must("chmod +x build/sheaf; ln -s \"$SOURCE/scenes\" .; cp scenes/ball.json .; cp scenes/relight.json "
         "room.json; mkdir json\n"
         "install -D \"$BUILD/test_plugins/sound.so\" shell/build/plugins/shell.so");
    g_auto(GStrv) all = pages();
    unsigned count = 0;
    for (GStrv page = all; *page; page++) {
        must("rm -f *.exr*");
        if (!g_strv_contains((const char *[]){"docs/writing-a-plugin.md", "docs/install.md", NULL}, *page))
            count += run_examples(*page);
    }
    assert_true(count > 45);
}

static void its_run_commands_exist(void **state) {
    (void)state;
    assert_string_equal(
        must(
            "cd \"$SOURCE\"; for name in $(grep -ohP '\\./run \\K[a-z]+' README.md docs/*.md | sort -u); do\n"
            "./run help | grep -q \"^  $name \" || echo $name; done"),
        "");
}

static bool has_heading(const char *text, const char *anchor) {
    g_autoptr(GPtrArray) headings = matches("^#+ (.*)", text);
    for (guint k = 0; k < headings->len; k++) {
        g_autoptr(GString) name = g_string_new(NULL);
        for (const char *at = headings->pdata[k]; *at; at++)
            if (g_ascii_isalnum(*at) || strchr(" -_", *at))
                g_string_append_c(name, (char)(*at == ' ' ? '-' : g_ascii_tolower(*at)));
        if (g_str_equal(name->str, anchor))
            return true;
    }
    return false;
}

static bool leads_somewhere(const char *page, const char *link) {
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *target = *parts[0] ? g_build_filename(folder, parts[0], NULL) : g_strdup(page);
    g_autofree char *path = g_build_filename(SOURCE_DIR, target, NULL);
    g_autofree char *text = parts[1] ? text_of(target) : NULL;
    return parts[1] ? text && has_heading(text, parts[1]) : g_file_test(path, G_FILE_TEST_EXISTS);
}

static void its_links_lead_somewhere(void **state) {
    (void)state;
    g_auto(GStrv) all = pages();
    g_autofree char *readme = text_of("README.md");
    g_autoptr(GString) broken = g_string_new(NULL);
    for (GStrv page = all; *page; page++) {
        g_autofree char *text = text_of(*page);
        g_autoptr(GPtrArray) links = matches("\\]\\((?!https:)([\\w./#-]+)\\)", text);
        for (guint k = 0; k < links->len; k++)
            if (!leads_somewhere(*page, links->pdata[k]))
                g_string_append_printf(broken, "%s: %s\n", *page, (const char *)links->pdata[k]);
        if (g_str_has_prefix(*page, "docs/") && !strstr(readme, *page))
            g_string_append_printf(broken, "README.md does not list %s\n", *page);
    }
    assert_string_equal(broken->str, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(its_commands_run),
        scratch_test(its_run_commands_exist),
        scratch_test(its_links_lead_somewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
