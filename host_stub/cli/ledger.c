/* sheaf ledger: every strategy over an independent oracle, with error bars. */
#include "check/ledger.h"

#include "base/cores.h"
#include "cli/command.h"

static const Option options[] = {
    {"--seed", "N", "of all random numbers; the default is 0"},
    {"--effort", "FACTOR", "scale the work; four times as much halves the error bars"},
    {"--jobs", "N", "make N measurements at a time; the default is one for each core"},
    {"--json", NULL, "print the ledger as JSON"},
    {NULL},
};

static bool enter_subjects(Ledger *ledger, const char *name, GError **error) {
    const Registry *registry = ledger->terms.registry;
    const Registered *named = name ? registry_find(registry, SHEAF_STRATEGY, name, error) : NULL;
    if (name && !named)
        return false;
    for (guint i = 0; i < registry->plugins->len; i++) {
        const Registered *entry = registry->plugins->pdata[i];
        if ((!named || entry == named) && !ledger_enter(ledger, entry->plugin, error))
            return false;
    }
    return ledger->rows->len ||
           refuse(error, "no gate has a row for %s: it is biased, or claims no light of the ledger's scenes",
                  name ? name : "any strategy");
}

static Status run(const Arguments *arguments, const Registry *registry, GError **error) {
    Terms terms = {registry, .significance = LEDGER_LEVEL, .effort = 1, .folder = "sheaf-check"};
    unsigned jobs = usable_cores();
    if (!argument_whole(arguments, "--seed", 0, UINT32_MAX, &terms.seed, error) ||
        !argument_number(arguments, "--effort", 0.01, 1e4, false, &terms.effort, error) ||
        !argument_whole(arguments, "--jobs", 1, 1024, &jobs, error))
        return STATUS_REFUSED;
    g_autoptr(Ledger) ledger = ledger_new(&terms);
    if (!enter_subjects(ledger, arguments->operands->len ? arguments->operands->pdata[0] : NULL, error))
        return STATUS_REFUSED;
    ledger_measure(ledger, jobs);
    bool agrees = ledger_judge(ledger);
    (argument(arguments, "--json") ? ledger_print_json : ledger_print)(ledger);
    return agrees ? STATUS_DONE : STATUS_CHECK_FAILED;
}

const Command ledger_command = {
    "ledger", "[STRATEGY]", "Divide every strategy, or one, by an independent oracle", {options}, run};
