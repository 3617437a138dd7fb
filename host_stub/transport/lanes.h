/* A choice of a batch's lanes, as one bit for each. */
#ifndef TRANSPORT_LANES_H
#define TRANSPORT_LANES_H

#include "transport/wide.h"

typedef unsigned __int128 Lanes;
_Static_assert(SHEAF_BATCH == 8 * sizeof(Lanes), "a bit for each lane");

SHEAF_INLINE void lanes_add_if(Lanes *lanes, size_t lane, bool chosen) {
    *lanes |= (Lanes)chosen << lane;
}

SHEAF_INLINE Lanes lanes_below(size_t count) {
    return count < SHEAF_BATCH ? ((Lanes)1 << count) - 1 : ~(Lanes)0;
}

SHEAF_INLINE uint32_t lanes_count(Lanes lanes) {
    return (uint32_t)(__builtin_popcountll((uint64_t)lanes) + __builtin_popcountll((uint64_t)(lanes >> 64U)));
}

/* Of at least one. */
SHEAF_INLINE size_t lanes_first(Lanes lanes) {
    return (size_t)((uint64_t)lanes ? __builtin_ctzll((uint64_t)lanes)
                                    : 64 + __builtin_ctzll((uint64_t)(lanes >> 64U)));
}

/* The bits of the vector that begins at that lane. */
SHEAF_INLINE unsigned lanes_from(Lanes lanes, size_t first) {
    return (unsigned)(lanes >> first) & ((1U << SHEAF_WIDTH) - 1);
}

/* In ascending order. The body may `continue`, but not `break`. */
#define EACH_LANE(i, lanes)                                \
    for (Lanes rest_ = (lanes); rest_; rest_ &= rest_ - 1) \
        for (size_t i = lanes_first(rest_), once_ = 1; once_; once_ = 0)

/* Those of the first `count` in which a row has that value. */
SHEAF_INLINE Lanes lanes_with(const int32_t *row, int32_t value, size_t count) {
    Lanes lanes = 0;
    for (size_t first = SHEAF_BATCH; first;) {
        first -= SHEAF_WIDTH;
        lanes <<= SHEAF_WIDTH;
        if (first >= count)
            continue;
        Whole some;
        memcpy(&some, &row[first], sizeof some);
        lanes |= wide_bits(some == value);
    }
    return lanes & lanes_below(count);
}

/* For the chosen lanes of a vector: where each packed lane comes from, and where each spread one does, or
 * else -1. */
#ifdef __AVX512F__
static const Whole NUMBERS = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

SHEAF_INLINE Whole packing_order(unsigned chosen) {
    return (Whole)_mm512_mask_compress_epi32((__m512i)NUMBERS, (__mmask16)chosen, (__m512i)NUMBERS);
}

SHEAF_INLINE Whole spreading_order(unsigned chosen) {
    return (Whole)_mm512_mask_expand_epi32(_mm512_set1_epi32(-1), (__mmask16)chosen, (__m512i)NUMBERS);
}
#else
extern Whole packing_orders[1U << SHEAF_WIDTH], spreading_orders[1U << SHEAF_WIDTH]; /* in rows.c */

#define packing_order(chosen) packing_orders[chosen]
#define spreading_order(chosen) spreading_orders[chosen]
#endif

#endif
