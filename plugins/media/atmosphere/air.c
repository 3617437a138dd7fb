/* How much air lies along a chord, and where in it light scatters. */
#include "cells.h"

static const float DEEPEST = 12; /* scale heights. The air above is 6e-6 of a column. */

/* Gauss and Legendre's rules on [0, 1], as (node, weight). */
const sheaf_pair GAUSS_8[8] = {{0.0198550718F, 0.0506142681F}, {0.1016667613F, 0.1111905172F},
                               {0.2372337950F, 0.1568533229F}, {0.4082826788F, 0.1813418917F},
                               {0.5917173212F, 0.1813418917F}, {0.7627662050F, 0.1568533229F},
                               {0.8983332387F, 0.1111905172F}, {0.9801449282F, 0.0506142681F}};
static const sheaf_pair GAUSS_3[3] = {
    {0.1127016654F, 5 / 18.0F}, {0.5F, 8 / 18.0F}, {0.8872983346F, 5 / 18.0F}};

void find_chords(const Planet *planet, const sheaf_flight *flight, const float *length, Chords *chords) {
    const Planet local = *planet;
    chords->count = flight->count;
    SHEAF_LANES(i, flight->count) {
        chord_put(chords, i,
                  chord_of(&local, vec3_at(&flight->origin, i), vec3_at(&flight->direction, i), length[i]));
    }
}

SHEAF_INLINE float exponential_column(const Planet *planet, Chord chord, float side, float scale) {
    float from = sheaf_min(reach_of(planet, chord, 0), side);
    float to = sheaf_min(reach_of(planet, chord, altitude_of(planet, chord.excess) + DEEPEST * scale), side);
    float mean = 0;
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; k++) {
        float altitude = altitude_along(planet, chord, from + (to - from) * GAUSS_8[k].x);
        mean += GAUSS_8[k].y * sheaf_exp(altitude * (-1 / scale));
    }
    return from + (to - from) * mean;
}

/* The lower or the upper half of the layer. */
SHEAF_INLINE float ozone_column(const Planet *planet, Chord chord, float side, float bottom) {
    float from = sheaf_min(reach_of(planet, chord, bottom), side);
    float to = sheaf_min(reach_of(planet, chord, bottom + planet->ozone_reach), side);
    float mean = 0;
#pragma GCC unroll 3
    for (size_t k = 0; k < 3; k++)
        mean +=
            GAUSS_3[k].y * ozone_at(planet, altitude_along(planet, chord, from + (to - from) * GAUSS_3[k].x));
    return (to - from) * mean;
}

static void add_side(Planet planet, const Chords *chords, const float *side, sheaf_vec3s *columns) {
    uint32_t any = 0;
    for (size_t i = 0; i < chords->count; i++)
        any |= sheaf_bits_of(side[i]);
    SHEAF_LANES(i, any ? chords->count : 0) {
        Chord chord = chord_at(chords, i);
        columns->x[i] += exponential_column(&planet, chord, side[i], planet.rayleigh_height);
        columns->y[i] += exponential_column(&planet, chord, side[i], planet.mie_height);
        columns->z[i] += ozone_column(&planet, chord, side[i], planet.ozone_peak - planet.ozone_reach) +
                         ozone_column(&planet, chord, side[i], planet.ozone_peak);
    }
}

/* Each piece is smooth, so a few nodes do what a thousand even steps would. Nothing is subtracted, so a short
 * stretch is as precise as a long one. */
void integrate_columns(const Planet *planet, const Chords *chords, sheaf_vec3s *columns) {
    SHEAF_LANES(i, chords->count)
        vec3_put(columns, i, vec3_all(0));
    add_side(*planet, chords, chords->before, columns);
    add_side(*planet, chords, chords->after, columns);
}

void find_profile(const Planet *planet, const Chords *chords, const sheaf_vec3s *carried, Profile *profile) {
    const Planet local = *planet;
    profile->chords = chords;
    march_begin(&profile->march, planet, chords, FINEST_MARCH);
    memset(profile->cumulative[0], 0, sizeof profile->cumulative[0]);
    for (uint32_t k = 0; k < profile->march.cells; k++) {
        const float *before = profile->cumulative[k];
        float *after = profile->cumulative[k + 1];
        SHEAF_LANES(i, chords->count) {
            Cell cell = march_on(&profile->march, &local, chord_at(chords, i), i, (float)k);
            after[i] = before[i] + vec3_dot(vec3_at(carried, i),
                                            vec3_mul(cell.seen, scattering_of(&local, cell.densities)));
        }
    }
}

/* Within a cell the distance is exponential, for air that is thick. */
void draw_from_profile(const Planet *planet, const Profile *profile, const float *u, float *distance,
                       float *density) {
    const Planet local = *planet;
    const March *march = &profile->march;
    const float *total = profile->cumulative[march->cells];
    SHEAF_ALIGNED float picked[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED float below[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED float above[SHEAF_BATCH] = {0};
    for (uint32_t k = 0; k < march->cells; k++) {
        const float *from = profile->cumulative[k];
        const float *to = profile->cumulative[k + 1];
        SHEAF_LANES(i, march->count) {
            bool reached = (from[i] <= u[i] * total[i]) & (to[i] > from[i]);
            picked[i] = reached ? (float)k : picked[i];
            below[i] = reached ? from[i] : below[i];
            above[i] = reached ? to[i] : above[i];
        }
    }
    SHEAF_LANES(i, march->count) {
        Chord chord = chord_at(profile->chords, i);
        Cell cell = cell_at(march, &local, chord, i, picked[i]);
        float mass = above[i] - below[i];
        float depth = sheaf_clamp(vec3_mean(cell.extinction) * cell.width, 1e-10F, 1e10F);
        float lost = sheaf_clamp(sheaf_ratio(u[i] * total[i] - below[i], mass) * sheaf_opacity(depth), 0,
                                 SHEAF_BELOW_ONE);
        distance[i] = sheaf_max(chord.low + cell.start + cell.width * sheaf_optical_depth(lost) / depth, 0);
        density[i] =
            sheaf_ratio(mass, total[i]) * sheaf_ratio(1 - lost, mean_transmittance(depth) * cell.width);
    }
}
