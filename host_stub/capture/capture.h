/* Captures: a raw image of an exact number of passes, and beside it all that is needed to make it again. */
#ifndef CAPTURE_CAPTURE_H
#define CAPTURE_CAPTURE_H

#include "render/render.h"

typedef struct {
    char *file, *sidecar_file;
    const Scene *scene;
    const Plan *plan;
    cJSON *sidecar; /* what is known before the render */
} Capture;

/* Reads the hashes of the scene's files and of the code, so call it before a long render. `name` is the
 * user's name for the case, or NULL. */
Capture *capture_new(const char *file, const char *name, const Scene *scene, const Plan *plan,
                     const Registry *registry, GError **error);
void capture_free(Capture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capture, capture_free)

/* Fails if the name is not that of an .exr file, or if it or its sidecar exists or cannot be written. */
bool capture_check(const char *file, GError **error);

/* Once only. Writes both files or neither, and replaces nothing. The render must have exactly the scene's
 * passes. */
bool capture_write(Capture *capture, const Render *render, GError **error);

/* Of strings: how the files on disk differ from each other, or from what this capture would record. */
GPtrArray *capture_verify(const Capture *capture, GError **error);

#endif
