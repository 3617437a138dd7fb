/* ladder: how the bias falls with the radius. A kernel keeps the energy and moves it, so the bias is taken by
 * regions. */
#include "oracle.h"
#include "probes.h"

enum { RUNGS = 4 };

static const double WIDEST = 0.8;      /* a good part of a probe's beam */
static const double LEAST_ORDER = 0.4; /* of a consistent strategy */

static bool applies(const void *self, const sheaf_plugin *subject) {
    return is_strategy(self, subject) && strategy_of(subject)->kernel;
}

/* The slope of log bias over log radius, on the first rungs. */
static double fitted_order(const double *bias, int rungs) {
    double covariance = 0;
    double variance = 0;
    for (int rung = 0; rung < rungs; rung++) {
        double centred = (rungs - 1) / 2.0 - rung;
        covariance += centred * log2(bias[rung]);
        variance += centred * centred;
    }
    return covariance / variance;
}

static sheaf_verdict judge(uint32_t declared, const double *bias, int resolved, const char *steps) {
    if (!resolved)
        return PASSED("no bias can be resolved");
    Text order = {0};
    if (resolved > 1)
        append(&order, ", of order %.2f", fitted_order(bias, resolved));
    if (declared == SHEAF_CONSISTENT && resolved == RUNGS && fitted_order(bias + 1, RUNGS - 1) < LEAST_ORDER)
        return FAILED("declared consistent, but the bias stays:%s%s", steps, order.at);
    return PASSED("the bias is%s%s", steps, order.at);
}

static sheaf_verdict climb(sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    double bias[RUNGS] = {0};
    Text steps = {0};
    int rung = 0;
    for (; rung < RUNGS; rung++) {
        Showing showing;
        show(&showing, trial, subject, probe);
        Text radius = {0};
        append(&radius, "render.radius=%g", ldexp(WIDEST, -rung));
        showing.order.changes = (const char *[]){radius.at, "render.shrink=0", NULL};
        showing.order.paths = claims_of(trial, subject)->pattern;
        Comparison comparison = {{showing.order}, .parts = PROBES, .brief = true};
        face_oracle(trial, subject, &comparison);
        comparison.allowance = 0;
        sheaf_verdict verdict = compare(trial, &comparison);
        if (!rung && verdict.outcome == SHEAF_SKIP)
            return verdict;
        if (!comparison.differs || !(comparison.bias > 0))
            break;
        bias[rung] = comparison.bias;
        append(&steps, "%s %.1f %% at %g", rung ? "," : "", 100 * bias[rung], ldexp(WIDEST, -rung));
    }
    return judge(strategy_of(subject)->bias, bias, rung, steps.at);
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    sheaf_verdict verdict = {SHEAF_SKIP};
    for (Probe probe = PROBES; probe-- > 0 && verdict.outcome == SHEAF_SKIP;)
        verdict = climb(trial, subject, probe);
    trial->p = NAN; /* a rung is meant to differ */
    return verdict;
}

GATE(ladder, "the bias falls with the radius as declared, and its order is fitted", applies, run);
