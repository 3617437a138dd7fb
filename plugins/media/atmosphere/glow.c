/* The light that a clear sky scatters along a chord, from the preview's tables. */
#include "cells.h"
#include "tables.h"

static const float CELL_WORK = 14; /* nanoseconds */

/* One cell of each lane. */
typedef struct SHEAF_ALIGNED {
    Taps sun, sky;
    float width[SHEAF_BATCH], middle[SHEAF_BATCH], altitude[SHEAF_BATCH];
    float risen[SHEAF_BATCH];             /* the share of the sun's disc above the horizon */
    float x[SHEAF_BATCH], z[SHEAF_BATCH]; /* of the ray's direction, as for the moments */
    sheaf_vec3s rayleigh, mie;            /* what the ray's origin sees of each kind of scattering */
} Stage;

static void enter_cells(Planet planet, const Chords *chords, March *march, float k, Stage *stage) {
    SHEAF_LANES(i, march->count) {
        Cell cell = march_on(march, &planet, chord_at(chords, i), i, k);
        stage->width[i] = cell.width;
        stage->middle[i] = cell.middle;
        stage->altitude[i] = cell.altitude;
        vec3_put(&stage->rayleigh, i, vec3_scale(vec3_mul(cell.seen, planet.rayleigh), cell.densities.x));
        vec3_put(&stage->mie, i, vec3_scale(vec3_mul(cell.seen, planet.mie), cell.densities.y));
    }
}

static void face_sun(Planet planet, float sun_radius, const Sightlines *lines, Stage *stage) {
    SHEAF_LANES(i, lines->chords.count) {
        float per_radius = 1 / (planet.radius + stage->altitude[i]);
        float sun = (lines->sunward[i] + stage->middle[i] * lines->cosine[i]) * per_radius;
        float horizon = horizon_at(&planet, stage->altitude[i]);
        float u = sun_column(sun, horizon);
        float v = sqrtf(stage->altitude[i] * (1 / planet.height));
        tap_put(&stage->sun, i, u, v, ZENITHS, ALTITUDES);
        tap_put(&stage->sky, i, 0.5F + 0.5F * u, v, SKY_ZENITHS, SKY_ALTITUDES);
        stage->risen[i] = saturate(0.5F + (sun - horizon) * (0.5F / sun_radius));
        float z = stage->z[i] = (lines->chords.climb[i] + stage->middle[i]) * per_radius;
        stage->x[i] = (lines->cosine[i] - z * sun) / sqrtf(fabsf(1 - sun * sun) + 1e-6F);
    }
}

/* Aerosols scatter the sun by their true phase function, and the rest by its first three Legendre terms. */
SHEAF_INLINE Texel light_of_cell(const SkyTable *sky, const Sightlines *lines, const Stage *stage, float g,
                                 size_t i) {
    Texel moment[MOMENTS];
    for (size_t m = 0; m < MOMENTS; m++)
        moment[m] = tap_read(&stage->sky, i, (const Texel *)sky->moments + m, SKY_ZENITHS, MOMENTS);
    Texel sun = tap_read(&stage->sun, i, (const Texel *)sky->sunlight, ZENITHS, 1) * stage->risen[i];
    float x = stage->x[i];
    float z = stage->z[i];
    float yy = 1 - x * x - z * z;
    Texel by_cosine = x * moment[BY_X] + z * moment[BY_Z];
    Texel by_square = yy * moment[WHOLE] + (x * x - yy) * moment[BY_XX] + (z * z - yy) * moment[BY_ZZ] +
                      2 * x * z * moment[BY_XZ];
    Texel rayleigh = rayleigh_phase(lines->cosine[i]) * sun + rayleigh_phase(0) * (moment[WHOLE] + by_square);
    Texel mie = lines->mie_phase[i] * sun + (1 - 2.5F * g * g) / (4 * SHEAF_PI_F) * moment[WHOLE] +
                3 * g / (4 * SHEAF_PI_F) * by_cosine + 7.5F * g * g / (4 * SHEAF_PI_F) * by_square;
    return rayleigh * texel_of(vec3_at(&stage->rayleigh, i)) + mie * texel_of(vec3_at(&stage->mie, i));
}

float gather_glow(const Planet *planet, const SkyTable *sky, const Sightlines *lines, float finest,
                  sheaf_vec3s *radiance, sheaf_vec3s *transmittance) {
    const float g = planet->mie_g;
    March march = {0};
    Stage stage = {0};
    Texel sum[SHEAF_BATCH] = {0};
    march_begin(&march, planet, &lines->chords, finest);
    for (uint32_t k = 0; k < march.cells; k++) {
        enter_cells(*planet, &lines->chords, &march, (float)k, &stage);
        face_sun(*planet, sky->sun_radius, lines, &stage);
        for (size_t i = 0; i < march.count; i++)
            if (stage.width[i] > 0)
                sum[i] += light_of_cell(sky, lines, &stage, g, i);
    }
    for (size_t i = 0; i < march.count; i++) {
        vec3_put(radiance, i, vec3_max(texel_value(sum[i]), vec3_all(0)));
        vec3_put(transmittance, i, vec3_at(&march.passed, i));
    }
    return CELL_WORK * (float)(march.cells * march.count);
}
