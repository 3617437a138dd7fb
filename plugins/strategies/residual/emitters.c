/* Fits a point and a lobe to each light, from some of its rays. It needs to know nothing else of the plugin.
 */
#include <stdlib.h>

#include "residual.h"

/* The mean cosine of a flat, matte lamp's rays, and how near to that or to 0 a fit is taken to be exact. */
static const float LAMBERTIAN = 2 / 3.0F, SNAP = 0.03F;

static sheaf_vec3 mean_of(const sheaf_vec3s *row) {
    sheaf_dvec3 sum = dvec3_all(0);
    for (size_t k = 0; k < SHEAF_BATCH; k++)
        sum = dvec3_add(sum, vec3_widen(vec3_at(row, k)));
    return dvec3_narrow(dvec3_scale(sum, 1.0 / SHEAF_BATCH));
}

/* The lobe has the rays' mean direction, and an integral of 1. */
static void fit_lobe(const sheaf_emission *rays, Bank *bank, size_t i) {
    const sheaf_vec3 drift = mean_of(&rays->direction), normal = mean_of(&rays->normal);
    const bool flat = vec3_length(normal) > 1 - SNAP;
    const bool two_sided = flat && vec3_length(drift) < LAMBERTIAN / 2;
    float cosine = vec3_length(drift) < SNAP ? 0 : vec3_length(drift);
    cosine = two_sided || fabsf(cosine - LAMBERTIAN) < SNAP ? LAMBERTIAN : cosine;
    const float directed = sheaf_min(cosine / LAMBERTIAN, 1), edge = sheaf_clamp(3 * cosine - 2, 0, 0.9999F);
    vec3_put(&bank->axis, i, vec3_if(cosine > 0, vec3_unit(flat ? normal : drift)));
    bank->back[i] = two_sided;
    bank->edge[i] = edge;
    bank->even[i] = (1 - directed) / (4 * SHEAF_PI_F);
    bank->slope[i] = directed / (SHEAF_PI_F * (1 - edge) * (1 - edge) * (1 + bank->back[i]));
}

static void fit(const sheaf_source *source, Bank *bank, size_t i) {
    sheaf_emission rays;
    sheaf_sample_light(&source->object, &rays);
    fit_lobe(&rays, bank, i);
    const sheaf_vec3 centre = mean_of(&rays.position);
    vec3_put(&bank->centre, i, centre);
    vec3_put(&bank->colour, i,
             ((const sheaf_light *)source->object.plugin->table)->power(source->object.self));
    bank->event[i] = SHEAF_BIT(source->event);
    /* A sphere's rays each follow their own normal, but are drawn as if it were a point. */
    const bool round = source->shape != SHEAF_NONE && vec3_is_zero(vec3_at(&bank->axis, i));
    for (size_t k = 0; k < SHEAF_BATCH; k++) {
        const sheaf_vec3 span = vec3_sub(vec3_at(&rays.position, k), centre);
        const float fitted = lobe_at(bank, i, vec3_dot(vec3_at(&rays.direction, k), vec3_at(&bank->axis, i)));
        const float error = round ? 0.1F : 1 - sheaf_min(sheaf_ratio(fitted, rays.direction_density[k]), 2);
        bank->spread[i] += vec3_dot(span, span) / SHEAF_BATCH;
        bank->misfit[i] += error * error / SHEAF_BATCH;
    }
}

bool study_emitters(Residual *residual) {
    const sheaf_scene *scene = residual->scene;
    const size_t bytes = (scene->light_ids / SHEAF_BATCH + 1) * sizeof(Bank);
    residual->banks = aligned_alloc(_Alignof(Bank), bytes);
    if (!residual->banks)
        return false;
    memset(residual->banks, 0, bytes);
    for (uint32_t k = 0; k < scene->light_count; k++) {
        const sheaf_source *source = &scene->lights[k];
        Bank *bank = &residual->banks[source->id / SHEAF_BATCH];
        bank->light[source->id % SHEAF_BATCH] = (int32_t)k;
        if (SHEAF_BIT(source->event) & OWN_LIGHTS)
            fit(source, bank, source->id % SHEAF_BATCH);
    }
    return true;
}
