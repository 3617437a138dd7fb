/* A shape that crosses the surface of another solid. What lies on its sides is then settled at each hit. */
#ifndef SCENE_OVERLAP_H
#define SCENE_OVERLAP_H

#include <sheaf/scene.h>

typedef struct {
    int32_t material; /* SHEAF_NONE where a solid of higher rank has swallowed the surface */
    int32_t inside, outside;
} Sides;

struct sheaf_overlap {
    /* From a point just off each side. */
    Sides (*sides)(const struct sheaf_overlap *overlap, sheaf_vec3 inside, sheaf_vec3 outside);
};

#endif
