/* Random numbers as a pure function of (stream, index, dimension), so that no result depends on
 * scheduling. Along the index, each dimension is a pair from an Owen-scrambled Sobol sequence,
 * shuffled apart from the other dimensions: any run of indices is well stratified. */
#ifndef SHEAF_MATHS_RANDOM_H
#define SHEAF_MATHS_RANDOM_H

#include <sheaf/maths/scalar.h>

SHEAF_INLINE uint32_t sheaf_hash(uint32_t x) {
    x = (x ^ (x >> 16U)) * 0x21f0aaadU;
    x = (x ^ (x >> 15U)) * 0x735a2d97U;
    return x ^ (x >> 15U);
}

/* A stream that is independent of `stream` and of its other branches. */
SHEAF_INLINE uint32_t sheaf_branch(uint32_t stream, uint32_t branch) {
    return sheaf_hash(stream ^ sheaf_hash(branch + 0x9e3779b9U));
}

/* Steps of this size go round `count` things once, and any few in a row are spread evenly. */
static inline __attribute__((unused)) uint64_t sheaf_scattering_stride(uint64_t count) {
    for (uint64_t stride = (uint64_t)(0.618034 * (double)count);; stride++) {
        uint64_t divisor = count;
        for (uint64_t rest = stride, next = 0; rest; divisor = rest, rest = next)
            next = divisor % rest;
        if (divisor == 1)
            return stride;
    }
}

/* Uniform in (0, 1), from the high bits. */
SHEAF_INLINE float sheaf_uniform(uint32_t bits) {
    return (float)(int32_t)((bits >> 8U) | 1U) * (1 / 16777216.0F);
}

SHEAF_INLINE uint32_t sheaf_reverse_bits(uint32_t x) {
    x = __builtin_bswap32(x);
    x = ((x >> 4U) & 0x0f0f0f0fU) | ((x & 0x0f0f0f0fU) << 4U);
    x = ((x >> 2U) & 0x33333333U) | ((x & 0x33333333U) << 2U);
    return ((x >> 1U) & 0x55555555U) | ((x & 0x55555555U) << 1U);
}

/* Flips each bit by a hash of the bits below it, then reverses: Owen's scrambling. */
SHEAF_INLINE uint32_t sheaf_scramble(uint32_t x, uint32_t key) {
    x ^= x * 0x3d20adeaU;
    x = (x + key) * ((key >> 16U) | 1U);
    x ^= x * 0x05526c56U;
    x ^= x * 0x53a22864U;
    return sheaf_reverse_bits(x);
}

/* Sobol's second dimension multiplies the bits by Pascal's triangle. */
SHEAF_INLINE uint32_t sheaf_sobol_second(uint32_t x) {
    x ^= (x >> 1U) & 0x55555555U;
    x ^= (x >> 2U) & 0x33333333U;
    x ^= (x >> 4U) & 0x0f0f0f0fU;
    x ^= (x >> 8U) & 0x00ff00ffU;
    return x ^ (x >> 16U);
}

/* The key of the next scramble. */
SHEAF_INLINE uint32_t sheaf_next_key(uint32_t key) {
    return (key ^ (key >> 15U)) * 0x2c1b3c6dU + 0x9e3779b9U;
}

SHEAF_INLINE sheaf_pair sheaf_scrambled_pair(uint32_t first, uint32_t second, uint32_t key) {
    key = sheaf_next_key(key);
    sheaf_pair pair = {sheaf_uniform(sheaf_scramble(first, key)),
                       sheaf_uniform(sheaf_scramble(second, sheaf_next_key(key)))};
    return pair;
}

SHEAF_INLINE sheaf_pair sheaf_random(uint32_t stream, uint32_t index, uint32_t dimension) {
    uint32_t key = sheaf_branch(stream, dimension);
    uint32_t first = sheaf_scramble(sheaf_reverse_bits(index), key);
    return sheaf_scrambled_pair(first, sheaf_sobol_second(first), key);
}

/* The same for a batch. Its short loops overlap better in the processor than one long one. */
SHEAF_INLINE void sheaf_random_rows(uint32_t count, const uint32_t *stream, const uint32_t *index,
                                    uint32_t dimension, float *x, float *y) {
    SHEAF_ALIGNED uint32_t key[SHEAF_BATCH];
    SHEAF_ALIGNED uint32_t first[SHEAF_BATCH];
    SHEAF_ALIGNED uint32_t second[SHEAF_BATCH];
    SHEAF_LANES(i, count) {
        key[i] = sheaf_branch(stream[i], dimension);
        first[i] = sheaf_reverse_bits(index[i]);
    }
    SHEAF_LANES(i, count)
        first[i] = sheaf_scramble(first[i], key[i]);
    SHEAF_LANES(i, count) {
        x[i] = sheaf_scrambled_pair(first[i], 0, key[i]).x;
        second[i] = sheaf_sobol_second(first[i]);
    }
    SHEAF_LANES(i, count)
        y[i] = sheaf_scrambled_pair(0, second[i], key[i]).y;
}

#endif
