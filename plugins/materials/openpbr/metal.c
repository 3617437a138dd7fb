/* The metal, whose reflectance is Schlick's with a tint near 82 degrees. */
#include "facets.h"

#define EDGE (1 / 7.0F) /* the cosine at which specular_color holds */

SHEAF_INLINE float fifth_power(float x) {
    return x * x * x * x * x;
}

SHEAF_INLINE sheaf_vec3 facing_colour(const Spot *spot, size_t i) {
    return vec3_scale(vec3_at(&spot->base_color, i), spot->base_weight[i]);
}

SHEAF_INLINE sheaf_vec3 weighted(const Spot *spot, size_t i, sheaf_vec3 colour) {
    colour = vec3_scale(colour, spot->specular_weight[i]);
    return vec3_of(sheaf_clamp(colour.x, 0, 1), sheaf_clamp(colour.y, 0, 1), sheaf_clamp(colour.z, 0, 1));
}

/* `rise` is (1 - cos)^5 and `dip` is cos (1 - cos)^6, or the mean of each. */
SHEAF_INLINE sheaf_vec3 tinted(const Spot *spot, size_t i, float rise, float dip) {
    sheaf_vec3 facing = facing_colour(spot, i), white = vec3_all(1);
    sheaf_vec3 lost = vec3_mul(vec3_mix(facing, white, fifth_power(1 - EDGE)),
                               vec3_rest(vec3_at(&spot->specular_color, i)));
    return vec3_step(vec3_mix(facing, white, rise), lost,
                     -dip * (1 / (EDGE * (1 - EDGE) * fifth_power(1 - EDGE))));
}

/* Gulbrandsen's complex index for a reflectance at normal incidence and a colour at the edge. */
static void find_indices(uint32_t count, const float *weight, const float *facing, const float *edge,
                         float *real, float *imaginary) {
    SHEAF_LANES(i, count) {
        float reflectance = sheaf_min(weight[i] * facing[i], 0.9999F), amplitude = sqrtf(reflectance);
        float n = edge[i] * (1 - reflectance) / (1 + reflectance) +
                  (1 - edge[i]) * (1 + amplitude) / (1 - amplitude);
        real[i] = n;
        imaginary[i] = sheaf_root(4 * n * reflectance / (1 - reflectance) - (n - 1) * (n - 1));
    }
}

static void metal_fresnel(const Spot *spot, const float *cosine, sheaf_vec3s *reflectance) {
    SHEAF_LANES(i, spot->count) {
        float rise = fifth_power(1 - cosine[i]);
        vec3_put(reflectance, i, tinted(spot, i, rise, rise * cosine[i] * (1 - cosine[i])));
    }
    if (spot->surface->film) {
        const sheaf_vec3s *facing = &spot->base_color, *edge = &spot->specular_color;
        Indices metal;
        find_indices(spot->count, spot->base_weight, facing->x, edge->x, metal.real.x, metal.imaginary.x);
        find_indices(spot->count, spot->base_weight, facing->y, edge->y, metal.real.y, metal.imaginary.y);
        find_indices(spot->count, spot->base_weight, facing->z, edge->z, metal.real.z, metal.imaginary.z);
        film_over(spot, cosine, &metal, &metal, reflectance);
    }
    SHEAF_LANES(i, spot->count)
        vec3_put(reflectance, i, vec3_scale(weighted(spot, i, vec3_at(reflectance, i)), spot->metal[i]));
}

static void prepare(Spot *spot, const sheaf_scatter *batch) {
    (void)batch;
    SHEAF_LANES(i, spot->surface->coat ? spot->count : 0)
        vec3_gain(&spot->albedo, i, vec3_scale(weighted(spot, i, facing_colour(spot, i)), spot->metal[i]));
    SHEAF_LANES(i, spot->count) {
        sheaf_vec3 mean = weighted(spot, i, tinted(spot, i, 1 / 21.0F, 1 / 126.0F));
        vec3_put(&spot->metal_later, i,
                 vec3_scale(vec3_later_bounces(mean, spot->facet_mean.extra[i]), spot->metal[i]));
    }
}

static void weigh(const Spot *spot, View *view) {
    const sheaf_vec3s *direction = view->base;
    SHEAF_LANES(i, spot->count) {
        float loss = view->facet_loss.extra[i], rise = mix(0.05F, 1, fifth_power(1 - fabsf(direction->z[i])));
        float guess = vec3_mean(weighted(spot, i, vec3_mix(facing_colour(spot, i), vec3_all(1), rise)));
        view->chance[METAL][i] = view->reach[i] * spot->metal[i] * guess * (1 - loss);
        view->chance[HAZE][i] += view->reach[i] * vec3_mean(vec3_at(&spot->metal_later, i)) * loss;
    }
}

static void draw_metal(const Spot *spot, const View *back, Draw *draw) {
    const sheaf_vec3s *from = back->base;
    if (!spot->surface->smooth_base) {
        facets_reflect(spot, &spot->base, METAL, from, draw);
        return;
    }
    Row cosine;
    sheaf_vec3s returned;
    SHEAF_LANES(i, spot->count)
        cosine[i] = sheaf_min(fabsf(from->z[i]), 1);
    metal_fresnel(spot, cosine, &returned);
    mirror_reflect(spot, METAL, from, &returned, draw);
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    if (spot->surface->smooth_base)
        return;
    const sheaf_vec3s *from = back->base, *to = onward->base;
    Glints glints;
    sheaf_vec3s reflectance;
    glints_between(spot->count, &spot->base, from, to, &glints);
    metal_fresnel(spot, glints.cosine, &reflectance);
    SHEAF_LANES(i, spot->count) {
        float same = same_side(from, to, i) ? 1 : 0;
        float later = haze(back->facet_loss.extra[i], onward->facet_loss.extra[i], spot->facet_mean.extra[i]);
        glints_add(sum, i, &glints, vec3_scale(vec3_at(&reflectance, i), same), same, back->chance[METAL][i],
                   onward->chance[METAL][i]);
        vec3_gain(&sum->value, i, vec3_scale(vec3_at(&spot->metal_later, i), same * later));
    }
}

const Layer metal_layer = {1U << METAL, NULL, prepare, weigh, draw_metal, add, .glossy = true};
