/* lanes: a batch call writes every lane, changes no input, and treats each lane by itself. */
#include <sheaf/walker.h>

#include "calls.h"
#include "probes.h"
#include "spy.h"

enum { FIRST_ROW = offsetof(sheaf_flight, moment) };

static size_t input_rows(const Call *call) {
    return (call->results[0].offset - FIRST_ROW) / ROW_SIZE;
}

/* The last `count` lanes of `whole` come first, and everything else is marked. */
static void excerpt(const Call *call, Batch *whole, uint32_t count, Batch *part) {
    memcpy(part, whole, FIRST_ROW);
    part->count = count;
    for (size_t row = 0; row < (sizeof *part - FIRST_ROW) / ROW_SIZE; row++)
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            row_at(part, FIRST_ROW, row)[i] = row < input_rows(call) && i < count
                                                  ? row_at(whole, FIRST_ROW, row)[SHEAF_BATCH - count + i]
                                                  : sheaf_from_bits(UNWRITTEN);
}

static bool keeps_inputs(const Call *call, Batch *before, Batch *after) {
    bool same = before->count == after->count;
    for (size_t row = 0; same && row < input_rows(call); row++)
        for (size_t i = 0; i < before->count; i++)
            same &= sheaf_bits_of(row_at(before, FIRST_ROW, row)[i]) ==
                    sheaf_bits_of(row_at(after, FIRST_ROW, row)[i]);
    return same;
}

static sheaf_verdict check_field(const Call *call, const Field *field, Batch *whole, Batch *part) {
    for (size_t row = 0; row < field->rows; row++) {
        for (size_t i = 0; i < part->count; i++) {
            float value = row_at(part, field->offset, row)[i];
            float usual = row_at(whole, field->offset, row)[SHEAF_BATCH - part->count + i];
            if (sheaf_bits_of(value) == UNWRITTEN)
                return FAILED("%s leaves \"%s\" unwritten in lane %zu of %u, or reads a lane past the count",
                              call->name, field->name, i, part->count);
            /* A loop's vector body and its scalar tail may round apart. */
            if (fabsf(value - usual) > 1e-3F * (fabsf(usual) + (float)field->is_signed))
                return FAILED("%s gives \"%s\" %g in a batch of %u, but %g for the same lane in a full one",
                              call->name, field->name, value, part->count, usual);
        }
    }
    return NO_OBJECTION;
}

static sheaf_verdict check_call(Instance *instance, const Call *call) {
    const uint32_t counts[] = {
        SHEAF_BATCH, 1, 3, 17, SHEAF_BATCH - 1, 1 + (uint32_t)(roll(&instance->dice) * SHEAF_BATCH)};
    Batch inputs, whole, before, part;
    call->prepare(instance, &inputs, false);
    excerpt(call, &inputs, SHEAF_BATCH, &whole);
    make_call(instance, call, &whole);
    for (size_t k = 0; k < COUNT(counts); k++) {
        excerpt(call, &inputs, counts[k], &before);
        memcpy(&part, &before, sizeof part);
        make_call(instance, call, &part);
        if (!keeps_inputs(call, &before, &part))
            return FAILED("%s changes its input", call->name);
        for (const Field *field = call->results; field->name; field++) {
            sheaf_verdict verdict = check_field(call, field, &whole, &part);
            if (verdict.outcome == SHEAF_FAIL)
                return verdict;
        }
    }
    return PASSED("every lane is written and independent, and inputs are kept");
}

static sheaf_verdict inspect(sheaf_trial *trial, Instance *instance) {
    (void)trial;
    sheaf_verdict verdict = NO_OBJECTION;
    for (const Call *call = NULL; verdict.outcome == SHEAF_PASS && (call = next_call(instance, call));)
        verdict = check_call(instance, call);
    return verdict;
}

/* A walker's density is called only in a mixture. */
static sheaf_verdict examine(sheaf_trial *trial, const sheaf_plugin *subject, sheaf_order *order,
                             Probe probe) {
    (void)probe;
    Text plan = {0};
    append(&plan, "%s+%s", subject->name, subject->name);
    order->plan = plan.at;
    order->passes = 1;
    order->plugins = (const sheaf_plugin *[]){spy_on(subject, SPY_LANES), NULL};
    if (!trial->render(trial, order))
        return SKIPPED("%s", trial->error);
    const Findings *findings = spy_findings();
    if (findings->fault)
        return FAILED("density %s", findings->fault);
    return findings->calls ? PASSED("%zu sound calls", findings->calls)
                           : SKIPPED("its density was never called");
}

static bool applies(const void *self, const sheaf_plugin *subject) {
    const sheaf_strategy *strategy = strategy_of(subject);
    return strategy ? strategy->member || (strategy->walker && strategy->walker->density)
                    : is_no_gate(self, subject);
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    return is_strategy(self, subject) ? on_probes(trial, subject, examine)
                                      : on_variants(trial, subject, inspect);
}

GATE(lanes, "batch calls write every lane and keep their inputs, at any batch size", applies, run);
