/* Images and their files. The bytes of a file depend on nothing but the image. */
#ifndef FORMATS_IMAGE_IMAGE_H
#define FORMATS_IMAGE_IMAGE_H

#include "base/message.h"
#include "formats/image/look.h"

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    char *name;
    char *text;   /* UTF-8; an integer in decimal */
    bool integer; /* of 32 bits, which EXR keeps as such */
} Attribute;

typedef struct {
    char *name;    /* as in an EXR file: "A", "albedo.R" */
    float *values; /* one to a pixel, top row first */
} Channel;

/* OpenEXR's worldToCamera and worldToNDC. A point is the row (x, y, z, 1), on the left of the matrix. The
 * camera has +x to the right, +y up and +z ahead. Over w, the image runs from (0, 0) at its top left to (1,
 * 1). */
typedef struct {
    float world_to_camera[4][4], world_to_ndc[4][4];
} Viewpoint;

typedef struct {
    guint32 width, height;
    float *pixels;        /* linear Rec. 709, three floats to a pixel, top row first */
    GArray *channels;     /* of Channel: all the others, which only EXR keeps */
    Viewpoint *viewpoint; /* or NULL; for g_free */
    GArray *attributes;   /* of Attribute, by name */
    bool clipped;         /* read from a format that holds only 0 to 1, in 8 bits */
    bool uncompressed;    /* as an EXR file */
    Look look;            /* of a PNG file */
} Image;

/* Takes over the pixels, for g_free. */
Image *image_new(guint32 width, guint32 height, float *pixels);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* Takes over the values, for g_free, and returns them. */
float *image_add_channel(Image *image, const char *name, float *values);

/* The channel's values, or NULL. */
float *image_channel(const Image *image, const char *name);

/* Each replaces an attribute of that name. */
void image_add_text(Image *image, const char *name, const char *text);
void image_add_integer(Image *image, const char *name, int value);
void image_add_noise(Image *image, double noise); /* unless it is negative */

/* Removes the attributes and channels whose names begin so. */
void image_forget(Image *image, const char *prefix);

/* The attribute's text, or NULL. */
const char *image_attribute(const Image *image, const char *name);

/* Whether the path ends in .exr, .png or .pfm, in either case. */
bool image_knows_format(const char *path, GError **error);

/* Whether a filter has been over it, so that it must not serve as a reference. */
bool image_is_preview(const Image *image);

/* Whether the path names a format that can say so. */
bool image_can_label(const char *path, GError **error);

/* For all EXR files of the process, so a library must leave this to its program. */
void image_use_threads(unsigned threads);

/* The content of a file of that name. */
GBytes *image_encode(const Image *image, const char *path, GError **error);

/* An EXR, PFM or PNG file, whatever its name. Refuses pixels that are not finite. */
Image *image_read(const char *path, GError **error);

/* The same, given the file's contents. As a texture, an EXR image is its display window. */
Image *image_decode(const char *path, const GString *file, bool texture, GError **error);

/* For decoders, before they allocate so many bytes for each pixel. `room` is the most pixels that the file
 * could hold. */
bool image_admit(guint64 width, guint64 height, guint64 room, size_t bytes, GError **error);

/* Whether the contents are those of an EXR or PFM file. */
bool image_holds_floats(const GString *file);

/* Channels R, G and B, or those of a layer, or a lone grey one; A; the string and int attributes, and the
 * viewpoint. */
Image *image_read_exr(const char *path, GError **error);

/* The same with every other channel that has a value for each pixel. */
Image *image_read_layers(const char *path, GError **error);

/* What those two and image_decode share. The error names no file. */
typedef enum { EXR_PICTURE, EXR_LAYERS, EXR_TEXTURE } ExrUse;
Image *image_from_exr(const GString *file, ExrUse use, GError **error);

/* The linear value of an sRGB one. */
float srgb_decode(float encoded);

/* The libraries that encode images, with their versions. */
const char *image_libraries(void);

#endif
