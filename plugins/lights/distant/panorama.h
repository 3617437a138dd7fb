/* An image of all directions, cut into cells that are drawn by their light.
 *
 * In its frame +z is up and +y forward. A lat-long image is bilinear, and its cells lie between the centres
 * of four texels, so that no direction is more than four times as bright as its cell. An equal-area image is
 * constant in each texel, as in pbrt, and those are its cells. */
#ifndef DISTANT_PANORAMA_H
#define DISTANT_PANORAMA_H

#include <sheaf/light.h>
#include <sheaf/texture.h>

typedef struct {
    sheaf_image image;
    sheaf_vec3 tint;
    bool equal_area;

    uint32_t rows;    /* of cells */
    float *by_row;    /* cumulative chances */
    float *by_column; /* likewise, within each row */
    double *heights;  /* of a lat-long image: z at the top of each row, and at the bottom of the last */
    float glare;      /* the brightness from which a cell counts in full */
    float density;    /* per steradian, for a weight of 1 */
    sheaf_vec3 power;
    size_t bytes; /* of its tables */
} Panorama;

/* Completes a panorama that has its first three fields. False if memory is short. */
bool panorama_prepare(Panorama *panorama);
void panorama_free(Panorama *panorama);
/* Draws directions from the batch's `u`. */
void panorama_draw(const Panorama *panorama, const sheaf_emission *batch, sheaf_vec3s *toward);
/* Fills in the batch's value and densities. */
void panorama_look(const Panorama *panorama, const sheaf_vec3s *toward, sheaf_emission *batch);

#endif
