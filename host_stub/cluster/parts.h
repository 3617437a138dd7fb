/* A render in independent parts, whose images say what it takes to merge them: see docs/clusters.md. */
#ifndef CLUSTER_PARTS_H
#define CLUSTER_PARTS_H

#include "formats/image/image.h"

enum { MOST_PARTS = 1 << 16 };

typedef struct {
    unsigned index, count; /* from 0 */
} Part;

/* "2/8", which has the index 1. */
bool part_parse(const char *text, Part *part);

/* Its share of so many passes. */
static inline unsigned part_passes(Part part, unsigned passes) {
    return passes / part.count + (part.index < passes % part.count);
}

/* Makes the image a part. Those that are to be merged have the same signature. */
void part_label(Image *image, Part part, double weight, const char *signature);

/* Reads EXR files, up to a NULL. If some parts are not among them, `missing` gets their numbers as text for
 * g_free, and the image is itself a part. */
Image *parts_merge(const char *const *files, char **missing, GError **error);

#endif
