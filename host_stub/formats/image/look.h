/* From light to the levels of a PNG file: see docs/png.md. */
#ifndef FORMATS_IMAGE_LOOK_H
#define FORMATS_IMAGE_LOOK_H

#include <glib.h>
#include <sheaf/batch.h>

typedef enum { TONE_CLIP, TONE_REINHARD, TONE_ACES, TONE_NEUTRAL } Tone;

extern const char *const TONE_NAMES[]; /* then NULL */

typedef struct {
    sheaf_vec3 clear; /* the transmittance to the background */
    float reach;      /* the most coverage that the pixel's light may claim, where that is more than it has */
} Cover;

/* All zeros is an opaque image that is clipped. */
typedef struct {
    Tone tone;
    bool transparent;
    sheaf_vec3 background; /* on the display, linear */
    sheaf_vec3 added;      /* what the image's pixels hold of it, where they are clear */
    Cover *cover;          /* by pixel, for g_free; NULL if all are covered */
} Look;

/* Row y of an image's pixels, as sRGB: three bytes to a pixel or, if it is transparent, four. */
void look_row(const Look *look, const float *pixels, size_t width, size_t y, guint8 *row);

#endif
