/* ladder: how the bias falls with the parameter `radius`. A kernel keeps the energy and moves it, so the
 * bias is taken by regions. */
#include "oracle.h"
#include "probes.h"

enum { RUNGS = 4 };

static const double WIDEST = 0.8;      /* a good part of a probe's beam */
static const double LEAST_ORDER = 0.4; /* of a consistent strategy */

static const sheaf_param *radius_of(const sheaf_plugin *subject) {
    for (const sheaf_param *param = subject->params; param && param->name; param++)
        if (param->type == SHEAF_PARAM_FLOAT && !strcmp(param->name, "radius"))
            return param;
    return NULL;
}

static bool applies(const void *self, const sheaf_plugin *subject) {
    return is_strategy(self, subject) && radius_of(subject);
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
    if (declared == SHEAF_UNBIASED)
        return FAILED("declared unbiased, but the bias is%s%s", steps, order.at);
    if (declared == SHEAF_CONSISTENT && resolved == RUNGS && fitted_order(bias + 1, RUNGS - 1) < LEAST_ORDER)
        return FAILED("declared consistent, but the bias stays:%s%s", steps, order.at);
    return PASSED("the bias is%s%s", steps, order.at);
}

static sheaf_verdict climb(sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    const sheaf_param *param = radius_of(subject);
    double widest = fmin(fmax(WIDEST, 4 * param->fallback[0]), param->maximum);
    double bias[RUNGS] = {0};
    Text steps = {0};
    int rung = 0;
    for (; rung < RUNGS && ldexp(widest, -rung) >= param->minimum; rung++) {
        Showing showing;
        show(&showing, trial, subject, probe);
        Text parameters = {0};
        append(&parameters, "{'radius': %.17g}", ldexp(widest, -rung));
        showing.order.parameters = parameters.at;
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
        append(&steps, "%s %.1f %% at %g", rung ? "," : "", 100 * bias[rung], ldexp(widest, -rung));
    }
    return judge(strategy_of(subject)->bias, bias, rung, steps.at);
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    sheaf_verdict verdict = {SHEAF_SKIP};
    for (Probe probe = PROBES; probe-- > 0 && verdict.outcome == SHEAF_SKIP;)
        verdict = climb(trial, subject, probe);
    return verdict;
}

GATE(ladder, "the bias falls with the radius as declared, and its order is fitted", applies, run);
