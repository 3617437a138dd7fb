/* What a render depends on, in one SHA-256. Passes with the same signature may be added up. */
#ifndef CAPTURE_SIGNATURE_H
#define CAPTURE_SIGNATURE_H

#include "scene/scene.h"

/* Of the tree without its limits and display, of the files that the scene read, and of the versions and names
 * of the code. `ignored` (may be NULL) lists more keys to leave out, such as "camera", "render.seed" or
 * "frame", and then NULL. Fails if one of the files has changed. The caller frees it. */
char *signature_of(const Scene *scene, const Registry *registry, const char *const *ignored, GError **error);

/* The same with `more` text in place of the code, for what must outlast a release. */
char *signature_of_scene(const Scene *scene, const char *const *ignored, const char *more, GError **error);

#endif
