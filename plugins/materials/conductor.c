/* conductor: a metal with the complex index eta + i k in each colour; copper by default. Both sides are
 * alike.
 *     {"type": "conductor", "eta": [0.16, 0.12, 0.14], "k": [4.8, 3.1, 2.1], "alpha": 0.1}
 *
 * `alpha` is the width of its GGX facets' slopes; below 0.001 it is a mirror. Light bounces once among
 * the facets, so a very rough metal loses some. */
#include <sheaf/material.h>
#include <sheaf/maths/microfacet.h>
#include <sheaf/maths/optics.h>
#include <sheaf/traits.h>

struct conductor {
    sheaf_vec3 eta, k;
    float alpha;
};

static bool is_smooth(const struct conductor *metal) {
    return metal->alpha < SHEAF_SMOOTH_ALPHA;
}

static const void *trait(const void *self, const char *id) {
    return is_smooth(self) && strcmp(id, SHEAF_TRAIT_MIRROR) == 0 ? self : NULL;
}

static uint32_t lobes(const void *self) {
    return is_smooth(self) ? SHEAF_LOBE_SPECULAR : SHEAF_LOBE_ROUGH;
}

SHEAF_INLINE sheaf_vec3 reflectance(const struct conductor *metal, float cosine) {
    return vec3_of(sheaf_fresnel_conductor(cosine, metal->eta.x, metal->k.x),
                   sheaf_fresnel_conductor(cosine, metal->eta.y, metal->k.y),
                   sheaf_fresnel_conductor(cosine, metal->eta.z, metal->k.z));
}

SHEAF_INLINE sheaf_scattered smooth_sample_one(const struct conductor *metal, sheaf_vertex vertex,
                                               sheaf_vec3 u) {
    (void)u;
    return (sheaf_scattered){
        .onward = sheaf_reflect(vertex.back, vertex.normal),
        .value = reflectance(metal, fabsf(vec3_dot(vertex.back, vertex.normal))),
        .lobe = SHEAF_LOBE_SPECULAR,
    };
}

/* The reflection off one facet, with its value over its density. */
SHEAF_INLINE sheaf_scattered bounce(const struct conductor *metal, sheaf_vertex vertex, sheaf_vec3 facet,
                                    sheaf_vec3 onward) {
    sheaf_vec3 normal = sheaf_facing(vertex);
    float back_cosine = vec3_dot(normal, vertex.back);
    float onward_cosine = vec3_dot(normal, onward);
    float facets = sheaf_ggx_facets(metal->alpha, normal, facet) / 4;
    float facet_cosine = vec3_dot(facet, vertex.back);
    sheaf_scattered out = {
        .onward = onward,
        .value = vec3_scale(reflectance(metal, facet_cosine),
                            sheaf_ggx_unshadowed(metal->alpha, back_cosine, onward_cosine)),
        .density = facets * sheaf_ggx_exposure(metal->alpha, back_cosine),
        .reverse = facets * sheaf_ggx_exposure(metal->alpha, onward_cosine),
        .lobe = SHEAF_LOBE_ROUGH,
    };
    /* At grazing, rounding may leave no facet between the two directions. */
    return sheaf_scattered_if((onward_cosine > 0) & (facet_cosine > 0) & (facets > 0), out);
}

SHEAF_INLINE sheaf_scattered rough_evaluate_one(const struct conductor *metal, sheaf_vertex vertex,
                                                sheaf_vec3 onward) {
    sheaf_scattered out = bounce(metal, vertex, vec3_unit(vec3_add(vertex.back, onward)), onward);
    out.value = vec3_scale(out.value, out.density);
    return out;
}

SHEAF_INLINE sheaf_scattered rough_sample_one(const struct conductor *metal, sheaf_vertex vertex,
                                              sheaf_vec3 u) {
    sheaf_vec3 facet = sheaf_ggx_sample(metal->alpha, sheaf_facing(vertex), vertex.back, u.x, u.y);
    return bounce(metal, vertex, facet, sheaf_reflect(vertex.back, facet));
}

SHEAF_SAMPLE(smooth_sample, struct conductor, smooth_sample_one)
SHEAF_EVALUATE(rough_evaluate, struct conductor, rough_evaluate_one)
SHEAF_SAMPLE(rough_sample, struct conductor, rough_sample_one)

static void evaluate(const void *self, sheaf_scatter *batch) {
    (is_smooth(self) ? sheaf_evaluate_nothing : rough_evaluate)(self, batch);
}

static void sample(const void *self, sheaf_scatter *batch) {
    (is_smooth(self) ? smooth_sample : rough_sample)(self, batch);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct conductor, eta, COLOR, 0, 1e6, "the index of refraction", 0.2004, 0.9240, 1.1022),
    SHEAF_PARAM(struct conductor, k, COLOR, 0, 1e6, "the index's imaginary part", 3.9129, 2.4528, 2.1421),
    SHEAF_PARAM(struct conductor, alpha, FLOAT, 0, 10, "GGX roughness; a mirror below 0.001", 0),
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
