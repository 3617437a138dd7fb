/* Values of voxels at points, and their range in a box. */
#include <sheaf/maths/box.h>

#include "smoke.h"

enum { ROW = SHEAF_BRICK + 1, LAYER = ROW * ROW };

static sheaf_vec3 cells_of(const sheaf_voxels *lattice) {
    return vec3_of((float)lattice->cells[0], (float)lattice->cells[1], (float)lattice->cells[2]);
}

Field field_of(const sheaf_voxels *lattice) {
    return lattice->channels ? (Field){lattice, chart_of(&lattice->lattice, cells_of(lattice))} : (Field){0};
}

sheaf_box box_of(const sheaf_voxels *lattice) {
    sheaf_vec3 margin = vec3_ratio(vec3_all(lattice->margin), cells_of(lattice));
    return part_of(&lattice->lattice, margin, vec3_sub(vec3_all(1), margin));
}

typedef struct SHEAF_ALIGNED {
    int32_t brick[SHEAF_BATCH], corner[SHEAF_BATCH];
    sheaf_vec3s share; /* of the way across the cell */
    float inside[SHEAF_BATCH];
} Places;

SHEAF_INLINE void find_places(const Field *field, uint32_t count, const sheaf_vec3s *position,
                              Places *places) {
    const Chart chart = field->chart;
    const int32_t across = field->voxels->bricks[0];
    const int32_t down = field->voxels->bricks[1];
    const sheaf_vec3 low = vec3_all(field->voxels->margin);
    const sheaf_vec3 high = vec3_sub(cells_of(field->voxels), low);
    const sheaf_vec3 last = vec3_sub(cells_of(field->voxels), vec3_all(1));
    SHEAF_LANES(i, count) {
        sheaf_vec3 at = charted(&chart, vec3_at(position, i));
        places->inside[i] = lies_between(at, low, high) ? 1 : 0;
        at = kept_between(at, low, high);
        int32_t x = (int32_t)sheaf_min(at.x, last.x);
        int32_t y = (int32_t)sheaf_min(at.y, last.y);
        int32_t z = (int32_t)sheaf_min(at.z, last.z);
        places->brick[i] = (x >> 3) + across * ((y >> 3) + down * (z >> 3));
        places->corner[i] = (x & 7) + ROW * (y & 7) + LAYER * (z & 7);
        vec3_put(&places->share, i, vec3_sub(at, vec3_of((float)x, (float)y, (float)z)));
    }
}

/* Neighbours along x are fetched as one. */
SHEAF_INLINE void interpolate(const sheaf_voxels *lattice, size_t channel, uint32_t count,
                              const Places *places, float *value) {
    SHEAF_ALIGNED sheaf_pair edges[4][SHEAF_BATCH];
    const float *values = lattice->values + channel * SHEAF_BRICK_VALUES;
    const uint32_t *starts = lattice->starts;
    for (size_t i = 0; i < count; i++) {
        const float *corner = values + starts[places->brick[i]] + places->corner[i];
        for (size_t edge = 0; edge < 4; edge++)
            memcpy(&edges[edge][i], corner + ROW * (edge % 2) + LAYER * (edge / 2), sizeof(sheaf_pair));
    }
    SHEAF_LANES(i, count) {
        sheaf_vec3 share = vec3_at(&places->share, i);
        float near = mix(mix(edges[0][i].x, edges[0][i].y, share.x),
                         mix(edges[1][i].x, edges[1][i].y, share.x), share.y);
        float far = mix(mix(edges[2][i].x, edges[2][i].y, share.x),
                        mix(edges[3][i].x, edges[3][i].y, share.x), share.y);
        value[i] = places->inside[i] * sheaf_max(mix(near, far, share.z), 0);
    }
}

void sample_channel(const Field *field, uint32_t count, const sheaf_vec3s *position, float *value) {
    Places places;
    find_places(field, count, position, &places);
    interpolate(field->voxels, 0, count, &places, value);
}

void multiply_by(const Field *field, uint32_t count, const sheaf_vec3s *position, sheaf_vec3s *colour) {
    if (!field->voxels)
        return;
    float *rows[] = {colour->x, colour->y, colour->z};
    SHEAF_ALIGNED float value[SHEAF_BATCH];
    Places places;
    find_places(field, count, position, &places);
    for (size_t channel = 0; channel < 3; channel++) {
        if (!channel || field->voxels->channels > 1)
            interpolate(field->voxels, channel, count, &places, value);
        SHEAF_LANES(i, count)
            rows[channel][i] *= value[i];
    }
}

/* Corners of cells, both inclusive. */
typedef struct {
    int32_t first[3], last[3];
} Corners;

static void widen_by_brick(const sheaf_voxels *lattice, size_t channel, const int32_t *brick, Corners corners,
                           sheaf_pair *range) {
    uint32_t start =
        lattice->starts[brick[0] + lattice->bricks[0] * (brick[1] + lattice->bricks[1] * brick[2])];
    if (!start) {
        range->x = 0;
        return;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        int32_t first = corners.first[axis] - SHEAF_BRICK * brick[axis];
        int32_t last = corners.last[axis] - SHEAF_BRICK * brick[axis];
        corners.first[axis] = first < 0 ? 0 : first;
        corners.last[axis] = last > SHEAF_BRICK ? SHEAF_BRICK : last;
    }
    const float *values = lattice->values + start + channel * SHEAF_BRICK_VALUES;
    sheaf_pair wider = *range;
    for (int32_t z = corners.first[2]; z <= corners.last[2]; z++)
        for (int32_t y = corners.first[1]; y <= corners.last[1]; y++)
            for (int32_t x = corners.first[0]; x <= corners.last[0]; x++) {
                float value = values[x + ROW * y + LAYER * z];
                wider = (sheaf_pair){sheaf_min(wider.x, value), sheaf_max(wider.y, value)};
            }
    *range = wider;
}

static sheaf_pair range_of_channel(const sheaf_voxels *lattice, size_t channel, Corners corners) {
    sheaf_pair range = {INFINITY, 0};
    int32_t brick[3];
    for (brick[2] = corners.first[2] / SHEAF_BRICK; SHEAF_BRICK * brick[2] < corners.last[2]; brick[2]++)
        for (brick[1] = corners.first[1] / SHEAF_BRICK; SHEAF_BRICK * brick[1] < corners.last[1]; brick[1]++)
            for (brick[0] = corners.first[0] / SHEAF_BRICK; SHEAF_BRICK * brick[0] < corners.last[0];
                 brick[0]++)
                widen_by_brick(lattice, channel, brick, corners, &range);
    return range;
}

Range range_in(const Field *field, const sheaf_box *box) {
    const sheaf_voxels *lattice = field->voxels;
    if (!lattice)
        return (Range){vec3_all(1), vec3_all(1)};
    const float rounding =
        1e-3F; /* of a cell; else a box that is made of cells would take in their neighbours */
    const sheaf_vec3 middle = sheaf_box_point(box, vec3_all(0.5F));
    Corners corners;
    bool within = true;
    for (size_t axis = 0; axis < 3; axis++) {
        sheaf_vec3 row = field->chart.linear.row[axis];
        float centre = vec3_dot(row, vec3_sub(middle, field->chart.corner));
        float cells = (float)lattice->cells[axis];
        float reach = -rounding;
        for (size_t edge = 0; edge < 3; edge++)
            reach += fabsf(vec3_dot(row, box->edges[edge])) / 2;
        within &= centre - reach >= lattice->margin && centre + reach <= cells - lattice->margin;
        corners.first[axis] = (int32_t)sheaf_clamp(centre - reach, 0, cells - 1);
        corners.last[axis] =
            (int32_t)ceilf(sheaf_clamp(centre + reach, (float)corners.first[axis] + 1, cells));
    }
    sheaf_pair ranges[3];
    for (size_t channel = 0; channel < 3; channel++)
        ranges[channel] =
            channel < lattice->channels ? range_of_channel(lattice, channel, corners) : ranges[0];
    return (Range){vec3_if(within, vec3_of(ranges[0].x, ranges[1].x, ranges[2].x)),
                   vec3_of(ranges[0].y, ranges[1].y, ranges[2].y)};
}
