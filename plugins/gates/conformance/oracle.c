/* oracle and mixture: a strategy against estimators that share no code with it. */
#include "oracle.h"

#include <sheaf/walker.h>

#include "ledger.h"
#include "probes.h"
#include "spy.h"

#define ORACLE "naive"

static const double KERNEL_ALLOWANCE = 0.05; /* for a consistent strategy; `ladder` shows that it shrinks */
static const double NOISY = 0.05;            /* a pilot's error bar, at which the spare probe is tried */
static const double TAIL_ALLOWANCE = 0.03;   /* for infinite variance that cannot be tamed */

static void gather_nothing(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self, (void)job, (void)samples;
}

static const sheaf_walker blind = {sizeof(sheaf_walker), gather_nothing};

#define HELPER(name, pattern, shape)                                                                         \
    &(const sheaf_plugin) {                                                                                  \
        sizeof(sheaf_plugin), SHEAF_STRATEGY, name, "part of the oracle", .table = &(const sheaf_strategy) { \
            sizeof(sheaf_strategy), SHEAF_UNBIASED,                                                          \
                .claims = (const sheaf_claim[]){{pattern, 100, "the oracle's"}, {0}}, .walker = &shape,      \
                .distant = true                                                                              \
        }                                                                                                    \
    }

/* A layer that comes first and renders nothing takes its class out of the picture. */
enum { HELPERS = 5 };
static const sheaf_plugin *const helpers[HELPERS] = {
    HELPER("no-hidden-caustics", "[PFU] S+ [DV] .* S E", blind),
    HELPER("only-shared", "L (.* S)? E | [PFU] S .* E", blind),
    HELPER("point-photons", "[PFU] S+ ([DV] .*)? [DV] E", photon_count),
    HELPER("caustic-photons", "L S+ ([DV] .*)? [DV] E", photon_count),
    HELPER(ALL_PHOTONS, "L .* [DV] E", photon_count),
};

/* What an order points to. A trial faces one oracle at a time. */
static struct {
    const sheaf_plugin *plugins[HELPERS + 2];
    Text plan;
} cast;

void face_oracle(sheaf_trial *trial, const sheaf_plugin *subject, Comparison *comparison) {
    const sheaf_strategy *strategy = strategy_of(subject);
    sheaf_order *order = &comparison->subject.order;
    bool itself = !strcmp(trial->on_scene ? strategy->preset : subject->name, ORACLE);
    bool tamed = strategy->infinite_variance && strategy->member;
    memcpy(cast.plugins, helpers, sizeof helpers);
    cast.plugins[HELPERS] = tamed ? spy_on(subject, SPY_TAME) : NULL;
    cast.plan = (Text){0};
    append(&cast.plan, "%s,%s", itself ? "only-shared" : "no-hidden-caustics",
           order->plan ? order->plan : strategy->preset);
    order->plan = cast.plan.at;
    order->plugins = cast.plugins;
    comparison->reference.order = *order;
    /* A user's lamps may be too small for a walk from the eye to hit. */
    const char *plan = trial->on_scene ? "no-hidden-caustics,caustic-photons," ORACLE
                                       : "no-hidden-caustics,point-photons," ORACLE;
    comparison->reference.order.plan = itself ? "only-shared," ALL_PHOTONS : plan;
    comparison->allowance = (strategy->bias == SHEAF_UNBIASED ? 0 : KERNEL_ALLOWANCE) +
                            (strategy->infinite_variance && !tamed ? TAIL_ALLOWANCE : 0);
}

const sheaf_claim *claims_of(sheaf_trial *trial, const sheaf_plugin *subject) {
    static const sheaf_claim everything[] = {{"L .* E", 1, "everything"}, {0}};
    for (int nesting = 0; subject && strategy_of(subject) && nesting < 8; nesting++) {
        const sheaf_strategy *strategy = strategy_of(subject);
        if (strategy->claims && strategy->claims->pattern)
            return strategy->claims;
        Text first = {0};
        const char *name = strategy->preset + strspn(strategy->preset, " ");
        append(&first, "%.*s", (int)strcspn(name, "+ "), name);
        subject = trial->find(trial, first.at);
    }
    return everything;
}

bool claims_path(sheaf_trial *trial, const sheaf_plugin *subject, const char *path) {
    for (const sheaf_claim *claim = claims_of(trial, subject); claim->pattern; claim++)
        if (trial->matches(trial, claim->pattern, path) > 0)
            return true;
    return false;
}

static uint32_t count_claims(const void *self, const sheaf_plugin *subject) {
    (void)self;
    uint32_t count = 0;
    for (const sheaf_claim *claim = strategy_of(subject)->claims; claim && claim->pattern; claim++)
        count++;
    return count ? count : 1;
}

static Comparison claim_on(sheaf_trial *trial, const sheaf_plugin *subject, Showing *showing, Probe probe) {
    show(showing, trial, subject, probe);
    Comparison comparison = {
        {showing->order}, .parts = trial->on_scene ? 1 : PROBES + 1, .siblings = count_claims(NULL, subject)};
    comparison.subject.order.paths = claims_of(trial, subject)[trial->index].pattern;
    face_oracle(trial, subject, &comparison);
    return comparison;
}

/* Most of the work goes to the probe in which the class has the least noise. */
static sheaf_verdict examine_claim(sheaf_trial *trial, const sheaf_plugin *subject) {
    Showing showings[PROBES + 1];
    Comparison comparisons[PROBES + 1] = {claim_on(trial, subject, showings, 0)};
    if (trial->on_scene)
        return compare(trial, comparisons);
    double least = INFINITY;
    Probe calmest = 0;
    for (Probe probe = 0; probe < PROBES || (probe == SKY && least > NOISY); probe++) {
        comparisons[probe] = claim_on(trial, subject, &showings[probe], probe);
        comparisons[probe].may_find_nothing = blurs_fog(subject);
        double error = pilot_error(trial, &comparisons[probe]);
        calmest = error < least ? probe : calmest;
        least = fmin(least, error);
    }
    comparisons[calmest].may_find_nothing = false;
    sheaf_verdict verdict = {0};
    Probe count = calmest == SKY ? PROBES + 1 : PROBES;
    for (Probe k = 0; k < count && verdict.outcome != SHEAF_FAIL; k++) {
        Probe probe = (calmest + k) % count;
        comparisons[probe].brief = k > 0;
        fold(&verdict, probe_name(probe_for(trial, subject, probe)), compare(trial, &comparisons[probe]));
    }
    return verdict;
}

static sheaf_verdict run_oracle(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    sheaf_verdict verdict = examine_claim(trial, subject);
    if (verdict.outcome == SHEAF_FAIL && strategy_of(subject)->bias == SHEAF_BIASED)
        verdict = PASSED("biased, as declared; %s", verdict.cause);
    return sheaf_verdict_of(verdict.outcome, "\"%s\", %s", claims_of(trial, subject)[trial->index].pattern,
                            verdict.cause);
}

GATE(oracle, "each claimed class matches an independent estimate, in all and by regions", is_strategy,
     run_oracle, count_claims, true, ledger_row, ledger_measure);

static bool mixes(const void *self, const sheaf_plugin *subject) {
    const sheaf_strategy *strategy = strategy_of(subject);
    return is_strategy(self, subject) && strategy->walker && strategy->walker->density &&
           strategy->bias != SHEAF_BIASED;
}

/* The partner walks the other way. Between them the class is covered, whatever the subject claims. */
static sheaf_verdict examine_mixed(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                                   Probe probe) {
    if (probe == BULB)
        return SKIPPED("the spot stands for point lights");
    Text plan = {0};
    append(&plan, "%s+%s", subject->name, strategy_of(subject)->walker->gather ? "splat" : "path");
    Comparison comparison = {{*order}, .parts = PROBES - 1, .brief = probe == PANEL};
    comparison.subject.order.plan = plan.at;
    comparison.subject.order.paths = "L ([DV] .*)? [DV] E";
    face_oracle(trial, subject, &comparison);
    return compare(trial, &comparison);
}

static sheaf_verdict run_mixture(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_probes(trial, subject, examine_mixed);
}

GATE(mixture, "a walker's weights and those of another sum to one", mixes, run_mixture);
