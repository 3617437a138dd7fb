/* histogram: a sampler draws what its density says. */
#include "histogram.h"

#include "probes.h"
#include "spy.h"

static const double SPARSE = 10; /* a bin with less variance is pooled */

void histogram_add(Histogram *histogram, bool from_sampler, size_t bin, double p, double q) {
    double chance = p > 0 ? p / (p + q) : 0;
    tally_add(&histogram->surplus[from_sampler], bin < BINS ? from_sampler - chance : 0);
    if (bin < BINS) {
        histogram->drawn[bin] += from_sampler;
        histogram->expected[bin] += chance;
        histogram->variance[bin] += chance * (1 - chance);
    }
}

static double shape_p(const Histogram *histogram) {
    double sum = 0, freedom = 1;
    double pooled = 0, pooled_variance = SPARSE;
    for (size_t bin = 0; bin < BINS; bin++) {
        double surplus = histogram->drawn[bin] - histogram->expected[bin];
        bool sparse = histogram->variance[bin] < SPARSE;
        pooled += sparse ? surplus : 0;
        pooled_variance += sparse ? histogram->variance[bin] : 0;
        sum += sparse ? 0 : surplus * surplus / histogram->variance[bin];
        freedom += !sparse;
    }
    return chi_square_tail(sum + pooled * pooled / pooled_variance, freedom);
}

/* Far more sensitive than the shape to a density that is off by a factor. */
static double mass_p(const Histogram *histogram) {
    const Tally *surplus = histogram->surplus;
    double error = hypot(tally_error(&surplus[0]), tally_error(&surplus[1])) + SPARSE / DRAWS;
    return 2 * normal_tail(fabs(surplus[0].mean + surplus[1].mean) / error);
}

sheaf_verdict histogram_judge(sheaf_trial *trial, const Histogram *histogram, const char *what,
                              double parts) {
    double p = least_of(fmin(shape_p(histogram), mass_p(histogram)), 2);
    if (!rejects(trial, p, parts))
        return PASSED("draws follow the density, and agree with their evaluation");
    Text table = {"ring,sector,drawn,expected\n"};
    for (size_t bin = 0; bin < BINS; bin++)
        append(&table, "%zu,%zu,%.0f,%.1f\n", bin / SECTORS, bin % SECTORS, histogram->drawn[bin],
               histogram->expected[bin]);
    sheaf_verdict verdict = FAILED("%s do not follow their density (p = %.1g)", what, p);
    attach(trial, &verdict, table.at);
    return verdict;
}

/* A member's crossings come in correlated bunches, so their error bars come from batches. */
static bool read_spy(sheaf_trial *trial, const Side *side, double *cells, Mission mission) {
    sheaf_order order = side->order;
    order.plugins = (const sheaf_plugin *[]){spy_on(trial->find(trial, order.plan), mission), NULL};
    if (!trial->render(trial, &order))
        return false;
    for (size_t cell = 0; cell < CELLS; cell++)
        cells[cell] = spy_findings()->cells[cell] / order.passes;
    return true;
}

static bool read_drawn(sheaf_trial *trial, const Side *side, double *cells) {
    return read_spy(trial, side, cells, SPY_DRAWN);
}

static bool read_expected(sheaf_trial *trial, const Side *side, double *cells) {
    return read_spy(trial, side, cells, SPY_EXPECTED);
}

static sheaf_verdict check_member(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                                  Probe probe) {
    (void)subject;
    if (probe == SPOT)
        return SKIPPED("a member may leave out crossings that get no light");
    order->paths = "L [SD]* V E";
    Comparison comparison = {{*order, read_drawn}, {*order, read_expected}, .parts = PROBES - 1};
    sheaf_verdict verdict = compare(trial, &comparison);
    return comparison.differs
               ? FAILED("of crossings drawn to those that the density expects, %s", verdict.cause)
               : verdict;
}

static bool applies(const void *self, const sheaf_plugin *subject) {
    const sheaf_strategy *strategy = strategy_of(subject);
    return strategy ? strategy->member && strategy->bias == SHEAF_UNBIASED : is_no_gate(self, subject);
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    return is_strategy(self, subject) ? on_probes(trial, subject, check_member)
                                      : check_samplers(trial, subject);
}

GATE(histogram, "directions, positions and crossings are drawn with the density that is reported", applies,
     run);
