/* The coat: a dielectric's reflection over everything beneath, which it tints and darkens. */
#include "facets.h"

static void coat_fresnel(const Spot *spot, const float *cosine, sheaf_vec3s *reflectance) {
    const float index = spot->surface->coat_ior;
    SHEAF_LANES(i, spot->count)
        vec3_put(reflectance, i, vec3_all(sheaf_fresnel(cosine[i], index)));
}

static Entry measure(const Spot *spot, sheaf_vec3 back) {
    return measure_reflection(spot, &spot->coat, spot->surface->smooth_coat, coat_fresnel, back);
}

static bool tabulate(Surface *surface) {
    return table_build(&surface->coat_albedo, surface, 1U << COAT_ROUGHNESS, coat_is_anisotropic(surface),
                       measure, compensate);
}

static void prepare(Spot *spot, const sheaf_scatter *batch) {
    const Surface *surface = spot->surface;
    sheaf_map_colors(&surface->coat_color, spot->count, &batch->uv, &spot->coat_color);
    sheaf_map_floats(&surface->coat_darkening, spot->count, &batch->uv, spot->coat_darkening);
    table_means(&surface->coat_albedo, spot, &spot->coat_mean);
}

/* An anisotropic coat passes only what it would in the azimuth where it reflects most. This is the rest. */
SHEAF_INLINE float withheld(const Spot *spot, size_t i, float through, float albedo) {
    return sheaf_max(1 - through - spot->knob[COAT_WEIGHT][i] * albedo, 0);
}

static void weigh(const Spot *spot, View *view) {
    const Surface *surface = spot->surface;
    const float *weight = spot->knob[COAT_WEIGHT];
    cover_weigh(&surface->coat_albedo, spot, weight, COAT_MIRROR, &view->coat, view);
    if (surface->smooth_coat) {
        SHEAF_LANES(i, spot->count) {
            view->chance[COAT_MIRROR][i] += view->chance[COAT][i];
            view->chance[COAT][i] = 0;
        }
    } else {
        table_look_up(&surface->coat_albedo, spot, view->coat.above, &view->coat_albedo);
        SHEAF_LANES(i, spot->count) {
            float through = view->coat.through[i];
            float broad = weight[i] * view->coat_albedo.extra[i] +
                          withheld(spot, i, through, view->coat_albedo.colour.x[i]);
            view->chance[HAZE][i] += view->chance[COAT][i] * sheaf_ratio(broad, 1 - through);
        }
    }
    SHEAF_LANES(i, spot->count)
        view->reach[i] *= mix(1, sqrtf(vec3_mean(vec3_at(&spot->coat_color, i))), weight[i]);
}

static void draw_coat(const Spot *spot, const View *back, Draw *draw) {
    cover_draw(&spot->surface->coat_albedo, spot, spot->knob[COAT_WEIGHT], COAT_MIRROR, &back->coat, draw);
    facets_reflect(spot, &spot->coat, COAT, back->coat.above, draw);
}

/* The specification's K: the share of the light from the base that the coat sends back down. */
SHEAF_INLINE float turned_back(const Spot *spot, size_t i, float from, float to, float index,
                               float diffusely) {
    float amplitude = (spot->coated_index[i] - 1) / (spot->coated_index[i] + 1);
    float bare = (spot->index[i] - 1) / (spot->index[i] + 1), roughness = spot->knob[ROUGHNESS][i];
    float dielectric = mix(1, roughness, mix(bare * bare, amplitude * amplitude, spot->knob[COAT_WEIGHT][i]));
    float sharply = (sheaf_fresnel(fabsf(from), index) + sheaf_fresnel(fabsf(to), index)) / 2;
    return mix(sharply, diffusely, mix(dielectric, roughness, spot->metal[i]));
}

/* Absorption along both ways through the coat, and darkening by the bounces within it. */
static void find_tint(const Spot *spot, const Veiled *back, const Veiled *onward, sheaf_vec3s *tint) {
    const float index = spot->surface->coat_ior, horizon = horizon_of(spot),
                diffusely = diffuse_return(index);
    const float *from = back->above->z, *to = onward->above->z;
    SHEAF_LANES(i, spot->count) {
        float weight = spot->knob[COAT_WEIGHT][i];
        float down = sheaf_ratio(0.5F, sheaf_refracted_cosine(from[i], index));
        float up = sheaf_ratio(0.5F, sheaf_refracted_cosine(to[i], index));
        float path = (from[i] < horizon ? 0 : down) + (to[i] < horizon ? 0 : up);
        float coated =
            sheaf_max(1 - sheaf_ratio(1 - weight, sqrtf(back->through[i] * onward->through[i])), 0);
        sheaf_vec3 passed = vec3_mix(vec3_all(1), vec3_power(vec3_at(&spot->coat_color, i), path), coated);
        float turned = sheaf_min(turned_back(spot, i, from[i], to[i], index, diffusely), SHEAF_BELOW_ONE);
        sheaf_vec3 escaping = vec3_all(1 - turned);
        sheaf_vec3 darkened =
            vec3_ratio(escaping, vec3_step(escaping, vec3_rest(vec3_at(&spot->albedo, i)), turned));
        vec3_put(tint, i,
                 vec3_mul(passed, vec3_mix(vec3_all(1), darkened, weight * spot->coat_darkening[i])));
    }
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    sheaf_vec3s tint, reflectance;
    find_tint(spot, &back->coat, &onward->coat, &tint);
    cover_lift(spot, COAT_MIRROR, &back->coat, &onward->coat, &tint, sum);
    if (spot->surface->smooth_coat || sum->diffuse)
        return;
    const sheaf_vec3s *from = back->coat.above, *to = onward->coat.above;
    const float horizon = horizon_of(spot), anisotropic = coat_is_anisotropic(spot->surface);
    const Entries *in = &back->coat_albedo, *out = &onward->coat_albedo, *mean = &spot->coat_mean;
    Glints glints;
    glints_between(spot->count, &spot->coat, from, to, &glints);
    coat_fresnel(spot, glints.cosine, &reflectance);
    SHEAF_LANES(i, spot->count) {
        float seen = same_side(from, to, i) & (from->z[i] > horizon) ? 1 : 0,
              weight = seen * spot->knob[COAT_WEIGHT][i];
        float rest = haze(withheld(spot, i, back->coat.through[i], in->colour.x[i]),
                          withheld(spot, i, onward->coat.through[i], out->colour.x[i]),
                          withheld(spot, i, back->coat.mean[i], mean->colour.x[i]));
        sheaf_vec3 beneath = vec3_mul(vec3_at(&tint, i), vec3_at(&spot->albedo, i));
        glints_add(sum, i, &glints, vec3_all(weight * reflectance.x[i]), seen, back->chance[COAT][i],
                   onward->chance[COAT][i]);
        vec3_gain(&sum->value, i,
                  vec3_step(vec3_all(weight * haze(in->extra[i], out->extra[i], mean->extra[i])), beneath,
                            seen * anisotropic * rest));
    }
}

const Layer coat_layer = {1U << COAT_MIRROR | 1U << COAT, tabulate, prepare, weigh, draw_coat, add};
