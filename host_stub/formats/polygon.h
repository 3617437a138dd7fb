/* Polygons into triangles. */
#ifndef FORMATS_POLYGON_H
#define FORMATS_POLYGON_H

#include "base/message.h"

/* Appends `count` - 2 triangles, wound as the polygon is, to an array of guint32. The three or more `corners`
 * index `positions`, three numbers to a vertex. The polygon may be concave and need not be quite flat. */
bool polygon_triangulate(const double *positions, const guint32 *corners, guint32 count, GArray *triangles,
                         GError **error);

#endif
