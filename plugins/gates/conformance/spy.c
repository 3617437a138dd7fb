#include "spy.h"

#include <sheaf/walker.h>

#include "ruler.h"

static const double TAMING_RATE = 1.0 / 16;
static const double KNEE = 8; /* a weight that is this many plain ones is tapered to a half */

/* A strategy's calls carry no pointer but its own instance. */
static struct {
    Mission mission;
    const sheaf_strategy *real;
    sheaf_plugin plugin;
    sheaf_strategy strategy;
    sheaf_member member;
    sheaf_walker walker;
    Findings findings;
} spy;

static void cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    bool ruled = spy.mission == SPY_EXPECTED || spy.mission == SPY_MEASURED;
    if (!ruled)
        spy.real->member->cross(self, job, segments);
    if (ruled || spy.mission == SPY_TAME)
        ruler_cross(job, segments, spy.mission == SPY_TAME ? TAMING_RATE : 1);
}

static void inspect(bool unwritten, double density) {
    if (!spy.findings.fault && (unwritten || density < 0))
        spy.findings.fault = unwritten ? "leaves a lane unwritten" : "gives a negative density";
}

static void inspect_inputs(const void *before, const void *after, size_t size) {
    spy.findings.calls++;
    if (memcmp(before, after, size) != 0)
        spy.findings.fault = "changes its input";
}

static size_t region_of(const sheaf_records *records, size_t k) {
    size_t row = 2U * (records->segment.direction.y[k] < 0) + (ruler_place(records, k) > 0.5);
    size_t column = 2U * (records->segment.direction.x[k] > 0) +
                    (records->segment.way == SHEAF_BY_BALL && records->crossing.chords[k] != 1);
    return row * SIDE + column;
}

static void count(const sheaf_records *records, size_t k, double own, double ruler) {
    double share = (spy.mission == SPY_DRAWN ? ruler : own) / (own + ruler);
    if (records->spread[k] > 0 && ruler > 0 && isfinite(share)) {
        spy.findings.cells[region_of(records, k)] += REGIONS * share;
        spy.findings.cells[WHOLE] += share;
    }
}

static void watch_member(const void *self, sheaf_job *job, const sheaf_records *records, double *density) {
    const uint64_t mark = (uint64_t)0x7ff80000U << 32U | UNWRITTEN;
    sheaf_records copy;
    memcpy(&copy, records, sizeof copy);
    for (size_t k = 0; k < SHEAF_BATCH; k++)
        memcpy(&density[k], &mark, sizeof mark);
    spy.real->member->density(self, job, &copy, density);
    inspect_inputs(records, &copy, sizeof copy);
    for (size_t k = 0; k < records->crossing.count; k++) {
        uint64_t bits = 0;
        memcpy(&bits, &density[k], sizeof bits);
        if (records->spread[k] > 0)
            inspect(bits == mark, density[k]);
    }
}

/* The taper bounds the weights of both sides, and dividing a density by it multiplies the light by it. Light
 * where the member's density is exactly 0 stays whole, so that a hole in its support shows. */
static double tapered(const sheaf_records *records, size_t k, double own, double ruler) {
    double knee = records->spread[k] / (KNEE * ruler_plain_weight(records, k));
    double taper = (own == 0 ? 1 : own / (own + knee)) * ruler / (ruler + knee);
    return taper > 0 ? (spy.mission == SPY_TAPERED ? own : ruler) / taper : 0;
}

static void member_density(const void *self, sheaf_job *job, const sheaf_records *records, double *density) {
    spy.real->member->density(self, job, records, density);
    SHEAF_ALIGNED double ruler[SHEAF_BATCH];
    ruler_density(job, records, spy.mission == SPY_TAME ? TAMING_RATE : 1, ruler);
    for (size_t k = 0; k < records->crossing.count; k++) {
        if (spy.mission == SPY_TAPERED || spy.mission == SPY_MEASURED)
            density[k] = tapered(records, k, density[k], ruler[k]);
        else if (spy.mission != SPY_TAME)
            count(records, k, density[k], ruler[k]);
        else if (density[k] > 0)
            density[k] += ruler[k];
    }
}

static void watch_walker(const void *self, sheaf_job *job, const sheaf_ends *ends, float *density) {
    sheaf_ends copy;
    memcpy(&copy, ends, sizeof copy);
    for (size_t k = 0; k < SHEAF_BATCH; k++)
        density[k] = sheaf_from_bits(UNWRITTEN);
    spy.real->walker->density(self, job, &copy, density);
    inspect_inputs(ends, &copy, sizeof copy);
    for (size_t k = 0; k < ends->count; k++)
        if (ends->light[k] != SHEAF_NONE)
            inspect(sheaf_bits_of(density[k]) == UNWRITTEN, density[k]);
}

const sheaf_plugin *spy_on(const sheaf_plugin *subject, Mission mission) {
    spy.mission = mission;
    spy.real = strategy_of(subject);
    spy.findings = (Findings){0};
    spy.plugin = *subject;
    spy.plugin.table = &spy.strategy;
    spy.strategy = *spy.real;
    if (spy.real->member) {
        spy.member = *spy.real->member;
        spy.member.cross = cross;
        spy.member.density = mission == SPY_LANES ? watch_member : member_density;
        spy.strategy.member = &spy.member;
    } else {
        spy.walker = *spy.real->walker;
        spy.walker.density = watch_walker;
        spy.strategy.walker = &spy.walker;
    }
    return &spy.plugin;
}

const Findings *spy_findings(void) {
    return &spy.findings;
}
