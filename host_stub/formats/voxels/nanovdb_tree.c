/* A NanoVDB grid of floats, plain or quantised: a root with a list of tiles, two levels of nodes with 32^3
 * and 16^3 slots, and leaves of 8^3 voxels. A slot holds a child, or one value for all its space. The offsets
 * below are those of format 32. */
#include "formats/voxels/bricks.h"

enum { FORMAT = 32, FLOATS = 1, FOUR_BITS = 13, VARIABLE_BITS = 16, LEVEL_SET = 1 };
enum {
    VERSION = 16,
    MATRIX = 384,
    SHIFT = 528,
    CLASS = 632,
    TYPE = 636,
    TREE = 672,
    ROOT_OFFSET = TREE + 24
};
enum { TILE_COUNT = 24, ROOT_SIZE = 64, TILE_SIZE = 32, TILE_WIDTH = 4096 };
enum {
    LEAF_WIDTH = 8,
    LEAF_VOXELS = 512,
    LEAF_FLAGS = 15,
    LEAF_LEAST = 80,
    LEAF_QUANTUM = 84,
    LEAF_VALUES = 96
};

typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint32_t type;
    int64_t low[3], high[3]; /* the voxels in use, both inclusive */
    /* No two nodes share bytes and no two tiles share voxels, which bounds the time that a damaged grid
     * takes. */
    uint64_t bytes_left, voxels_left;
    const char *damage;
    Bricks *bricks;
} Grid;

#define READ(type, grid, offset) (*(type *)memcpy(&(type){0}, (grid)->bytes + (offset), sizeof(type)))

bool nanovdb_check_version(uint32_t version, GError **error) {
    return version >> 21U == FORMAT ||
           refuse(error, "NanoVDB version %u.%u.%u is unknown; sheaf reads version %d", version >> 21U,
                  version >> 10U & 0x7ffU, version & 0x3ffU, FORMAT);
}

static bool holds(const Grid *grid, uint64_t offset, uint64_t size) {
    return offset <= grid->size && size <= grid->size - offset;
}

static bool enter(Grid *grid, uint64_t offset, uint64_t size) {
    if (!holds(grid, offset, size) || size > grid->bytes_left)
        grid->damage = "its tree is truncated or damaged";
    grid->bytes_left -= size;
    return !grid->damage;
}

/* Negative values, which simulations leave, count as 0. */
static void fill(Grid *grid, const int64_t origin[3], int64_t width, float value) {
    if (!isfinite(value))
        grid->damage = "it holds a value that is not finite";
    int32_t first[3];
    int32_t last[3];
    int32_t at[3];
    uint64_t count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!(value > 0) || origin[axis] > grid->high[axis] || origin[axis] + width <= grid->low[axis])
            return;
        first[axis] = (int32_t)(MAX(origin[axis], grid->low[axis]) - grid->low[axis] + 1);
        last[axis] = (int32_t)(MIN(origin[axis] + width - 1, grid->high[axis]) - grid->low[axis] + 1);
        count *= (uint64_t)(last[axis] - first[axis] + 1);
    }
    if (count > grid->voxels_left)
        grid->damage = "its tiles overlap";
    grid->voxels_left -= count;
    if (width > LEAF_WIDTH)
        bricks_expect(grid->bricks, (double)count);
    for (at[2] = first[2]; at[2] <= last[2] && !grid->damage && !grid->bricks->refusal; at[2]++)
        for (at[1] = first[1]; at[1] <= last[1]; at[1]++)
            for (at[0] = first[0]; at[0] <= last[0]; at[0]++)
                bricks_put(grid->bricks, at, 0, value);
}

/* Slots run with z fastest. */
static void place_slot(const int64_t origin[3], unsigned slot, unsigned side, int64_t width, int64_t at[3]) {
    for (size_t axis = 3; axis-- > 0; slot /= side)
        at[axis] = origin[axis] + slot % side * width;
}

static void read_leaf(Grid *grid, uint64_t leaf, const int64_t origin[3]) {
    if (!enter(grid, leaf, LEAF_VALUES))
        return;
    unsigned bits = grid->type == VARIABLE_BITS ? 1U << MIN(grid->bytes[leaf + LEAF_FLAGS] >> 5U, 4)
                    : grid->type == FLOATS      ? 32
                                                : 4U << (grid->type - FOUR_BITS);
    if (!enter(grid, leaf + LEAF_VALUES, LEAF_VOXELS * bits / 8))
        return;
    for (unsigned slot = 0; slot < LEAF_VOXELS; slot++) {
        uint64_t word = leaf + LEAF_VALUES + sizeof(uint32_t) * (slot * bits / 32);
        float value = READ(float, grid, word);
        if (bits < 32)
            value = READ(float, grid, leaf + LEAF_LEAST) +
                    READ(float, grid, leaf + LEAF_QUANTUM) *
                        (float)(READ(uint32_t, grid, word) >> (slot * bits % 32) & ((1U << bits) - 1));
        int64_t at[3];
        place_slot(origin, slot, LEAF_WIDTH, 1, at);
        fill(grid, at, 1, value);
    }
}

/* A node has its box and flags, a mask of active slots, one of children, statistics, and then the slots. */
// NOLINTNEXTLINE(misc-no-recursion): two levels
static void read_node(Grid *grid, uint64_t node, const int64_t origin[3], bool upper) {
    const unsigned side = upper ? 32 : 16;
    const unsigned slots = side * side * side;
    const int64_t width = upper ? TILE_WIDTH / side : LEAF_WIDTH;
    const uint64_t children = 32 + slots / 8;
    const uint64_t table = children + slots / 8 + 32;
    if (!enter(grid, node, table + sizeof(uint64_t) * slots))
        return;
    for (unsigned slot = 0; slot < slots && !grid->damage; slot++) {
        uint64_t entry = node + table + sizeof(uint64_t) * slot;
        int64_t at[3];
        place_slot(origin, slot, side, width, at);
        if (!(grid->bytes[node + children + slot / 8] >> (slot % 8) & 1U))
            fill(grid, at, width, READ(float, grid, entry));
        else if (upper)
            read_node(grid, node + READ(uint64_t, grid, entry), at, false);
        else
            read_leaf(grid, node + READ(uint64_t, grid, entry), at);
    }
}

/* A tile has a key of three coordinates, a child or 0, a state and a value. Space without one is empty: the
 * root's background is ignored, since fog that was made from a level set keeps that one's. */
static void read_tiles(Grid *grid, uint64_t root) {
    const uint64_t count = READ(uint32_t, grid, root + TILE_COUNT);
    enter(grid, root + ROOT_SIZE, count * TILE_SIZE);
    for (uint64_t k = 0; k < count && !grid->damage; k++) {
        uint64_t tile = root + ROOT_SIZE + k * TILE_SIZE;
        uint64_t child = READ(uint64_t, grid, tile + 8);
        int64_t origin[3];
        for (size_t axis = 0; axis < 3; axis++)
            origin[axis] = (int32_t)(uint32_t)(READ(uint64_t, grid, tile) >> (42 - 21 * axis) << 12U);
        if (child)
            read_node(grid, root + child, origin, true);
        else
            fill(grid, origin, TILE_WIDTH, READ(float, grid, tile + 20));
    }
}

/* The lattice has a layer of zeros all round the voxels in use. */
static bool open_lattice(Grid *grid, uint64_t root, GError **error) {
    int64_t cells[3];
    Affine to_space = {.shift = READ(sheaf_dvec3, grid, SHIFT)};
    grid->voxels_left = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        grid->low[axis] = READ(int32_t, grid, root + 4 * axis);
        grid->high[axis] = READ(int32_t, grid, root + 12 + 4 * axis);
        if (grid->high[axis] < grid->low[axis]) /* it is empty */
            grid->low[axis] = grid->high[axis] = 0;
        cells[axis] = grid->high[axis] - grid->low[axis] + 2;
        grid->voxels_left *= (uint64_t)cells[axis];
        to_space.row[axis] = READ(sheaf_dvec3, grid, MATRIX + sizeof(sheaf_dvec3) * axis);
    }
    sheaf_dvec3 corner =
        dvec3_of((double)grid->low[0] - 1, (double)grid->low[1] - 1, (double)grid->low[2] - 1);
    grid->bricks->to_space = affine_then(affine_translation(corner), to_space);
    return bricks_open(grid->bricks, cells, 1, error);
}

bool nanovdb_decode(const uint8_t *bytes, size_t size, Bricks *bricks, GError **error) {
    Grid grid = {bytes, size, .bytes_left = size, .bricks = bricks};
    if (!enter(&grid, 0, ROOT_OFFSET + sizeof(uint64_t)))
        return refuse(error, "%s", grid.damage);
    if (!nanovdb_check_version(READ(uint32_t, &grid, VERSION), error))
        return false;
    grid.type = READ(uint32_t, &grid, TYPE);
    if (grid.type != FLOATS && (grid.type < FOUR_BITS || grid.type > VARIABLE_BITS))
        return refuse(error, "its values are of NanoVDB type %u; sheaf reads floats, plain or quantised",
                      grid.type);
    if (READ(uint32_t, &grid, CLASS) == LEVEL_SET)
        return refuse(error, "it is a level set, not a fog volume");
    const uint64_t root = TREE + READ(uint64_t, &grid, ROOT_OFFSET);
    if (!enter(&grid, root, ROOT_SIZE))
        return refuse(error, "%s", grid.damage);
    if (!open_lattice(&grid, root, error))
        return false;
    read_tiles(&grid, root);
    return grid.damage ? refuse(error, "%s", grid.damage) : bricks_check(bricks, error);
}
