/* finite and parameters: results stay finite and within their contracts, at the edges of what is allowed. */
#include "calls.h"
#include "probes.h"

enum { ROUNDS = 32, FEWEST_ROUNDS = 4, PASSES = 8, RANDOM_SETTINGS = 12 };

static sheaf_verdict check_results(const Instance *instance, const Call *call, Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        for (const Field *field = call->results; field->name; field++) {
            for (size_t row = 0; row < field->rows; row++) {
                float value = row_at(batch, field->offset, row)[i];
                if (!isfinite(value) || (value < 0 && !field->is_signed))
                    return FAILED("%s gives \"%s\" %g", call->name, field->name, value);
            }
        }
        const char *fault = call->fault ? call->fault(instance, batch, i) : NULL;
        if (fault)
            return FAILED("%s %s", call->name, fault);
    }
    return NO_OBJECTION;
}

static sheaf_verdict call_rounds(Instance *instance, int rounds) {
    for (const Call *call = NULL; (call = next_call(instance, call));) {
        for (int round = 0; round < rounds; round++) {
            Batch batch;
            bool edge = round >= rounds / 4;
            call->prepare(instance, &batch, edge);
            make_call(instance, call, &batch);
            sheaf_verdict verdict = check_results(instance, call, &batch);
            if (verdict.outcome == SHEAF_FAIL)
                return edge ? FAILED("%s for an input at the edge (u of 0 or nearly 1, a grazing direction, "
                                     "or a length "
                                     "of 0 or SHEAF_FAR)",
                                     verdict.cause)
                            : verdict;
            if (overflowed(call, &batch) &&
                round < rounds - 2) /* such calls are slow: one more, at the edge */
                round = rounds - 2;
        }
    }
    return NO_OBJECTION;
}

static sheaf_verdict exercise(sheaf_trial *trial, Instance *instance) {
    (void)trial;
    return call_rounds(instance, ROUNDS);
}

static sheaf_verdict examine(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                             Probe probe) {
    (void)subject, (void)probe;
    order->passes = order->parameters ? 1 : (uint32_t)ceil(PASSES * trial->effort);
    const sheaf_picture *picture = trial->render(trial, order);
    if (!picture)
        return SKIPPED("%s", trial->error);
    return picture->dropped ? FAILED("the render %s", picture->dropped) : PASSED("nothing dropped");
}

static sheaf_verdict run_finite(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    sheaf_verdict verdict = is_strategy(self, subject) ? NO_OBJECTION : on_variants(trial, subject, exercise);
    if (verdict.outcome != SHEAF_PASS)
        return verdict;
    verdict = on_probes(trial, subject, examine);
    return verdict.outcome == SHEAF_SKIP && !is_strategy(self, subject) ? PASSED("in direct calls") : verdict;
}

GATE(finite, "no result is NaN, infinite or out of its range", is_no_gate, run_finite, NULL, true);

static Setting at_random(size_t param, uint32_t key) {
    return (Setting)(sheaf_branch(key, (uint32_t)param) % 4);
}

/* Each parameter in turn at its least and its most. */
static Setting in_turn(size_t param, uint32_t key) {
    return key / 2 == param ? LEAST + key % 2 : DEFAULT;
}

/* The most of a strategy's parameter may be a count that takes hours. */
static Setting affordable(size_t param, uint32_t key) {
    Setting setting = at_random(param, key);
    return setting == MOST ? MODERATE : setting;
}

static sheaf_verdict try_parameters(sheaf_trial *trial, const sheaf_plugin *subject, const char *parameters,
                                    uint32_t turn) {
    if (subject->kind == SHEAF_STRATEGY) {
        Showing showing;
        show(&showing, trial, subject, turn % PROBES);
        showing.order.parameters = parameters;
        return examine(trial, subject, &showing.order, turn % PROBES);
    }
    Instance instance;
    const int rounds = (int)fmax(ROUNDS * fmin(trial->effort, 1), FEWEST_ROUNDS);
    return instance_make(trial, parameters, turn % 2, &instance) ? call_rounds(&instance, rounds)
                                                                 : SKIPPED("%s", trial->error);
}

static bool has_parameters(const void *self, const sheaf_plugin *subject) {
    return is_no_gate(self, subject) && subject->params && subject->params->name;
}

static sheaf_verdict run_parameters(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    bool strategy = is_strategy(self, subject);
    uint32_t bounds = 0;
    while (!strategy && subject->params[bounds / 2].name)
        bounds += 2;
    Dice dice = {sheaf_hash(trial->seed)};
    uint32_t refused = 0;
    for (uint32_t turn = 0; turn < bounds + RANDOM_SETTINGS; turn++) {
        Text parameters = turn < bounds ? parameters_of(subject, in_turn, turn, &dice)
                                        : parameters_of(subject, strategy ? affordable : at_random,
                                                        sheaf_branch(dice.stream, turn), &dice);
        sheaf_verdict verdict = try_parameters(trial, subject, parameters.at, turn);
        if (verdict.outcome == SHEAF_FAIL)
            return FAILED("%s, with %s", verdict.cause, parameters.at);
        if (verdict.outcome == SHEAF_SKIP && strstr(verdict.cause, "gave no reason"))
            return FAILED("init fails without a cause, with %s", parameters.at);
        refused += verdict.outcome == SHEAF_SKIP;
    }
    return PASSED("%u extreme or random settings work, and %u are refused with a cause",
                  bounds + RANDOM_SETTINGS - refused, refused);
}

GATE(parameters, "extreme and random parameters are refused with a cause, or give finite results",
     has_parameters, run_parameters);
