#include "formats/sha256.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

enum { ROUNDS = 64 };

static guint32 first_state[SHA256_WORDS], round_constants[ROUNDS];
static bool accelerated;

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

static bool has_instructions(void) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_SHA;
}

/* The instructions keep the words a to h in two vectors, as their names show from the highest lane down. */
__attribute__((target("sha,ssse3"))) static void compress(guint32 *state, const guint8 *block) {
    typedef guint32 Words __attribute__((vector_size(16)));
    const __m128i big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    __m128i abef = (__m128i)(Words){state[5], state[4], state[1], state[0]};
    __m128i cdgh = (__m128i)(Words){state[7], state[6], state[3], state[2]};
    __m128i schedule[ROUNDS / 4];
#pragma GCC unroll 16
    for (size_t k = 0; k < ROUNDS / 4; k++) {
        __m128i *words = &schedule[k];
        if (k < 4)
            *words = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)block + k), big_endian);
        else
            *words = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(words[-4], words[-3]),
                                                        _mm_alignr_epi8(words[-1], words[-2], 4)),
                                          words[-1]);
        const __m128i addends = _mm_add_epi32(*words, _mm_loadu_si128((const __m128i *)round_constants + k));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, addends);
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(addends, addends));
    }
    for (size_t k = 0; k < SHA256_WORDS; k++)
        state[k] += ((Words)(k & 2 ? cdgh : abef))[3 - k / 4 * 2 - k % 2];
}
#else
#define has_instructions() false
#define compress(state, block) g_assert_not_reached()
#endif

static guint32 fraction_of(double number) {
    return (guint32)ldexp(number - floor(number), 32);
}

/* The standard takes its constants from the roots of the first primes. */
static void prepare(void) {
    accelerated = has_instructions();
    for (unsigned number = 2, primes = 0; primes < ROUNDS; number++) {
        unsigned divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor < number)
            continue;
        if (primes < SHA256_WORDS)
            first_state[primes] = fraction_of(sqrt(number));
        round_constants[primes++] = fraction_of(cbrt(number));
    }
}

Sha256 sha256_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    Sha256 sum = {accelerated ? NULL : g_checksum_new(G_CHECKSUM_SHA256)};
    memcpy(sum.state, first_state, sizeof first_state);
    return sum;
}

void sha256_add(Sha256 *sum, const void *bytes, size_t size) {
    if (sum->fallback) {
        g_checksum_update(sum->fallback, bytes, (gssize)size);
        return;
    }
    for (size_t done = 0, count = 0; done < size; done += count) {
        const guint8 *next = (const guint8 *)bytes + done;
        const size_t held = sum->size % SHA256_BLOCK;
        count = MIN(size - done, SHA256_BLOCK - held);
        if (count < SHA256_BLOCK)
            memcpy(sum->block + held, next, count);
        if (held + count == SHA256_BLOCK)
            compress(sum->state, held ? sum->block : next);
        sum->size += count;
    }
}

char *sha256_finish(Sha256 *sum) {
    enum { DIGITS = 8 * SHA256_WORDS };
    if (sum->fallback) {
        g_autoptr(GChecksum) fallback = g_steal_pointer(&sum->fallback);
        return g_strdup(g_checksum_get_string(fallback));
    }
    static const guint8 PADDING[SHA256_BLOCK] = {0x80};
    const guint64 bits = GUINT64_TO_BE(8 * sum->size);
    sha256_add(sum, PADDING, SHA256_BLOCK - (sum->size + sizeof bits) % SHA256_BLOCK);
    sha256_add(sum, &bits, sizeof bits);
    char *text = g_malloc0(DIGITS + 1);
    for (size_t k = 0; k < DIGITS; k++)
        text[k] = "0123456789abcdef"[sum->state[k / 8] >> (28 - k % 8 * 4) & 15];
    return text;
}
