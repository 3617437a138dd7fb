#include "transport/rows.h"

SHEAF_INLINE Whole load(const uint32_t *lanes) {
    Whole vector;
    memcpy(&vector, lanes, sizeof vector);
    return vector;
}

SHEAF_INLINE void store(uint32_t *lanes, Whole vector) {
    memcpy(lanes, &vector, sizeof vector);
}

#ifndef __AVX512F__
Whole packing_orders[1U << SHEAF_WIDTH], spreading_orders[1U << SHEAF_WIDTH];

__attribute__((constructor)) static void tabulate_orders(void) {
    for (unsigned chosen = 0; chosen < 1U << SHEAF_WIDTH; chosen++) {
        for (int32_t lane = 0, packed = 0; lane < (int32_t)SHEAF_WIDTH; lane++) {
            packing_orders[chosen][packed] = lane;
            spreading_orders[chosen][lane] = chosen >> lane & 1U ? packed++ : -1;
        }
    }
}
#endif

void rows_pack(void *to, const void *from, Rows rows, Lanes lanes) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    for (size_t spread = 0, packed = 0; lanes; lanes >>= SHEAF_WIDTH, spread += SHEAF_WIDTH) {
        const unsigned chosen = lanes_from(lanes, 0);
        if (!chosen)
            continue;
        const Whole order = packing_order(chosen);
        for (size_t row = 0; row < rows.count; row++)
            store(&target[row][packed], SHUFFLE(load(&source[row][spread]), order));
        packed += (size_t)__builtin_popcount(chosen);
    }
}

void rows_unpack(void *to, const void *from, Rows rows, Lanes lanes) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    for (size_t spread = 0, packed = 0; lanes; lanes >>= SHEAF_WIDTH, spread += SHEAF_WIDTH) {
        const unsigned chosen = lanes_from(lanes, 0);
        if (!chosen)
            continue;
        const Whole order = spreading_order(chosen);
        const Whether kept = order < 0;
        for (size_t row = 0; row < rows.count; row++)
            store(&target[row][spread],
                  (load(&target[row][spread]) & kept) | (SHUFFLE(load(&source[row][packed]), order) & ~kept));
        packed += (size_t)__builtin_popcount(chosen);
    }
}

uint64_t rows_alike(const void *batch, Rows rows, uint32_t count) {
    Row *source = rows_in(batch, rows);
    uint64_t alike = 0;
    for (size_t row = 0; row < rows.count; row++)
        alike |= (uint64_t)(source[row][0] == source[row][count - 1] && row_is_alike(source[row], count))
                 << row;
    return alike;
}

void rows_gather(void *to, size_t first, const void *from, Rows rows, uint64_t alike, const int32_t *lanes,
                 uint32_t count) {
    Row *target = rows_in(to, rows);
    Row *source = rows_in(from, rows);
    for (size_t row = 0; row < rows.count; row++) {
        uint32_t *out = &target[row][first];
        const uint32_t *in = source[row];
        if (alike >> row & 1U) {
            uint32_t all = in[0];
            for (size_t k = 0; k < count; k++)
                out[k] = all;
        } else {
            SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++) out[k] = in[lanes[k]];
        }
    }
}
