/* energy and reciprocity: what physics asks of materials and phase functions. */
#include "estimate.h"

static void draw_scatter(Instance *instance, sheaf_scatter *batch, uint32_t stream, uint32_t first) {
    stratify(batch->u[1], batch->u[2], stream, first, 1);
    stratify(batch->u[0], batch->u[1], stream, first, 0);
    scatter(instance, batch, true);
}

static sheaf_vec3 draw_albedo(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    sheaf_scatter *batch = data;
    draw_scatter(instance, batch, stream, first);
    sheaf_vec3 sum = vec3_all(0);
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum = vec3_add(sum, vec3_at(&batch->value, i));
    return sum;
}

/* 1 + the cosine of the deflection, which stays clear of zero. */
static sheaf_vec3 draw_deflection(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    sheaf_scatter *batch = data;
    draw_scatter(instance, batch, stream, first);
    float sum = 0;
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        sum += batch->value.y[i] * sheaf_opening(vec3_at(&batch->onward, i), vec3_at(&batch->back, i));
    return vec3_all(sum);
}

static sheaf_verdict inspect_energy(sheaf_trial *trial, Instance *instance) {
    bool phase = instance->plugin->kind == SHEAF_MEDIUM;
    sheaf_scatter batch;
    sheaf_verdict verdict = NO_OBJECTION;
    for (size_t incidence = 0; incidence < INCIDENCES && verdict.outcome == SHEAF_PASS; incidence++) {
        arrive(&batch, incidence, true);
        verdict = hold(trial, estimate(instance, draw_albedo, &batch), exactly(vec3_all(1)), phase,
                       phase ? "the phase function integrates to" : "it returns",
                       phase ? "not" : "of an incoming power of");
    }
    if (verdict.outcome == SHEAF_PASS && phase && fog_of(instance))
        verdict = hold(trial, estimate(instance, draw_deflection, &batch),
                       exactly(vec3_all(1 + fog_of(instance)->g)), true, "1 + the mean cosine is",
                       "but its trait says");
    if (verdict.outcome == SHEAF_FAIL)
        return verdict;
    return PASSED(phase ? "the phase function integrates to 1" : "it returns no more power than it gets");
}

static sheaf_verdict run_energy(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_variants(trial, subject, inspect_energy);
}

GATE(energy, "a material gains no energy, and a phase function keeps all of it", is_scatterer, run_energy);

static bool is_near(float a, float b) {
    return colour_gap(vec3_all(a), vec3_all(b)) < 0.01;
}

/* A walk from the light sees the function that a walk from the eye sees, with the densities swapped. */
static sheaf_verdict inspect_reciprocity(sheaf_trial *trial, Instance *instance) {
    (void)trial;
    size_t rough = 0, values = 0, densities = 0;
    for (uint32_t first = 0; first < POINTS; first += SHEAF_BATCH) {
        sheaf_scatter drawn;
        arrive(&drawn, first / SHEAF_BATCH % INCIDENCES, false);
        draw_scatter(instance, &drawn, instance->dice.stream, first);
        sheaf_scatter there = drawn;
        sheaf_scatter back = {SHEAF_BATCH,
                              true,
                              .tangent = drawn.tangent,
                              .plane = drawn.plane,
                              .normal = drawn.normal,
                              .back = drawn.onward,
                              .onward = drawn.back};
        scatter(instance, &there, false);
        scatter(instance, &back, false);
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            if (drawn.lobe[i] != SHEAF_LOBE_ROUGH)
                continue;
            sheaf_vec3 normal = vec3_at(&drawn.normal, i);
            float cosines = fabsf(vec3_dot(vec3_at(&drawn.onward, i), normal) /
                                  vec3_dot(vec3_at(&drawn.back, i), normal));
            sheaf_vec3 turned =
                vec3_scale(vec3_at(&back.value, i), instance->plugin->kind == SHEAF_MATERIAL ? cosines : 1);
            rough++;
            values += !(colour_gap(vec3_at(&there.value, i), turned) < 0.01);
            densities +=
                !(is_near(drawn.reverse[i], back.density[i]) && is_near(there.reverse[i], back.density[i]) &&
                  is_near(back.reverse[i], drawn.density[i]));
        }
    }
    if (values > POINTS / 200 || densities > POINTS / 200)
        return FAILED("for %zu of %zu pairs of directions, %s", values > densities ? values : densities,
                      rough,
                      values > densities ? "light walks see another value than camera walks"
                                         : "\"reverse\" is not the density of the way back");
    return rough ? PASSED("both ways agree") : SKIPPED("it has no rough lobe");
}

static sheaf_verdict run_reciprocity(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_variants(trial, subject, inspect_reciprocity);
}

GATE(reciprocity, "walks from the light and from the eye scatter alike", is_scatterer, run_reciprocity);
