/* A batch seen as rows of four-byte lanes, so that one loop moves the lanes of any batch. */
#ifndef TRANSPORT_ROWS_H
#define TRANSPORT_ROWS_H

#include <sheaf/batch.h>

typedef uint32_t __attribute__((may_alias)) Row[SHEAF_BATCH];

/* Some rows of a batch type. */
typedef struct {
    size_t offset, count;
} Rows;

#define ROWS(type, first, last)    \
    ((Rows){offsetof(type, first), \
            (offsetof(type, last) + sizeof(((type *)0)->last) - offsetof(type, first)) / sizeof(Row)})

/* A choice of lanes, in ascending order. */
typedef struct {
    uint32_t count;
    uint8_t lane[SHEAF_BATCH];
} Lanes;

static inline Row *rows_in(const void *batch, Rows rows) {
    return (Row *)((const char *)batch + rows.offset);
}

static inline void lanes_add_if(Lanes *lanes, size_t lane, bool chosen) {
    lanes->lane[lanes->count] = (uint8_t)lane;
    lanes->count += chosen;
}

static inline bool row_is_alike(const void *lanes, uint32_t count) {
    const uint32_t __attribute__((may_alias)) *row = lanes;
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= row[i] ^ row[0];
    return !differences;
}

/* Moves the chosen lanes to the front of `to`, which may be `from`. */
void rows_pack(void *to, const void *from, Rows rows, const Lanes *lanes);

/* The reverse, into another batch. */
void rows_unpack(void *to, const void *from, Rows rows, const Lanes *lanes);

/* A bit for each of the rows, up to 64, in which the first `count` lanes are all alike. */
uint64_t rows_alike(const void *batch, Rows rows, uint32_t count);

/* Writes lane from[k] to lane first + k of another batch. Rows that are `alike` cost less. */
void rows_gather(void *to, size_t first, const void *from, Rows rows, uint64_t alike, const int32_t *lanes,
                 uint32_t count);

#endif
