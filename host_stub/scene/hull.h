/* The space that a sphere, or some meshes together, enclose. An open surface encloses all that lies behind
 * it, along the axis nearest to its mean normal: the water under a pool's surface. */
#ifndef SCENE_HULL_H
#define SCENE_HULL_H

#include <sheaf/scene.h>

#include "scene/boxes.h"
#include "scene/columns.h"

/* What lies within both a box and a ball. */
typedef struct {
    Box box;
    sheaf_vec3 centre;
    float radius;
} Region;

typedef struct {
    GPtrArray *shapes;
    Region surface;
    Box reach; /* of what it encloses */
    bool open;
    bool hollow; /* it is closed, but faces inward */
    unsigned axis;
    float way; /* along that, 1 or -1, in which points are tested */
    struct Facet *facets;
    size_t facet_count;
    /* Of the facets. Each is made when it is first needed. */
    Boxes *index;
    Columns *columns; /* as seen along the axis */
} Hull;

/* Takes the array. */
Hull hull_of(GPtrArray *shapes);
bool is_closed(const sheaf_shape *shape);
void hull_clear(Hull *hull);
void hull_prepare(Hull *hull);
bool hull_holds(Hull *hull, sheaf_vec3 point); /* thread-safe once it is prepared */
/* Whether its surface may come within `margin` of the region; if that is negative, reach so far into it. */
bool hull_touches(Hull *hull, Region region, float margin);

#endif
