/* --checkpoint. Without that option, these do nothing. */
#ifndef CLI_CHECKPOINT_FILE_H
#define CLI_CHECKPOINT_FILE_H

#include "cli/chore.h"
#include "cli/delivery.h"
#include "render/checkpoint.h"

typedef struct {
    const char *name;
    double period;
    bool quiet;
    GBytes *bytes;    /* that were in the file, until the render has resumed */
    Checkpoint found; /* in them; its frame is 0 if there were none */
    char *signature;  /* of this frame */
    uint32_t passes;  /* in the file, of this frame */
    gint64 began;
    Chore saving;
    bool failed; /* the last save */
} CheckpointFile;

bool checkpoint_file_open(CheckpointFile *file, const Arguments *arguments, const FrameRange *range,
                          GError **error);
void checkpoint_file_close(CheckpointFile *file);

/* Before each frame's first pass. */
bool checkpoint_file_resume(CheckpointFile *file, Render *render, const Scene *scene,
                            const Delivery *delivery, GError **error);

/* Between passes: saves if that is due. A failure is said, and the render goes on. */
void checkpoint_file_tend(CheckpointFile *file, Render *render);
void checkpoint_file_save(CheckpointFile *file, Render *render);

#endif
