#include "transport/walks/dispatch.h"

typedef union {
    uint32_t count;
    sheaf_emission emission;
    sheaf_flight flight;
    sheaf_scatter scatter;
} AnyBatch;

static const uint32_t NOT_FINITE = 0x7f800000U, LEAST_EXPONENT = 0x00800000U; /* of a float */
static const double CALL_WORK = 8;                                            /* nanoseconds a lane */

/* A row's exponents overflow into the sign only where it is not finite. */
static bool are_finite(Row *rows, size_t row_count, uint32_t count) {
    Bits last = {0};
    Bits others = {0};
    const size_t whole = (count - 1) / SHEAF_WIDTH;
    for (size_t row = 0; row < row_count; row++) {
        const Bits *vectors = (const Bits *)rows[row];
        for (size_t k = 0; k < whole; k++)
            others |= (vectors[k] & NOT_FINITE) + LEAST_EXPONENT;
        last |= (vectors[whole] & NOT_FINITE) + LEAST_EXPONENT;
    }
    return !any_bits((others | (last & first_lanes(count - whole * SHEAF_WIDTH))) >> 31U);
}

/* Zeroes the results of the lanes that name nothing. */
static void blank(const Call *call, const int32_t *id, AnyBatch *batch) {
    Row *results = rows_in(batch, call->checked);
    uint32_t count = batch->count;
    for (size_t row = 0, rows = call->checked.count; row < rows; row++)
        SHEAF_LANES(i, count)
            results[row][i] &= ~(uint32_t)(id[i] >> 31);
}

/* `names` is NULL if all lanes name `id`. */
static void run_checked(sheaf_job *job, const Call *call, int32_t id, const int32_t *names, AnyBatch *batch) {
    const sheaf_plugin *plugin = call->run(call, job, id, batch);
    if (names)
        blank(call, names, batch);
    Row *checked = rows_in(batch, call->checked);
    const size_t rows = call->checked.count;
    job->work += CALL_WORK * batch->count;
    if (are_finite(checked, rows, batch->count))
        return;
    for (size_t i = 0; i < batch->count; i++) {
        bool finite = true;
        for (size_t row = 0; row < rows; row++)
            finite &= (checked[row][i] & NOT_FINITE) != NOT_FINITE;
        for (size_t row = 0; !finite && row < rows; row++)
            checked[row][i] = 0;
        if (!finite)
            count_fault(job, plugin);
    }
}

bool dispatch(sheaf_job *job, const Call *call, const int32_t *id, void *any_batch) {
    AnyBatch *batch = any_batch;
    const uint32_t count = batch->count;
    const Lanes all = lanes_below(count), named = all & ~lanes_with(id, SHEAF_NONE, count);
    AnyBatch packed;
    memcpy(&packed, batch, 2 * sizeof(uint32_t));
    for (Lanes rest = named, group = 0; rest; rest &= ~group) {
        const int32_t chosen = id[lanes_first(rest)];
        group = lanes_with(id, chosen, count);
        if (group == all || (call->is_cheap && group == named)) {
            run_checked(job, call, chosen, group == all ? NULL : id, batch);
            return group == all;
        }
        packed.count = lanes_count(group);
        rows_pack(&packed, batch, call->in, group);
        run_checked(job, call, chosen, NULL, &packed);
        rows_unpack(batch, &packed, call->out, group);
    }
    if (named != all)
        blank(call, id, batch);
    return false;
}
