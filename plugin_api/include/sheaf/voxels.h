/* Numbers on a lattice in space, as a parameter of type VOXELS gives them. The host owns the memory. */
#ifndef SHEAF_VOXELS_H
#define SHEAF_VOXELS_H

#include <sheaf/traits.h>

/* A brick holds the 9 x 9 x 9 corners of 8 x 8 x 8 cells, with x fastest, for one channel after another. So
 * the corners of any cell lie in one brick. Bricks of zeros share their values. */
#define SHEAF_BRICK 8
#define SHEAF_BRICK_VALUES 729

typedef struct sheaf_voxels {
    uint32_t channels; /* 1 or 3; 0 if the scene gave none */
    int32_t cells[3], bricks[3];
    const uint32_t *starts; /* by brick, with x fastest: where it begins in `values` */
    const float *values;    /* finite and not negative, and trilinear within a cell */
    sheaf_box lattice;      /* that the cells fill, in render space */
    float margin;           /* cells on each side of it that are cut off; the value there and beyond is 0 */
} sheaf_voxels;

#endif
