/* Every shipped plugin is rendered and passes the cheap gates. The dear ones go where they add most. */
#include "check/fixture.h"
#include "plan/layers.h"

static void assert_passes(const char *subject, const char *gates) {
    g_autoptr(Process) run = sheaf("check %s --effort 0.02 --limit 250 %s", subject, gates);
    assert_status(run, 0);
}

/* In one process, since hundreds of them would take as long to start as to run. */
static void each_plugin_is_exercised(void **state) {
    (void)state;
    assert_passes("--all",
                  SANITIZED ? "--in-process --gate parameters" : "--in-process --gate parameters --effort 1");
    g_autoptr(Process) run = sheaf(
        "check --all --in-process --effort 0.02 --gate declaration --gate lanes --gate finite %s",
        SANITIZED
            ? ""
            : "--gate repeat --gate histogram --gate energy --gate reciprocity --gate power --gate flight");
    assert_status(run, 0);
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    for (guint i = 0; i < registry->plugins->len; i++) {
        const sheaf_plugin *plugin = ((const Registered *)registry->plugins->pdata[i])->plugin;
        g_autofree char *line = g_strdup_printf("pass    %-14s finite ", plugin->name);
        if (plugin->kind != SHEAF_GATE)
            assert_contains(run->out, line);
    }
}

/* The histogram has tested the densities of the other members, and a preset has no code. */
static void walkers_and_kernels_match_the_oracle(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    for (guint i = 0; i < registry->plugins->len; i++) {
        const sheaf_plugin *plugin = ((const Registered *)registry->plugins->pdata[i])->plugin;
        const sheaf_strategy *strategy = plugin->kind == SHEAF_STRATEGY ? strategy_of(plugin) : NULL;
        if (strategy && !strategy->preset && (strategy->walker || strategy->kernel))
            assert_passes(plugin->name, "--gate oracle");
    }
}

static void each_other_gate_passes_somewhere(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    assert_passes("ball-caustic", "--gate limits --gate oracle:3 --gate tail");
    assert_passes("path", "--gate mixture --gate pixels");
    assert_passes("tracer-beam", "--gate ladder --gate limits:2");
    assert_passes("collinear-chain", "--gate oracle");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(each_plugin_is_exercised),
                                       scratch_test(walkers_and_kernels_match_the_oracle),
                                       scratch_test(each_other_gate_passes_somewhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
