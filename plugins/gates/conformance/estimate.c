#include "estimate.h"

Estimate estimate(Instance *instance, Draw *draw, void *data) {
    Estimate result = {0};
    for (int batch = 0; batch < BATCHES; batch++) {
        uint32_t stream = sheaf_branch(instance->dice.stream, instance->dice.drawn++);
        sheaf_dvec3 mean = dvec3_all(0);
        for (uint32_t first = 0; first < POINTS; first += SHEAF_BATCH)
            mean = dvec3_step(mean, vec3_widen(draw(instance, data, stream, first)), 1.0 / POINTS);
        tally_add(&result.channel[0], mean.x);
        tally_add(&result.channel[1], mean.y);
        tally_add(&result.channel[2], mean.z);
    }
    return result;
}

Estimate exactly(sheaf_vec3 colour) {
    return (Estimate){{{BATCHES, colour.x}, {BATCHES, colour.y}, {BATCHES, colour.z}}};
}

sheaf_verdict hold(sheaf_trial *trial, Estimate found, Estimate wanted, bool equal, const char *what,
                   const char *against) {
    for (size_t c = 0; c < 3; c++) {
        const Tally *a = &found.channel[c], *b = &wanted.channel[c];
        double error = hypot(tally_error(a), tally_error(b));
        double excess = equal || !(a->mean < b->mean) ? a->mean - b->mean : 0;
        if (rejects(trial, student_p(excess, error, BATCHES, ROUNDING * fabs(b->mean)),
                    3 * VARIANTS * 2 * INCIDENCES))
            return FAILED("%s %.5g ± %.2g, %s %.5g", what, a->mean, error, against, b->mean);
    }
    return NO_OBJECTION;
}

void stratify(float *u, float *v, uint32_t stream, uint32_t first, uint32_t dimension) {
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair pair = sheaf_random(stream, first + i, dimension);
        u[i] = pair.x;
        v[i] = pair.y;
    }
}
