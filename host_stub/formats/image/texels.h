/* The samples of a bitmap as linear numbers. */
#ifndef FORMATS_IMAGE_TEXELS_H
#define FORMATS_IMAGE_TEXELS_H

#include <sheaf/batch.h>

#include "formats/image/bitmap.h"

enum { ALPHA = 3 };

/* Of a texel's red, green, blue and alpha, and of the mean of its colours. */
enum { GREY = 4, SUMMARIES };
typedef struct {
    float mean, least, most;
} Summary;

/* A bitmap in one encoding. */
typedef struct {
    const Bitmap *bitmap;
    float *levels[2]; /* the linear value of each integer sample: of a colour, and of alpha */
    Summary summary[SUMMARIES];
} Texels;

Texels *texels_new(const Bitmap *bitmap, bool srgb);
void texels_free(Texels *texels);

/* Linear RGB, for g_free. */
float *texels_to_floats(const Texels *texels);

/* Where a texel keeps one of red, green, blue and alpha. */
static inline unsigned place_of(const Bitmap *bitmap, unsigned channel) {
    if (channel == ALPHA)
        return bitmap->channels - 1;
    return bitmap->channels > 2 ? channel : 0;
}

SHEAF_INLINE float sample_at(const void *samples, unsigned depth, const float *levels, size_t index) {
    if (depth == sizeof(float))
        return ((const float *)samples)[index];
    return levels[depth == 1 ? ((const guint8 *)samples)[index] : ((const guint16 *)samples)[index]];
}

SHEAF_INLINE float texel_at(const Texels *texels, unsigned depth, size_t texel, unsigned channel) {
    const Bitmap *bitmap = texels->bitmap;
    if (channel == ALPHA && bitmap->channels % 2)
        return 1;
    return sample_at(bitmap->samples, depth, texels->levels[channel == ALPHA],
                     texel * bitmap->channels + place_of(bitmap, channel));
}

#endif
