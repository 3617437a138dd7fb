/* Images for textures, with the channels and the depth that their files have. */
#ifndef FORMATS_IMAGE_BITMAP_H
#define FORMATS_IMAGE_BITMAP_H

#include "formats/image/image.h"

typedef struct {
    guint32 width, height;
    unsigned channels; /* grey, grey and alpha, RGB, or RGB and alpha */
    unsigned depth;    /* bytes to a sample: 1 or 2 for an integer as it is encoded, 4 for a linear float */
    void *samples;     /* top row first */
} Bitmap;

/* A PNG, JPEG, EXR, Radiance HDR or PFM file, whatever its name; or a TGA file, whose name says so. */
Bitmap *bitmap_read(const char *path, GError **error);
/* The same from memory, but for EXR and PFM. The error does not name the path. */
Bitmap *bitmap_decode(const char *path, const GString *file, GError **error);
void bitmap_free(Bitmap *bitmap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bitmap, bitmap_free)

/* For decoders: gives a bitmap of known shape its samples. `room` is the most pixels that the file could
 * hold. */
bool bitmap_allocate(Bitmap *bitmap, guint64 room, GError **error);

typedef bool BitmapDecoder(const GString *file, Bitmap *bitmap, GError **error);
BitmapDecoder bitmap_from_png, bitmap_from_jpeg, bitmap_from_tga, bitmap_from_hdr;

#endif
