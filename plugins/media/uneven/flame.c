/* The light of glowing voxels: a box that emits sigma_a x radiance per unit length. Its points are drawn
 * where it is bright, so a fire lights its surroundings as any lamp does. */
#include <sheaf/light.h>
#include <sheaf/maths/box.h>
#include <sheaf/maths/colour.h>
#include <stdlib.h>

#include "smoke.h"

enum { SIDE = 16, PARTS = SIDE * SIDE * SIDE, PROBES = 32 /* in each part */, TINTS = 1024 };

static const float EVEN_SHARE = 0.1F;    /* of the points, for whatever the probes missed */
static const float MIDDLE_KELVIN = 2000; /* of the table of tints */

struct Flame {
    const Grid *grid;
    Field glow, temperature;
    Chart chart; /* in parts */
    float part_volume;
    sheaf_vec3 power;
    float cumulative[PARTS], chance[PARTS];
    sheaf_vec3 tints[TINTS + 1]; /* by kelvin / (kelvin + MIDDLE_KELVIN) */
};

static void tabulate_tints(Flame *flame) {
    double luminance = 0;
    sheaf_dvec3 sums[TINTS] = {0};
    for (int nm = 360; nm <= 830; nm += 10) {
        sheaf_dvec3 xyz = sheaf_observer(nm);
        luminance += xyz.y;
        for (size_t k = 1; k < TINTS; k++)
            sums[k] = dvec3_step(sums[k], xyz,
                                 sheaf_blackbody(nm, MIDDLE_KELVIN * (double)k / (double)(TINTS - k)));
    }
    for (size_t k = 0; k < TINTS; k++)
        flame->tints[k] =
            vec3_max(dvec3_narrow(dvec3_scale(sheaf_rgb_of_xyz(sums[k]), 1 / luminance)), vec3_all(0));
}

static void tint(const Flame *flame, uint32_t count, const sheaf_vec3s *position, sheaf_vec3s *value) {
    SHEAF_ALIGNED float temperature[SHEAF_BATCH];
    sample_channel(&flame->temperature, count, position, temperature);
    for (size_t i = 0; i < count; i++) {
        float kelvin = sheaf_clamp(
            (temperature[i] - flame->grid->temperature_offset) * flame->grid->temperature_scale, 0, 1e9F);
        float place = TINTS * (kelvin / (kelvin + MIDDLE_KELVIN));
        const sheaf_vec3 *tints = &flame->tints[(size_t)place];
        float share = place - floorf(place);
        vec3_put(value, i, vec3_mul(vec3_at(value, i), vec3_blend(tints[0], 1 - share, tints[1], share)));
    }
}

static void find_glow(const Flame *flame, uint32_t count, const sheaf_vec3s *position, sheaf_vec3s *value) {
    const Grid *grid = flame->grid;
    const sheaf_vec3 brightest = vec3_mul(grid->radiance, grid->smoke.sigma_a);
    SHEAF_LANES(i, count)
        vec3_put(value, i, brightest);
    multiply_by(&grid->densities, count, position, value);
    multiply_by(&grid->absorptions, count, position, value);
    multiply_by(&flame->glow, count, position, value);
    if (flame->temperature.voxels)
        tint(flame, count, position, value);
}

/* One number of the pair, and a hash of both, say where in the part. */
static sheaf_vec3 point_in(const Flame *flame, uint32_t part, sheaf_pair u) {
    const uint32_t cell[] = {part % SIDE, part / SIDE % SIDE, part / (SIDE * SIDE)};
    uint32_t seed = sheaf_branch(sheaf_bits_of(u.x), sheaf_bits_of(u.y));
    sheaf_vec3 at = vec3_of((float)cell[0] + u.y, (float)cell[1] + sheaf_draw(&seed), (float)cell[2]);
    at.z += sheaf_draw(&seed);
    return sheaf_box_point(&flame->grid->smoke.fog.box, vec3_scale(at, 1.0F / SIDE));
}

static void find_densities(const Flame *flame, sheaf_emission *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        sheaf_vec3 at = kept_between(charted(&flame->chart, vec3_at(&batch->position, i)), vec3_all(0),
                                     vec3_all(SIDE - 1));
        batch->position_density[i] =
            flame->chance[(size_t)at.x + SIDE * ((size_t)at.y + SIDE * (size_t)at.z)] / flame->part_volume;
    }
}

static void place(const void *self, sheaf_emission *batch) {
    const Flame *flame = self;
    for (size_t i = 0; i < batch->count; i++) {
        sheaf_pair u = sheaf_emission_u(batch, i);
        vec3_put(&batch->position, i, point_in(flame, sheaf_search(flame->cumulative, PARTS, u.x), u));
        vec3_put(&batch->normal, i, vec3_all(0));
    }
    find_densities(flame, batch);
}

static void evaluate(const void *self, sheaf_emission *batch) {
    find_glow(self, batch->count, &batch->position, &batch->value);
    find_densities(self, batch);
    SHEAF_LANES(i, batch->count)
        batch->direction_density[i] = 1 / (4 * SHEAF_PI_F);
}

static void emit(const void *self, sheaf_emission *batch) {
    evaluate(self, batch);
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->direction, i, sheaf_in_cone(vec3_of(0, 0, 1), 2, batch->u[0][i], batch->u[1][i]));
}

static sheaf_vec3 power(const void *self) {
    return ((const Flame *)self)->power;
}

static const void *trait(const void *self, const char *id) {
    return strcmp(id, SHEAF_TRAIT_BOX) == 0 ? &((const Flame *)self)->grid->smoke.fog.box : NULL;
}

static const sheaf_plugin flame_light = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "flame",
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, emit, evaluate},
};

static sheaf_vec3 probe(const Flame *flame, uint32_t part) {
    sheaf_vec3s position = {0};
    sheaf_vec3s value;
    sheaf_vec3 sum = {0};
    for (uint32_t i = 0; i < PROBES; i++)
        vec3_put(&position, i, point_in(flame, part, sheaf_random(part, i, 0)));
    find_glow(flame, PROBES, &position, &value);
    for (size_t i = 0; i < PROBES; i++)
        sum = vec3_add(sum, vec3_at(&value, i));
    return vec3_scale(sum, 4 * SHEAF_PI_F * flame->part_volume / PROBES);
}

/* The chances are those that uniform numbers of 23 bits really give. */
static void weigh_parts(Flame *flame) {
    flame->power = vec3_all(1e-30F); /* it is a light even if no probe finds it */
    for (uint32_t part = 0; part < PARTS; part++) {
        sheaf_vec3 found = vec3_add(probe(flame, part), vec3_all(1e-34F));
        flame->chance[part] = vec3_mean(found);
        flame->power = vec3_add(flame->power, found);
    }
    double total = 0;
    for (size_t part = 0; part < PARTS; part++)
        total += flame->chance[part];
    double sum = 0;
    for (size_t part = 0; part < PARTS; part++) {
        sum += (1 - EVEN_SHARE) * flame->chance[part] / total + (double)EVEN_SHARE / PARTS;
        flame->cumulative[part] = (float)(round(sum * 0x1p23) * 0x1p-23);
        flame->chance[part] = flame->cumulative[part] - (part ? flame->cumulative[part - 1] : 0);
    }
}

bool light_flame(Grid *grid) {
    const sheaf_box *box = &grid->smoke.fog.box;
    const Field glow = field_of(&grid->glow);
    const Field temperature = field_of(&grid->temperature);
    if (vec3_is_zero(vec3_mul(grid->radiance, grid->smoke.sigma_a)) ||
        vec3_is_zero(range_in(&glow, box).high) ||
        (temperature.voxels && range_in(&temperature, box).high.x <= grid->temperature_offset))
        return true;
    Flame *flame = grid->flame = calloc(1, sizeof *flame);
    if (!flame)
        return false;
    flame->grid = grid;
    flame->glow = glow;
    flame->temperature = temperature;
    flame->chart = chart_of(box, vec3_all(SIDE));
    flame->part_volume = (float)(fabs(sheaf_box_volume(box)) / PARTS);
    if (flame->temperature.voxels)
        tabulate_tints(flame);
    weigh_parts(flame);
    grid->light = (sheaf_object){&flame_light, flame, flame_light.name};
    return true;
}
