/* conductor: a metal with the complex index eta + i k in each colour; copper by default. Both sides are
 * alike.
 *     {"type": "conductor", "eta": [0.16, 0.12, 0.14], "k": [4.8, 3.1, 2.1], "alpha": 0.1}
 *
 * `alpha` is the width of its GGX facets' slopes; below 0.001 it is a mirror. Light bounces once among
 * the facets, so a very rough metal loses some. A `reflectance` scales what the metal reflects head-on, and
 * it stays as bright at its edges. Without `fresnel`, it reflects just `reflectance`, which rises by
 * Schlick's curve to `rim` of the way to white. */
#include <sheaf/material.h>
#include <sheaf/maths/microfacet.h>
#include <sheaf/maths/optics.h>
#include <sheaf/traits.h>

struct conductor {
    sheaf_vec3 eta, k;
    sheaf_map alpha, reflectance;
    float alpha_ratio, rim;
    bool fresnel;
};

/* The parameters in each lane. */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s k; /* without Fresnel's term, the colour itself */
    float alpha[SHEAF_BATCH];
} Spot;

static bool is_smooth(const struct conductor *metal) {
    return sheaf_map_most(&metal->alpha).x < SHEAF_SMOOTH_ALPHA;
}

static const void *trait(const void *self, const char *id) {
    const struct conductor *metal = self;
    if (is_smooth(metal))
        return strcmp(id, SHEAF_TRAIT_MIRROR) == 0 ? self : NULL;
    return metal->alpha_ratio != 1 && strcmp(id, SHEAF_TRAIT_TANGENT) == 0 ? self : NULL;
}

static uint32_t lobes(const void *self) {
    return is_smooth(self) ? SHEAF_LOBE_SPECULAR : SHEAF_LOBE_ROUGH;
}

SHEAF_INLINE float dimmed(float eta, float k, float factor) {
    return sheaf_extinction_for(eta, factor * sheaf_fresnel_conductor(1, eta, k));
}

static void find_spot(const struct conductor *metal, const sheaf_scatter *batch, Spot *spot) {
    const sheaf_vec3 eta = metal->eta, k = metal->k;
    const bool tinted = vec3_sum(sheaf_map_least(&metal->reflectance)) < 3;
    sheaf_map_floats(&metal->alpha, batch->count, &batch->uv, spot->alpha);
    sheaf_map_colors(tinted || !metal->fresnel ? &metal->reflectance : &(sheaf_map){k}, batch->count,
                     &batch->uv, &spot->k);
    SHEAF_LANES(i, tinted && metal->fresnel ? batch->count : 0) {
        const sheaf_vec3 tint = vec3_at(&spot->k, i);
        vec3_put(&spot->k, i,
                 vec3_of(dimmed(eta.x, k.x, tint.x), dimmed(eta.y, k.y, tint.y), dimmed(eta.z, k.z, tint.z)));
    }
}

/* `law` is `fresnel` and `rim`. */
SHEAF_INLINE sheaf_vec3 reflected(float cosine, sheaf_vec3 eta, sheaf_vec3 k, sheaf_pair law) {
    const float slant = sheaf_clamp(1 - cosine, 0, 1), rise = law.y * slant * slant * slant * slant * slant;
    return vec3_blend(sheaf_fresnel_metal(cosine, eta, k), law.x, vec3_step(vec3_all(rise), k, 1 - rise),
                      1 - law.x);
}

static void mirror(const struct conductor *metal, sheaf_scatter *batch) {
    const sheaf_vec3 eta = metal->eta;
    const sheaf_pair law = {metal->fresnel, metal->rim};
    Spot spot;
    find_spot(metal, batch, &spot);
    SHEAF_LANES(i, batch->count) {
        const sheaf_vec3 back = vec3_at(&batch->back, i), normal = vec3_at(&batch->normal, i);
        const sheaf_vec3 value = reflected(fabsf(vec3_dot(back, normal)), eta, vec3_at(&spot.k, i), law);
        sheaf_scattered_put(batch, i, (sheaf_scattered){.value = value});
        vec3_put(&batch->onward, i, sheaf_reflect(back, normal));
        batch->lobe[i] = SHEAF_LOBE_SPECULAR;
    }
}

SHEAF_INLINE void glitter(const struct conductor *metal, sheaf_scatter *batch, bool drawn) {
    const sheaf_vec3 eta = metal->eta;
    const float ratio = metal->alpha_ratio;
    const sheaf_pair law = {metal->fresnel, metal->rim};
    Spot spot;
    find_spot(metal, batch, &spot);
    SHEAF_LANES(i, batch->count) {
        const sheaf_vertex vertex = sheaf_vertex_at(batch, i, false);
        const sheaf_ggx ggx =
            sheaf_ggx_of(sheaf_facing(vertex), vec3_at(&batch->tangent, i), spot.alpha[i], ratio);
        const sheaf_vec3 facet = drawn ? sheaf_ggx_sample(ggx, vertex.back, batch->u[0][i], batch->u[1][i])
                                       : vec3_unit(vec3_add(vertex.back, vec3_at(&batch->onward, i)));
        if (drawn)
            vec3_put(&batch->onward, i, sheaf_reflect(vertex.back, facet));
        const sheaf_glint glint = sheaf_ggx_glint(ggx, vertex.back, facet, vec3_at(&batch->onward, i));
        const sheaf_vec3 colour = reflected(vec3_dot(facet, vertex.back), eta, vec3_at(&spot.k, i), law);
        const sheaf_scattered out = {.value = vec3_scale(colour, glint.weight * (drawn ? 1 : glint.density)),
                                     .density = glint.density,
                                     .reverse = glint.reverse};
        sheaf_scattered_put(batch, i, sheaf_scattered_if(glint.density > 0, out));
        if (drawn)
            batch->lobe[i] = glint.density > 0 ? SHEAF_LOBE_ROUGH : 0;
    }
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    if (is_smooth(self))
        sheaf_evaluate_nothing(self, batch);
    else
        glitter(self, batch, false);
}

static void sample(const void *self, sheaf_scatter *batch) {
    if (is_smooth(self))
        mirror(self, batch);
    else
        glitter(self, batch, true);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct conductor, eta, COLOR, 0, 1e6, "the index of refraction", 0.2004, 0.9240, 1.1022),
    SHEAF_PARAM(struct conductor, k, COLOR, 0, 1e6, "the index's imaginary part", 3.9129, 2.4528, 2.1421),
    SHEAF_PARAM(struct conductor, alpha, FLOAT_MAP, 0, 10, "GGX roughness; a mirror below 0.001", 0),
    SHEAF_PARAM(struct conductor, alpha_ratio, FLOAT, 1e-4, 1e4, "a factor on it across the tangent", 1),
    SHEAF_PARAM(struct conductor, reflectance, COLOR_MAP, 0, 1, "a factor on what it reflects head-on", 1, 1,
                1),
    SHEAF_PARAM(struct conductor, fresnel, BOOL, 0, 1, "if false, it reflects just `reflectance`", 1),
    SHEAF_PARAM(struct conductor, rim, FLOAT, 0, 1, "without `fresnel`, how white it turns at its edges", 0),
    {0},
};

static const sheaf_plugin conductor = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "conductor",
    .help = "a polished or rough metal",
    .params = params,
    .instance_size = sizeof(struct conductor),
    .trait = trait,
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, evaluate, sample},
};

SHEAF_PLUGINS(&conductor);
