/* A coarse march along chords, in cells that grow with the square of their place from the lowest point. */
#ifndef ATMOSPHERE_CELLS_H
#define ATMOSPHERE_CELLS_H

#include "planet.h"

enum { FINEST_MARCH = 16 }; /* cells on each side */

typedef struct SHEAF_ALIGNED {
    uint32_t count, cells;                         /* lanes, and the most cells that any has */
    float before[SHEAF_BATCH], after[SHEAF_BATCH]; /* cells on each side */
    sheaf_vec3s passed;                            /* the transmittance up to the next cell */
} March;

typedef struct {
    float start, width, middle; /* from the chord's lowest point. The width is 0 past a lane's last cell. */
    float altitude;
    sheaf_vec3 densities, extinction;
    sheaf_vec3 seen; /* the transmittance from the ray's origin, integrated over the cell */
} Cell;

SHEAF_INLINE float cells_for(const Planet *planet, float length, float finest) {
    float cells = sheaf_min(1 + finest * sqrtf(2 * length / planet->height), finest);
    return length > 0 ? (float)(int32_t)cells : 0;
}

SHEAF_INLINE void march_begin(March *march, const Planet *planet, const Chords *chords, float finest) {
    SHEAF_LANES(i, chords->count) {
        march->before[i] = cells_for(planet, chords->before[i], finest);
        march->after[i] = cells_for(planet, chords->after[i], finest);
        vec3_put(&march->passed, i, vec3_all(1));
    }
    int32_t most = 0;
    for (size_t i = 0; i < chords->count; i++) {
        int32_t cells = (int32_t)(march->before[i] + march->after[i]);
        most = cells > most ? cells : most;
    }
    march->count = chords->count;
    march->cells = (uint32_t)most;
}

/* Where cell k of lane i lies, and what is in it. */
SHEAF_INLINE Cell cell_at(const March *march, const Planet *planet, Chord chord, size_t i, float k) {
    float place = k - march->before[i];
    float cells = sheaf_max(place < 0 ? march->before[i] : march->after[i], 1);
    float unit = (place < 0 ? -chord.before : chord.after) / (cells * cells);
    Cell cell = {unit * place * place, place < march->after[i] ? unit * (2 * place + 1) : 0,
                 unit * (place + 0.5F) * (place + 0.5F)};
    cell.altitude = sheaf_min(altitude_along(planet, chord, cell.middle), planet->height);
    cell.densities = densities_at(planet, cell.altitude);
    cell.extinction = extinction_of(planet, cell.densities);
    return cell;
}

/* The mean transmittance within a slab of this optical depth. */
SHEAF_INLINE float mean_transmittance(float depth) {
    return depth > 1e-20F ? sheaf_opacity(depth) / depth : 1;
}

/* The same, for each k in turn: it also takes the lane past the cell. */
SHEAF_INLINE Cell march_on(March *march, const Planet *planet, Chord chord, size_t i, float k) {
    Cell cell = cell_at(march, planet, chord, i, k);
    sheaf_vec3 depth = vec3_scale(cell.extinction, cell.width);
    sheaf_vec3 passed = vec3_at(&march->passed, i);
    sheaf_vec3 mean = {mean_transmittance(depth.x), mean_transmittance(depth.y), mean_transmittance(depth.z)};
    cell.seen = vec3_scale(vec3_mul(passed, mean), cell.width);
    vec3_put(&march->passed, i, vec3_mul(passed, vec3_exp(vec3_neg(depth))));
    return cell;
}

/* Roughly how much of a walk's light the air scatters before each cell; row `march.cells` has all of it. */
typedef struct SHEAF_ALIGNED {
    const Chords *chords;
    March march;
    float cumulative[2 * FINEST_MARCH + 1][SHEAF_BATCH];
} Profile;

/* air.c */
void find_profile(const Planet *planet, const Chords *chords, const sheaf_vec3s *carried, Profile *profile);
void draw_from_profile(const Planet *planet, const Profile *profile, const float *u, float *distance,
                       float *density);

#endif
