/* cloud: pbrt-v4's procedural cloud. Noise thins with height: it is solid below y = 0 and gone above y = 1.
 *     {"type": "cloud", "sigma_s": 10, "transform": [{"scale": 100}]} */
#include <sheaf/maths/noise.h>

#include "smoke.h"

typedef struct {
    Smoke smoke;
    sheaf_vec3 low, high;
    float density, wispiness, frequency;

    Chart chart;         /* the cloud's own space, */
    sheaf_vec3 from, to; /* and its box there */
    Regions regions;
    uint16_t pairs[256];
} Cloud;

/* Each entry of Perlin's permutation with the next in its second byte, so that one look-up serves two
 * corners. */
static void pair_up(uint16_t *pairs) {
    for (uint32_t k = 0; k < 256; k++)
        pairs[k] = (uint16_t)(sheaf_noise_shuffle(k) | sheaf_noise_shuffle(k + 1) << 8U);
}

/* Along one of a cube's twelve face diagonals, four of which come twice. */
SHEAF_INLINE float slope(uint32_t hash, float x, float y, float z) {
    float first = ((hash & 8U) == 0) | ((hash & 14U) == 12) ? x : y;
    float second = ((hash & 12U) == 0) | ((hash & 14U) == 12) ? y : z;
    return sheaf_from_bits(sheaf_bits_of(first) ^ hash << 31U) +
           sheaf_from_bits(sheaf_bits_of(second) ^ (hash & 2U) << 30U);
}

SHEAF_INLINE float eased(float t) {
    return t * t * t * (10 + t * (6 * t - 15));
}

/* Across a face of the cell, with a byte for each corner. */
SHEAF_INLINE float along_face(uint32_t hashes, float x, float y, float z) {
    return mix(mix(slope(hashes, x, y, z), slope(hashes >> 8U, x, y, z - 1), eased(z)),
               mix(slope(hashes >> 16U, x, y - 1, z), slope(hashes >> 24U, x, y - 1, z - 1), eased(z)),
               eased(y));
}

/* Perlin's gradient noise, at scale x point + shift. */
static void find_noise(const uint16_t *pairs, uint32_t count, const sheaf_vec3s *point, float scale,
                       sheaf_vec3 shift, float *noise) {
    SHEAF_ALIGNED int32_t cells[3][SHEAF_BATCH];
    SHEAF_ALIGNED uint32_t hashes[2][SHEAF_BATCH];
    sheaf_vec3s within;
    SHEAF_LANES(i, count) {
        sheaf_vec3 at =
            kept_between(vec3_step(shift, vec3_at(point, i), scale), vec3_all(-1e9F), vec3_all(1e9F));
        sheaf_vec3 cell = cell_of(at);
        vec3_put(&within, i, vec3_sub(at, cell));
        cells[0][i] = (int32_t)cell.x;
        cells[1][i] = (int32_t)cell.y;
        cells[2][i] = (int32_t)cell.z;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t columns = pairs[(uint8_t)cells[0][i]];
        for (size_t face = 0; face < 2; face++, columns >>= 8U) {
            uint32_t rows = pairs[(uint8_t)(columns + (uint32_t)cells[1][i])];
            uint32_t layer = (uint32_t)cells[2][i];
            hashes[face][i] =
                pairs[(uint8_t)(rows + layer)] | (uint32_t)pairs[(uint8_t)((rows >> 8U) + layer)] << 16U;
        }
    }
    SHEAF_LANES(i, count) {
        sheaf_vec3 at = vec3_at(&within, i);
        noise[i] = mix(along_face(hashes[0][i], at.x, at.y, at.z),
                       along_face(hashes[1][i], at.x - 1, at.y, at.z), eased(at.x));
    }
}

/* Moves points along the noise's gradient, which pbrt takes over a step of this length. */
static void blow(const uint16_t *pairs, uint32_t count, float scale, float strength, sheaf_vec3s *point) {
    const float step = 0.01F;
    SHEAF_ALIGNED float here[SHEAF_BATCH];
    sheaf_vec3s there;
    find_noise(pairs, count, point, scale, vec3_all(0), here);
    find_noise(pairs, count, point, scale, vec3_of(step, 0, 0), there.x);
    find_noise(pairs, count, point, scale, vec3_of(0, step, 0), there.y);
    find_noise(pairs, count, point, scale, vec3_of(0, 0, step), there.z);
    SHEAF_LANES(i, count)
        vec3_put(
            point, i,
            vec3_step(vec3_at(point, i), vec3_sub(vec3_at(&there, i), vec3_all(here[i])), strength / step));
}

static void measure(const sheaf_uneven *fog, sheaf_coefficients *batch) {
    const Cloud self = *(const Cloud *)fog;
    const uint16_t *pairs = ((const Cloud *)fog)->pairs;
    const float lacunarity = 1.99F;
    const uint32_t count = batch->count;
    sheaf_vec3s point;
    SHEAF_ALIGNED float density[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED float noise[SHEAF_BATCH];
    SHEAF_LANES(i, count)
        vec3_put(
            &point, i,
            vec3_scale(kept_between(charted(&self.chart, vec3_at(&batch->position, i)), self.from, self.to),
                       self.frequency));
    if (self.wispiness > 0) {
        blow(pairs, count, 10, self.wispiness / 20, &point);
        blow(pairs, count, 10 * lacunarity, self.wispiness / 40, &point);
    }
    float scale = 1;
    for (unsigned octave = 1; octave <= 5; octave++) {
        find_noise(pairs, count, &point, scale, vec3_all(0), noise);
        SHEAF_LANES(i, count)
            density[i] += noise[i] / (float)(1U << octave);
        scale *= lacunarity;
    }
    SHEAF_LANES(i, count) {
        sheaf_vec3 at = charted(&self.chart, vec3_at(&batch->position, i));
        float billows = sheaf_clamp(4.5F * self.density * (1 - at.y) * density[i], 0, 1);
        density[i] =
            lies_between(at, self.from, self.to) ? sheaf_min(billows + sheaf_max(1 - 2 * at.y, 0), 1) : 0;
    }
    smoke_scale(&self.smoke, density, batch);
}

static void bound(const sheaf_uneven *fog, sheaf_bounds *batch) {
    regions_bound(&((const Cloud *)fog)->regions, batch);
}

static bool init(void *self, const sheaf_setup *setup) {
    Cloud *own = self;
    sheaf_uneven *fog = &own->smoke.fog;
    own->chart = chart_of(&setup->frame, vec3_all(1));
    own->from = charted(&own->chart, own->low);
    own->to = charted(&own->chart, own->high);
    if (!(vec3_smallest(vec3_sub(own->to, own->from)) > 0))
        return setup->refuse(setup, "\"high\" must lie above \"low\" along every axis");
    smoke_begin(&own->smoke, 0.5F, 1, own->wispiness > 0 ? 50 : 20);
    pair_up(own->pairs);
    fog->bound = bound;
    fog->measure = measure;
    fog->bounded = true;
    fog->box = part_of(&setup->frame, own->from, own->to);
    own->regions = (Regions){chart_of(&fog->box, vec3_all(1)), {1, 1, 1}, vec3_all(0), vec3_all(1)};
    return check_box(setup, &fog->box) &&
           (regions_join(&own->regions, &(sheaf_pair){0, vec3_largest(fog->most)}) ||
            setup->refuse(setup, "out of memory"));
}

static void destroy(void *self) {
    regions_free(&((Cloud *)self)->regions);
}

static const sheaf_param params[] = {
    SMOKE_PARAMS,
    SHEAF_PARAM(Cloud, density, FLOAT, 0, 1e6, "how soon the noise reaches a density of 1", 1),
    SHEAF_PARAM(Cloud, wispiness, FLOAT, 0, 1e6, "how far finer noise blows it about", 1),
    SHEAF_PARAM(Cloud, frequency, FLOAT, 0, 1e6, "billows in a unit of length", 5),
    SHEAF_PARAM(Cloud, low, POINT, -INFINITY, INFINITY, "one corner of its box", 0, 0, 0),
    SHEAF_PARAM(Cloud, high, POINT, -INFINITY, INFINITY, "the opposite corner", 1, 1, 1),
    {0},
};

const sheaf_plugin cloud = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MEDIUM,
    .name = "cloud",
    .help = "pbrt's procedural cloud, in a box",
    .params = params,
    .instance_size = sizeof(Cloud),
    .init = init,
    .destroy = destroy,
    .trait = smoke_trait,
    .table = &smoke_table,
};
