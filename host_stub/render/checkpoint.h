/* A render between two passes, as the bytes of a file: see docs/clusters.md. */
#ifndef RENDER_CHECKPOINT_H
#define RENDER_CHECKPOINT_H

#include "formats/seal.h"
#include "render/render.h"

enum { SIGNATURE_LENGTH = 64 };

typedef struct {
    char signature[SIGNATURE_LENGTH]; /* of the scene */
    uint32_t frame, passes;
    uint32_t balanced; /* as in Render */
} CheckpointHead;

typedef struct {
    const char *file; /* for messages */
    CheckpointHead head;
    Body entries;
} Checkpoint;

/* After at least one pass. */
GBytes *checkpoint_encode(Render *render, const char *signature);

/* The bytes must outlast the checkpoint. */
bool checkpoint_open(Checkpoint *checkpoint, GBytes *bytes, const char *file, GError **error);

/* Before the first pass. After a refusal the render can only be freed. */
bool checkpoint_restore(const Checkpoint *checkpoint, Render *render, const char *signature, GError **error);

#endif
