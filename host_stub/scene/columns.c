#include "scene/columns.h"

#include <sheaf/maths/scalar.h>

enum { WIDEST = 1024, ENTRIES_EACH = 8, SPARE_ENTRIES = 1 << 16 };

static const float SLACK = 1.0F / 256; /* of a cell, for rounding */

struct Columns {
    sheaf_pair low, scale; /* to a square from 0 to 1 */
    size_t side;
    uint32_t *starts, *entries;
};

static sheaf_pair in_square(const Columns *columns, sheaf_pair point, float side) {
    return (sheaf_pair){(point.x - columns->low.x) * columns->scale.x * side,
                        (point.y - columns->low.y) * columns->scale.y * side};
}

static size_t cell_at(const Columns *columns, float place) {
    return (size_t)sheaf_clamp(place, 0, (float)columns->side - 1);
}

static void frame(Columns *columns, const Shadow *shadows, size_t count) {
    sheaf_pair low = shadows->corners[0], high = low;
    for (size_t k = 0; k < 3 * count; k++) {
        const sheaf_pair corner = shadows[k / 3].corners[k % 3];
        low = (sheaf_pair){sheaf_min(low.x, corner.x), sheaf_min(low.y, corner.y)};
        high = (sheaf_pair){sheaf_max(high.x, corner.x), sheaf_max(high.y, corner.y)};
    }
    columns->low = low;
    columns->scale =
        (sheaf_pair){1 / sheaf_max(high.x - low.x, 1e-30F), 1 / sheaf_max(high.y - low.y, 1e-30F)};
}

/* The finest grid whose size keeps in step with the number of triangles, however long they are. */
static size_t choose_side(const Columns *columns, const Shadow *shadows, size_t count) {
    double lengths = 0, areas = 1;
    for (const Shadow *shadow = shadows; shadow < shadows + count; shadow++) {
        const sheaf_pair a = in_square(columns, shadow->corners[0], 1),
                         b = in_square(columns, shadow->corners[1], 1),
                         c = in_square(columns, shadow->corners[2], 1);
        lengths += fabsf(b.x - a.x) + fabsf(b.y - a.y) + fabsf(c.x - a.x) + fabsf(c.y - a.y);
        areas += fabsf((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    }
    const double room = (double)(ENTRIES_EACH * count + MIN(SPARE_ENTRIES, 256 * count));
    size_t side = WIDEST;
    while (side > 1 && (double)side * (lengths + areas * (double)side) > room)
        side /= 2;
    return side;
}

/* Widens the span by the part of an edge that lies between two heights. */
static void span_edge(sheaf_pair a, sheaf_pair b, float bottom, float top, sheaf_pair *span) {
    if (sheaf_max(a.y, b.y) < bottom || sheaf_min(a.y, b.y) > top)
        return;
    for (int end = 0; end < 2; end++) {
        const float along =
            a.y == b.y ? (float)end : sheaf_clamp(((end ? top : bottom) - a.y) / (b.y - a.y), 0, 1);
        const float x = a.x + along * (b.x - a.x);
        *span = (sheaf_pair){sheaf_min(span->x, x), sheaf_max(span->y, x)};
    }
}

/* Counts the triangle in each of its cells or, once there is room for entries, enters it. */
static void enter(Columns *columns, const Shadow *shadow, uint32_t number) {
    sheaf_pair at[3];
    for (size_t k = 0; k < 3; k++)
        at[k] = in_square(columns, shadow->corners[k], (float)columns->side);
    const size_t last = cell_at(columns, sheaf_max(at[0].y, sheaf_max(at[1].y, at[2].y)) + SLACK);
    for (size_t row = cell_at(columns, sheaf_min(at[0].y, sheaf_min(at[1].y, at[2].y)) - SLACK); row <= last;
         row++) {
        sheaf_pair span = {INFINITY, -INFINITY};
        for (size_t k = 0; k < 3; k++)
            span_edge(at[k], at[(k + 1) % 3], (float)row - 2 * SLACK, (float)row + 1 + 2 * SLACK, &span);
        uint32_t *starts = &columns->starts[row * columns->side];
        for (size_t cell = cell_at(columns, span.x - SLACK); cell <= cell_at(columns, span.y + SLACK);
             cell++) {
            if (columns->entries)
                columns->entries[--starts[cell]] = number;
            else
                starts[cell]++;
        }
    }
}

Columns *columns_new(const Shadow *shadows, size_t count) {
    Columns *columns = g_new0(Columns, 1);
    frame(columns, shadows, count);
    columns->side = choose_side(columns, shadows, count);
    const size_t cells = columns->side * columns->side;
    columns->starts = g_new0(uint32_t, cells + 1);
    for (uint32_t k = 0; k < count; k++)
        enter(columns, &shadows[k], k);
    for (size_t cell = 0; cell < cells; cell++)
        columns->starts[cell + 1] += columns->starts[cell];
    columns->entries = g_new(uint32_t, columns->starts[cells] + 1);
    for (uint32_t k = 0; k < count; k++)
        enter(columns, &shadows[k], k);
    return columns;
}

void columns_free(Columns *columns) {
    g_free(columns->starts);
    g_free(columns->entries);
    g_free(columns);
}

const uint32_t *columns_at(const Columns *columns, sheaf_pair point, size_t *count) {
    const sheaf_pair at = in_square(columns, point, (float)columns->side);
    const uint32_t *start = &columns->starts[cell_at(columns, at.y) * columns->side + cell_at(columns, at.x)];
    *count = start[1] - start[0];
    return &columns->entries[start[0]];
}
