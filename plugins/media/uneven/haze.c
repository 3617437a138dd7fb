/* haze: drifts of smoke without end, from noise. Its density is 1 + contrast x (noise - gaps), kept between 0
 * and 3.
 *     {"type": "haze", "sigma_s": 0.05, "size": 2, "contrast": 2, "swirl": 1} */
#include "smoke.h"

enum { OCTAVES = 4 };

static const float DENSEST = 3;
static const float LOUDEST = 3; /* of the noise, whose standard deviation is then about 0.7 */

typedef struct {
    Smoke smoke;
    float size, contrast, gaps, swirl;
    int32_t seed;

    Chart chart;
    sheaf_pair bounds; /* of sigma_t */
} Haze;

/* Between -1 and 1. */
SHEAF_INLINE float corner(uint32_t key) {
    return (float)(int32_t)((key ^ (key >> 15U)) * 0x2c1b3c6dU) * 0x1p-31F;
}

SHEAF_INLINE float eased(float t) {
    return t * t * (3 - 2 * t);
}

/* Random values on a lattice, blended smoothly. */
SHEAF_INLINE float noise_at(sheaf_vec3 at, uint32_t key) {
    const uint32_t x = 0x8da6b343U;
    const uint32_t y = 0xd8163841U;
    const uint32_t z = 0xcb1ab31fU;
    sheaf_vec3 cell = cell_of(at);
    sheaf_vec3 share = vec3_of(eased(at.x - cell.x), eased(at.y - cell.y), eased(at.z - cell.z));
    key += (uint32_t)(int32_t)cell.x * x + (uint32_t)(int32_t)cell.y * y + (uint32_t)(int32_t)cell.z * z;
    float near = mix(mix(corner(key), corner(key + x), share.x),
                     mix(corner(key + y), corner(key + y + x), share.x), share.y);
    key += z;
    float far = mix(mix(corner(key), corner(key + x), share.x),
                    mix(corner(key + y), corner(key + y + x), share.x), share.y);
    return mix(near, far, share.z);
}

/* A turn that hides the lattice, and a scale of about 2. */
static const sheaf_mat3 FINER = {{{0, 1.62F, 1.22F}, {-1.62F, 0.73F, -0.97F}, {-1.22F, -0.97F, 1.3F}}};

/* Sways each coordinate by a wave in another, which draws blobs out into curls. */
SHEAF_INLINE sheaf_vec3 swirled(sheaf_vec3 at, float strength) {
    sheaf_vec3 turned = vec3_scale(mat3_apply(&FINER, at), 0.15F);
    sheaf_vec3 phase = vec3_sub(vec3_scale(vec3_sub(turned, cell_of(turned)), 2), vec3_all(1));
    return vec3_step(at, vec3_mul(phase, vec3_sub(vec3_all(1), vec3_abs(phase))), 2 * strength);
}

SHEAF_INLINE float density_of(const Haze *self, float noise) {
    return sheaf_clamp(1 + self->contrast * (noise - self->gaps), 0, DENSEST);
}

static void measure(const sheaf_uneven *fog, sheaf_coefficients *batch) {
    const Haze self = *(const Haze *)fog;
    sheaf_vec3s point;
    SHEAF_ALIGNED float noise[SHEAF_BATCH];
    SHEAF_LANES(i, batch->count) {
        vec3_put(&point, i,
                 kept_between(charted(&self.chart, vec3_at(&batch->position, i)), vec3_all(-1e6F),
                              vec3_all(1e6F)));
        noise[i] = 0;
    }
    for (uint32_t octave = 0; octave < OCTAVES; octave++) {
        const uint32_t key = sheaf_branch((uint32_t)self.seed, octave);
        const float weight = LOUDEST * (float)(1U << (OCTAVES - 1 - octave)) / ((1U << OCTAVES) - 1);
        SHEAF_LANES(i, batch->count)
            vec3_put(&point, i, swirled(vec3_at(&point, i), self.swirl));
        SHEAF_LANES(i, batch->count) {
            noise[i] += weight * noise_at(vec3_at(&point, i), key);
            vec3_put(&point, i, mat3_apply(&FINER, vec3_at(&point, i)));
        }
    }
    SHEAF_LANES(i, batch->count)
        noise[i] = density_of(&self, noise[i]);
    smoke_scale(&self.smoke, noise, batch);
}

static void bound(const sheaf_uneven *fog, sheaf_bounds *batch) {
    const sheaf_pair bounds = ((const Haze *)fog)->bounds;
    SHEAF_LANES(i, batch->count) {
        batch->until[i] = SHEAF_FAR;
        batch->low[i] = bounds.x;
        batch->high[i] = bounds.y;
    }
}

static bool init(void *self, const sheaf_setup *setup) {
    Haze *own = self;
    sheaf_uneven *fog = &own->smoke.fog;
    smoke_begin(&own->smoke, sheaf_max(density_of(own, 0), 0.25F), density_of(own, LOUDEST), 6);
    fog->bound = bound;
    fog->measure = measure;
    own->chart = chart_of(&setup->frame, vec3_all(1 / own->size));
    own->bounds = (sheaf_pair){density_of(own, -LOUDEST) *
                                   vec3_smallest(vec3_add(own->smoke.sigma_s, own->smoke.sigma_a)),
                               vec3_largest(fog->most)};
    return check_box(setup, &setup->frame);
}

static const sheaf_param params[] = {
    SMOKE_PARAMS,
    SHEAF_PARAM(Haze, size, FLOAT, 1e-6, 1e9, "the width of the largest drifts", 1),
    SHEAF_PARAM(Haze, contrast, FLOAT, 0, 100, "0 is even fog, and above 1 drifts get edges", 1),
    SHEAF_PARAM(Haze, gaps, FLOAT, -1, 1.5, "widens the clear air between drifts", 0),
    SHEAF_PARAM(Haze, swirl, FLOAT, 0, 4, "draws drifts out into curls", 1),
    SHEAF_PARAM(Haze, seed, INT, 0, 1e9, "picks another pattern", 0),
    {0},
};

const sheaf_plugin haze = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MEDIUM,
    .name = "haze",
    .help = "drifts of smoke without end, from noise",
    .params = params,
    .instance_size = sizeof(Haze),
    .init = init,
    .trait = smoke_trait,
    .table = &smoke_table,
};
