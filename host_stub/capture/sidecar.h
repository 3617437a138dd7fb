/* The JSON beside a capture. docs/capture.md describes its keys. */
#ifndef CAPTURE_SIDECAR_H
#define CAPTURE_SIDECAR_H

#include "render/render.h"

enum { SIDECAR_VERSION = 1 };

/* A plan with a grid has only one. */
static inline uint32_t capture_passes(const Scene *scene, const Plan *plan) {
    return plan->grid ? 1 : scene->settings.passes;
}

/* All that does not depend on the render. */
cJSON *sidecar_new(const char *name, const Scene *scene, const Plan *plan, const Registry *registry,
                   GError **error);

/* Adds the rest. `content` is that of `file`, which holds the image. */
void sidecar_finish(cJSON *sidecar, const Image *image, const char *file, GBytes *content);

/* build.c: the versions and hashes of the code that renders the scene. */
bool describe_build(cJSON *build, const Scene *scene, const Registry *registry, GError **error);

/* Text that may not be UTF-8, or NULL for null. */
cJSON *json_text(const char *text);

#endif
