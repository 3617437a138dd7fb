/* power: a light emits what it says, and where its trait says. */
#include "estimate.h"

/* Sets the bool at `data` if a draw strays from the point trait. */
static sheaf_vec3 draw_power(Instance *instance, void *data, uint32_t stream, uint32_t first) {
    const sheaf_light *light = instance->plugin->table;
    const sheaf_point *point =
        sheaf_trait(&(sheaf_object){instance->plugin, instance->self}, SHEAF_TRAIT_POINT);
    sheaf_emission batch = {.count = SHEAF_BATCH};
    stratify(batch.u[0], batch.u[1], stream, first, 0);
    light->place(instance->self, &batch);
    stratify(batch.u[0], batch.u[1], stream, first, 1);
    light->emit(instance->self, &batch);
    sheaf_vec3 sum = vec3_all(0);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_vec3 value = vec3_at(&batch.value, i);
        sum = vec3_step(sum, value, sheaf_ratio(1, batch.position_density[i] * batch.direction_density[i]));
        *(bool *)data |= point && !vec3_is_zero(value) &&
                         (sheaf_opening(vec3_at(&batch.direction, i), point->axis) >
                              (1.0 - point->cone_cosine) * 1.001 + 1e-7 ||
                          colour_gap(vec3_at(&batch.position, i), point->position) > 1e-5);
    }
    return sum;
}

static sheaf_verdict inspect_power(sheaf_trial *trial, Instance *instance) {
    bool astray = false;
    sheaf_vec3 power = ((const sheaf_light *)instance->plugin->table)->power(instance->self);
    sheaf_verdict verdict = hold(trial, estimate(instance, draw_power, &astray), exactly(power), true,
                                 "its samples carry", "but its power is");
    if (astray)
        return FAILED("it emits away from the point, or outside the cone, of its trait");
    return verdict.outcome == SHEAF_PASS ? PASSED("its samples carry its power") : verdict;
}

static bool is_light(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_LIGHT;
}

static sheaf_verdict run_power(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self;
    return on_variants(trial, subject, inspect_power);
}

GATE(power, "a light's samples add up to its power", is_light, run_power);
