/* The words and strings of JSON. */
#ifndef FORMATS_JSON_TOKENS_H
#define FORMATS_JSON_TOKENS_H

#include "formats/tree.h"

typedef struct {
    const char *at, *end, *file;
    unsigned line;
    GError **error;
} Scan;

static inline char scan_peek(const Scan *scan) {
    return *(scan->at < scan->end ? scan->at : "");
}

static inline bool scan_take(Scan *scan, char character) {
    const bool found = scan_peek(scan) == character;
    scan->at += found;
    return found;
}

bool scan_take_text(Scan *scan, const char *text);
void scan_space(Scan *scan);

/* Both fail with the file and line. The second names the usual slips, or else what stands in the place of
 * `wanted`. */
bool scan_stop(const Scan *scan, const char *cause);
bool scan_unexpected(Scan *scan, const char *wanted);

/* From after the opening quote. In a `path`, a backslash may stand for itself, as in "meshes\teapot.ply". */
bool scan_string(Scan *scan, bool path, GString *string);

/* A number, true, false or null. */
cJSON *scan_word(Scan *scan);

#endif
