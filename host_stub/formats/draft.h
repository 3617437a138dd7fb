/* Meshes that are being made, vertex by vertex. */
#ifndef FORMATS_DRAFT_H
#define FORMATS_DRAFT_H

#include <sheaf/maths/vec3.h>

#include "formats/mesh.h"

typedef struct {
    sheaf_dvec3 position, normal;
    double u, v;
} Vertex;

/* As in a Mesh. */
typedef struct {
    GArray *positions, *normals, *uvs, *indices;
} Draft;

Draft draft_new(void);
guint32 draft_count(const Draft *draft);
Vertex draft_at(const Draft *draft, guint32 index);
guint32 draft_vertex(Draft *draft, Vertex vertex); /* returns its index */

/* Joins the latest (columns + 1) x (rows + 1) vertices, which came row by row. The surface faces the side
 * from which a row turns anticlockwise into a column. */
void draft_grid(Draft *draft, guint32 columns, guint32 rows);

/* Ends the draft. */
Mesh *draft_finish(Draft *draft, bool with_normals, bool with_uvs);

/* What the mesh lacks is zero. */
Vertex mesh_vertex(const Mesh *mesh, size_t index);

/* Unit normals, or zero, from the triangles around each vertex by their angles there. For g_free. */
float *mesh_mean_normals(const Mesh *mesh);

/* The number of an edge, whichever way it runs; `fresh` if it had none yet. */
GHashTable *edges_new(void);
guint32 edge_number(GHashTable *edges, guint32 a, guint32 b, guint32 fresh);

#endif
