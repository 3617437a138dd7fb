/* Batches: every hot call takes up to SHEAF_BATCH lanes in structure-of-arrays form.
 *
 * The caller owns the batch, and it expires when the call returns. Lanes from `count` on are
 * scratch: they may hold anything and may be overwritten, so a loop never needs a scalar tail.
 * The layout of a batch is frozen; new rows arrive in a new batch type. */
#ifndef SHEAF_BATCH_H
#define SHEAF_BATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHEAF_BATCH 128
#define SHEAF_NONE (-1) /* no shape, light or ball; as a medium, vacuum */
#define SHEAF_FAR 1e18F /* the length of a ray that hits nothing; its square is still finite */

#define SHEAF_ALIGNED __attribute__((aligned(64)))
#define SHEAF_INLINE static inline __attribute__((always_inline, unused))

/* Floats in a vector register of the instruction set being compiled for. No layout depends on it. */
#if defined(__AVX512F__)
#define SHEAF_WIDTH 16U
#elif defined(__AVX2__)
#define SHEAF_WIDTH 8U
#else
#define SHEAF_WIDTH 4U
#endif

#ifdef __clang__
#define SHEAF_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SHEAF_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* A count rounded up to whole vectors. The static analyser would take scratch lanes for bugs. */
#ifdef __clang_analyzer__
#define SHEAF_PADDED(count) (count)
#else
#define SHEAF_PADDED(count) (((count) + SHEAF_WIDTH - 1) & -SHEAF_WIDTH)
#endif

/* A vector loop over independent lanes. It runs on into scratch lanes, so its body must not use a
 * lane's value as an index: write a plain loop for that. */
#define SHEAF_LANES(i, count) \
    SHEAF_INDEPENDENT for (size_t i = 0, i##_end = SHEAF_PADDED(count); i < i##_end; i++)

/* A point, a direction or a linear Rec. 709 colour (x is red). */
typedef struct sheaf_vec3 {
    float x, y, z;
} sheaf_vec3;

typedef struct sheaf_dvec3 {
    double x, y, z;
} sheaf_dvec3;

typedef struct sheaf_mat3 {
    sheaf_vec3 row[3];
} sheaf_mat3;

typedef struct SHEAF_ALIGNED sheaf_vec3s {
    float x[SHEAF_BATCH], y[SHEAF_BATCH], z[SHEAF_BATCH];
} sheaf_vec3s;

typedef struct SHEAF_ALIGNED sheaf_dvec3s {
    double x[SHEAF_BATCH], y[SHEAF_BATCH], z[SHEAF_BATCH];
} sheaf_dvec3s;

/* What stays the same along a whole path. */
typedef struct SHEAF_ALIGNED sheaf_moments {
    /* Nanometres. While it is not positive the path carries all three colours; a walk that then meets glass
     * that disperses takes its opposite or, for 0, draws one (maths/spectrum.h). */
    float wavelength[SHEAF_BATCH];
    float time[SHEAF_BATCH]; /* within the shutter interval, from 0 to 1 */
} sheaf_moments;

#endif
