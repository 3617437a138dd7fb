/* A batch seen as rows of four-byte lanes, so that one loop moves the lanes of any batch. */
#ifndef TRANSPORT_ROWS_H
#define TRANSPORT_ROWS_H

#include "transport/lanes.h"

typedef uint32_t __attribute__((may_alias)) Row[SHEAF_BATCH];

/* Some rows of a batch type. */
typedef struct {
    size_t offset, count;
} Rows;

#define ROWS(type, first, last)    \
    ((Rows){offsetof(type, first), \
            (offsetof(type, last) + sizeof(((type *)0)->last) - offsetof(type, first)) / sizeof(Row)})

static inline Row *rows_in(const void *batch, Rows rows) {
    return (Row *)((const char *)batch + rows.offset);
}

/* A vector's worth of a row. */
typedef uint32_t Bits __attribute__((vector_size(4 * SHEAF_WIDTH), aligned(4), may_alias));

/* Lane k of the result is the lane that the low bits of order[k] name. */
#ifdef __clang__
#define SHUFFLE(vector, order)                               \
    ({                                                       \
        __auto_type from_ = (vector);                        \
        __auto_type to_ = (order);                           \
        for (unsigned k_ = 0; k_ < sizeof to_ / 4; k_++)     \
            to_[k_] = from_[to_[k_] & (sizeof to_ / 4 - 1)]; \
        to_;                                                 \
    })
#else
#define SHUFFLE __builtin_shuffle
#endif

/* All ones in the first `count` lanes. */
SHEAF_INLINE Bits first_lanes(size_t count) {
    Bits number;
    for (uint32_t i = 0; i < SHEAF_WIDTH; i++)
        number[i] = i;
    return (Bits)(number < (uint32_t)count);
}

SHEAF_INLINE bool any_bits(Bits bits) {
    uint64_t words[SHEAF_WIDTH / 2];
    memcpy(words, &bits, sizeof bits);
    uint64_t all = 0;
    for (size_t k = 0; k < SHEAF_WIDTH / 2; k++)
        all |= words[k];
    return all;
}

/* Whether the first `count` lanes of a row, at least one, are the same. */
SHEAF_INLINE bool row_is_alike(const void *row, uint32_t count) {
    const Bits *vectors = row;
    const size_t whole = (count - 1) / SHEAF_WIDTH;
    uint32_t first = 0;
    memcpy(&first, row, sizeof first);
    Bits differences = (vectors[whole] ^ first) & first_lanes(count - whole * SHEAF_WIDTH);
    for (size_t k = 0; k < whole; k++)
        differences |= vectors[k] ^ first;
    return !any_bits(differences);
}

/* Moves the chosen lanes to the front of `to`, which may be `from`. */
void rows_pack(void *to, const void *from, Rows rows, Lanes lanes);

/* The reverse, into another batch. */
void rows_unpack(void *to, const void *from, Rows rows, Lanes lanes);

/* A bit for each of the rows, up to 64, in which the first `count` lanes are all alike. */
uint64_t rows_alike(const void *batch, Rows rows, uint32_t count);

/* Writes lane from[k] to lane first + k of another batch. Rows that are `alike` cost less. */
void rows_gather(void *to, size_t first, const void *from, Rows rows, uint64_t alike, const int32_t *lanes,
                 uint32_t count);

#endif
