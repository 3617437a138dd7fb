/* Small images of the sky, in temporary files. */
#ifndef TESTS_SKY_H
#define TESTS_SKY_H

#include <glib.h>

typedef char SkyFile; /* its path */

/* Grey `level` all over, but for one texel of `bright`. */
SkyFile *sky_file_new(unsigned width, unsigned height, float level, unsigned x, unsigned y, float bright);
void sky_file_free(SkyFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkyFile, sky_file_free)

#endif
