/* Triangle meshes as files hold them, before any transform. */
#ifndef FORMATS_MESH_H
#define FORMATS_MESH_H

#include "base/message.h"

enum { TRIANGLE_BYTES = 64 }; /* at the least, while a mesh is made and placed */

typedef struct {
    size_t vertex_count, triangle_count;
    double *positions; /* three to a vertex, all finite */
    float *normals;    /* likewise, or NULL */
    float *uvs;        /* two to a vertex, all finite, or NULL */
    guint32 *indices;  /* three to a triangle, all in range */
} Mesh;

void mesh_free(Mesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mesh, mesh_free)

/* loop.c: makes a mesh without normals or coordinates four times as fine at each level, and smooth. */
void mesh_subdivide(Mesh *mesh, unsigned levels);

Mesh *mesh_read_ply(const char *file, GError **error);

#endif
