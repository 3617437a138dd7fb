/* Binary files of our own: eight letters, a version, a body, and the CRC-32 of all that. Numbers are
 * little-endian. */
#ifndef FORMATS_SEAL_H
#define FORMATS_SEAL_H

#include "base/message.h"

typedef struct {
    char magic[8];
    guint32 version;
    const char *noun; /* for messages */
} Seal;

/* The body is appended between these two. */
GString *seal_begin(const Seal *seal);
GBytes *seal_end(GString *bytes);

typedef struct {
    const char *at, *end;
} Body;

bool seal_break(const Seal *seal, const char *bytes, size_t length, const char *file, Body *body,
                GError **error);

/* Steps over so many bytes and returns them, or NULL if there are fewer. */
const void *body_skip(Body *body, size_t length);
bool body_read(Body *body, void *value, size_t length);

#endif
