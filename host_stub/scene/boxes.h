/* An index over things with boxes, which is built in linear time. */
#ifndef SCENE_BOXES_H
#define SCENE_BOXES_H

#include <glib.h>
#include <sheaf/maths/vec3.h>

typedef struct {
    sheaf_vec3 low, high;
} Box;

typedef struct Boxes Boxes;

Boxes *boxes_new(size_t count, Box (*box_of)(const void *data, size_t item), const void *data);
void boxes_free(Boxes *boxes);
/* Visits every item whose box meets `box`, and some others, until a visit returns true. Returns whether one
 * did. */
bool boxes_any(const Boxes *boxes, Box box, bool (*visit)(void *data, size_t item), void *data);

static inline Box box_around(Box a, Box b) {
    return (Box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline bool boxes_meet(Box a, Box b) {
    return vec3_largest(vec3_max(vec3_sub(a.low, b.high), vec3_sub(b.low, a.high))) <= 0;
}

#endif
