/* Making tables. */
#include <stdlib.h>

#include "layers.h"

enum { AZIMUTHS = 17, TURNS = 256, MOST_SLICES = 2048 };

/* Nodes over a knob's range from 0 to 1. Albedos are linear in the two weights. */
static const float RESOLUTION[KNOBS] = {
    [ROUGHNESS] = 32, [STRENGTH] = 12, [COAT_ROUGHNESS] = 32, [FUZZ_ROUGHNESS] = 32};
static const float MOST_STEPS = 32;

static void lay_out_axes(Table *table, const Surface *surface, uint32_t knobs) {
    table->cells = 1;
    for (int32_t knob = 0; knob < KNOBS; knob++) {
        float span = surface->most[knob] - surface->least[knob];
        if (!(knobs >> (uint32_t)knob & 1U) || span <= 0)
            continue;
        float steps = sheaf_clamp(ceilf(span * RESOLUTION[knob]), 1, MOST_STEPS);
        table->axes[table->axis_count++] =
            (Axis){knob, (int32_t)steps + 1, table->cells, surface->least[knob], span / steps};
        table->cells *= (int32_t)steps + 1;
    }
}

static void turn_knobs(const Table *table, int32_t cell, Spot *spot) {
    float values[KNOBS];
    memcpy(values, spot->surface->least, sizeof values);
    for (const Axis *axis = table->axes; axis < table->axes + table->axis_count; axis++)
        values[axis->knob] += (float)(cell / axis->stride % axis->count) * axis->step;
    for (size_t knob = 0; knob < KNOBS; knob++)
        fill(spot->count, spot->knob[knob], values[knob]);
    spot_follow_knobs(spot);
}

/* The share of the circle that interpolation gives to each azimuth. */
static void weigh_azimuths(int32_t count, float *weights) {
    weights[0] = count == 1 ? 1 : 0;
    for (int turn = 0; count > 1 && turn < TURNS; turn++) {
        float place = (float)(count - 1) * sqrtf(cosf(((float)turn + 0.5F) * (SHEAF_PI_F / 2 / TURNS)));
        int32_t node = (int32_t)sheaf_min(place, (float)(count - 2));
        weights[node] += ((float)node + 1 - place) / TURNS;
        weights[node + 1] += (place - (float)node) / TURNS;
    }
}

static void measure_cell(Table *table, int32_t cell, const Spot *spot, Measure *measure) {
    for (int32_t azimuth = 0; azimuth < table->azimuths; azimuth++) {
        float root = (float)azimuth / (AZIMUTHS - 1), along = root * root, across = sqrtf(1 - along * along);
        for (int32_t node = 0; node < NODES; node++) {
            float square = (float)node_square(node), sine = sqrtf(1 - square);
            entries_of(table, cell, azimuth)[node] =
                measure(spot, vec3_of(sine * along, sine * across, sqrtf(square)));
        }
    }
}

static Entry mean_of(const Table *table, int32_t cell) {
    float weights[AZIMUTHS] = {0};
    weigh_azimuths(table->azimuths, weights);
    Entry mean = {0};
    for (int32_t azimuth = 0; azimuth < table->azimuths; azimuth++) {
        const Entry *entries = entries_of(table, cell, azimuth);
        for (int32_t node = 0; node < STEPS; node++)
            mean += (entries[node] + entries[node + 1]) *
                    (weights[azimuth] * (float)(node_square(node + 1) - node_square(node)) / 2);
    }
    return mean;
}

void compensate(Table *table, int32_t cell, const Spot *spot) {
    (void)spot;
    Entry mean = mean_of(table, cell);
    float kept = later_bounces((mean[0] + mean[1] + mean[2]) / 3 / (1 - mean[3]), mean[3]);
    for (int32_t azimuth = 0; azimuth < table->azimuths; azimuth++) {
        Entry *entries = entries_of(table, cell, azimuth);
        for (size_t node = 0; node < NODES; node++)
            entries[node] = with_later(entries[node], kept * entries[node][3]);
    }
}

static void find_levels(Table *table, int32_t cell) {
    Level *levels = &table->levels[(ptrdiff_t)cell * NODES];
    for (int32_t node = 0; node < NODES; node++) {
        for (int32_t azimuth = 0; azimuth < table->azimuths; azimuth++) {
            Entry entry = entries_of(table, cell, azimuth)[node];
            float largest = vec3_largest(vec3_of(entry[0], entry[1], entry[2]));
            levels[node].albedo = sheaf_dmax(levels[node].albedo, sheaf_min(largest, 1));
        }
        if (node)
            levels[node].integral =
                levels[node - 1].integral + (levels[node - 1].albedo + levels[node].albedo) *
                                                (node_square(node) - node_square(node - 1)) / 2;
    }
}

bool table_build(Table *table, const Surface *surface, uint32_t knobs, bool anisotropic, Measure *measure,
                 Completion *complete) {
    lay_out_axes(table, surface, knobs);
    table->azimuths = anisotropic ? AZIMUTHS : 1;
    if (table->azimuths * table->cells > MOST_SLICES)
        return false;
    table->entries = calloc((size_t)table->azimuths * (size_t)table->cells * NODES, sizeof(Entry));
    table->means = calloc((size_t)table->cells, sizeof(Entry));
    table->levels = calloc((size_t)table->cells * NODES, sizeof(Level));
    if (!table->entries || !table->means || !table->levels)
        return false;
    Spot spot = {surface, SHEAF_BATCH};
    for (int32_t cell = 0; cell < table->cells; cell++) {
        turn_knobs(table, cell, &spot);
        measure_cell(table, cell, &spot, measure);
        if (complete)
            complete(table, cell, &spot);
        table->means[cell] = mean_of(table, cell);
        find_levels(table, cell);
    }
    return true;
}

void table_free(Table *table) {
    free(table->entries);
    free(table->means);
    free(table->levels);
}
