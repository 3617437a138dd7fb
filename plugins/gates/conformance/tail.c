/* tail: Hill's estimate of the index a in P(pixel > x) ~ x^-a, from single passes. The variance is finite
 * if a > 2, and the mean if a > 1. */
#include "probes.h"
#include "statistics.h"

enum { LARGEST = 128, FIRST_LOOK = 2, SECOND_LOOK = 24 };

typedef struct {
    float largest[LARGEST + 1]; /* in falling order */
} Tail;

static void tail_add(Tail *tail, float value) {
    size_t k = LARGEST;
    if (value <= tail->largest[k])
        return;
    for (; k > 0 && tail->largest[k - 1] < value; k--)
        tail->largest[k] = tail->largest[k - 1];
    tail->largest[k] = value;
}

static bool look(sheaf_trial *trial, sheaf_order order, uint32_t renders, double *index) {
    Tail tail = {0};
    for (uint32_t k = 0; k < renders; k++, order.again = true) {
        order.seed = sheaf_branch(sheaf_hash(trial->seed), renders + k);
        const sheaf_picture *picture = trial->render(trial, &order);
        if (!picture)
            return false;
        for (size_t pixel = 0; pixel < (size_t)picture->width * picture->height; pixel++)
            tail_add(&tail, fabsf(vec3_mean(picture->pixels[pixel])));
    }
    double sum = 0;
    for (size_t k = 0; k < LARGEST; k++)
        sum += log((double)tail.largest[k] / tail.largest[LARGEST]);
    *index = tail.largest[LARGEST] > 0 ? LARGEST / sum : NAN;
    return true;
}

/* The chance of so low an estimate, if the index is `least`. */
static double p_of(double index, double least) {
    return chi_square_tail(2 * LARGEST * least / index, 2 * LARGEST);
}

/* The events of the probe's plainest caustic. Deeper paths would add the tails of the walk that finds them.
 */
static int caustic_depth(Probe probe) {
    return probe == CHAIN ? 5 : (probe == RELAY ? 4 : 3);
}

static sheaf_verdict examine(sheaf_trial *trial, const sheaf_plugin *subject, Probe probe) {
    bool infinite = strategy_of(subject)->infinite_variance;
    double least = infinite ? 1 : 2;
    Showing showing;
    show(&showing, trial, subject, probe);
    showing.order.passes = 1;
    Text depth = {0};
    append(&depth, "render.max_depth=%d", caustic_depth(probe_for(trial, subject, probe)));
    showing.order.changes = (const char *[]){
        "film={\"width\": 256, \"height\": 256, \"filter\": {\"type\": \"box\"}}", depth.at, NULL};
    double index = NAN;
    if (!look(trial, showing.order, FIRST_LOOK, &index))
        return SKIPPED("%s", trial->error);
    if (isnan(index))
        return SKIPPED("no light was found");
    rejects(trial, p_of(index, least), 1);
    if (index < 1.25 * least && !look(trial, showing.order, SECOND_LOOK, &index))
        return SKIPPED("%s", trial->error);
    double error = index / sqrt(LARGEST);
    if (p_of(index, least) < trial->significance)
        return FAILED("the tail index is %.2f ± %.2f, so %s", index, error,
                      infinite ? "even the mean does not converge"
                               : "the variance is infinite; declare that");
    if (!infinite && index < 2 + error)
        return sheaf_verdict_of(SHEAF_WARN, "the tail index is %.2f ± %.2f: the variance may be infinite",
                                index, error);
    return PASSED("the tail index is %.2f ± %.2f, and the variance is declared %s", index, error,
                  infinite ? "infinite" : "finite");
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    static const Probe order[] = {SPOT, PANEL, BULB};
    sheaf_verdict verdict = {SHEAF_SKIP};
    for (size_t k = 0; k < COUNT(order) && verdict.outcome == SHEAF_SKIP; k++)
        verdict = examine(trial, subject, order[k]);
    return verdict;
}

GATE(tail, "the tail of single samples fits the declared variance", is_strategy, run);
