/* From spectra to linear Rec. 709. Wavelengths are in nanometres. */
#ifndef SHEAF_MATHS_COLOUR_H
#define SHEAF_MATHS_COLOUR_H

#include <sheaf/maths/vec3.h>

SHEAF_INLINE double sheaf_bell(double wavelength, double centre, double width_below, double width_above) {
    double t = (wavelength - centre) / (wavelength < centre ? width_below : width_above);
    return exp(-t * t / 2);
}

/* The CIE 1931 observer, by the multi-lobe fit of Wyman, Sloan and Shirley (2013). */
SHEAF_INLINE sheaf_dvec3 sheaf_observer(double nm) {
    return dvec3_of(1.056 * sheaf_bell(nm, 599.8, 37.9, 31.0) + 0.362 * sheaf_bell(nm, 442.0, 16.0, 26.7) -
                        0.065 * sheaf_bell(nm, 501.1, 20.4, 26.2),
                    0.821 * sheaf_bell(nm, 568.8, 46.9, 40.5) + 0.286 * sheaf_bell(nm, 530.9, 16.3, 31.1),
                    1.217 * sheaf_bell(nm, 437.0, 11.8, 36.0) + 0.681 * sheaf_bell(nm, 459.0, 26.0, 13.8));
}

SHEAF_INLINE sheaf_dvec3 sheaf_rgb_of_xyz(sheaf_dvec3 xyz) {
    return dvec3_of(dvec3_dot(dvec3_of(3.240970, -1.537383, -0.498611), xyz),
                    dvec3_dot(dvec3_of(-0.969244, 1.875968, 0.041555), xyz),
                    dvec3_dot(dvec3_of(0.055630, -0.203977, 1.056972), xyz));
}

/* Planck's law, scaled to a peak of 1. */
SHEAF_INLINE double sheaf_blackbody(double wavelength, double kelvin) {
    const double second_radiation_constant = 1.4387769e7; /* nanometre kelvins, as is the next */
    const double wien_constant = 2.897772e6;
    double product = wavelength * kelvin;
    double value = pow(wien_constant / product, 5) * expm1(second_radiation_constant / wien_constant) /
                   expm1(second_radiation_constant / product);
    return isfinite(value) ? value : 0;
}

#endif
