/* Reading tables. */
#include "layers.h"

/* Doubles the corners, for lanes that lie at `place` along an axis of `count` nodes. */
static void split(Corners *corners, uint32_t lanes, const float *place, int32_t count, int32_t stride) {
    const size_t known = corners->count;
    for (size_t k = 0; k < known; k++) {
        SHEAF_LANES(i, lanes) {
            float at = sheaf_clamp(place[i], 0, (float)(count - 1));
            int32_t node = (int32_t)sheaf_min(at, (float)(count - 2));
            float share = corners->weight[k][i] * (at - (float)node);
            corners->cell[k][i] += node * stride;
            corners->cell[known + k][i] = corners->cell[k][i] + stride;
            corners->weight[k][i] -= share;
            corners->weight[known + k][i] = share;
        }
    }
    corners->count *= 2;
}

void table_corners(const Table *table, const Spot *spot, Corners *corners) {
    corners->count = 1;
    SHEAF_LANES(i, spot->count) {
        corners->cell[0][i] = 0;
        corners->weight[0][i] = 1;
    }
    for (int32_t k = 0; k < table->axis_count; k++) {
        const Axis axis = table->axes[k];
        Row place;
        SHEAF_LANES(i, spot->count)
            place[i] = (spot->knob[axis.knob][i] - axis.least) / axis.step;
        split(corners, spot->count, place, axis.count, axis.stride);
    }
}

static void transpose(uint32_t count, const Entry *lanes, Entries *rows) {
    const float *numbers = (const float *)lanes;
    SHEAF_LANES(i, count) {
        vec3_put(&rows->colour, i, vec3_of(numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]));
        rows->extra[i] = numbers[4 * i + 3];
    }
}

void table_means(const Table *table, const Spot *spot, Entries *means) {
    if (!table->axis_count) {
        const Entry mean = table->means[0];
        SHEAF_LANES(i, spot->count) {
            vec3_put(&means->colour, i, vec3_of(mean[0], mean[1], mean[2]));
            means->extra[i] = mean[3];
        }
        return;
    }
    Corners corners;
    Entry sums[SHEAF_BATCH] = {0};
    table_corners(table, spot, &corners);
    for (size_t k = 0; k < corners.count; k++)
        for (size_t i = 0; i < spot->count; i++)
            sums[i] += corners.weight[k][i] * table->means[corners.cell[k][i]];
    transpose(spot->count, sums, means);
}

static void split_by_azimuth(const Table *table, uint32_t count, const sheaf_vec3s *direction,
                             Corners *corners) {
    const float last = (float)(table->azimuths - 1);
    Row place;
    SHEAF_LANES(i, count) {
        float x = direction->x[i], y = direction->y[i];
        place[i] = last * sqrtf(sqrtf(sheaf_ratio(x * x, x * x + y * y)));
    }
    split(corners, count, place, table->azimuths, table->cells);
}

void table_look_up(const Table *table, const Spot *spot, const sheaf_vec3s *direction, Entries *found) {
    const uint32_t count = spot->count;
    SHEAF_ALIGNED int32_t node[SHEAF_BATCH];
    Row share;
    SHEAF_LANES(i, count)
        share[i] = sheaf_min(STEPS * sqrtf(fabsf(direction->z[i])), STEPS - 1);
    SHEAF_LANES(i, count) {
        float scaled = fabsf(direction->z[i]) * (STEPS * STEPS);
        node[i] = (int32_t)share[i];
        float low = (float)node[i] * (float)node[i], high = low + 2 * (float)node[i] + 1;
        share[i] = sheaf_clamp((scaled - low) * (scaled + low) / ((high - low) * (high + low)), 0, 1);
    }
    Corners corners;
    table_corners(table, spot, &corners);
    if (table->azimuths > 1)
        split_by_azimuth(table, count, direction, &corners);
    Entry sums[SHEAF_BATCH] = {0};
    for (size_t k = 0; k < corners.count; k++) {
        for (size_t i = 0; i < count; i++) {
            const Entry *at = &table->entries[corners.cell[k][i] * NODES + node[i]];
            sums[i] += corners.weight[k][i] * (at[0] + share[i] * (at[1] - at[0]));
        }
    }
    transpose(count, sums, found);
}
