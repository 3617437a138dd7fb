#include "formats/voxels/bricks.h"

#include "base/headroom.h"

enum { MOST_CELLS = 1 << 15 /* along an axis */, MOST_BRICKS = 1 << 25, MOST_VALUES = 1 << 29 };

bool bricks_open(Bricks *bricks, const int64_t cells[3], unsigned channels, GError **error) {
    int64_t count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (cells[axis] > MOST_CELLS)
            return refuse(error, "it is %" G_GINT64_FORMAT " voxels across; the limit is %d", cells[axis],
                          MOST_CELLS);
        bricks->view.cells[axis] = (int32_t)cells[axis];
        count *= bricks->view.bricks[axis] = (int32_t)(cells[axis] + SHEAF_BRICK - 1) / SHEAF_BRICK;
    }
    if (count > MOST_BRICKS)
        return refuse(error, "its box holds more than 2^34 voxels, which is the limit");
    if (!headroom_holds((double)count * sizeof *bricks->starts, "its box", error))
        return false;
    bricks->view.channels = channels;
    bricks->starts = g_new0(uint32_t, count);
    bricks->values = g_array_set_size(g_array_new(false, true, sizeof(float)), channels * SHEAF_BRICK_VALUES);
    return true;
}

bool bricks_check(const Bricks *bricks, GError **error) {
    return !bricks->refusal || refuse(error, "%s", bricks->refusal->message);
}

bool bricks_expect(Bricks *bricks, double values) {
    if (values > MOST_VALUES && !bricks->refusal)
        refuse(&bricks->refusal, "its voxels would take more than 2 GiB, which is the limit");
    return !bricks->refusal && headroom_holds(values * sizeof(float), "its voxels", &bricks->refusal);
}

static void put_in_brick(Bricks *bricks, const int32_t brick[3], const int32_t at[3], unsigned channel,
                         float value) {
    const sheaf_voxels *view = &bricks->view;
    uint32_t *start = &bricks->starts[brick[0] + view->bricks[0] * (brick[1] + view->bricks[1] * brick[2])];
    if (!*start) {
        unsigned end = bricks->values->len + view->channels * SHEAF_BRICK_VALUES;
        const unsigned digits = g_bit_storage(bricks->values->len); /* the array doubles as it grows */
        if (bricks->refusal || (g_bit_storage(end) > digits && !bricks_expect(bricks, end)))
            return;
        *start = bricks->values->len;
        g_array_set_size(bricks->values, end);
    }
    int32_t within = 0;
    for (size_t axis = 3; axis-- > 0;)
        within = within * (SHEAF_BRICK + 1) + at[axis] - SHEAF_BRICK * brick[axis];
    g_array_index(bricks->values, float, *start + channel * SHEAF_BRICK_VALUES + (unsigned)within) = value;
}

/* A corner on the face of a brick is in its neighbour too. */
void bricks_put(Bricks *bricks, const int32_t at[3], unsigned channel, float value) {
    if (!(value > 0))
        return;
    int32_t first[3];
    int32_t last[3];
    int32_t brick[3];
    for (size_t axis = 0; axis < 3; axis++) {
        first[axis] = MAX(at[axis] - 1, 0) / SHEAF_BRICK;
        last[axis] = MIN(at[axis], bricks->view.cells[axis] - 1) / SHEAF_BRICK;
    }
    for (brick[2] = first[2]; brick[2] <= last[2]; brick[2]++)
        for (brick[1] = first[1]; brick[1] <= last[1]; brick[1]++)
            for (brick[0] = first[0]; brick[0] <= last[0]; brick[0]++)
                put_in_brick(bricks, brick, at, channel, value);
}

void bricks_clear(Bricks *bricks) {
    g_free(bricks->starts);
    g_clear_error(&bricks->refusal);
    g_clear_pointer(&bricks->values, g_array_unref);
}
