/* What a render depends on, in one SHA-256. Passes with the same signature may be added up. */
#ifndef CAPTURE_SIGNATURE_H
#define CAPTURE_SIGNATURE_H

#include "scene/scene.h"

/* Of the tree, but for the limits, the display and the keys in `ignored`, such as "camera" or "render.seed",
 * which ends with NULL or is NULL. The caller frees it. */
char *signature_of_tree(const Tree *tree, const char *const *ignored);

/* Of that, the files that the scene read, and the versions and names of the code. Fails if one of the files
 * has changed since. */
char *signature_of(const Scene *scene, const Registry *registry, GError **error);

#endif
