/* Open Image Denoise, if the user has it. It runs in a child process, so nothing of it is linked or loaded.
 */
#ifndef PREVIEW_DENOISE_H
#define PREVIEW_DENOISE_H

#include "base/message.h"

/* Tries it on one pixel. The message says how to get it. */
bool denoise_check(GError **error);

/* Three floats to a pixel in each image. `threads` 0 means one for each core. The caller frees the result. */
float *denoise(guint32 width, guint32 height, const float *colour, const float *albedo, const float *normal,
               unsigned threads, GError **error);

#endif
