/* The measured data that pbrt knows by name. Each function gives NULL, or false, for any other name. */
#ifndef FORMATS_PBRT_MEASUREMENTS_H
#define FORMATS_PBRT_MEASUREMENTS_H

#include "formats/pbrt/parameters.h"

/* A metal's or a glass's index, as an array of double: pairs of a wavelength and a value. */
GArray *named_spectrum(const char *name);

/* The chromaticity x and y of a standard illuminant. */
bool named_illuminant(const char *name, sheaf_dpair *xy);

/* Per millimetre. The scattering is the reduced one, so it goes with a g of 0. */
typedef struct {
    const char *name;
    sheaf_dvec3 sigma_s, sigma_a;
} Preset;
const Preset *named_preset(const char *name);

/* The one that a parameter names, if it is there. Another name fails the statement. */
const Preset *pbrt_preset(Statement *statement, const char *parameter);

#endif
