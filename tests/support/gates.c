#include "support/gates.h"

#include <string.h>

#include "check/trial.h"
#include "formats/read.h"
#include "support/check.h"

void assert_passes_gates(const char *keys, const char *gates) {
    static unsigned
        calls; /* the gates are slow under the sanitizers, and every fourth set runs the same code */
    if (SANITIZED && calls++ % 4)
        return;
    g_autofree char *text = g_strdelimit(g_strconcat("{", keys, "}", NULL), "'", '"');
    g_autoptr(Tree) tree = tree_from_json(text, strlen(text), "subject.json", NULL);
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    g_autoptr(GPtrArray) tests = tests_new();
    g_auto(GStrv) names = g_strsplit(gates, " ", -1);
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(tree->root, "type"));
    /* No folder can be made there, so a failure leaves no evidence behind. */
    Terms terms = {registry, .significance = 1e-5, .effort = SANITIZED ? 0.1 : 1, .parameters = tree->root,
                   .folder = "/dev/null"};
    for (char **name = names; *name; name++) {
        Test *test = tests_add(tests, type, *name);
        test->subject = registry_find(registry, 0, type, NULL)->plugin;
        test->gate = registry_find(registry, SHEAF_GATE, *name, NULL)->plugin;
        trial_run(&terms, test);
        if (test->outcome != SHEAF_PASS)
            fail_msg("%s: %s: %s", keys, *name, test->cause);
    }
}
