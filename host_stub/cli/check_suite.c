/* From the options of `sheaf check` to a suite, and from its results to a status. */
#include <string.h>

#include "base/cores.h"
#include "base/output.h"
#include "check/report.h"
#include "check/screen.h"
#include "cli/check.h"

/* By Sidak's rule, a thousand tests at this level raise a false alarm in under 1 % of runs. */
static const double SIGNIFICANCE = 1e-5;
static const double PLUGIN_LIMIT = 60, SCENE_LIMIT = 3600; /* seconds */

const Option check_options[] = {
    {"--all", NULL, "check every plugin that is found"},
    {"--gate", "NAME", "run only this gate, or one case of it, as in oracle:2; may be repeated"},
    {"--only", "NAME", "check only this plugin of a file"},
    {"--list", NULL, "list the tests, and run none"},
    {"--json", NULL, "print the results as JSON"},
    {"--junit", "FILE", "also write the results as JUnit XML"},
    {"--folder", "DIR", "keep stored films and evidence here; the default is sheaf-check"},
    {"--store", NULL, "store new films for the regression gate"},
    {"--significance", "P", "the chance that one test fails a correct plugin; the default is 1e-5"},
    {"--effort", "FACTOR", "scale the samples that go into comparing renders; the default is 1"},
    {"--limit", "SECONDS", "for each test; the default is 60, or 3600 on a scene"},
    {"--jobs", "N", "run N tests at a time; the default is one for each core"},
    {"--in-process", NULL, "start no child process, for a debugger"},
    {"--without", "FILE", "do not load this plugin file; may be repeated"},
    {NULL},
};

static bool changes_a_test(const char *name) {
    for (const Option *option = scene_options; option->name; option++)
        if (g_str_equal(name, option->name))
            return true;
    return g_strv_contains(
        (const char *[]){"--plugins", "--without", "--folder", "--store", "--significance", "--effort", NULL},
        name);
}

static void pass_on(Suite *suite, const char *name, const char *value) {
    bool flag = g_str_equal(name, "--store");
    bool joined = g_str_has_prefix(value, "--");
    g_ptr_array_add(suite->options, joined ? g_strconcat(name, "=", value, NULL) : g_strdup(name));
    if (!flag && !joined)
        g_ptr_array_add(suite->options, g_strdup(value));
}

Suite *check_open(const Arguments *arguments, bool on_scene, GError **error) {
    const char *folder = argument(arguments, "--folder");
    const char *junit = argument(arguments, "--junit");
    g_autoptr(Suite) suite = g_new(Suite, 1);
    *suite = (Suite){
        .terms = {.significance = SIGNIFICANCE,
                  .effort = 1,
                  .folder = folder ? folder : "sheaf-check",
                  .store = argument(arguments, "--store") != NULL},
        .subjects = g_ptr_array_new(),
        .gates = g_ptr_array_new(),
        .wanted = argument_list(arguments, "--gate"),
        .options = g_ptr_array_new_with_free_func(g_free),

        .stream = argument(arguments, "--json") ? NULL : stdout,
        .tests = tests_new(),
    };
    double jobs = usable_cores();
    double seed = 0;
    double limit = 0;
    if (!argument_number(arguments, "--significance", 1e-12, 0.5, false, &suite->terms.significance, error) ||
        !argument_number(arguments, "--effort", 0.01, 1e4, false, &suite->terms.effort, error) ||
        !argument_number(arguments, "--limit", 0.001, 1e6, false, &limit, error) ||
        !argument_number(arguments, "--jobs", 1, 1024, true, &jobs, error) ||
        (!on_scene && !argument_number(arguments, "--seed", 0, UINT32_MAX, true, &seed, error)) ||
        (junit && !output_check(junit, error)))
        return NULL;
    suite->jobs = (unsigned)jobs;
    suite->terms.seed = (uint32_t)seed;
    if (limit == 0)
        limit = (on_scene ? SCENE_LIMIT : PLUGIN_LIMIT) * MAX(suite->terms.effort, 1);
    suite->limit = argument(arguments, "--in-process") ? 0 : limit;
    for (guint i = 0; i < arguments->options->len; i++) {
        const Given *given = &g_array_index(arguments->options, Given, i);
        if (changes_a_test(given->name))
            pass_on(suite, given->name, given->value);
    }
    return g_steal_pointer(&suite);
}

void check_close(Suite *suite) {
    g_ptr_array_unref(suite->subjects);
    g_ptr_array_unref(suite->gates);
    g_ptr_array_unref(suite->options);
    g_ptr_array_unref(suite->tests);
    g_free((void *)suite->wanted);
    g_free(suite);
}

Registry *check_load(Suite *suite, const Arguments *arguments, const char *file, GPtrArray *loads,
                     GError **error) {
    g_autofree const char **folders = argument_list(arguments, "--plugins");
    g_autofree const char **without = argument_list(arguments, "--without");
    Screening screening = {file, folders, without, MIN(suite->limit, PLUGIN_LIMIT)};
    Registry *registry = screen_load(&screening, loads, error);
    for (guint i = 0; i < loads->len; i++) {
        Test *test = loads->pdata[i];
        test->replay = suite_command((const char *[]){test->file, "--gate", LOAD_TEST, "--in-process", NULL});
        if (test->outcome == OUTCOME_CRASH) {
            say("skipped %s: %s", test->file, test->cause);
            pass_on(suite, "--without", test->file);
        }
    }
    suite->terms.registry = registry;
    return registry;
}

static bool choose_gate(Suite *suite, const char *test, GError **error) {
    g_autofree char *name = g_strndup(test, strcspn(test, ":"));
    if (g_str_equal(test, LOAD_TEST))
        return true;
    const Registered *found = registry_find(suite->terms.registry, SHEAF_GATE, name, error);
    if (found && suite->terms.scene && !((const sheaf_gate *)found->plugin->table)->takes_scenes)
        return refuse(error, "the gate \"%s\" tests a plugin, not a scene", name);
    if (found && !g_ptr_array_find(suite->gates, found->plugin, NULL))
        g_ptr_array_add(suite->gates, (void *)found->plugin);
    return found != NULL;
}

bool check_choose_gates(Suite *suite, const char *const *usual, GError **error) {
    const char *const *names = *suite->wanted ? suite->wanted : usual;
    const GPtrArray *plugins = suite->terms.registry->plugins;
    for (guint i = 0; !names && i < plugins->len; i++) {
        const sheaf_plugin *plugin = ((const Registered *)plugins->pdata[i])->plugin;
        if (plugin->kind == SHEAF_GATE &&
            (!suite->terms.scene || ((const sheaf_gate *)plugin->table)->takes_scenes))
            g_ptr_array_add(suite->gates, (void *)plugin);
    }
    for (; names && *names; names++)
        if (!choose_gate(suite, *names, error))
            return false;
    return true;
}

static void list_tests(const Suite *suite) {
    for (guint i = 0; i < suite->tests->len; i++) {
        const Test *test = suite->tests->pdata[i];
        g_autofree char *help = printable(test->gate ? test->gate->help : "the file loads, and quickly");
        printf("%-14s %-12s %s\n", test->subject_name, test->name, help);
    }
}

Status check_conclude(Suite *suite, const Arguments *arguments, GError **error) {
    const char *junit = argument(arguments, "--junit");
    suite_pick(suite);
    if (!suite->tests->len) {
        refuse(error, "there is no such test; \"sheaf check --all --list\" shows which gates apply to what");
        return STATUS_REFUSED;
    }
    if (argument(arguments, "--list")) {
        list_tests(suite);
        return STATUS_DONE;
    }
    suite_run(suite);
    if (suite->stream)
        report_totals(suite->stream, suite->tests);
    else
        report_json(suite->tests, &suite->terms);
    if (junit && !report_junit(suite->tests, junit, error))
        return STATUS_REFUSED;
    bool failed = tests_count(suite->tests, SHEAF_FAIL) || tests_count(suite->tests, OUTCOME_CRASH);
    return failed ? STATUS_CHECK_FAILED : STATUS_DONE;
}
