/* The isotropic GGX surface, with Smith's height-correlated masking. Vectors are unit vectors in any one
 * space, and cosines are taken with the surface's normal and are not negative. */
#ifndef SHEAF_MATHS_MICROFACET_H
#define SHEAF_MATHS_MICROFACET_H

#include <sheaf/maths/sampling.h>

#define SHEAF_SMOOTH_ALPHA 0.001F /* below this a surface counts as perfectly smooth */

/* D: facet area per steradian and unit area of the surface. */
SHEAF_INLINE float sheaf_ggx_facets(float alpha, sheaf_vec3 normal, sheaf_vec3 facet) {
    sheaf_vec3 tilt = vec3_across(facet, normal); /* 1 - cos^2 would lose a narrow lobe to rounding */
    float height = alpha * vec3_dot(facet, normal);
    float root = alpha / (vec3_dot(tilt, tilt) + height * height);
    return root * root * (1 / SHEAF_PI_F);
}

/* The length of a direction once the surface is stretched to an alpha of 1: cos (1 + 2 Lambda). */
SHEAF_INLINE float sheaf_ggx_stretch(float alpha, float cosine) {
    return sqrtf(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/* G1 / cos. Times D and the cosine with a facet, it is the density of seeing that facet. */
SHEAF_INLINE float sheaf_ggx_exposure(float alpha, float cosine) {
    return 2 / (cosine + sheaf_ggx_stretch(alpha, cosine));
}

/* G2 / G1: of the facets that `back` sees, the share that `onward` sees too. */
SHEAF_INLINE float sheaf_ggx_unshadowed(float alpha, float back_cosine, float onward_cosine) {
    float back = sheaf_ggx_stretch(alpha, back_cosine);
    float onward = sheaf_ggx_stretch(alpha, onward_cosine);
    return sheaf_ratio(onward_cosine * (back_cosine + back), back * onward_cosine + onward * back_cosine);
}

/* Draws a facet as `back` sees them; the normal is on its side. The stretched surface is a hemisphere,
 * whose mirror directions are uniform on a cap (Dupuy and Benyoub, 2023). */
SHEAF_INLINE sheaf_vec3 sheaf_ggx_sample(float alpha, sheaf_vec3 normal, sheaf_vec3 back, float u, float v) {
    float cosine = vec3_dot(back, normal);
    float shrink = 1 / sheaf_ggx_stretch(alpha, cosine);
    float opening = 1 + cosine * shrink;
    float drop = u * opening;
    sheaf_vec3 mirrored = sheaf_around(normal, 0, sheaf_root(drop * (2 - drop)), v);
    sheaf_vec3 tilt = vec3_step(mirrored, vec3_across(back, normal), alpha * shrink);
    return vec3_unit(vec3_blend(tilt, alpha, normal, (1 - u) * opening));
}

#endif
