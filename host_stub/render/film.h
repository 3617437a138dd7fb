/* Where light is summed: a share's pass on the canvas, then the whole pass, then the film. */
#ifndef RENDER_FILM_H
#define RENDER_FILM_H

#include "transport/transport.h"

/* A film that measures its variance deals its passes out among so many independent sums. More would measure
 * it better, but raise it, since samples are stratified only within each. */
enum { REPLICAS = 4 };

typedef struct {
    unsigned width, height;
    unsigned tile_columns, tiles;
    unsigned block_columns, blocks;
    int32_t apron, stride; /* of every tile */
    sheaf_pixel *canvas;   /* tile after tile; then, if there are light layers, the same for diffuse light */
    size_t plane, planes;  /* the size and the number of those */
    sheaf_pixel *pass;     /* by pixel */
    unsigned replicas;     /* 1, 2 or REPLICAS */
    sheaf_dvec3 *sum;      /* by replica and pixel, of the passes times their weights */
    double weights[REPLICAS];
} Film;

enum { BALANCE_ROWS = 2 };

/* A block's luminance in an epoch's first half, less that in its second. Both estimate the same image, so
 * this is noise, and of the size that is left after stratification. Only its sum of squares is wanted, so
 * several pixels share a sum, each with a random sign. */
typedef struct {
    float sums[BALANCE_ROWS][BLOCK_SIZE];
} Balance;

/* What one share puts on the film, by block. */
typedef struct {
    Balance *balance;
    float *mean; /* of the luminance in the last pass */
} Footprint;

/* Its sizes, without its memory. */
Film film_layout(const Scene *scene);

Film *film_new(const Scene *scene);
void film_free(Film *film);

static inline size_t film_pixels(const Film *film) {
    return (size_t)film->width * film->height;
}

static inline float pixel_luminance(sheaf_pixel colour) {
    return vec3_luminance(vec3_of(colour[0], colour[1], colour[2]));
}

static inline void pixels_add(sheaf_dvec3 *sum, const sheaf_pixel *row, size_t count, double weight) {
    for (size_t x = 0; x < count; x++)
        sum[x] = dvec3_step(sum[x], dvec3_of(row[x][0], row[x][1], row[x][2]), weight);
}

sheaf_tile film_tile(const Film *film, size_t index);

/* Rows of blocks in tiles. Those below the image are empty. */
size_t film_strips(const Film *film);
sheaf_tile film_strip(const Film *film, size_t index);

/* The block of a pixel. */
static inline size_t film_block(const Film *film, int32_t x, int32_t y) {
    return (size_t)(y / BLOCK_SIZE) * film->block_columns + (size_t)(x / BLOCK_SIZE);
}

unsigned film_block_pixels(const Film *film, size_t block);

/* What becomes of one share's canvas. */
typedef struct {
    float scale;
    bool first, last;           /* of the pass's shares */
    unsigned replica;           /* of the pass */
    double weight;              /* likewise; the caller adds it to the replica's once */
    const Footprint *footprint; /* may be NULL */
    const float *work;          /* by block, if nothing is drawn where it is 0; else NULL */
    float half;                 /* the sign in its balance */
} Fold;

/* Moves a tile from the canvas to the pass or, for the last share, with the pass to the film. Returns the
 * number of pixels dropped for not being finite. */
size_t film_fold(Film *film, size_t index, const Fold *fold);

/* The mean square of a block's balance, which is then cleared for another epoch. */
double film_take_mismatch(const Film *film, Balance *balance, size_t block);

/* Forgets an unfinished pass in a tile. */
void film_abandon(Film *film, size_t index);

/* From a sum to a mean; 0 before the first pass. */
double film_scale(const Film *film);

sheaf_dvec3 film_mean(const Film *film, size_t pixel);

/* Of that mean. After one pass it is the mean's square, which errs on the high side. */
sheaf_dvec3 film_variance(const Film *film, size_t pixel);

#endif
