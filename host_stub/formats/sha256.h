/* SHA-256 by the processor's instructions for it, which are several times quicker than GLib. */
#ifndef FORMATS_SHA256_H
#define FORMATS_SHA256_H

#include <glib.h>

enum { SHA256_BLOCK = 64, SHA256_WORDS = 8 };

typedef struct {
    GChecksum *fallback; /* on a processor without them */
    guint32 state[SHA256_WORDS];
    guint64 size;
    guint8 block[SHA256_BLOCK];
} Sha256;

Sha256 sha256_start(void);
void sha256_add(Sha256 *sum, const void *bytes, size_t size);

/* Ends the sum, and returns it in hexadecimal. The caller frees that. */
char *sha256_finish(Sha256 *sum);

#endif
