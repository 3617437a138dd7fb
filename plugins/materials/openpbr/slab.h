#ifndef OPENPBR_SLAB_H
#define OPENPBR_SLAB_H

#include "table.h"

/* The share of the light in each stream that goes into each other. Stream k has the cosine of node k + 1. */
typedef struct {
    double share[STEPS][STEPS];
} Streams;

/* For a slab that absorbs nothing, given its optical depth along each stream, and where one scattering sends
 * light: `back` the way it came, up or down, or `on`. Spoils those two. */
void slab_albedos(const float *depth, Streams *back, Streams *on, float *albedo);

#endif
