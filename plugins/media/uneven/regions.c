/* Bounds on sigma_t along rays. A flight takes a step for each region that it enters, and more the wider that
 * region's bounds are. So cells are joined wherever that saves steps: even fog and empty space become a few
 * large boxes. */
#include <stdlib.h>

#include "smoke.h"

typedef struct {
    const Regions *regions;
    const sheaf_pair *ranges;
    float edge[3]; /* lengths of a cell */
    float weight;  /* of the optical depth between the bounds, against that of entering a region */
    Region *joined;
    uint32_t count;
} Joiner;

typedef struct {
    size_t axis;
    uint8_t at;
} Cut;

static size_t cell_at(const Regions *regions, size_t x, size_t y, size_t z) {
    return x + (size_t)regions->size[0] * (y + (size_t)regions->size[1] * z);
}

#define EACH_CELL(region)                                            \
    for (size_t z = (region).first[2]; z < (region).end[2]; z++)     \
        for (size_t y = (region).first[1]; y < (region).end[1]; y++) \
            for (size_t x = (region).first[0]; x < (region).end[0]; x++)

static sheaf_vec3 lengths_of(const Joiner *joiner, Region region) {
    return vec3_of(joiner->edge[0] * (float)(region.end[0] - region.first[0]),
                   joiner->edge[1] * (float)(region.end[1] - region.first[1]),
                   joiner->edge[2] * (float)(region.end[2] - region.first[2]));
}

/* Random lines enter a box in proportion to a quarter of its area, and their length in it to its volume. */
static double entries(sheaf_vec3 lengths) {
    return 0.5 * vec3_dot(lengths, vec3_of(lengths.y, lengths.z, lengths.x));
}

static double depths(sheaf_vec3 lengths, Region region) {
    return (double)lengths.x * lengths.y * lengths.z * (region.high - region.low);
}

/* Finds the region's bounds, and the plane between the two parts whose means differ most. */
static Cut study(const Joiner *joiner, Region *region) {
    double slices[3][MOST_CELLS] = {0};
    double total = 0;
    sheaf_pair bounds = {INFINITY, 0};
    EACH_CELL(*region) {
        sheaf_pair range = joiner->ranges[cell_at(joiner->regions, x, y, z)];
        bounds = (sheaf_pair){sheaf_min(bounds.x, range.x), sheaf_max(bounds.y, range.y)};
        slices[0][x] += range.x + range.y;
        slices[1][y] += range.x + range.y;
        slices[2][z] += range.x + range.y;
        total += range.x + range.y;
    }
    region->low = bounds.x;
    region->high = bounds.y;
    Cut cut = {0};
    double best = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double before = 0;
        for (uint8_t at = region->first[axis] + 1; at < region->end[axis]; at++) {
            double share = (double)(at - region->first[axis]) / (region->end[axis] - region->first[axis]);
            before += slices[axis][at - 1];
            double gain = (before - share * total) * (before - share * total) / (share * (1 - share));
            if (gain > best) {
                best = gain;
                cut = (Cut){axis, at};
            }
        }
    }
    return cut;
}

/* Appends the cheapest regions that it finds for this one, and returns their cost. */
static double divide(Joiner *joiner,
                     Region region) { // NOLINT(misc-no-recursion): 3 * MOST_CELLS deep at most
    const uint32_t first = joiner->count;
    const Cut cut = study(joiner, &region);
    const sheaf_vec3 lengths = lengths_of(joiner, region);
    const double waste = joiner->weight * depths(lengths, region);
    const double least_face = (double)lengths.x * lengths.y * lengths.z / vec3_largest(lengths);
    if (cut.at && waste > least_face / 2) {
        Region parts[] = {region, region};
        parts[0].end[cut.axis] = parts[1].first[cut.axis] = cut.at;
        double cost = divide(joiner, parts[0]);
        cost += divide(joiner, parts[1]);
        if (cost < entries(lengths) + waste)
            return cost;
    }
    joiner->joined[first] = region;
    joiner->count = first + 1;
    return entries(lengths) + waste;
}

bool regions_join(Regions *regions, const sheaf_pair *ranges) {
    const size_t cells = cell_at(regions, 0, 0, (size_t)regions->size[2]);
    Joiner joiner = {regions, ranges, .joined = malloc(cells * sizeof(Region))};
    regions->regions = joiner.joined;
    regions->region_of = malloc(cells * sizeof *regions->region_of);
    if (!regions->regions || !regions->region_of)
        return false;
    Region whole = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        whole.end[axis] = (uint8_t)regions->size[axis];
        joiner.edge[axis] = 1 / vec3_length(regions->chart.linear.row[axis]);
    }
    /* In thin fog, tight bounds take out noise that is worth a few steps. */
    study(&joiner, &whole);
    sheaf_vec3 lengths = lengths_of(&joiner, whole);
    joiner.weight = sheaf_clamp((float)(6 * entries(lengths) / depths(lengths, whole)), 2, 100);
    divide(&joiner, whole);
    for (uint32_t k = 0; k < joiner.count; k++)
        EACH_CELL(joiner.joined[k])
    regions->region_of[cell_at(regions, x, y, z)] = k;
    return true;
}

void regions_free(Regions *regions) {
    free(regions->region_of);
    free(regions->regions);
}

/* The rays of a batch, in coarse cells. */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s origin, pace; /* distance per cell */
    float enter[SHEAF_BATCH], leave[SHEAF_BATCH];
    int32_t cell[SHEAF_BATCH];
    uint32_t first[SHEAF_BATCH], end[SHEAF_BATCH]; /* of the cell's region */
} Rays;

SHEAF_INLINE float pace_of(float speed) {
    return copysignf(1 / sheaf_max(fabsf(speed), 1e-30F), speed);
}

/* A point on a plane between cells belongs to the one ahead, even if the ray only grazes that plane. */
SHEAF_INLINE int32_t cell_ahead(float origin, float travel, float pace, int32_t size) {
    float rounding = 1e-5F + 5e-7F * (fabsf(origin) + fabsf(travel));
    return (int32_t)sheaf_clamp(origin + travel + copysignf(rounding, pace), 0, (float)(size - 1));
}

/* To the farthest plane of a box that a ray has yet to pass, or with its corners swapped, the first. */
SHEAF_INLINE sheaf_vec3 to_planes(sheaf_vec3 origin, sheaf_vec3 pace, sheaf_vec3 low, sheaf_vec3 high) {
    sheaf_vec3 planes =
        vec3_of(pace.x < 0 ? low.x : high.x, pace.y < 0 ? low.y : high.y, pace.z < 0 ? low.z : high.z);
    return vec3_mul(vec3_sub(planes, origin), pace);
}

SHEAF_INLINE sheaf_vec3 unpacked(uint32_t bytes) {
    return vec3_of((float)(int32_t)(bytes & 0xffU), (float)(int32_t)(bytes >> 8U & 0xffU),
                   (float)(int32_t)(bytes >> 16U));
}

void regions_bound(const Regions *regions, sheaf_bounds *batch) {
    const Regions grid = *regions;
    Rays rays;
    SHEAF_LANES(i, batch->count) {
        sheaf_vec3 origin = charted(&grid.chart, vec3_at(&batch->origin, i));
        sheaf_vec3 speed = mat3_apply(&grid.chart.linear, vec3_at(&batch->direction, i));
        sheaf_vec3 pace = vec3_of(pace_of(speed.x), pace_of(speed.y), pace_of(speed.z));
        sheaf_vec3 travel = vec3_scale(speed, batch->from[i]);
        vec3_put(&rays.origin, i, origin);
        vec3_put(&rays.pace, i, pace);
        rays.enter[i] = vec3_largest(to_planes(origin, pace, grid.to, grid.from));
        rays.leave[i] = vec3_smallest(to_planes(origin, pace, grid.from, grid.to));
        rays.cell[i] = cell_ahead(origin.x, travel.x, pace.x, grid.size[0]) +
                       grid.size[0] * (cell_ahead(origin.y, travel.y, pace.y, grid.size[1]) +
                                       grid.size[1] * cell_ahead(origin.z, travel.z, pace.z, grid.size[2]));
    }
    for (size_t i = 0; i < batch->count; i++) {
        const Region *region = &grid.regions[grid.region_of[rays.cell[i]]];
        memcpy(&rays.first[i], region->first, sizeof *rays.first);
        memcpy(&rays.end[i], region->end, sizeof *rays.end);
        batch->low[i] = region->low;
        batch->high[i] = region->high;
    }
    SHEAF_LANES(i, batch->count) {
        float from = batch->from[i];
        float exit = vec3_smallest(to_planes(vec3_at(&rays.origin, i), vec3_at(&rays.pace, i),
                                             unpacked(rays.first[i]), unpacked(rays.end[i])));
        bool ahead = sheaf_max(from, rays.enter[i]) < rays.leave[i];
        bool inside = ahead & (from >= rays.enter[i]);
        float until =
            inside ? sheaf_max(sheaf_min(exit, rays.leave[i]), from * 1.0000002F + 1e-30F) : rays.enter[i];
        batch->until[i] = ahead ? sheaf_min(until, SHEAF_FAR) : SHEAF_FAR;
        batch->low[i] = inside ? batch->low[i] : 0;
        batch->high[i] = inside ? batch->high[i] : 0;
    }
}
