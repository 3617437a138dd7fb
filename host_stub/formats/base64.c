#include "formats/base64.h"

#include <glib.h>
#include <string.h>

enum { NO_DIGIT = 64 };

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

typedef struct {
    char pairs[64 * 64][2]; /* by twelve bits */
    guint8 values[256];
} Tables;

static void *make_tables(G_GNUC_UNUSED void *unused) {
    static Tables tables;
    memset(tables.values, NO_DIGIT, sizeof tables.values);
    for (size_t k = 0; k < G_N_ELEMENTS(tables.pairs); k++) {
        tables.pairs[k][0] = alphabet[k / 64];
        tables.pairs[k][1] = alphabet[k % 64];
        tables.values[(guint8)alphabet[k % 64]] = k % 64;
    }
    return &tables;
}

static const Tables *get_tables(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, make_tables, NULL);
}

static inline void write_group(const Tables *tables, const guint8 *three, char *four) {
    const unsigned bits = (unsigned)three[0] << 16 | (unsigned)three[1] << 8 | three[2];
    memcpy(four, tables->pairs[bits >> 12], 2);
    memcpy(four + 2, tables->pairs[bits & 4095], 2);
}

void base64_write(const void *bytes, size_t size, char *digits) {
    const Tables *tables = get_tables();
    const guint8 *at = bytes;
    for (; size >= 3; size -= 3, at += 3, digits += 4)
        write_group(tables, at, digits);
    if (size) {
        write_group(tables, (guint8[3]){at[0], size > 1 ? at[1] : 0}, digits);
        memset(digits + 1 + size, '=', 3 - size);
        digits += 4;
    }
    *digits = '\0';
}

/* Returns the union of its digits' bits. */
static inline unsigned read_group(const Tables *tables, const char *four, guint8 *three) {
    const unsigned a = tables->values[(guint8)four[0]], b = tables->values[(guint8)four[1]],
                   c = tables->values[(guint8)four[2]], d = tables->values[(guint8)four[3]];
    const unsigned bits = a << 18 | b << 12 | c << 6 | d;
    three[0] = (guint8)(bits >> 16);
    three[1] = (guint8)(bits >> 8);
    three[2] = (guint8)bits;
    return a | b | c | d;
}

bool base64_read(const char *digits, size_t length, void *bytes, size_t *size) {
    const Tables *tables = get_tables();
    *size = 0;
    if (!length || length % 4)
        return !length;
    guint8 *at = bytes;
    unsigned seen = 0;
    for (; length > 4; length -= 4, digits += 4, at += 3)
        seen |= read_group(tables, digits, at);
    const size_t padding = digits[3] == '=' ? 1 + (size_t)(digits[2] == '=') : 0;
    char last[4] = {'A', 'A', 'A', 'A'};
    memcpy(last, digits, 4 - padding);
    seen |= read_group(tables, last, at);
    *size = (size_t)(at - (guint8 *)bytes) + 3 - padding;
    return !(seen & NO_DIGIT);
}
