/* pbrt's layered materials in closed form. Walks through the coat are tabulated once, and light leaves in
 * three reciprocal lobes: off the coat's top, glossily off a metal beneath it, and without direction. */
#ifndef COATED_COATED_H
#define COATED_COATED_H

#include <sheaf/material.h>
#include <sheaf/maths/microfacet.h>
#include <sheaf/maths/optics.h>

enum { COSINES = 32, MOST_SLICES = 8 };

/* For one direction. A lobe is the product of the entries for its two directions. */
typedef struct {
    sheaf_vec3 base; /* the factor on the light of a diffuse base, or on a metal's glossy lobe */
    sheaf_vec3 rest; /* what leaves after the coat's haze or the metal's later bounces have spread it */
    float top, rest_albedo; /* to choose among the lobes */
} Entry;

/* For one roughness and thickness. */
typedef struct {
    Entry entries[COSINES]; /* from grazing to head-on */
    sheaf_vec3 returned;    /* of the light that leaves the base diffusely, the share that comes back to it */
} Slice;

typedef struct {
    sheaf_map reflectance, alpha, metal_alpha, thickness;
    sheaf_vec3 metal_eta, metal_k, albedo;
    float eta, alpha_ratio, metal_alpha_ratio, g;
    int32_t bounces;

    bool metal, smooth_top, smooth_gloss;
    const sheaf_map *knob; /* the map whose root runs evenly through the slices */
    float knob_least, knob_step;
    uint32_t slice_count;
    Slice *slices;
} Coated;

/* The layers as one slice has them. */
typedef struct {
    const Coated *coated;
    float top_alpha, metal_alpha, thickness;
    sheaf_pair gloss;
} Stack;

/* walks.c */
void fill_slice(const Stack *stack, Slice *slice);

/* tables.c. False if memory is short. */
bool tabulate(Coated *coated);

/* lobes.c */
extern const sheaf_material coated_material;

/* The glossy lobe lies inside the coat. It has the metal's slopes, and the blur of two rough refractions. */
SHEAF_INLINE sheaf_pair gloss_widths(const Coated *coated, float top_alpha, float metal_alpha) {
    const float blur = top_alpha * (1 - 1 / coated->eta) * 0.7071F;
    const sheaf_pair across = {metal_alpha * coated->metal_alpha_ratio, blur * coated->alpha_ratio};
    return (sheaf_pair){sqrtf(metal_alpha * metal_alpha + blur * blur),
                        sqrtf(across.x * across.x + across.y * across.y)};
}

SHEAF_INLINE sheaf_ggx gloss_of(sheaf_vec3 normal, sheaf_vec3 tangent, sheaf_pair widths) {
    const float alpha = sheaf_max(widths.x, SHEAF_SMOOTH_ALPHA);
    const float ratio = sheaf_max(widths.y, SHEAF_SMOOTH_ALPHA) / alpha;
    return sheaf_ggx_of(normal, tangent, alpha, widths.x == widths.y ? 1 : ratio);
}

/* A direction that leaves the surface, as it runs on the other side of a smooth top. Zero if it is trapped.
 */
SHEAF_INLINE sheaf_vec3 across_top(sheaf_vec3 direction, sheaf_vec3 normal, float eta) {
    const float cosine = sheaf_refracted_cosine(vec3_dot(direction, normal), eta);
    return vec3_if(cosine > 0, vec3_blend(vec3_across(direction, normal), 1 / eta, normal, cosine));
}

#endif
