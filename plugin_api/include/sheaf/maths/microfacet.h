/* The GGX surface, with Smith's height-correlated masking. Vectors are unit vectors in any one space, and
 * directions may lie on either side. */
#ifndef SHEAF_MATHS_MICROFACET_H
#define SHEAF_MATHS_MICROFACET_H

#include <sheaf/maths/sampling.h>

#define SHEAF_SMOOTH_ALPHA 0.001F /* below this a surface counts as perfectly smooth */

/* Slopes have the width `alpha` along the tangent, and `ratio` times that along `across`. */
typedef struct sheaf_ggx {
    sheaf_vec3 normal, across;
    float alpha, ratio;
} sheaf_ggx;

/* With a ratio of 1, the tangent may hold anything. */
SHEAF_INLINE sheaf_ggx sheaf_ggx_of(sheaf_vec3 normal, sheaf_vec3 tangent, float alpha, float ratio) {
    sheaf_ggx ggx = {normal, vec3_if(ratio != 1, vec3_cross(normal, tangent)),
                     sheaf_max(alpha, SHEAF_SMOOTH_ALPHA), ratio};
    return ggx;
}

/* The part of a vector that lies in the surface, drawn out along `across`. */
SHEAF_INLINE sheaf_vec3 sheaf_ggx_lean(sheaf_ggx ggx, sheaf_vec3 vector, float factor) {
    return vec3_step(vec3_across(vector, ggx.normal), ggx.across,
                     (factor - 1) * vec3_dot(vector, ggx.across));
}

/* D: facet area per steradian and unit area of the surface. */
SHEAF_INLINE float sheaf_ggx_facets(sheaf_ggx ggx, sheaf_vec3 facet) {
    sheaf_vec3 tilt = sheaf_ggx_lean(ggx, facet, 1 / ggx.ratio); /* 1 - cos^2 would lose a narrow lobe */
    float height = ggx.alpha * vec3_dot(facet, ggx.normal);
    float root = ggx.alpha / (vec3_dot(tilt, tilt) + height * height);
    return root * root * (1 / (SHEAF_PI_F * ggx.ratio));
}

/* A direction's cosine, and its length once the surface is stretched to an alpha of 1: cos (1 + 2 Lambda). */
typedef struct sheaf_ggx_view {
    float cosine, stretch;
} sheaf_ggx_view;

SHEAF_INLINE sheaf_ggx_view sheaf_ggx_from(sheaf_ggx ggx, sheaf_vec3 direction) {
    float cosine = fabsf(vec3_dot(direction, ggx.normal)), side = vec3_dot(direction, ggx.across);
    float lean = 1 - cosine * cosine + (ggx.ratio * ggx.ratio - 1) * side * side;
    sheaf_ggx_view view = {cosine, sqrtf(ggx.alpha * ggx.alpha * sheaf_max(lean, 1e-8F) + cosine * cosine)};
    return view;
}

/* G1 / cos. Times D and the cosine with a facet, it is the density of seeing that facet. */
SHEAF_INLINE float sheaf_ggx_exposure(sheaf_ggx_view view) {
    return 2 / (view.cosine + view.stretch);
}

/* G2 / G1: of the facets that `back` sees, the share that `onward` sees too. */
SHEAF_INLINE float sheaf_ggx_unshadowed(sheaf_ggx_view back, sheaf_ggx_view onward) {
    return sheaf_ratio(onward.cosine * (back.cosine + back.stretch),
                       back.stretch * onward.cosine + onward.stretch * back.cosine);
}

/* Draws a facet as `back` sees them; the normal is on its side. The stretched surface is a hemisphere,
 * whose mirror directions are uniform on a cap (Dupuy and Benyoub, 2023). */
SHEAF_INLINE sheaf_vec3 sheaf_ggx_sample(sheaf_ggx ggx, sheaf_vec3 back, float u, float v) {
    sheaf_ggx_view view = sheaf_ggx_from(ggx, back);
    float shrink = 1 / view.stretch;
    float opening = 1 + view.cosine * shrink;
    float drop = u * opening;
    sheaf_vec3 mirrored = sheaf_around(ggx.normal, 0, sheaf_root(drop * (2 - drop)), v);
    sheaf_vec3 tilt = vec3_step(mirrored, sheaf_ggx_lean(ggx, back, ggx.ratio), ggx.alpha * shrink);
    tilt = vec3_step(tilt, ggx.across, (ggx.ratio - 1) * vec3_dot(tilt, ggx.across));
    return vec3_unit(vec3_blend(tilt, ggx.alpha, ggx.normal, (1 - u) * opening));
}

/* One reflection off white facets: the densities of sampling each direction from the other, and the value
 * over the first. All are 0 if it is not possible. */
typedef struct sheaf_glint {
    float weight, density, reverse;
} sheaf_glint;

SHEAF_INLINE sheaf_glint sheaf_ggx_glint(sheaf_ggx ggx, sheaf_vec3 back, sheaf_vec3 facet,
                                         sheaf_vec3 onward) {
    sheaf_ggx_view from = sheaf_ggx_from(ggx, back), to = sheaf_ggx_from(ggx, onward);
    float facets = sheaf_ggx_facets(ggx, facet) / 4;
    /* At grazing, rounding may leave no facet between the two directions. */
    bool possible = (vec3_dot(onward, ggx.normal) > 0) & (vec3_dot(facet, back) > 0) & (facets > 0);
    sheaf_glint glint = {possible ? sheaf_ggx_unshadowed(from, to) : 0,
                         possible ? facets * sheaf_ggx_exposure(from) : 0,
                         possible ? facets * sheaf_ggx_exposure(to) : 0};
    return glint;
}

#endif
