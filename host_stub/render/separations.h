/* The sums of the light layers. Each takes a copy of what some shares leave on the canvas. */
#ifndef RENDER_SEPARATIONS_H
#define RENDER_SEPARATIONS_H

#include "render/film.h"

typedef struct {
    sheaf_pixel *pass; /* as the film's, by pixel; both are NULL unless a share feeds the layer */
    sheaf_dvec3 *sum;
} Separation;

typedef struct {
    const Film *film;
    Separation by_aov[MOST_AOVS];
} Separations;

Separations *separations_new(const Film *film, const GArray *shares);
void separations_free(Separations *separations);

/* Copies a tile of the canvas, before the film folds it, and clears its diffuse plane. */
void separations_take(Separations *separations, size_t index, Outlets outlets, float scale);

/* Ends a tile's pass. A weight of 0 forgets it. */
void separations_fold(Separations *separations, size_t index, double weight);

sheaf_dvec3 separations_mean(const Separations *separations, size_t aov, size_t pixel);

#endif
