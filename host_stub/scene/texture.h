/* Textures over bitmaps. */
#ifndef SCENE_TEXTURE_H
#define SCENE_TEXTURE_H

#include <sheaf/texture.h>

#include "formats/image/texels.h"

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
