/* From measurements to ratios, the orders of ladders and Sidak's rule. */
#include <math.h>
#include <string.h>

#include "check/ledger.h"

static const double WIDEST_BAR = 0.005; /* at the usual effort */
static const double RESOLVED = 3;       /* error bars: a smaller bias is left out of the fit */

/* Student's t of so many batches, as the normal number with the same tail (Wallace's approximation). */
static double normal_of(double t) {
    const double freedom = LEDGER_BATCHES - 1;
    return copysign((8 * freedom + 1) / (8 * freedom + 3) * sqrt(freedom * log1p(t * t / freedom)), t);
}

/* The chance that the largest of so many normal numbers is larger in size. Shared oracles correlate them,
 * which only lowers it. */
static double sidak(double z, unsigned count) {
    return -expm1(count * log1p(-erfc(fabs(z) / G_SQRT2)));
}

static double z_limit(unsigned count) {
    double z = 0;
    for (int bit = 3; bit > -30; bit--)
        z += sidak(z + ldexp(1, bit), count) > LEDGER_LEVEL ? ldexp(1, bit) : 0;
    return z;
}

static bool same_ladder(const Row *a, const Row *b) {
    return a->about.radius > 0 && b->about.radius > 0 && a->subject == b->subject &&
           !strcmp(a->about.scene, b->about.scene) && !strcmp(a->about.setting, b->about.setting);
}

/* The slope of log bias over log radius. The wide rungs have not reached their order, so the fit takes the
 * three narrowest whose bias is resolved. */
static void fit_order(const Row *top, Row *foot) {
    double weight = 0, x = 0, y = 0, xx = 0, xy = 0;
    int rungs = 0;
    for (const Row *row = foot + 1; row-- > top && rungs < 3;) {
        double bias = fabs(row->ratio - 1);
        if (!(bias > RESOLVED * row->error))
            continue;
        double w = pow(bias / row->error, 2);
        double radius = log(row->about.radius);
        weight += w, x += w * radius, y += w * log(bias), xx += w * radius * radius;
        xy += w * radius * log(bias);
        rungs++;
    }
    double spread = xx - x * x / weight;
    foot->order = rungs > 1 ? (xy - x * y / weight) / spread : NAN;
    foot->order_error = rungs > 1 ? 1 / sqrt(spread) : NAN;
}

/* A bias of the first order or higher is at most the step from the rung with twice the radius. */
static double foot_score(const Row *above, const Row *foot) {
    double excess = fabs(foot->ratio - 1) - fabs(above->ratio - foot->ratio);
    return copysign(MAX(excess, 0), foot->ratio - 1) / hypot(2 * foot->error, above->error);
}

static void take_ratio(Row *row) {
    const Measurement *own = row->sides[0], *oracle = row->sides[1];
    row->ratio = own->mean / oracle->mean;
    row->error = hypot(own->error, row->ratio * oracle->error) / fabs(oracle->mean);
    row->z = normal_of((own->mean - oracle->mean) / hypot(own->error, oracle->error));
    row->order = row->order_error = NAN;
}

static Standing standing_of(const Ledger *ledger, const Row *row) {
    if (row->sides[0]->fault || row->sides[1]->fault)
        return UNMEASURED;
    if (fabs(row->z) > ledger->z_limit)
        return DISAGREES;
    if (!(row->error < WIDEST_BAR / sqrt(MIN(ledger->terms.effort, 1))))
        return TOO_NOISY;
    return isnan(row->z) ? SHOWN : AGREES;
}

bool ledger_judge(Ledger *ledger) {
    Row *end = ledger_row(ledger, ledger->rows->len);
    double largest = 0;
    for (Row *row = ledger_row(ledger, 0), *top = row; row < end; row++) {
        take_ratio(row);
        top = same_ladder(top, row) ? top : row;
        if (row + 1 < end && same_ladder(row, row + 1)) {
            row->z = NAN;
        } else if (top < row) {
            row->z = normal_of(foot_score(row - 1, row));
            fit_order(top, row);
        }
        ledger->claims += !isnan(row->z);
        largest = fmax(largest, fabs(row->z));
    }
    ledger->p = ledger->claims ? sidak(largest, ledger->claims) : 1;
    ledger->z_limit = z_limit(ledger->claims);
    bool all = true;
    for (Row *row = ledger_row(ledger, 0); row < end; row++) {
        row->standing = standing_of(ledger, row);
        all &= row_holds(row);
    }
    return all;
}
