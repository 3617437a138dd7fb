#include "formats/pbrt/spectrum.h"

#include <glib.h>
#include <sheaf/maths/colour.h>

enum { DAYLIGHT_KELVIN = 6504, VIOLET = 400 - SHORTEST_WAVELENGTH, RED = 700 - SHORTEST_WAVELENGTH };

sheaf_dvec3 rgb_in_gamut(sheaf_dvec3 rgb, ColourUse use) {
    const double most = use == COLOUR_REFLECTANCE ? 1 : INFINITY;
    return dvec3_of(CLAMP(rgb.x, 0, most), CLAMP(rgb.y, 0, most), CLAMP(rgb.z, 0, most));
}

static bool is_level(const double bands[BANDS]) {
    for (int band = VIOLET; band < RED; band++)
        if (bands[band] != bands[RED])
            return false;
    return true;
}

sheaf_dvec3 rgb_from_bands(const double bands[BANDS], ColourUse use) {
    if (use != COLOUR_LIGHT && is_level(bands))
        return dvec3_all(bands[RED]);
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
    for (int c = 0; c < 3 && luminance > 0; c++)
        sum[c] /= use == COLOUR_LIGHT ? luminance : white[c];
    return rgb_in_gamut(dvec3_of(sum[0], sum[1], sum[2]), use);
}

sheaf_dvec3 rgb_from_xy(sheaf_dpair xy) {
    return sheaf_rgb_of_xyz(dvec3_of(xy.x / xy.y, 1, (1 - xy.x - xy.y) / xy.y));
}

sheaf_dvec3 rgb_of_daylight(double kelvin) {
    if (kelvin < 4000)
        return rgb_from_blackbody(kelvin, COLOUR_LIGHT);
    const double t = 1000 / (kelvin * 1.4388 / 1.438); /* the constant of radiation has been revised since */
    const double x = t > 1 / 7.0 ? ((-4.607 * t + 2.9678) * t + 0.09911) * t + 0.244063
                                 : ((-2.0064 * t + 1.9018) * t + 0.24748) * t + 0.23704;
    return rgb_from_xy((sheaf_dpair){x, (2.87 - 3 * x) * x - 0.275});
}

void bands_from_pairs(const double *pairs, size_t count, double bands[BANDS]) {
    const double *last = pairs + 2 * (count - 1);
    const double *pair = pairs;
    for (int band = 0; band < BANDS; band++) {
        double wavelength = SHORTEST_WAVELENGTH + band;
        bands[band] = 0;
        if (wavelength < pairs[0] || wavelength > last[0])
            continue;
        while (pair[2] < wavelength)
            pair += 2;
        bands[band] = pair[1] + (pair[3] - pair[1]) * (wavelength - pair[0]) / (pair[2] - pair[0]);
    }
}

sheaf_dvec3 rgb_from_blackbody(double kelvin, ColourUse use) {
    double bands[BANDS];
    for (int band = 0; band < BANDS; band++)
        bands[band] = sheaf_blackbody(SHORTEST_WAVELENGTH + band, kelvin);
    return rgb_from_bands(bands, use);
}
