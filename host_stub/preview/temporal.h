/* Gathers light over the frames of a moving camera in a scene that stands still. */
#ifndef PREVIEW_TEMPORAL_H
#define PREVIEW_TEMPORAL_H

#include "base/affine.h"
#include "render/pool.h"

/* The parts of the light, which move over the image in different ways. */
typedef enum {
    SIGNAL_EMISSION, /* and the background: never moved or blurred */
    SIGNAL_DIFFUSE,  /* lies on the surface, and has its albedo */
    SIGNAL_SPECULAR, /* these three lie at depths that no guide gives */
    SIGNAL_VOLUME,
    SIGNAL_CAUSTICS,
    SIGNALS
} Signal;

typedef struct {
    Affine to_image; /* from the world to (x w, y w, depth), with x and y in pixels */
    bool parallel;   /* whether w is 1; else it is the depth */
} View;

typedef struct {
    View view;
    const float *light[SIGNALS];  /* three floats to a pixel */
    const float *albedo, *normal; /* likewise; normals are the world's */
    const float *depth;           /* not a positive, finite number where no surface is seen */
} Frame;

typedef struct Temporal Temporal;

Temporal *temporal_new(guint32 width, guint32 height);
void temporal_free(Temporal *temporal);

/* Takes the next frame, and returns its filtered pixels for the caller to free. While the camera moves, a
 * pixel keeps the light of up to `longest` frames. */
float *temporal_add(Temporal *temporal, const Frame *frame, unsigned longest, Pool *pool);

#endif
