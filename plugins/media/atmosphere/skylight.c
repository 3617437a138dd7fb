/* The preview's table of light that has scattered before. Each round gathers the sky at every texel from the
 * table so far, and so adds an order of scattering. */
#include <sheaf/maths/optics.h>

#include "tables.h"

enum { AZIMUTHS = 8, MOST_ROUNDS = 24 };

static const float COARSE_MARCH = 8;
static const float SETTLED = 0.005F; /* a round's gain, as a share of the whole */

/* A batch of directions: 8 zeniths on each side of the horizon, by 8 azimuths on one side of the sun. */
typedef struct SHEAF_ALIGNED {
    Sightlines lines;
    float x[SHEAF_BATCH], z[SHEAF_BATCH], solid_angle[SHEAF_BATCH];
} Dome;

static bool looks_down(size_t i) {
    return i >= SHEAF_BATCH / 2;
}

static void raise_dome(const Planet *planet, float altitude, Dome *dome) {
    const float horizon = horizon_at(planet, altitude);
    dome->lines.chords.count = SHEAF_BATCH;
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair rule = GAUSS_8[i / AZIMUTHS % 8];
        float span = (looks_down(i) ? -1.0F : 1.0F) - horizon;
        float z = dome->z[i] = horizon + span * rule.x;
        dome->x[i] = sheaf_root(1 - z * z) * cosf(SHEAF_PI_F * ((float)(i % AZIMUTHS) + 0.5F) / AZIMUTHS);
        dome->solid_angle[i] = fabsf(span) * rule.y * 2 * SHEAF_PI_F / AZIMUTHS;
        chord_put(&dome->lines.chords, i, chord_toward(planet, altitude, z, looks_down(i)));
    }
}

/* So few directions may hit or miss the aerosols' peak, so it is scaled to sum to 1 over them. */
static void light_dome(const Planet *planet, float altitude, float sun, Dome *dome) {
    Sightlines *lines = &dome->lines;
    float whole = 0;
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        lines->cosine[i] = dome->x[i] * sheaf_root(1 - sun * sun) + dome->z[i] * sun;
        lines->sunward[i] = (planet->radius + altitude) * sun + lines->chords.low[i] * lines->cosine[i];
        lines->mie_phase[i] = sheaf_henyey_greenstein(lines->cosine[i], planet->mie_g);
        whole += lines->mie_phase[i] * dome->solid_angle[i];
    }
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        lines->mie_phase[i] /= whole;
}

/* The cosine between the sun and the zenith. */
static float sun_of_column(const Planet *planet, float altitude, size_t column) {
    float horizon = horizon_at(planet, altitude);
    float place = (float)column / SKY_SIDE - 1;
    return sheaf_max(horizon + place * place * (place > 0 ? 1 - horizon : -DEEPEST_TWILIGHT), -1);
}

static Texel irradiance_of_ground(const SkyTable *sky, float sun) {
    return skylight_at(sky, sun) +
           along_row(sky->sunlight[0], ZENITHS, sun_column(sun, 0)) * sheaf_max(sun, 0);
}

/* Returns the irradiance that the sky gives to a level plane. */
static Texel gather_moments(const Planet *planet, const SkyTable *sky, const Dome *dome, Texel albedo,
                            Texel *moments) {
    sheaf_vec3s radiance;
    sheaf_vec3s passed;
    Texel level = {0};
    gather_glow(planet, sky, &dome->lines, COARSE_MARCH, &radiance, &passed);
    memset(moments, 0, MOMENTS * sizeof *moments);
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        Texel light = texel_of(vec3_at(&radiance, i));
        if (looks_down(i))
            light += texel_of(vec3_at(&passed, i)) * albedo / SHEAF_PI_F *
                     irradiance_of_ground(sky, dome->lines.sunward[i] / planet->radius);
        light *= dome->solid_angle[i];
        const float x = dome->x[i];
        const float z = dome->z[i];
        const float factors[MOMENTS] = {1, x, z, x * x, z * z, x * z};
        for (size_t m = 0; m < MOMENTS; m++)
            moments[m] += light * factors[m];
        level += light * sheaf_max(z, 0);
    }
    return level;
}

void tabulate_sky(const Planet *planet, const ColumnTable *columns, sheaf_vec3 albedo, SkyTable *sky) {
    for (size_t row = 0; row < ALTITUDES; row++)
        for (size_t k = 0; k < ZENITHS; k++)
            sky->sunlight[row][k] = texel_of(transmittance_of(planet, texel_value(columns->up[row][k])));
    memset(sky->moments, 0, sizeof sky->moments);
    memset(sky->skylight, 0, sizeof sky->skylight);
    Texel before = {0};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Texel whole = {0};
        for (size_t row = 0; row < SKY_ALTITUDES; row++) {
            const float altitude = altitude_of_row(planet, row, SKY_ALTITUDES);
            Dome dome;
            raise_dome(planet, altitude, &dome);
            for (size_t k = 0; k < SKY_ZENITHS; k++) {
                light_dome(planet, altitude, sun_of_column(planet, altitude, k), &dome);
                Texel level = gather_moments(planet, sky, &dome, texel_of(albedo), sky->moments[row][k]);
                sky->skylight[k] = row ? sky->skylight[k] : level;
                whole += sky->moments[row][k][WHOLE];
            }
        }
        if (vec3_largest(texel_value(whole * (1 - SETTLED) - before)) <= 0)
            return;
        before = whole;
    }
}
