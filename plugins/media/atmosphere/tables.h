/* The preview's tables. Rows are altitudes, and columns directions on either side of the horizon; both are
 * spaced by squares, since most happens near the ground and the horizon. */
#ifndef ATMOSPHERE_TABLES_H
#define ATMOSPHERE_TABLES_H

#include "planet.h"

typedef float Texel __attribute__((vector_size(16))); /* three values, and one unused */

enum { ALTITUDES = 64, ZENITHS = 64 };

/* From a point to space, and to the ground. */
typedef struct SHEAF_ALIGNED {
    Texel up[ALTITUDES][ZENITHS], down[ALTITUDES][ZENITHS];
} ColumnTable;

/* Light from all directions but the sun's, times 1, x, z, x^2, z^2 and x z: z is up, and x toward the sun.
 * Rayleigh's phase function needs no more than these. */
enum { WHOLE, BY_X, BY_Z, BY_XX, BY_ZZ, BY_XZ, MOMENTS };
enum { SKY_ALTITUDES = 16, SKY_SIDE = 32, SKY_ZENITHS = 2 * SKY_SIDE + 1 };

/* For a sun of irradiance 1, by its direction. */
typedef struct SHEAF_ALIGNED {
    Texel sunlight[ALTITUDES][ZENITHS];
    Texel moments[SKY_ALTITUDES][SKY_ZENITHS][MOMENTS];
    Texel skylight[SKY_ZENITHS]; /* the irradiance of the ground, but for the sun's */
    float sun_radius;            /* radians, above 0 */
} SkyTable;

enum { VIEW_SIDE = SHEAF_BATCH };

/* Above and below the horizon, by the angle from it and the azimuth from the sun. Of each pair of texels, the
 * second is still to be multiplied by the aerosols' phase function. */
typedef struct SHEAF_ALIGNED {
    Texel light[2][VIEW_SIDE][VIEW_SIDE][2];
    sheaf_vec3 up, sunward;
    float altitude;
    float horizon, span[2]; /* radians: from the zenith, and of each half */
} ViewTable;

#define DEEPEST_TWILIGHT 0.35F /* of the sun below the horizon, as a cosine */

/* From the cosines of the sun and the horizon: 1 at the zenith, 0 at the horizon, -1 in the deepest twilight.
 */
SHEAF_INLINE float sun_column(float sun, float horizon) {
    float span = sun > horizon ? 1 - horizon : DEEPEST_TWILIGHT;
    return copysignf(sqrtf(fabsf(sun - horizon) / span), sun - horizon);
}

SHEAF_INLINE Texel texel_of(sheaf_vec3 v) {
    return (Texel){v.x, v.y, v.z, 0};
}

SHEAF_INLINE sheaf_vec3 texel_value(Texel texel) {
    return vec3_of(texel[0], texel[1], texel[2]);
}

SHEAF_INLINE float altitude_of_row(const Planet *planet, size_t row, size_t rows) {
    float place = (float)row / (float)(rows - 1);
    return planet->height * place * place;
}

/* Where each lane reads a table: the first of four texels, and the way from there to the others. */
typedef struct SHEAF_ALIGNED {
    int32_t first[SHEAF_BATCH];
    float across[SHEAF_BATCH], down[SHEAF_BATCH];
} Taps;

/* Into [0, 1], without the branches that keep a loop from vectorising. */
SHEAF_INLINE float saturate(float x) {
    return 0.5F * (fabsf(x) - fabsf(x - 1) + 1);
}

/* Of the two texels about a place from 0 to 1. It is in range whatever that is, NaN included. */
SHEAF_INLINE int32_t first_texel(float place, int32_t count) {
    const uint32_t last = (uint32_t)count - 2;
    const uint32_t first = (uint32_t)(int32_t)sheaf_min(fabsf(place) * (float)(count - 1), 1e9F);
    return (int32_t)(first < last ? first : last);
}

/* `u` and `v` run from 0 to 1. */
SHEAF_INLINE void tap_put(Taps *taps, size_t i, float u, float v, int32_t columns, int32_t rows) {
    const int32_t x = first_texel(saturate(u), columns);
    const int32_t y = first_texel(saturate(v), rows);
    taps->first[i] = y * columns + x;
    taps->across[i] = saturate(u) * (float)(columns - 1) - (float)x;
    taps->down[i] = saturate(v) * (float)(rows - 1) - (float)y;
}

/* From a table whose texels lie `stride` apart. */
SHEAF_INLINE Texel tap_read(const Taps *taps, size_t i, const Texel *table, size_t columns, size_t stride) {
    const Texel *at = table + (size_t)taps->first[i] * stride;
    float x = taps->across[i];
    float y = taps->down[i];
    return at[0] * ((1 - x) * (1 - y)) + at[stride] * (x * (1 - y)) + at[columns * stride] * ((1 - x) * y) +
           at[(columns + 1) * stride] * (x * y);
}

/* Between the texels of one row. */
SHEAF_INLINE Texel along_row(const Texel *row, int32_t columns, float u) {
    const int32_t first = first_texel(saturate(u), columns);
    return row[first] + (row[first + 1] - row[first]) * (saturate(u) * (float)(columns - 1) - (float)first);
}

SHEAF_INLINE Texel skylight_at(const SkyTable *sky, float sun) {
    return along_row(sky->skylight, SKY_ZENITHS, 0.5F + 0.5F * sun_column(sun, 0));
}

/* Chords, as the sun lights them. */
typedef struct SHEAF_ALIGNED {
    Chords chords;
    float sunward[SHEAF_BATCH]; /* from the planet's centre to the lowest point, along the way to the sun */
    float cosine[SHEAF_BATCH];  /* between the ray and that way */
    float mie_phase[SHEAF_BATCH];
} Sightlines;

/* columns.c */
void tabulate_columns(const Planet *planet, ColumnTable *table);
/* Long chords that end in space or on the ground come from the table. The rest are integrated. */
void look_up_columns(const Planet *planet, const ColumnTable *table, const Chords *chords,
                     sheaf_vec3s *columns);

/* glow.c. Returns its nanoseconds. */
float gather_glow(const Planet *planet, const SkyTable *sky, const Sightlines *lines, float finest,
                  sheaf_vec3s *radiance, sheaf_vec3s *transmittance);

/* skylight.c */
void tabulate_sky(const Planet *planet, const ColumnTable *columns, sheaf_vec3 albedo, SkyTable *sky);

/* view.c */
void tabulate_view(const Planet *planet, const SkyTable *sky, sheaf_vec3 to_sun, ViewTable *view);
/* Gives the radiance of the rays that it has, and makes their `length` 0. */
void look_up_view(const Planet *planet, const ViewTable *view, const sheaf_flight *flight,
                  const float *mie_phase, float *length, sheaf_vec3s *radiance);

#endif
