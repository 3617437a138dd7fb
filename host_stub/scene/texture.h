/* Textures over bitmaps. */
#ifndef SCENE_TEXTURE_H
#define SCENE_TEXTURE_H

#include <sheaf/texture.h>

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

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

typedef struct {
    sheaf_texture face; /* first, so that a plugin's pointer leads back here */
    const Texels *texels;
    unsigned rows;    /* that a look-up fills: 1 or 3 */
    unsigned channel; /* of a single row: an index of `summary` */
    sheaf_pair repeat, shift;
    sheaf_vec3 scale, offset;
    Wrap wrap;
    bool nearest;
} Texture;

/* Fills in `face` from the rest. Look-ups keep within its bounds, which the caller may then narrow. */
void texture_complete(Texture *texture);

#endif
