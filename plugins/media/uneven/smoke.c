/* Uneven media: a density that scales two coefficients, with Henyey and Greenstein's phase function. Each
 * publishes SHEAF_TRAIT_UNEVEN. */
#include "smoke.h"

#include <sheaf/maths/box.h>

Chart chart_of(const sheaf_box *box, sheaf_vec3 size) {
    sheaf_slabs slabs = sheaf_box_slabs(box);
    return (Chart){box->corner,
                   {{dvec3_narrow(dvec3_scale(slabs.across[0], size.x)),
                     dvec3_narrow(dvec3_scale(slabs.across[1], size.y)),
                     dvec3_narrow(dvec3_scale(slabs.across[2], size.z))}}};
}

sheaf_box part_of(const sheaf_box *box, sheaf_vec3 low, sheaf_vec3 high) {
    sheaf_vec3 span = vec3_sub(high, low);
    return (sheaf_box){sheaf_box_point(box, low),
                       {vec3_scale(box->edges[0], span.x), vec3_scale(box->edges[1], span.y),
                        vec3_scale(box->edges[2], span.z)}};
}

bool check_box(const sheaf_setup *setup, const sheaf_box *box) {
    double volume = fabs(sheaf_box_volume(box));
    return (volume > 1e-27 && volume < 1e27) ||
           setup->refuse(setup, "its volume must lie between 1e-27 and 1e27");
}

static bool is_grey(sheaf_vec3 colour) {
    return colour.x == colour.y && colour.y == colour.z;
}

void smoke_begin(Smoke *smoke, float typical, float most, float work) {
    sheaf_vec3 sigma_t = vec3_add(smoke->sigma_s, smoke->sigma_a);
    smoke->fog.most = vec3_scale(sigma_t, most);
    smoke->fog.extinction = typical * vec3_mean(sigma_t);
    smoke->fog.g = smoke->g;
    smoke->fog.work = work;
    smoke->fog.grey = is_grey(smoke->sigma_s) && is_grey(sigma_t);
}

void smoke_scale(const Smoke *smoke, const float *density, sheaf_coefficients *batch) {
    const sheaf_vec3 sigma_s = smoke->sigma_s;
    const sheaf_vec3 sigma_t = vec3_add(sigma_s, smoke->sigma_a);
    SHEAF_LANES(i, batch->count) {
        vec3_put(&batch->sigma_s, i, vec3_scale(sigma_s, density[i]));
        vec3_put(&batch->sigma_t, i, vec3_scale(sigma_t, density[i]));
    }
}

const void *smoke_trait(const void *self, const char *id) {
    return strcmp(id, SHEAF_TRAIT_UNEVEN) == 0 ? self : NULL;
}

static bool scatters(const void *self) {
    const Smoke *smoke = self;
    return !vec3_is_zero(smoke->sigma_s) && !vec3_is_zero(smoke->fog.most);
}

SHEAF_INLINE sheaf_scattered evaluate_one(const Smoke *smoke, sheaf_vertex vertex, sheaf_vec3 onward) {
    return sheaf_phase_evaluate(smoke->g, vertex, onward);
}

SHEAF_INLINE sheaf_scattered sample_one(const Smoke *smoke, sheaf_vertex vertex, sheaf_vec3 u) {
    return sheaf_phase_sample(smoke->g, vertex, u);
}

SHEAF_EVALUATE(evaluate, Smoke, evaluate_one)
SHEAF_SAMPLE(sample, Smoke, sample_one)

const sheaf_medium smoke_table = {.size = sizeof(sheaf_medium),
                                  .scatters = scatters,
                                  .transmit = sheaf_track_transmit,
                                  .collide = sheaf_track_collide,
                                  .evaluate = evaluate,
                                  .sample = sample};

SHEAF_PLUGINS(&voxels, &cloud, &haze);
