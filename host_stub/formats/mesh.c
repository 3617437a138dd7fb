#include "formats/mesh.h"

void mesh_free(Mesh *mesh) {
    g_free(mesh->positions);
    g_free(mesh->normals);
    g_free(mesh->uvs);
    g_free(mesh->indices);
    g_free(mesh);
}
