/* Turns rendered images into previews, which look calmer and are no estimate of anything.
 *
 * Each filter replaces the image's colours and labels it. After a refusal it is as it was. `threads` 0 means
 * one for each core, and `error` is not NULL. */
#ifndef PREVIEW_PREVIEW_H
#define PREVIEW_PREVIEW_H

#include "formats/image/image.h"
#include "scene/scene.h"

enum { DEFAULT_HISTORY = 32, LONGEST_HISTORY = 1024 };

#define DENOISER_LAYERS "albedo,normal"
#define TEMPORAL_LAYERS                                                                            \
    "Z,normal,diffuse_albedo,emission,background,diffuse_direct,diffuse_indirect,specular_direct," \
    "specular_indirect,volume,caustics"

bool preview_denoise(Image *image, unsigned threads, GError **error);

/* What the temporal filter must know of a frame, besides its image. */
typedef struct {
    char world[65]; /* the signature of all but the camera and the random numbers */
    uint64_t seed;
    uint32_t frame;
    float exposure;
    bool lens;
} Slate;

bool slate_of(const Scene *scene, const Registry *registry, Slate *slate, GError **error);

typedef struct Sequence Sequence;

Sequence *sequence_new(void);
void sequence_free(Sequence *sequence);

/* The temporal filter. It starts afresh when the world changes, and leaves an image with depth of field
 * alone. */
bool sequence_filter(Sequence *sequence, Image *image, const Slate *slate, unsigned history, unsigned threads,
                     GError **error);

#endif
