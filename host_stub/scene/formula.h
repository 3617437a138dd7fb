/* Textures that are computed: patterns, mixtures of other maps, and images that are projected. */
#ifndef SCENE_FORMULA_H
#define SCENE_FORMULA_H

#include <sheaf/texture.h>

typedef enum { MAPPING_UV, MAPPING_PLANAR, MAPPING_SPHERICAL, MAPPING_CYLINDRICAL } Mapping;

typedef struct Formula Formula;

/* The value at a place: its coordinates, its position in the pattern's own space, and its normal. */
typedef sheaf_vec3 PatternCall(const Formula *formula, sheaf_pair uv, sheaf_vec3 position, sheaf_vec3 normal);

typedef struct {
    PatternCall *at;
    bool solid;      /* it ignores u and v */
    bool by_octaves; /* its bounds are those of one octave */
    float mean, least, most;
} Pattern;

/* patterns.c. The names end with NULL. */
extern const char *const pattern_names[];
extern const Pattern patterns[];

struct Formula {
    sheaf_texture face; /* first, so that a plugin's pointer leads back here */
    unsigned rows;      /* that a look-up fills: 1 or 3 */

    Mapping mapping;
    sheaf_mat3 to_own; /* its own space has the position to_own (p - origin) */
    sheaf_vec3 origin;
    sheaf_pair repeat, shift;
    bool bordered; /* it is 0 outside the unit square */

    /* A pattern; or else the share `amount` of the second part, and the rest of the first. */
    const Pattern *pattern;
    sheaf_map parts[2], amount;
    int32_t octaves;
    float roughness, variation;
    sheaf_vec3 direction;

    sheaf_vec3 scale, offset;
    float power;
};

/* Fills in `face` from the rest. Look-ups keep within its bounds, which the caller may then narrow. */
void formula_complete(Formula *formula);

#endif
