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

/* Unpolarised reflectance of a conductor with the complex index eta + i k. */
SHEAF_INLINE float sheaf_fresnel_conductor(float cosine, float eta, float k) {
    float cosine2 = cosine * cosine;
    float sine2 = 1 - cosine2;
    /* The square of the index times the refracted cosine: its real part and its modulus. */
    float real = (eta - 1) * (eta + 1) - k * k + cosine2;
    float modulus = sqrtf(real * real + 4 * eta * eta * k * k);
    float mixed = cosine * sheaf_root(2 * (modulus + real));
    float parallel = modulus * cosine2 + sine2 * sine2;
    float denominator = (modulus + cosine2 + mixed) * (parallel + mixed * sine2);
    return denominator > 0 ? sheaf_max(modulus + cosine2 - mixed, 0) * parallel / denominator : 1;
}

/* The same in each colour. */
SHEAF_INLINE sheaf_vec3 sheaf_fresnel_metal(float cosine, sheaf_vec3 eta, sheaf_vec3 k) {
    return vec3_of(sheaf_fresnel_conductor(cosine, eta.x, k.x), sheaf_fresnel_conductor(cosine, eta.y, k.y),
                   sheaf_fresnel_conductor(cosine, eta.z, k.z));
}

/* The k with which a conductor reflects so much head-on, up to 0.9999. */
SHEAF_INLINE float sheaf_extinction_for(float eta, float reflectance) {
    float r = sheaf_min(reflectance, 0.9999F);
    return sheaf_root((r * (eta + 1) * (eta + 1) - (eta - 1) * (eta - 1)) / (1 - r));
}

/* Both take and give directions that point away from the surface. */
SHEAF_INLINE sheaf_vec3 sheaf_reflect(sheaf_vec3 back, sheaf_vec3 normal) {
    return vec3_step(vec3_neg(back), normal, 2 * vec3_dot(back, normal));
}

/* The normal is on the side of `back`. Meaningless on total reflection. */
SHEAF_INLINE sheaf_vec3 sheaf_refract(sheaf_vec3 back, sheaf_vec3 normal, float eta) {
    float cosine = vec3_dot(back, normal);
    float inverse = 1 / eta;
    return vec3_blend(back, -inverse, normal, cosine * inverse - sheaf_refracted_cosine(cosine, eta));
}

/* Henyey-Greenstein, per steradian, for g >= 0 and 1 - cos of the angle from the peak. It stays precise
 * however sharp that is. */
SHEAF_INLINE float sheaf_henyey_greenstein_peak(float opening, float g) {
    float spread = (1 - g) * (1 - g) + 2 * g * opening;
    return (1 - g) * (1 + g) * (1 / (4 * SHEAF_PI_F)) / (spread * sqrtf(spread));
}

/* The same for any g and the cosine of the deflection: 1 is straight on. */
SHEAF_INLINE float sheaf_henyey_greenstein(float cosine, float g) {
    return sheaf_henyey_greenstein_peak(sheaf_max(1 - copysignf(1, g) * cosine, 0), fabsf(g));
}

#endif
