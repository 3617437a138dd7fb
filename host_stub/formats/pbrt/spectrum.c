#include "formats/pbrt/spectrum.h"

#include <glib.h>
#include <stdbool.h>

enum { BANDS = LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH + 1, DAYLIGHT_KELVIN = 6504 };

static double lobe(double wavelength, double centre, double width_below, double width_above) {
    double t = (wavelength - centre) / (wavelength < centre ? width_below : width_above);
    return exp(-t * t / 2);
}

/* The CIE 1931 observer, by the multi-lobe fit of Wyman, Sloan and Shirley (2013). */
static sheaf_dvec3 observer(double nm) {
    return dvec3_of(1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                        0.065 * lobe(nm, 501.1, 20.4, 26.2),
                    0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1),
                    1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8));
}

static const sheaf_dvec3 rec709_from_xyz[3] = {
    {3.240970, -1.537383, -0.498611}, {-0.969244, 1.875968, 0.041555}, {0.055630, -0.203977, 1.056972}};

static double blackbody(double wavelength, double kelvin) {
    const double second_radiation_constant = 1.4387769e7; /* nanometre kelvins, as is the next */
    const double wien_constant = 2.897772e6;
    double product = wavelength * kelvin;
    double value = pow(wien_constant / product, 5) * expm1(second_radiation_constant / wien_constant) /
                   expm1(second_radiation_constant / product);
    return isfinite(value) ? value : 0;
}

static sheaf_dvec3 rgb_from_bands(const double bands[BANDS], ColourUse use) {
    double sum[3] = {0};
    double white[3] = {0};
    double luminance = 0;
    for (int band = 0; band < BANDS; band++) {
        sheaf_dvec3 xyz = observer(SHORTEST_WAVELENGTH + band);
        double lighting = use == COLOUR_LIGHT ? 1 : blackbody(SHORTEST_WAVELENGTH + band, DAYLIGHT_KELVIN);
        luminance += xyz.y * bands[band];
        for (int c = 0; c < 3; c++) {
            double weight = lighting * dvec3_dot(rec709_from_xyz[c], xyz);
            sum[c] += weight * bands[band];
            white[c] += weight;
        }
    }
    for (int c = 0; c < 3 && luminance > 0; c++) {
        double value = sum[c] / (use == COLOUR_LIGHT ? luminance : white[c]);
        sum[c] = CLAMP(value, 0, use == COLOUR_REFLECTANCE ? 1 : INFINITY);
    }
    return dvec3_of(sum[0], sum[1], sum[2]);
}

static bool pairs_are_level(const double *pairs, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (pairs[2 * i + 1] != pairs[1])
            return false;
    return true;
}

sheaf_dvec3 rgb_from_pairs(const double *pairs, size_t count, ColourUse use) {
    const double *last = pairs + 2 * (count - 1);
    if (use != COLOUR_LIGHT && pairs[0] <= 400 && last[0] >= 700 && pairs_are_level(pairs, count))
        return dvec3_all(pairs[1]);
    double bands[BANDS] = {0};
    const double *pair = pairs;
    for (int band = 0; band < BANDS; band++) {
        double wavelength = SHORTEST_WAVELENGTH + band;
        if (wavelength < pairs[0] || wavelength > last[0])
            continue;
        while (pair[2] < wavelength)
            pair += 2;
        bands[band] = pair[1] + (pair[3] - pair[1]) * (wavelength - pair[0]) / (pair[2] - pair[0]);
    }
    return rgb_from_bands(bands, use);
}

sheaf_dvec3 rgb_from_blackbody(double kelvin, ColourUse use) {
    double bands[BANDS];
    for (int band = 0; band < BANDS; band++)
        bands[band] = blackbody(SHORTEST_WAVELENGTH + band, kelvin);
    return rgb_from_bands(bands, use);
}
