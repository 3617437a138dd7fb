/* Where light goes from a point of the air, the clouds or the ground. */
#include <sheaf/phase.h>

#include "atmosphere.h"

void find_scatterers(const Atmosphere *self, const Masks *masks, sheaf_coefficients *at,
                     sheaf_vec3s *densities) {
    const Planet planet = self->planet;
    if (self->cloudy)
        self->shell.fog.measure(&self->shell.fog, at);
    else
        memset(&at->sigma_s, 0, sizeof at->sigma_s);
    SHEAF_LANES(i, at->count) {
        sheaf_vec3 air = densities_at(&planet, altitude_at(&planet, vec3_at(&at->position, i)));
        vec3_put(densities, i, vec3_scale(air, masks->air_shines[i]));
        vec3_put(&at->sigma_s, i, vec3_scale(vec3_at(&at->sigma_s, i), masks->cloud_shines[i]));
    }
}

/* The share of each colour's scattering that aerosols and clouds have. Molecules have the rest. */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s mie, cloud;
} Shares;

static void find_shares(const Atmosphere *self, const sheaf_scatter *batch, Shares *shares) {
    const Planet planet = self->planet;
    Masks masks;
    sheaf_coefficients at;
    sheaf_vec3s densities = {0};
    at.count = batch->count;
    at.position = batch->position;
    find_masks(self, batch->count, &batch->position, &batch->back, -1, &masks);
    find_scatterers(self, &masks, &at, &densities);
    SHEAF_LANES(i, batch->count) {
        sheaf_vec3 whole = vec3_add(scattering_of(&planet, vec3_at(&densities, i)), vec3_at(&at.sigma_s, i));
        vec3_put(&shares->mie, i, vec3_ratio(vec3_scale(planet.mie, densities.y[i]), whole));
        vec3_put(&shares->cloud, i, vec3_ratio(vec3_at(&at.sigma_s, i), whole));
    }
}

/* Lobes are drawn by their mean share, so the density is the mean of the three colours' phase functions. */
static void mix_lobes(const Atmosphere *self, const Shares *shares, sheaf_scatter *batch) {
    const float mie_g = self->mie_g;
    const float cloud_g = self->cloud_g;
    SHEAF_LANES(i, batch->count) {
        sheaf_vertex vertex = sheaf_vertex_at(batch, i, false);
        sheaf_vec3 onward = vec3_at(&batch->onward, i);
        sheaf_vec3 mie = vec3_at(&shares->mie, i);
        sheaf_vec3 cloud = vec3_at(&shares->cloud, i);
        sheaf_vec3 rest = vec3_max(vec3_sub(vec3_all(1), vec3_add(mie, cloud)), vec3_all(0));
        sheaf_vec3 value = vec3_step(vec3_blend(mie, sheaf_phase_evaluate(mie_g, vertex, onward).density,
                                                cloud, sheaf_phase_evaluate(cloud_g, vertex, onward).density),
                                     rest, rayleigh_phase(vec3_dot(vertex.back, onward)));
        sheaf_scattered_put(batch, i, (sheaf_scattered){onward, value, vec3_mean(value), vec3_mean(value)});
    }
}

void evaluate_phase(const void *instance, sheaf_scatter *batch) {
    Shares shares;
    find_shares(instance, batch, &shares);
    mix_lobes(instance, &shares, batch);
}

/* Solves c^3 + 3 c = 8 u - 4 for the cosine, by Cardano's formula. */
SHEAF_INLINE sheaf_vec3 draw_rayleigh(sheaf_vec3 back, float u, float turns) {
    float half = 4 * u - 2;
    float root = sheaf_exp(sheaf_log(half + sqrtf(half * half + 1)) / 3);
    float cosine = sheaf_clamp(root - 1 / root, -1, 1);
    return sheaf_around(back, cosine, sheaf_root(1 - cosine * cosine), turns);
}

void sample_phase(const void *instance, sheaf_scatter *batch) {
    const Atmosphere *self = instance;
    const float mie_g = self->mie_g;
    const float cloud_g = self->cloud_g;
    Shares shares;
    find_shares(self, batch, &shares);
    SHEAF_LANES(i, batch->count) {
        sheaf_vertex vertex = sheaf_vertex_at(batch, i, false);
        sheaf_vec3 u = {batch->u[0][i], batch->u[1][i], batch->u[2][i]};
        float cloud = vec3_mean(vec3_at(&shares.cloud, i));
        sheaf_vec3 peaked = sheaf_phase_sample(u.z < cloud ? cloud_g : mie_g, vertex, u).onward;
        bool is_peaked = u.z < cloud + vec3_mean(vec3_at(&shares.mie, i));
        vec3_put(&batch->onward, i, vec3_choose(is_peaked, peaked, draw_rayleigh(vertex.back, u.x, u.y)));
        batch->lobe[i] = SHEAF_LOBE_ROUGH;
    }
    mix_lobes(self, &shares, batch);
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->value, i, vec3_scale(vec3_at(&batch->value, i), sheaf_ratio(1, batch->density[i])));
}

SHEAF_INLINE sheaf_scattered reflect(const sheaf_vec3 *albedo, sheaf_vertex vertex, sheaf_vec3 onward) {
    float density = sheaf_max(vec3_dot(vertex.normal, onward), 0) / SHEAF_PI_F;
    return (sheaf_scattered){onward, vec3_scale(*albedo, density), density,
                             sheaf_max(vec3_dot(vertex.normal, vertex.back), 0) / SHEAF_PI_F};
}

SHEAF_INLINE sheaf_scattered bounce(const sheaf_vec3 *albedo, sheaf_vertex vertex, sheaf_vec3 u) {
    sheaf_scattered out = reflect(albedo, vertex, sheaf_cosine_weighted(vertex.normal, u.x, u.y));
    return sheaf_scattered_if(
        out.density > 0, (sheaf_scattered){out.onward, *albedo, out.density, out.reverse, SHEAF_LOBE_ROUGH});
}

SHEAF_EVALUATE(reflect_batch, sheaf_vec3, reflect)
SHEAF_SAMPLE(bounce_batch, sheaf_vec3, bounce)

static void hide_ground(const Atmosphere *self, sheaf_scatter *batch) {
    const sheaf_vec3s *to_eye = batch->from_light ? &batch->onward : &batch->back;
    for (size_t i = 0; (self->ground_holdout || !self->ground_visible) && i < batch->count; i++)
        if (is_sightline(&self->eye, vec3_at(&batch->position, i), vec3_neg(vec3_at(to_eye, i))))
            vec3_put(&batch->value, i, vec3_all(0));
}

static void evaluate_ground(const void *self, sheaf_scatter *batch) {
    reflect_batch(&((const Atmosphere *)self)->ground_albedo, batch);
    hide_ground(self, batch);
}

static void sample_ground(const void *self, sheaf_scatter *batch) {
    bounce_batch(&((const Atmosphere *)self)->ground_albedo, batch);
    hide_ground(self, batch);
}

static uint32_t ground_lobes(const void *self) {
    return vec3_is_zero(((const Atmosphere *)self)->ground_albedo) ? 0 : SHEAF_LOBE_ROUGH;
}

const sheaf_plugin ground_material = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "ground",
    .table = &(const sheaf_material){sizeof(sheaf_material), ground_lobes, evaluate_ground, sample_ground,
                                     evaluate_ground},
};
