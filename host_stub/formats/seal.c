#include "formats/seal.h"

#include <string.h>
#include <zlib.h>

static guint32 checksum(const char *bytes, size_t length) {
    return (guint32)crc32_z(0, (const unsigned char *)bytes, length);
}

GString *seal_begin(const Seal *seal) {
    return g_string_append_len(g_string_new_len(seal->magic, sizeof seal->magic),
                               (const char *)&seal->version, sizeof seal->version);
}

GBytes *seal_end(GString *bytes) {
    const guint32 sum = checksum(bytes->str, bytes->len);
    return g_string_free_to_bytes(g_string_append_len(bytes, (const char *)&sum, sizeof sum));
}

const void *body_skip(Body *body, size_t length) {
    if (length > (size_t)(body->end - body->at))
        return NULL;
    body->at += length;
    return body->at - length;
}

bool body_read(Body *body, void *value, size_t length) {
    const void *bytes = body_skip(body, length);
    if (bytes)
        memcpy(value, bytes, length);
    return bytes;
}

bool seal_break(const Seal *seal, const char *bytes, size_t length, const char *file, Body *body,
                GError **error) {
    guint32 version = 0, sum = 0;
    if (length < sizeof seal->magic || memcmp(bytes, seal->magic, sizeof seal->magic) != 0)
        return refuse(error, "%s: not a %s file of sheaf", file, seal->noun);
    *body = (Body){bytes + sizeof seal->magic, bytes + length - sizeof sum};
    if (body->at > body->end || !body_read(body, &version, sizeof version))
        return refuse(error, "%s: the %s is damaged: it is cut short", file, seal->noun);
    if (version != seal->version)
        return refuse(error, "%s: the %s has version %u, and this sheaf reads only %u", file, seal->noun,
                      version, seal->version);
    memcpy(&sum, body->end, sizeof sum);
    return sum == checksum(bytes, length - sizeof sum) ||
           refuse(error, "%s: the %s is damaged: its checksum is wrong", file, seal->noun);
}
