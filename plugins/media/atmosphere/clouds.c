/* The clouds' density: four octaves of noise, cut off at a level that the coverage sets, times a profile. */
#include "clouds.h"

#include <sheaf/tracking.h>

enum { OCTAVES = 4, MOST_MARCH_STEPS = 96 };

static const float EDGE = 0.06F;           /* of noise, from clear air to the full density */
static const float TAPER = 0.16F;          /* by which the level rises from the shell's bottom to its top */
static const float BASE = 0.0625F;         /* the share of the shell in which the density rises from 0 */
static const float MARCH_STEP = 1 / 32.0F; /* of the size */
static const float MEASURE_WORK = 15;      /* nanoseconds */

SHEAF_INLINE float lerp(float a, float b, float share) {
    return a + (b - a) * share;
}

SHEAF_INLINE float along_edge(uint32_t corner, float share) {
    return lerp(sheaf_uniform(sheaf_hash(corner)), sheaf_uniform(sheaf_hash(corner + 0x8da6b343U)), share);
}

/* Random values at whole coordinates, blended smoothly. */
SHEAF_INLINE float noise_at(sheaf_vec3 point, uint32_t seed) {
    const uint32_t y = 0xd8163841U;
    const uint32_t z = 0xcb1ab31fU;
    sheaf_vec3 far = vec3_min(vec3_max(point, vec3_all(-1e9F)), vec3_all(1e9F));
    sheaf_vec3 cell = {floorf(far.x), floorf(far.y), floorf(far.z)};
    sheaf_vec3 part = vec3_sub(far, cell);
    part = vec3_mul(vec3_mul(part, part), vec3_step(vec3_all(3), part, -2));
    uint32_t corner = seed + (uint32_t)(int32_t)cell.x * 0x8da6b343U + (uint32_t)(int32_t)cell.y * y +
                      (uint32_t)(int32_t)cell.z * z;
    return lerp(lerp(along_edge(corner, part.x), along_edge(corner + y, part.x), part.y),
                lerp(along_edge(corner + z, part.x), along_edge(corner + y + z, part.x), part.y), part.z);
}

/* From 0 at the shell's bottom to 1 at its top. */
SHEAF_INLINE float profile_at(float place) {
    return sheaf_max(sheaf_min(place / BASE, 1 - place * place), 0);
}

static void measure(const sheaf_uneven *fog, sheaf_coefficients *batch) {
    /* Each octave is turned against the last, which hides their lattices. */
    static const sheaf_mat3 turn = {{{0, 0.8F, 0.6F}, {-0.8F, 0.36F, -0.48F}, {-0.6F, -0.48F, 0.64F}}};
    const Clouds *clouds = (const Clouds *)fog;
    sheaf_vec3s point;
    SHEAF_ALIGNED float noise[SHEAF_BATCH];
    SHEAF_LANES(i, batch->count) {
        vec3_put(&point, i,
                 vec3_scale(vec3_sub(vec3_at(&batch->position, i), clouds->anchor), 1 / clouds->size));
        noise[i] = 0;
    }
    for (uint32_t octave = 0; octave < OCTAVES; octave++) {
        const float weight = (float)(8U >> octave) / 15;
        const uint32_t seed = sheaf_branch(clouds->seed, octave);
        SHEAF_LANES(i, batch->count) {
            sheaf_vec3 turned = mat3_apply(&turn, vec3_at(&point, i));
            noise[i] += weight * noise_at(turned, seed);
            vec3_put(&point, i, vec3_scale(turned, 2.7F));
        }
    }
    SHEAF_LANES(i, batch->count) {
        float place =
            (altitude_at(&clouds->planet, vec3_at(&batch->position, i)) - clouds->bottom) / clouds->thickness;
        float sigma_t = clouds->extinction * profile_at(place) *
                        sheaf_clamp((noise[i] - clouds->threshold - TAPER * place) / EDGE, 0, 1);
        vec3_put(&batch->sigma_t, i, vec3_all(sigma_t));
        vec3_put(&batch->sigma_s, i, vec3_scale(clouds->albedo, sigma_t));
    }
}

static void bound(const sheaf_uneven *fog, sheaf_bounds *batch) {
    const Clouds *clouds = (const Clouds *)fog;
    SHEAF_ALIGNED float excess[SHEAF_BATCH];
    SHEAF_ALIGNED float climb[SHEAF_BATCH];
    SHEAF_ALIGNED float inner[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED float outer[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED int32_t bin[SHEAF_BATCH];
    SHEAF_LANES(i, batch->count) {
        sheaf_dvec3 direction = vec3_widen(vec3_at(&batch->direction, i));
        sheaf_dvec3 at =
            dvec3_step(from_centre(&clouds->planet, vec3_at(&batch->origin, i)), direction, batch->from[i]);
        excess[i] = (float)excess_of(&clouds->planet, at);
        climb[i] = (float)dvec3_dot(at, direction);
        float place = (altitude_of(&clouds->planet, excess[i]) - clouds->bottom) / clouds->thickness;
        bin[i] = (int32_t)sheaf_clamp(1 + CLOUD_BINS * place, 0, CLOUD_BINS + 1);
    }
    for (size_t i = 0; i < batch->count; i++) {
        const Band *band = &clouds->bands[bin[i]];
        inner[i] = band->inner;
        outer[i] = band->outer;
        batch->high[i] = band->majorant;
    }
    SHEAF_LANES(i, batch->count) {
        float fall = excess[i] - inner[i];
        float rise = outer[i] - excess[i];
        float room = climb[i] * climb[i] - fall;
        float root = sheaf_root(climb[i] * climb[i] + rise);
        float out = climb[i] > 0 ? rise / (root + climb[i]) : root - climb[i];
        float way = (climb[i] < 0) & (room > 0) ? fall / (sheaf_root(room) - climb[i]) : out;
        batch->until[i] = sheaf_min(batch->from[i] * (1 + 0x1p-22F) + sheaf_max(way, 0), SHEAF_FAR);
        batch->low[i] = 0;
    }
}

/* A power of two, so that bins merge and a ray crosses few borders. */
static float majorant_of_bin(const Clouds *clouds, int bin) {
    if (bin < 1 || bin > CLOUD_BINS)
        return 0;
    float bottom = (float)(bin - 1) / CLOUD_BINS;
    if (clouds->threshold + TAPER * bottom >= 1)
        return 0;
    float most = sheaf_min((float)bin / CLOUD_BINS / BASE, 1 - bottom * bottom);
    return clouds->extinction * exp2f(ceilf(log2f(sheaf_max(most, 0.25F))));
}

/* A band reaches a hair into the next, so that a ray that leaves it is clearly there. */
static Band band_of_bin(const Clouds *clouds, int bin) {
    const float hair = 1 / 256.0F;
    const float majorant = majorant_of_bin(clouds, bin);
    int first = bin;
    int last = bin;
    while (first > 0 && majorant_of_bin(clouds, first - 1) == majorant)
        first--;
    while (last <= CLOUD_BINS && majorant_of_bin(clouds, last + 1) == majorant)
        last++;
    const float step = clouds->thickness / CLOUD_BINS;
    float inner = excess_at(&clouds->planet, clouds->bottom + ((float)first - 1 - hair) * step);
    float outer = excess_at(&clouds->planet, clouds->bottom + ((float)last + hair) * step);
    return (Band){first > 0 ? inner : -INFINITY, last <= CLOUD_BINS ? outer : 4 * SHEAF_FAR * SHEAF_FAR,
                  majorant};
}

void clouds_prepare(Clouds *clouds) {
    /* The noise is nearly normal, and the logistic curve is near enough to that. */
    clouds->threshold = sheaf_clamp(0.52F + 0.085F * logf((1 - clouds->coverage) / clouds->coverage), -1, 1);
    for (int bin = 0; bin <= CLOUD_BINS + 1; bin++)
        clouds->bands[bin] = band_of_bin(clouds, bin);
    clouds->transmit = sheaf_track_transmit;
    clouds->collide = sheaf_track_collide;
    clouds->fog = (sheaf_uneven){.bound = bound,
                                 .measure = measure,
                                 .most = vec3_all(clouds->extinction),
                                 .extinction = clouds->extinction,
                                 .work = MEASURE_WORK};
}

/* A chord is in the shell at most once on each side of its lowest point. The steps of one ray are a batch. */
float march_clouds(const Clouds *clouds, const sheaf_flight *flight, const Chords *chords, float *depth) {
    uint32_t steps = 0;
    for (size_t i = 0; i < flight->count; i++) {
        const Chord chord = chord_at(chords, i);
        const float enter = reach_of(&clouds->planet, chord, clouds->bottom);
        const float leave = reach_of(&clouds->planet, chord, clouds->bottom + clouds->thickness);
        const float before = sheaf_max(sheaf_min(leave, chord.before) - enter, 0);
        const float within = before + sheaf_max(sheaf_min(leave, chord.after) - enter, 0);
        const sheaf_vec3 origin = vec3_at(&flight->origin, i);
        const sheaf_vec3 direction = vec3_at(&flight->direction, i);
        sheaf_coefficients at;
        at.count = (uint32_t)ceilf(sheaf_min(within / (MARCH_STEP * clouds->size), MOST_MARCH_STEPS));
        const float step = sheaf_ratio(within, (float)at.count);
        SHEAF_LANES(k, at.count) {
            float along = ((float)(int32_t)k + 0.5F) * step;
            float x = along < before ? -(enter + along) : enter + along - before;
            vec3_put(&at.position, k, vec3_step(origin, direction, chord.low + x));
        }
        measure(&clouds->fog, &at);
        depth[i] = 0;
        for (size_t k = 0; k < at.count; k++)
            depth[i] += at.sigma_t.x[k] * step;
        steps += at.count;
    }
    return MEASURE_WORK * (float)steps;
}
