#include "formats/pbrt/spectrum.h"

#include <glib.h>
#include <sheaf/maths/colour.h>

enum { BANDS = LONGEST_WAVELENGTH - SHORTEST_WAVELENGTH + 1, DAYLIGHT_KELVIN = 6504 };

static sheaf_dvec3 rgb_from_bands(const double bands[BANDS], ColourUse use) {
    double sum[3] = {0};
    double white[3] = {0};
    double luminance = 0;
    for (int band = 0; band < BANDS; band++) {
        sheaf_dvec3 xyz = sheaf_observer(SHORTEST_WAVELENGTH + band);
        double lighting =
            use == COLOUR_LIGHT ? 1 : sheaf_blackbody(SHORTEST_WAVELENGTH + band, DAYLIGHT_KELVIN);
        luminance += xyz.y * bands[band];
        sheaf_dvec3 rgb = sheaf_rgb_of_xyz(xyz);
        for (int c = 0; c < 3; c++) {
            double weight = lighting * (double[]){rgb.x, rgb.y, rgb.z}[c];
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
        bands[band] = sheaf_blackbody(SHORTEST_WAVELENGTH + band, kelvin);
    return rgb_from_bands(bands, use);
}
