/* The page's pictures. */
#ifndef COMPARE_GALLERY_H
#define COMPARE_GALLERY_H

#include "compare/comparison.h"

/* The exposure at which the pictures are stored. */
int gallery_stops(const Comparison *comparison);

/* A figure for the reference and for each plan, with its image and its error map; then the maps' scale. */
bool gallery_write(GString *html, const Comparison *comparison, GError **error);

#endif
