/* Voxels while they are read: a sparse lattice that takes one value at a time. */
#ifndef FORMATS_VOXELS_BRICKS_H
#define FORMATS_VOXELS_BRICKS_H

#include <sheaf/voxels.h>

#include "base/affine.h"
#include "base/message.h"

typedef struct {
    sheaf_voxels view; /* all but its pointers and lattice. It has no channels until it is opened. */
    Affine to_space;   /* from cells */
    uint32_t *starts;
    GArray *values;
    GError *refusal; /* why values were dropped: the limit, or the memory at hand */
} Bricks;

/* All zeros, with so many cells along each axis. The errors of these two name no file. */
bool bricks_open(Bricks *bricks, const int64_t cells[3], unsigned channels, GError **error);
bool bricks_check(const Bricks *bricks, GError **error); /* fails if values were dropped */

/* Whether there is room for so many values. If not, all further ones are dropped. */
bool bricks_expect(Bricks *bricks, double values);

/* Sets the value at a corner of cells, from 0 to `cells` inclusive. */
void bricks_put(Bricks *bricks, const int32_t at[3], unsigned channel, float value);

void bricks_clear(Bricks *bricks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bricks, bricks_clear)

/* nanovdb.c. If the file has no grid of that name and it is `optional`, the bricks hold zeros. */
bool nanovdb_read(const char *file, const char *name, bool optional, Bricks *bricks, GError **error);

/* nanovdb_tree.c: one grid of such a file, unpacked. */
bool nanovdb_decode(const uint8_t *bytes, size_t size, Bricks *bricks, GError **error);
bool nanovdb_check_version(uint32_t version, GError **error);

#endif
