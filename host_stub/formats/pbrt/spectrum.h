/* Spectra as linear Rec. 709. Colours outside its gamut lose their negative parts. */
#ifndef FORMATS_PBRT_SPECTRUM_H
#define FORMATS_PBRT_SPECTRUM_H

#include <stddef.h>

#include <sheaf/maths/vec3.h>

enum { SHORTEST_WAVELENGTH = 360, LONGEST_WAVELENGTH = 830 }; /* nanometres */
enum { BANDS = LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH + 1 };

typedef enum {
    COLOUR_LIGHT,       /* scaled to luminance 1 */
    COLOUR_COEFFICIENT, /* as seen in daylight, so that a constant spectrum is that grey */
    COLOUR_REFLECTANCE, /* likewise, and at most 1 */
} ColourUse;

/* Two or more pairs of a rising wavelength and a value: linear between them and zero outside. */
void bands_from_pairs(const double *pairs, size_t count, double bands[BANDS]);
sheaf_dvec3 rgb_from_bands(const double bands[BANDS], ColourUse use);

/* A chromaticity at a luminance of 1. It may lie outside the gamut. */
sheaf_dvec3 rgb_from_xy(sheaf_dpair xy);
sheaf_dvec3 rgb_in_gamut(sheaf_dvec3 rgb, ColourUse use);

/* The CIE's daylight or, below 4000 K, a black body, at a luminance of 1. */
sheaf_dvec3 rgb_of_daylight(double kelvin);

/* Planck's law, scaled to a peak of 1. */
sheaf_dvec3 rgb_from_blackbody(double kelvin, ColourUse use);

#endif
