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

/* Moves the chosen lanes to the front of `to`, which may be `from`. */
void rows_pack(void *to, const void *from, Rows rows, const Lanes *lanes);

/* The reverse, into another batch. */
void rows_unpack(void *to, const void *from, Rows rows, const Lanes *lanes);

#endif
