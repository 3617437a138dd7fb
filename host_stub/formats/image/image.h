/* Images and their files. The bytes of a file depend on nothing but the image. */
#ifndef FORMATS_IMAGE_IMAGE_H
#define FORMATS_IMAGE_IMAGE_H

#include "base/message.h"

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    char *name;
    char *text;   /* UTF-8; an integer in decimal */
    bool integer; /* of 32 bits, which EXR keeps as such */
} Attribute;

typedef struct {
    guint32 width, height;
    float *pixels;      /* linear Rec. 709, three floats to a pixel, top row first */
    float *alpha;       /* one to a pixel, if an EXR file had it; else NULL */
    GArray *attributes; /* of Attribute */
    bool clipped;       /* read from a format that holds only 0 to 1, in 8 bits */
} Image;

/* Takes over the pixels, for g_free. */
Image *image_new(guint32 width, guint32 height, float *pixels);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

void image_add_text(Image *image, const char *name, const char *text);
void image_add_integer(Image *image, const char *name, int value);

/* The attribute's text, or NULL. */
const char *image_attribute(const Image *image, const char *name);

/* Whether the path ends in .exr, .png or .pfm, in either case. */
bool image_knows_format(const char *path, GError **error);

/* The content of a file of that name. */
GBytes *image_encode(const Image *image, const char *path, GError **error);

/* An EXR, PFM or PNG file, whatever its name. Refuses pixels that are not finite. */
Image *image_read(const char *path, GError **error);

/* The same, given the file's contents. */
Image *image_decode(const char *path, const GString *file, GError **error);

/* Whether the contents are those of an EXR or PFM file. */
bool image_holds_floats(const GString *file);

/* Channels R, G and B, or those of a layer, or a lone grey one; and the string and int attributes. */
Image *image_read_exr(const char *path, GError **error);

/* The linear value of an sRGB one. */
float srgb_decode(float encoded);

/* The libraries that encode images, with their versions. */
const char *image_libraries(void);

#endif
