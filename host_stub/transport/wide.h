/* A vector's worth of floats, for loops whose rays must stay in registers. */
#ifndef TRANSPORT_WIDE_H
#define TRANSPORT_WIDE_H

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include <sheaf/batch.h>
#include <string.h>

typedef float Wide __attribute__((vector_size(4 * SHEAF_WIDTH)));
typedef int32_t Whole __attribute__((vector_size(4 * SHEAF_WIDTH)));
typedef Whole Whether; /* all ones, or 0 */

typedef struct {
    Wide x, y, z;
} Wide3;

/* From lane `first` on, a multiple of the width. */
SHEAF_INLINE Wide3 wide3_at(const sheaf_vec3s *rows, size_t first) {
    return (Wide3){*(const Wide *)&rows->x[first], *(const Wide *)&rows->y[first],
                   *(const Wide *)&rows->z[first]};
}

SHEAF_INLINE Wide wide_all(float value) {
    return value - (Wide){0};
}

SHEAF_INLINE Wide wide_choose(Whether first, Wide a, Wide b) {
    return (Wide)((first & (Whether)a) | (~first & (Whether)b));
}

SHEAF_INLINE Whole whole_choose(Whether first, int32_t a, Whole b) {
    return (first & a) | (~first & b);
}

SHEAF_INLINE Wide wide_abs(Wide a) {
    return (Wide)((Whether)a & INT32_MAX);
}

SHEAF_INLINE Wide wide_copysign(Wide size, Wide sign) {
    return (Wide)((Whether)size ^ ((Whether)sign & INT32_MIN));
}

SHEAF_INLINE Wide wide_dot(sheaf_vec3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* wide_bits gives a bit for each lane of a Whether. */
#if defined(__AVX512F__)
#define wide_min _mm512_min_ps
#define wide_max _mm512_max_ps
#define wide_bits(whether) ((unsigned)_mm512_movepi32_mask((__m512i)(whether)))
#define wide_at_most(a, b) ((unsigned)_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ))
#elif defined(__AVX2__)
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps
#define wide_bits(whether) ((unsigned)_mm256_movemask_ps((Wide)(whether)))
#elif defined(__SSE2__)
#define wide_min _mm_min_ps
#define wide_max _mm_max_ps
#define wide_bits(whether) ((unsigned)_mm_movemask_ps((Wide)(whether)))
#else
#define wide_min(a, b) wide_choose((a) < (b), a, b)
#define wide_max(a, b) wide_choose((a) > (b), a, b)
SHEAF_INLINE unsigned wide_bits(Whether whether) {
    return (whether[0] & 1) | (whether[1] & 2) | (whether[2] & 4) | (whether[3] & 8);
}
#endif

#ifndef wide_at_most
#define wide_at_most(a, b) wide_bits((a) <= (b))
#endif

#endif
