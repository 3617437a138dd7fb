/* Where light is summed: a share's pass on the canvas, then the whole pass, then the film. */
#ifndef RENDER_FILM_H
#define RENDER_FILM_H

#include "transport/transport.h"

typedef struct {
    unsigned width, height;
    unsigned tile_columns, tiles;
    unsigned block_columns, blocks;
    int32_t apron, stride; /* of every tile */
    sheaf_pixel *canvas;   /* tile after tile */
    sheaf_pixel *pass;     /* by pixel */
    sheaf_dvec3 *sum;      /* by pixel, of the passes times their weights */
    double weight;
} Film;

/* What one share puts on the film. The two halves of an epoch estimate the same image, so their difference
 * is noise, and of the size that is left after stratification. */
typedef struct {
    float *balance;   /* by pixel: luminance in the epoch's first half, less that in its second */
    double *mean;     /* by block: of the luminance in the last pass */
    double *mismatch; /* by block: the mean square of `balance` */
    uint32_t passes;  /* in `balance`, one that was then abandoned included */
} Footprint;

Film *film_new(const sheaf_scene *scene);
void film_free(Film *film);

sheaf_tile film_tile(const Film *film, size_t index);

/* The block of a pixel. */
static inline size_t film_block(const Film *film, int32_t x, int32_t y) {
    return (size_t)(y / BLOCK_SIZE) * film->block_columns + (size_t)(x / BLOCK_SIZE);
}

unsigned film_block_pixels(const Film *film, size_t block);

/* What becomes of one share's canvas. */
typedef struct {
    float scale;
    bool first, last;           /* of the pass's shares */
    double weight;              /* of the pass; the caller adds it to the film's once */
    const Footprint *footprint; /* may be NULL */
    float half;                 /* the sign in its balance */
} Fold;

/* Moves a tile from the canvas to the pass or, for the last share, with the pass to the film. Returns the
 * number of pixels dropped for not being finite. */
size_t film_fold(Film *film, size_t index, const Fold *fold);

/* Forgets an unfinished pass. */
void film_abandon(Film *film);

float *film_image(const Film *film, float exposure);

#endif
