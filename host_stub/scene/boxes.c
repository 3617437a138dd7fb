/* Items are ordered along a Morton curve, and each level of the tree bounds runs of the level below. */
#include "scene/boxes.h"

#include "base/divide.h"

enum { RUN = 4, MOST_LEVELS = 17, MOST_BITS = 7 /* of a cell's number along each axis */ };

struct Boxes {
    uint32_t *order;
    unsigned levels;
    size_t counts[MOST_LEVELS]; /* the first is of items */
    Box *bounds[MOST_LEVELS];   /* from the second on */
};

static uint32_t cell_of(Box box, Box whole, unsigned bits) {
    const float size = vec3_largest(vec3_sub(whole.high, whole.low));
    const sheaf_vec3 place = vec3_scale(vec3_sub(vec3_blend(box.low, 0.5F, box.high, 0.5F), whole.low),
                                        sheaf_ratio((float)((1U << bits) - 1), size));
    const uint32_t x = (uint32_t)place.x, y = (uint32_t)place.y, z = (uint32_t)place.z;
    uint32_t cell = 0;
    for (unsigned bit = 0; bit < bits; bit++)
        cell |= ((x >> bit & 1U) | (y >> bit & 1U) << 1U | (z >> bit & 1U) << 2U) << 3 * bit;
    return cell;
}

static uint32_t *order_of(const Box *boxes, size_t count) {
    const unsigned bits = MIN(g_bit_storage(count) / 3 + 1, MOST_BITS);
    const size_t cell_count = (size_t)1 << 3 * bits;
    g_autofree uint32_t *cells = g_new(uint32_t, count);
    g_autofree uint32_t *starts = g_new0(uint32_t, cell_count + 1);
    uint32_t *order = g_new0(uint32_t, count);
    Box whole = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (size_t k = 0; k < count; k++)
        whole = box_around(whole, boxes[k]);
    for (size_t k = 0; k < count; k++) {
        cells[k] = cell_of(boxes[k], whole, bits);
        starts[cells[k] + 1]++;
    }
    for (size_t cell = 0; cell < cell_count; cell++)
        starts[cell + 1] += starts[cell];
    for (size_t k = 0; k < count; k++)
        order[starts[cells[k]]++] = (uint32_t)k;
    return order;
}

Boxes *boxes_new(size_t count, Box (*box_of)(const void *data, size_t item), const void *data) {
    Boxes *tree = g_new0(Boxes, 1);
    g_autofree Box *items = g_new(Box, count);
    for (size_t k = 0; k < count; k++)
        items[k] = box_of(data, k);
    tree->order = order_of(items, count);
    tree->counts[0] = count;
    for (const Box *below = items; count > RUN; count = tree->counts[tree->levels]) {
        const unsigned level = ++tree->levels;
        tree->counts[level] = divide_up(count, RUN);
        Box *bounds = tree->bounds[level] = g_new(Box, tree->counts[level]);
        for (size_t k = 0; k < count; k++) {
            const Box box = below[level == 1 ? tree->order[k] : k];
            bounds[k / RUN] = k % RUN ? box_around(bounds[k / RUN], box) : box;
        }
        below = bounds;
    }
    return tree;
}

void boxes_free(Boxes *boxes) {
    for (unsigned level = 1; level <= boxes->levels; level++)
        g_free(boxes->bounds[level]);
    g_free(boxes->order);
    g_free(boxes);
}

static bool any_in_run(const Boxes *boxes, unsigned level, size_t run, Box box, bool (*visit)(void *, size_t),
                       void *data) {
    for (size_t k = run * RUN; k < MIN((run + 1) * RUN, boxes->counts[level]); k++)
        if (level ? boxes_meet(boxes->bounds[level][k], box) &&
                        any_in_run(boxes, level - 1, k, box, visit, data)
                  : visit(data, boxes->order[k]))
            return true;
    return false;
}

bool boxes_any(const Boxes *boxes, Box box, bool (*visit)(void *data, size_t item), void *data) {
    return any_in_run(boxes, boxes->levels, 0, box, visit, data);
}
