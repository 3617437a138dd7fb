/* A shell of clouds about the planet, in the scene's units. */
#ifndef ATMOSPHERE_CLOUDS_H
#define ATMOSPHERE_CLOUDS_H

#include <sheaf/uneven.h>

#include "planet.h"

enum { CLOUD_BINS = 64 };

/* Bins next to each other that share a majorant, between two excesses. */
typedef struct {
    float inner, outer, majorant;
} Band;

typedef struct {
    sheaf_uneven fog; /* first, for tracking */
    Planet planet;
    sheaf_vec3 anchor; /* of the pattern */
    float bottom, thickness, size, coverage, extinction;
    sheaf_vec3 albedo;
    uint32_t seed;

    sheaf_flight_call *transmit, *collide; /* by tracking */
    float threshold;
    Band bands[CLOUD_BINS + 2]; /* by altitude. The first is below the shell, and the last above it. */
} Clouds;

/* Once the fields up to `seed` are set. */
void clouds_prepare(Clouds *clouds);
/* The preview's optical depths, by even steps. Returns its nanoseconds. */
float march_clouds(const Clouds *clouds, const sheaf_flight *flight, const Chords *chords, float *depth);

#endif
