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

static void run_checked(sheaf_job *job, const Call *call, int32_t id, AnyBatch *batch) {
    const sheaf_plugin *plugin = call->run(call, job, id, batch);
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

/* Zeroes the results of the lanes that name nothing. */
static void blank(const Call *call, const int32_t *id, AnyBatch *batch) {
    Row *results = rows_in(batch, call->checked);
    uint32_t count = batch->count;
    for (size_t row = 0, rows = call->checked.count; row < rows; row++)
        SHEAF_LANES(i, count)
            results[row][i] &= ~(uint32_t)(id[i] >> 31);
}

/* Leaves only the first lane of each id, and returns their number. `next` leads from it to the others, and
 * ends in 0. */
static size_t chain_alike(Lanes *lanes, const int32_t *id, uint8_t *next) {
    uint8_t latest[2 * SHEAF_BATCH] = {0}; /* a hash table of lanes plus 1 */
    size_t firsts = 0;
    for (size_t k = 0; k < lanes->count; k++) {
        const uint8_t lane = lanes->lane[k];
        uint8_t slot = (uint8_t)((uint32_t)id[lane] * 0x9e3779b1U >> 24U);
        while (latest[slot] && id[latest[slot] - 1] != id[lane])
            slot++;
        if (latest[slot])
            next[latest[slot] - 1] = lane;
        else
            lanes->lane[firsts++] = lane;
        latest[slot] = lane + 1;
    }
    return firsts;
}

bool dispatch(sheaf_job *job, const Call *call, const int32_t *id, void *any_batch) {
    AnyBatch *batch = any_batch;
    uint32_t count = batch->count;
    const bool alike = count && row_is_alike(id, count);
    if (alike && id[0] != SHEAF_NONE) {
        run_checked(job, call, id[0], batch);
        return true;
    }
    Lanes rest = {0};
    for (size_t i = 0; !alike && i < count; i++)
        lanes_add_if(&rest, i, id[i] != SHEAF_NONE);
    bool blanks = rest.count < count;
    AnyBatch packed;
    memcpy(&packed, batch, 2 * sizeof(uint32_t));
    uint8_t next[SHEAF_BATCH] = {0};
    for (size_t k = 0, firsts = chain_alike(&rest, id, next); k < firsts; k++) {
        const int32_t chosen = id[rest.lane[k]];
        Lanes group;
        group.count = 0;
        for (size_t lane = rest.lane[k]; lane || !group.count; lane = next[lane])
            lanes_add_if(&group, lane, true);
        packed.count = group.count;
        rows_pack(&packed, batch, call->in, &group);
        run_checked(job, call, chosen, &packed);
        rows_unpack(batch, &packed, call->out, &group);
    }
    if (blanks)
        blank(call, id, batch);
    return false;
}
