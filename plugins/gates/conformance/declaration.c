/* declaration: what a plugin says of itself is whole, and it starts with its defaults. */
#include <sheaf/traits.h>

#include "probes.h"
#include "variants.h"

static sheaf_verdict check_params(const sheaf_plugin *subject) {
    for (const sheaf_param *param = subject->params; param && param->name; param++) {
        bool has_range = param->type != SHEAF_PARAM_BOOL;
        if (!*param->help)
            return FAILED("the parameter \"%s\" has no help", param->name);
        for (size_t k = 0; has_range && k < sheaf_param_numbers(param); k++)
            if (!(param->fallback[k] >= param->minimum && param->fallback[k] <= param->maximum))
                return FAILED("the default of \"%s\", %g, is outside its range", param->name,
                              param->fallback[k]);
    }
    return NO_OBJECTION;
}

/* Other gates go by a preset's own declaration. */
static bool hides_kernel(sheaf_trial *trial, const sheaf_strategy *strategy) {
    for (const char *term = strategy->preset; term && *term && !strategy->kernel;) {
        size_t length = strcspn(term, "+* ");
        Text name = {0};
        append(&name, "%.*s", (int)length, term);
        const sheaf_plugin *part = trial->find(trial, name.at);
        if (part && strategy_of(part) && strategy_of(part)->kernel)
            return true;
        term += length ? length : 1;
    }
    return false;
}

static sheaf_verdict check_strategy(sheaf_trial *trial, const sheaf_plugin *subject) {
    if (hides_kernel(trial, strategy_of(subject)))
        return FAILED("one of its parts has a kernel, so it must declare \"kernel\" too");
    const sheaf_claim *claims = strategy_of(subject)->claims;
    for (const sheaf_claim *claim = claims; claim && claim->pattern; claim++) {
        if (trial->matches(trial, claim->pattern, "") < 0)
            return FAILED("%s", trial->error);
        for (const sheaf_claim *earlier = claims; earlier < claim; earlier++)
            if (!strcmp(earlier->pattern, claim->pattern))
                return FAILED("it claims \"%s\" twice", claim->pattern);
    }
    for (Probe probe = 0; probe < PROBES; probe++) {
        Showing showing;
        show(&showing, trial, subject, probe);
        showing.order.passes = 1;
        if (trial->render(trial, &showing.order))
            return NO_OBJECTION;
    }
    return FAILED("no probe scene renders, so nothing can be tested: %s", trial->error);
}

static sheaf_verdict check_instance(sheaf_trial *trial, const sheaf_plugin *subject) {
    static const char *const unknown[] = {"",
                                          "org.example.none/1",
                                          SHEAF_TRAIT_POINT "0",
                                          SHEAF_TRAIT_PARALLELOGRAM "0",
                                          SHEAF_TRAIT_SMOOTH_DIELECTRIC "0",
                                          SHEAF_TRAIT_HOMOGENEOUS "0"};
    Instance instance;
    if (!instance_make(trial, NULL, false, &instance))
        return FAILED("it does not start; --set gives it parameters: %s", trial->error);
    for (size_t k = 0; subject->trait && k < COUNT(unknown); k++)
        if (subject->trait(instance.self, unknown[k]))
            return FAILED("it has a trait for the unknown id \"%s\"", unknown[k]);
    uint32_t lobes = subject->kind == SHEAF_MATERIAL ? lobes_of(&instance) : 0;
    if (lobes > SHEAF_LOBE_PASS)
        return FAILED("its lobes are %#x, but SHEAF_LOBE_PASS excludes the others", lobes);
    return NO_OBJECTION;
}

static bool applies(const void *self, const sheaf_plugin *subject) {
    (void)self, (void)subject;
    return true;
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    if (!*subject->help || strchr(subject->help, '\n'))
        return FAILED("its help must be one line");
    sheaf_verdict verdict = check_params(subject);
    if (verdict.outcome == SHEAF_PASS && is_no_gate(self, subject))
        verdict =
            is_strategy(self, subject) ? check_strategy(trial, subject) : check_instance(trial, subject);
    return verdict.outcome == SHEAF_PASS ? PASSED("it is whole") : verdict;
}

GATE(declaration, "help, defaults, claims and traits are whole, and the plugin starts", applies, run);
