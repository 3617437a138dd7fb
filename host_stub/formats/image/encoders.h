/* One encoder for each format. Each appends a whole file. */
#ifndef FORMATS_IMAGE_ENCODERS_H
#define FORMATS_IMAGE_ENCODERS_H

#include "formats/image/image.h"

typedef bool ImageEncoder(const Image *image, GString *file, GError **error);

ImageEncoder encode_exr, encode_png, encode_pfm;

#endif
