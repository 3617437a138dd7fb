/* The planet and its air, in the scene's units, and the part of a ray that lies in that air.
 *
 * A point at the distance r from the centre is known by its excess, r^2 - radius^2. That is a plain quadratic
 * along a ray, and in floats it still tells millimetres above the ground. */
#ifndef ATMOSPHERE_PLANET_H
#define ATMOSPHERE_PLANET_H

#include <sheaf/medium.h>
#include <sheaf/traits.h>

typedef struct {
    sheaf_dvec3 centre;
    float radius, height;                            /* of the ground, and of the air above it */
    sheaf_vec3 rayleigh, mie, mie_extinction, ozone; /* where each is densest */
    float rayleigh_height, mie_height, ozone_peak, ozone_reach;
    float mie_g;
} Planet;

SHEAF_INLINE float excess_at(const Planet *planet, float altitude) {
    return altitude * (2 * planet->radius + altitude);
}

/* Below the ground it is 0: a scene's valleys have the air of sea level. */
SHEAF_INLINE float altitude_of(const Planet *planet, float excess) {
    float above = sheaf_max(excess, 0);
    return above / (sqrtf(planet->radius * planet->radius + above) + planet->radius);
}

SHEAF_INLINE double excess_of(const Planet *planet, sheaf_dvec3 from_centre) {
    return dvec3_dot(from_centre, from_centre) - (double)planet->radius * planet->radius;
}

SHEAF_INLINE sheaf_dvec3 from_centre(const Planet *planet, sheaf_vec3 point) {
    return dvec3_sub(vec3_widen(point), planet->centre);
}

SHEAF_INLINE float altitude_at(const Planet *planet, sheaf_vec3 point) {
    return altitude_of(planet, (float)excess_of(planet, from_centre(planet, point)));
}

SHEAF_INLINE float ozone_at(const Planet *planet, float altitude) {
    return sheaf_max(1 - fabsf(altitude - planet->ozone_peak) / planet->ozone_reach, 0);
}

/* Of molecules, aerosols and ozone, from 0 to 1. Times a length, such a triple is a column. */
SHEAF_INLINE sheaf_vec3 densities_at(const Planet *planet, float altitude) {
    return vec3_if(altitude <= planet->height,
                   vec3_of(sheaf_exp(-altitude / planet->rayleigh_height),
                           sheaf_exp(-altitude / planet->mie_height), ozone_at(planet, altitude)));
}

SHEAF_INLINE sheaf_vec3 scattering_of(const Planet *planet, sheaf_vec3 densities) {
    return vec3_blend(planet->rayleigh, densities.x, planet->mie, densities.y);
}

SHEAF_INLINE sheaf_vec3 extinction_of(const Planet *planet, sheaf_vec3 densities) {
    return vec3_step(vec3_blend(planet->rayleigh, densities.x, planet->mie_extinction, densities.y),
                     planet->ozone, densities.z);
}

SHEAF_INLINE sheaf_vec3 transmittance_of(const Planet *planet, sheaf_vec3 columns) {
    return vec3_exp(vec3_neg(extinction_of(planet, columns)));
}

SHEAF_INLINE float rayleigh_phase(float cosine) {
    return 3 / (16 * SHEAF_PI_F) * (1 + cosine * cosine);
}

/* The part of a stretch within the air, about its lowest point. Either side of that only rises. */
typedef struct {
    float low;           /* how far along the ray that point lies */
    float excess, climb; /* there: at x beyond it the excess is excess + x (2 climb + x) */
    float before, after; /* the lengths of the two sides */
} Chord;

typedef struct SHEAF_ALIGNED {
    uint32_t count;
    float low[SHEAF_BATCH], excess[SHEAF_BATCH], climb[SHEAF_BATCH], before[SHEAF_BATCH], after[SHEAF_BATCH];
} Chords;

SHEAF_INLINE Chord chord_at(const Chords *chords, size_t i) {
    return (Chord){chords->low[i], chords->excess[i], chords->climb[i], chords->before[i], chords->after[i]};
}

SHEAF_INLINE void chord_put(Chords *chords, size_t i, Chord chord) {
    chords->low[i] = chord.low;
    chords->excess[i] = chord.excess;
    chords->climb[i] = chord.climb;
    chords->before[i] = chord.before;
    chords->after[i] = chord.after;
}

/* How far from the lowest point the ray reaches an altitude; 0 if it is never that low. */
SHEAF_INLINE float reach_of(const Planet *planet, Chord chord, float altitude) {
    float rise = sheaf_max(excess_at(planet, altitude) - chord.excess, 0);
    return sheaf_ratio(rise, fabsf(chord.climb) + sqrtf(chord.climb * chord.climb + rise));
}

SHEAF_INLINE float altitude_along(const Planet *planet, Chord chord, float x) {
    return altitude_of(planet, chord.excess + fabsf(x) * (2 * fabsf(chord.climb) + fabsf(x)));
}

/* From the excess and the climb at the ray's origin. */
SHEAF_INLINE Chord chord_from(const Planet *planet, double excess, double climb, double length) {
    double low = sheaf_dmin(sheaf_dmax(-climb, 0), length);
    Chord chord = {(float)low, (float)(excess + low * (2 * climb + low)), (float)(climb + low)};
    float top = reach_of(planet, chord, planet->height);
    chord.before = sheaf_min(chord.low, top);
    chord.after = sheaf_min((float)(length - low), top);
    return chord;
}

SHEAF_INLINE Chord chord_of(const Planet *planet, sheaf_vec3 origin, sheaf_vec3 direction, float length) {
    sheaf_dvec3 start = from_centre(planet, origin);
    return chord_from(planet, excess_of(planet, start), dvec3_dot(start, vec3_widen_unit(direction)), length);
}

/* The cosine between the zenith and the horizon. */
SHEAF_INLINE float horizon_at(const Planet *planet, float altitude) {
    return -sqrtf(excess_at(planet, altitude)) / (planet->radius + altitude);
}

/* From an altitude in a direction with this cosine to the zenith: to the ground if `down`, else to space. */
SHEAF_INLINE Chord chord_toward(const Planet *planet, float altitude, float cosine, bool down) {
    double excess = excess_at(planet, altitude);
    double climb = ((double)planet->radius + altitude) * cosine;
    double ground = excess / sheaf_dmax(sheaf_droot(climb * climb - excess) - climb, 1e-30);
    return chord_from(planet, excess, climb, down ? ground : SHEAF_FAR);
}

/* air.c */
extern const sheaf_pair GAUSS_8[8];
/* The first `length` of each of the flight's rays. */
void find_chords(const Planet *planet, const sheaf_flight *flight, const float *length, Chords *chords);
void integrate_columns(const Planet *planet, const Chords *chords, sheaf_vec3s *columns);

#endif
