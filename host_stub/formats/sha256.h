/* Nettle's SHA-256, which is several times quicker than GLib's. */
#ifndef FORMATS_SHA256_H
#define FORMATS_SHA256_H

#include <glib.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

typedef struct sha256_ctx Sha256;

static inline Sha256 sha256_start(void) {
    Sha256 sum;
    sha256_init(&sum);
    return sum;
}

static inline void sha256_add(Sha256 *sum, const void *bytes, size_t size) {
    sha256_update(sum, size, bytes);
}

/* With its end, so that two texts cannot run into each other. */
static inline void sha256_add_text(Sha256 *sum, const char *text) {
    sha256_add(sum, text, strlen(text) + 1);
}

/* Ends the sum, and returns it in hexadecimal. The caller frees that. */
static inline char *sha256_finish(Sha256 *sum) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(sum, sizeof digest, digest);
    char *text = g_malloc0(2 * sizeof digest + 1);
    base16_encode_update(text, sizeof digest, digest);
    return text;
}

#endif
