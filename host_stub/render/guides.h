/* The sums of the guides. Their rays are their own, so they change nothing else. */
#ifndef RENDER_GUIDES_H
#define RENDER_GUIDES_H

#include "render/render.h"
#include "transport/transport.h"

typedef struct {
    uint32_t wanted;     /* by AOV_BIT */
    sheaf_pixel *planes; /* one for each of them, by pixel; the spare has the sum of the weights */
} Guides;

uint32_t guides_wanted(const Scene *scene);

Guides *guides_new(const Scene *scene);
void guides_free(Guides *guides);

/* Adds the samples that go with the pass in hand. False if the render is lost meanwhile. */
bool guides_pass(Render *render);

/* A guide that is wanted, at a pixel. */
sheaf_vec3 guides_mean(const Render *render, AovKind guide, size_t pixel);

#endif
