/* What a plan needs of the transport module. */
#ifndef PLAN_STAGING_H
#define PLAN_STAGING_H

#include <glib.h>
#include <sheaf/scene.h>

#include "plan/handover.h"

typedef struct Stage Stage; /* a scene, ready for rays */

/* What a few light paths found. Points on their rays count by their transmittance to the eye. */
typedef struct {
    double rays, seen, seen_in_fog;
    double disputed;              /* seen, but in another medium by the eye's reckoning */
    sheaf_vec3 place;             /* one such point, */
    int32_t from_eye, from_light; /* and its two media */
    int32_t smothering;           /* a medium without end that keeps out distant lights, or SHEAF_NONE */
    sheaf_extent extent;
    float open_sky;
    float view_distance; /* to the surfaces in view, as a median; SHEAF_FAR if there is none */
} Probe;

typedef struct {
    Stage *(*stage_new)(const sheaf_scene *scene, Handover *handover, GError **error);
    Probe (*probe)(const Stage *stage);
    void (*stage_free)(Stage *stage);
} Staging;

#endif
