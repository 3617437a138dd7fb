/* Whether two images differ by more than their noise, judged from the images alone. */
#ifndef COMPARE_AGREEMENT_H
#define COMPARE_AGREEMENT_H

#include "formats/image/image.h"

#define Z_LIMIT 5.0      /* high, since many regions are tested, each with a rough error */
enum { LEAST_SIDE = 8 }; /* of an image whose noise can be estimated */

typedef struct {
    unsigned x, y, width, height;
} Region;

typedef struct {
    double ratio, ratio_error; /* of the summed luminance; not finite if the second image is black */
    double energy_z;           /* of the summed luminance */
    double z;                  /* the largest in size, over all regions and channels, which is found */
    Region region;             /* here */
    const char *channel;       /* and in this */
    bool agree;
} Agreement;

/* The images have one size. */
Agreement agreement_of(const Image *first, const Image *second);

#endif
