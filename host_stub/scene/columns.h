/* An index over triangles in a plane: a grid, each of whose cells lists those that reach into it. */
#ifndef SCENE_COLUMNS_H
#define SCENE_COLUMNS_H

#include <glib.h>
#include <sheaf/maths/scalar.h>

typedef struct {
    sheaf_pair corners[3];
} Shadow;

typedef struct Columns Columns;

Columns *columns_new(const Shadow *shadows, size_t count);
void columns_free(Columns *columns);

/* Every triangle that holds the point, and a few more. */
const uint32_t *columns_at(const Columns *columns, sheaf_pair point, size_t *count);

#endif
