/* A map: what a walker's light paths stored for its camera walks, in a hashed grid.
 *
 * Cells are twice the radius wide, so a kernel touches eight. Each thread fills a crate at a time, and then
 * sorts one part of the grid out of all crates, in their order. So nothing depends on who does what. */
#ifndef TRANSPORT_MAP_H
#define TRANSPORT_MAP_H

#include <glib.h>
#include <sheaf/host.h>

enum { MAP_PART_SHIFT = 26, MAP_PARTS = 1 << (32 - MAP_PART_SHIFT), CELLS_AROUND = 8 };

typedef struct {
    sheaf_vec3 position;
    uint16_t state, depth; /* of its light path */
    uint32_t key;          /* of its cell: the high bits pick a part, and the low bits a bucket there */
    uint32_t offset;       /* in its crate's `bytes` */
    const void *record;    /* the same, once the crate is full */
} Pin;

typedef struct {
    uint32_t first, count; /* of its light paths */
    double work;
    GByteArray *bytes;
    GArray *pins;
    uint32_t starts[MAP_PARTS + 1]; /* of each part's pins */
    size_t place;                   /* of its bytes in a pile */
} Crate;

typedef struct {
    uint32_t buckets; /* a power of two, and at least CELLS_AROUND */
    GArray *starts;   /* of each bucket's pins, and their end */
    GArray *pins;
} MapPart;

typedef struct {
    uint32_t first, wanted, paths; /* light paths: the pass's share of them, and those in crates so far */
    GPtrArray *crates;
    unsigned round, used; /* crates before this round, and with it */
    MapPart parts[MAP_PARTS];
    /* Instead of the parts: the crates' bytes in a row. */
    GByteArray *piled;
    sheaf_pile pile;
    size_t index_size;
} Map;

#endif
