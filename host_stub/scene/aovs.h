/* What an image may hold besides its colours: see docs/aovs.md. */
#ifndef SCENE_AOVS_H
#define SCENE_AOVS_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* Guides, which camera rays of their own find: under the filter, */
    GUIDE_CLEAR, /* the transmittance to where nothing is, which gives alpha */
    GUIDE_REACH, /* the same alpha, but 1 on a ray that light may join on its way */
    GUIDE_ALBEDO,
    GUIDE_DIFFUSE_ALBEDO,
    GUIDE_NORMAL,
    GUIDE_GEOMETRIC_NORMAL,
    GUIDE_FACING,
    /* or at the pixel's centre. */
    GUIDE_DEPTH,
    GUIDE_UV,
    GUIDE_ID,
    GUIDE_COUNT,
    AOV_SAMPLE_COUNT = GUIDE_COUNT,
    AOV_VARIANCE,
    AOV_INVALID,
    AOV_LIGHT,
} AovKind;

/* By the lobe at the vertex next to the eye. What is not diffuse counts as specular. */
typedef enum { LIGHT_WHOLE, LIGHT_DIFFUSE, LIGHT_SPECULAR, LIGHT_PARTS } LightPart;

enum { MOST_AOVS = 64 };

#define AOV_BIT(kind) (1U << (unsigned)(kind))
#define FILTERED_GUIDES (AOV_BIT(GUIDE_DEPTH) - 1)
#define CENTRED_GUIDES (AOV_BIT(GUIDE_COUNT) - AOV_BIT(GUIDE_DEPTH))

typedef struct {
    const char *name;
    AovKind kind;
    const char *channels[3]; /* up to a NULL; after a leading dot, each follows the name */
    const char *pattern;     /* of the paths of an AOV_LIGHT */
    LightPart part;          /* of their light */
    const cJSON *node;       /* that defines it, unless it is built in */
    bool debugging;          /* "all" leaves it out */
} Aov;

#endif
