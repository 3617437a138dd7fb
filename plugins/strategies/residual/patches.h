/* The surface points of one step of a walk. */
#ifndef RESIDUAL_PATCHES_H
#define RESIDUAL_PATCHES_H

#include "residual.h"

/* The lanes on one receiver. */
typedef struct {
    Key key;
    uint32_t count;
    uint8_t lanes[SHEAF_BATCH];
} Group;

typedef struct SHEAF_ALIGNED {
    uint32_t lights[SHEAF_BATCH]; /* the events that may light it; 0 if the lane takes no part */
    sheaf_vec3s carried;          /* to the eye */
    sheaf_vec3s albedo;           /* that, times the material's value away from its gloss */
    sheaf_vec3s normal, mirrored;
    float matte[SHEAF_BATCH], sharpness[SHEAF_BATCH]; /* as in Patch */
    uint32_t hashes[SHEAF_BATCH];
    Group groups[SHEAF_BATCH];
    uint32_t group_count;
} Points;

/* Returns whether there are any. */
bool find_points(const Tracer *tracer, Points *points);
Patch patch_of(const Tracer *tracer, const Points *points, const Group *group);

#endif
