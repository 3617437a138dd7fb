/* Lamps that stand in the scene without a body: they stop no ray. */
#ifndef STUDIO_STUDIO_H
#define STUDIO_STUDIO_H

#include <sheaf/light.h>
#include <sheaf/maths/sampling.h>

static inline bool stands_alone(const sheaf_setup *setup) {
    return !setup->shape ||
           setup->refuse(setup, "it has its own form, so it cannot be a shape's light: use \"area\"");
}

/* tube.c */
extern const sheaf_plugin tube;

#endif
