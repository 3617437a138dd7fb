#include "formats/draft.h"

Draft draft_new(void) {
    return (Draft){g_array_new(false, false, sizeof(double)), g_array_new(false, false, sizeof(float)),
                   g_array_new(false, false, sizeof(float)), g_array_new(false, false, sizeof(guint32))};
}

guint32 draft_count(const Draft *draft) {
    return draft->positions->len / 3;
}

Vertex mesh_vertex(const Mesh *mesh, size_t index) {
    const double *p = mesh->positions + 3 * index;
    const float *n = mesh->normals ? mesh->normals + 3 * index : (const float[3]){0};
    const float *uv = mesh->uvs ? mesh->uvs + 2 * index : (const float[2]){0};
    return (Vertex){{p[0], p[1], p[2]}, {n[0], n[1], n[2]}, uv[0], uv[1]};
}

Vertex draft_at(const Draft *draft, guint32 index) {
    const Mesh view = {.positions = (void *)draft->positions->data,
                       .normals = (void *)draft->normals->data,
                       .uvs = (void *)draft->uvs->data};
    return mesh_vertex(&view, index);
}

guint32 draft_vertex(Draft *draft, Vertex vertex) {
    const sheaf_vec3 normal = dvec3_narrow(vertex.normal);
    const sheaf_vec3 sound = vec3_if(vec3_is_finite(normal), normal);
    const float uv[] = {(float)vertex.u, (float)vertex.v};
    g_array_append_vals(draft->positions, &vertex.position, 3);
    g_array_append_vals(draft->normals, &sound, 3);
    g_array_append_vals(draft->uvs, isfinite(uv[0] + uv[1]) ? uv : (float[2]){0}, 2);
    return draft_count(draft) - 1;
}

void draft_grid(Draft *draft, guint32 columns, guint32 rows) {
    const guint32 stride = columns + 1, first = draft_count(draft) - stride * (rows + 1);
    for (guint32 cell = 0; cell < columns * rows; cell++) {
        const guint32 k = first + cell / columns * stride + cell % columns;
        const guint32 corners[] = {k, k + 1, k + stride + 1, k, k + stride + 1, k + stride};
        g_array_append_vals(draft->indices, corners, G_N_ELEMENTS(corners));
    }
}

Mesh *draft_finish(Draft *draft, bool with_normals, bool with_uvs) {
    Mesh mesh = {draft_count(draft), draft->indices->len / 3};
    mesh.positions = (void *)g_array_free(draft->positions, false);
    mesh.normals = (void *)g_array_free(draft->normals, !with_normals);
    mesh.uvs = (void *)g_array_free(draft->uvs, !with_uvs);
    mesh.indices = (void *)g_array_free(draft->indices, false);
    *draft = (Draft){0};
    return g_memdup2(&mesh, sizeof mesh);
}

float *mesh_mean_normals(const Mesh *mesh) {
    sheaf_vec3 *normals = g_new0(sheaf_vec3, mesh->vertex_count);
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const guint32 *triangle = mesh->indices + corner / 3 * 3;
        const sheaf_dvec3 apex = mesh_vertex(mesh, triangle[corner % 3]).position;
        const sheaf_dvec3 a = dvec3_sub(mesh_vertex(mesh, triangle[(corner + 1) % 3]).position, apex);
        const sheaf_dvec3 b = dvec3_sub(mesh_vertex(mesh, triangle[(corner + 2) % 3]).position, apex);
        const double area = dvec3_length(dvec3_cross(a, b));
        sheaf_vec3 *sum = &normals[triangle[corner % 3]];
        if (isnormal(area))
            *sum = vec3_add(*sum, dvec3_narrow(dvec3_scale(dvec3_cross(a, b),
                                                           sheaf_dangle(area, dvec3_dot(a, b)) / area)));
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        normals[i] = vec3_if(isnormal(vec3_dot(normals[i], normals[i])), vec3_unit(normals[i]));
    return (float *)normals;
}

static guint hash_edge(const void *key) {
    return (guint)((GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U) >> 32);
}

GHashTable *edges_new(void) {
    return g_hash_table_new(hash_edge, NULL);
}

guint32 edge_number(GHashTable *edges, guint32 a, guint32 b, guint32 fresh) {
    void *key = GSIZE_TO_POINTER((gsize)MAX(a, b) << 32 | MIN(a, b)), *known = NULL;
    if (g_hash_table_lookup_extended(edges, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    g_hash_table_insert(edges, key, GUINT_TO_POINTER(fresh));
    return fresh;
}
