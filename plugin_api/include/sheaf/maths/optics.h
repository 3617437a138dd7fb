/* Optics that materials, media and strategies must agree on. */
#ifndef SHEAF_MATHS_OPTICS_H
#define SHEAF_MATHS_OPTICS_H

#include <sheaf/maths/vec3.h>

/* The cosine after refraction into a medium of relative index eta; 0 on total reflection. */
SHEAF_INLINE float sheaf_refracted_cosine(float cosine, float eta) {
    return sheaf_root((eta - 1) * (eta + 1) + cosine * cosine) / eta;
}

/* Unpolarised reflectance of a dielectric, for a cosine of incidence that is not negative. */
SHEAF_INLINE float sheaf_fresnel(float cosine, float eta) {
    float refracted = sheaf_refracted_cosine(cosine, eta);
    float parallel = (eta * cosine - refracted) / (eta * cosine + refracted);
    float perpendicular = (cosine - eta * refracted) / (cosine + eta * refracted);
    return refracted > 0 ? 0.5F * (parallel * parallel + perpendicular * perpendicular) : 1;
}

/* Henyey-Greenstein, per steradian, for the cosine of the deflection: 1 is straight on. */
SHEAF_INLINE float sheaf_henyey_greenstein(float cosine, float g) {
    float spread = sheaf_max(1 + g * g - 2 * g * cosine, (1 - fabsf(g)) * (1 - fabsf(g)));
    return (1 - g * g) * (1 / (4 * SHEAF_PI_F)) / (spread * sqrtf(spread));
}

#endif
