/* voxels: smoke, cloud or fire from a lattice of values, in the scene or in a NanoVDB file.
 *     {"type": "voxels", "density": {"file": "smoke.nvdb"}, "sigma_s": 4, "sigma_a": 0.5}
 *
 * It scatters sigma_s x density x scattering and absorbs sigma_a x density x absorption. If it glows, it
 * publishes SHEAF_TRAIT_FLAME. */
#include <stdlib.h>

#include "smoke.h"

static void bound(const sheaf_uneven *fog, sheaf_bounds *batch) {
    regions_bound(&((const Grid *)fog)->regions, batch);
}

static void measure(const sheaf_uneven *fog, sheaf_coefficients *batch) {
    const Grid *grid = (const Grid *)fog;
    SHEAF_ALIGNED float density[SHEAF_BATCH];
    sample_channel(&grid->densities, batch->count, &batch->position, density);
    smoke_scale(&grid->smoke, density, batch);
}

static void measure_coloured(const sheaf_uneven *fog, sheaf_coefficients *batch) {
    const Grid *grid = (const Grid *)fog;
    const Smoke smoke = grid->smoke;
    sheaf_vec3s density;
    SHEAF_LANES(i, batch->count) {
        vec3_put(&density, i, vec3_all(1));
        vec3_put(&batch->sigma_s, i, smoke.sigma_s);
        vec3_put(&batch->sigma_t, i, smoke.sigma_a);
    }
    multiply_by(&grid->densities, batch->count, &batch->position, &density);
    multiply_by(&grid->scatterings, batch->count, &batch->position, &batch->sigma_s);
    multiply_by(&grid->absorptions, batch->count, &batch->position, &batch->sigma_t);
    SHEAF_LANES(i, batch->count) {
        sheaf_vec3 sigma_s = vec3_at(&batch->sigma_s, i);
        vec3_put(&batch->sigma_t, i,
                 vec3_mul(vec3_add(sigma_s, vec3_at(&batch->sigma_t, i)), vec3_at(&density, i)));
        vec3_put(&batch->sigma_s, i, vec3_mul(sigma_s, vec3_at(&density, i)));
    }
}

static sheaf_vec3 sigma_t_of(const Smoke *smoke, sheaf_vec3 density, sheaf_vec3 scattering,
                             sheaf_vec3 absorption) {
    return vec3_mul(density,
                    vec3_add(vec3_mul(smoke->sigma_s, scattering), vec3_mul(smoke->sigma_a, absorption)));
}

/* Of one coarse cell. It also raises the fog's `most`. */
static sheaf_pair range_of_cell(Grid *grid, const sheaf_box *lattice, sheaf_vec3 size, sheaf_vec3 cell) {
    const Regions *regions = &grid->regions;
    sheaf_box box =
        part_of(lattice, vec3_ratio(kept_between(cell, regions->from, regions->to), size),
                vec3_ratio(kept_between(vec3_add(cell, vec3_all(1)), regions->from, regions->to), size));
    Range density = range_in(&grid->densities, &box);
    Range scattering = range_in(&grid->scatterings, &box);
    Range absorption = range_in(&grid->absorptions, &box);
    sheaf_vec3 high = sigma_t_of(&grid->smoke, density.high, scattering.high, absorption.high);
    grid->smoke.fog.most = vec3_max(grid->smoke.fog.most, high);
    return (sheaf_pair){vec3_smallest(sigma_t_of(&grid->smoke, density.low, scattering.low, absorption.low)),
                        vec3_largest(high)};
}

/* Coarse cells are made of whole cells of the `first` lattice, and the last may reach beyond it. */
static bool find_regions(Grid *grid, const sheaf_voxels *first) {
    Regions *regions = &grid->regions;
    float coarse[3];
    float margin[3];
    for (size_t axis = 0; axis < 3; axis++) {
        int32_t stride = (first->cells[axis] + MOST_CELLS - 1) / MOST_CELLS;
        regions->size[axis] = (first->cells[axis] + stride - 1) / stride;
        coarse[axis] = (float)first->cells[axis] / (float)stride;
        margin[axis] = first->margin / (float)stride;
    }
    const sheaf_vec3 size = vec3_of(coarse[0], coarse[1], coarse[2]);
    regions->chart = chart_of(&first->lattice, size);
    regions->from = vec3_of(margin[0], margin[1], margin[2]);
    regions->to = vec3_sub(size, regions->from);
    sheaf_pair *ranges =
        malloc(sizeof *ranges * (size_t)regions->size[0] * regions->size[1] * regions->size[2]);
    if (!ranges)
        return false;
    size_t count = 0;
    double sum = 0;
    for (int32_t z = 0; z < regions->size[2]; z++)
        for (int32_t y = 0; y < regions->size[1]; y++)
            for (int32_t x = 0; x < regions->size[0]; x++, count++) {
                ranges[count] =
                    range_of_cell(grid, &first->lattice, size, vec3_of((float)x, (float)y, (float)z));
                sum += ranges[count].x + ranges[count].y;
            }
    grid->smoke.fog.extinction = (float)(sum / 2 / (double)count);
    bool joined = regions_join(regions, ranges);
    free(ranges);
    return joined;
}

static void fill_evenly(Grid *grid, sheaf_box box) {
    static const uint32_t start = 1; /* 0 would be the brick of zeros */
    for (size_t k = 1; k <= SHEAF_BRICK_VALUES; k++)
        grid->ones[k] = 1;
    grid->density = (sheaf_voxels){1, {1, 1, 1}, {1, 1, 1}, &start, grid->ones, box};
}

static bool init(void *self, const sheaf_setup *setup) {
    Grid *grid = self;
    sheaf_uneven *fog = &grid->smoke.fog;
    const sheaf_voxels *tint = grid->scattering.channels ? &grid->scattering : &grid->absorption;
    const sheaf_voxels *first = grid->density.channels || !tint->channels ? &grid->density : tint;
    if (!grid->density.channels)
        fill_evenly(grid, tint->channels ? box_of(tint) : setup->frame);
    if (grid->temperature.channels > 1)
        return setup->refuse(setup, "\"temperature\" takes one value for each voxel, not a colour");
    const bool coloured = tint->channels || grid->density.channels > 1;
    smoke_begin(&grid->smoke, 0, 0, coloured ? 12 : 3);
    fog->bound = bound;
    fog->measure = coloured ? measure_coloured : measure;
    fog->grey &= !coloured;
    fog->bounded = true;
    fog->box = box_of(first);
    if (!check_box(setup, &fog->box))
        return false;
    grid->densities = field_of(&grid->density);
    grid->scatterings = field_of(&grid->scattering);
    grid->absorptions = field_of(&grid->absorption);
    if (!find_regions(grid, first) || !light_flame(grid))
        return setup->refuse(setup, "out of memory");
    return vec3_largest(fog->most) < 1e30F || setup->refuse(setup, "its sigma_t must stay below 1e30");
}

static void destroy(void *self) {
    Grid *grid = self;
    regions_free(&grid->regions);
    free(grid->flame);
}

static const void *trait(const void *self, const char *id) {
    const Grid *grid = self;
    return grid->flame && strcmp(id, SHEAF_TRAIT_FLAME) == 0 ? &grid->light : smoke_trait(self, id);
}

static const sheaf_param params[] = {
    SMOKE_PARAMS,
    SHEAF_PARAM(Grid, density, VOXELS, 0, 0, "scales both coefficients; by default 1 in the unit cube", 0),
    SHEAF_PARAM(Grid, scattering, VOXELS, 0, 0, "scales sigma_s alone", 0),
    SHEAF_PARAM(Grid, absorption, VOXELS, 0, 0, "scales sigma_a alone", 0),
    SHEAF_PARAM(Grid, radiance, COLOR, 0, 1e12, "what it emits in place of the light that it absorbs", 0, 0,
                0),
    SHEAF_PARAM(Grid, glow, VOXELS, 0, 0, "scales the radiance", 0),
    SHEAF_PARAM(Grid, temperature, VOXELS, 0, 0, "tints the radiance by a black body whose peak is 1", 0),
    SHEAF_PARAM(Grid, temperature_offset, FLOAT, -1e12, 1e12, "is taken from the temperature", 0),
    SHEAF_PARAM(Grid, temperature_scale, FLOAT, 0, 1e12, "then turns it into kelvins", 1),
    {0},
};

const sheaf_plugin voxels = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MEDIUM,
    .name = "voxels",
    .help = "smoke or fire from a lattice of values or a NanoVDB file",
    .params = params,
    .instance_size = sizeof(Grid),
    .init = init,
    .destroy = destroy,
    .trait = trait,
    .table = &smoke_table,
};
