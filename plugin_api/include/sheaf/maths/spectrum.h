/* Wavelengths, for glass that disperses. Red, green and blue light each spread over a triangle of
 * wavelengths. A path carries all three until it meets such glass, and one wavelength from there on. */
#ifndef SHEAF_MATHS_SPECTRUM_H
#define SHEAF_MATHS_SPECTRUM_H

#include <sheaf/maths/vec3.h>
#include <sheaf/traits.h>

/* Nanometres: the middle triangle's peak, the step to the others', and half the base of each. */
#define SHEAF_GREEN 535.0F
#define SHEAF_COLOUR_STEP 78.0F
#define SHEAF_COLOUR_WIDTH 68.0F
#define SHEAF_SHORTEST (SHEAF_GREEN - SHEAF_COLOUR_STEP - SHEAF_COLOUR_WIDTH)
#define SHEAF_LONGEST (SHEAF_GREEN + SHEAF_COLOUR_STEP + SHEAF_COLOUR_WIDTH)

SHEAF_INLINE float sheaf_triangle(float offset) {
    return sheaf_max(1 - fabsf(offset) / SHEAF_COLOUR_WIDTH, 0) / SHEAF_COLOUR_WIDTH;
}

/* The share of each colour that lies at a wavelength, per nanometre. */
SHEAF_INLINE sheaf_vec3 sheaf_spectrum(float wavelength) {
    float offset = wavelength - SHEAF_GREEN;
    return vec3_of(sheaf_triangle(offset - SHEAF_COLOUR_STEP), sheaf_triangle(offset),
                   sheaf_triangle(offset + SHEAF_COLOUR_STEP));
}

/* Drawn in proportion to the sum of the three shares. */
SHEAF_INLINE float sheaf_draw_wavelength(float u) {
    float colour = (float)(int32_t)sheaf_min(3 * u, 2);
    float rest = 1.9999F * (3 * u - colour - 0.5F); /* just short of the feet, where there is no light */
    float offset = copysignf(1 - sheaf_root(1 - fabsf(rest)), rest);
    return SHEAF_GREEN + (colour - 1) * SHEAF_COLOUR_STEP + offset * SHEAF_COLOUR_WIDTH;
}

/* The factor on a path that takes such a wavelength. Its mean is white. */
SHEAF_INLINE sheaf_vec3 sheaf_tint(float wavelength) {
    sheaf_vec3 shares = sheaf_spectrum(wavelength);
    return vec3_scale(shares, sheaf_ratio(1, vec3_mean(shares)));
}

/* Cauchy's relation. Without a wavelength, it is the index at 587.6 nm. */
SHEAF_INLINE float sheaf_index_at(sheaf_smooth_dielectric glass, float wavelength) {
    float beyond = 1e6F / (wavelength * wavelength) - 1e6F / (587.6F * 587.6F);
    return glass.eta + (wavelength > 0 ? glass.cauchy * beyond : 0);
}

/* The index of glass over that of what lies outside it, to first order in the dispersion. */
SHEAF_INLINE sheaf_smooth_dielectric sheaf_immersed(sheaf_smooth_dielectric glass, float outer_eta,
                                                    float outer_cauchy) {
    sheaf_smooth_dielectric relative = {glass.eta / outer_eta,
                                        (glass.cauchy - glass.eta / outer_eta * outer_cauchy) / outer_eta};
    return relative;
}

#endif
