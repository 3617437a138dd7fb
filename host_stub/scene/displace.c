/* A mesh whose vertices a map moves along their normals, after its long edges have been split. */
#include "base/headroom.h"
#include "formats/draft.h"
#include "scene/fields.h"

enum { MOST_TRIANGLES = 1 << 25 };

typedef struct {
    Draft draft;
    GHashTable *middles;
    Affine to_render;
    double longest; /* that an edge may be */
} Refinement;

static guint32 middle_of(Refinement *refinement, guint32 a, guint32 b) {
    Draft *draft = &refinement->draft;
    const guint32 middle = edge_number(refinement->middles, a, b, draft_count(draft));
    if (middle < draft_count(draft))
        return middle;
    const Vertex ends[] = {draft_at(draft, a), draft_at(draft, b)};
    const sheaf_dvec3 normal = dvec3_add(ends[0].normal, ends[1].normal);
    return draft_vertex(draft, (Vertex){dvec3_blend(ends[0].position, 0.5, ends[1].position, 0.5),
                                        dvec3_length(normal) > 0 ? dvec3_unit(normal) : normal,
                                        (ends[0].u + ends[1].u) / 2, (ends[0].v + ends[1].v) / 2});
}

static void find_lengths(const Refinement *refinement, const guint32 corners[3], double lengths[3]) {
    for (size_t k = 0; k < 3; k++) {
        const sheaf_dvec3 edge = dvec3_sub(draft_at(&refinement->draft, corners[k]).position,
                                           draft_at(&refinement->draft, corners[(k + 1) % 3]).position);
        lengths[k] = dvec3_length(affine_vector(&refinement->to_render, edge));
    }
}

/* Only its length decides whether an edge is split, so neighbours agree. */
static void refine(Refinement *refinement, const guint32 corners[3]) {
    double lengths[3];
    find_lengths(refinement, corners, lengths);
    size_t k = lengths[1] > lengths[0];
    k = lengths[2] > lengths[k] ? 2 : k;
    if (!(lengths[k] >= refinement->longest) || refinement->draft.indices->len > 3 * MOST_TRIANGLES) {
        g_array_append_vals(refinement->draft.indices, corners, 3);
        return;
    }
    const guint32 middle = middle_of(refinement, corners[k], corners[(k + 1) % 3]),
                  apex = corners[(k + 2) % 3];
    refine(refinement, (guint32[]){corners[k], middle, apex});
    refine(refinement, (guint32[]){middle, corners[(k + 1) % 3], apex});
}

/* Roughly how many triangles there will be. */
static double foresee(const Refinement *refinement, const Mesh *mesh) {
    double count = 0, lengths[3];
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        find_lengths(refinement, mesh->indices + 3 * i, lengths);
        const double longest = fmax(lengths[0], fmax(lengths[1], lengths[2])) / refinement->longest;
        count += 1 + 2 * longest * longest;
    }
    return count;
}

static void move_vertices(Mesh *mesh, const sheaf_map *heights, const Affine *to_render) {
    const Affine turn = affine_transposed(affine_inverse(*to_render));
    sheaf_uvs at = {0};
    SHEAF_ALIGNED float height[SHEAF_BATCH];
    for (size_t first = 0; first < mesh->vertex_count; first += SHEAF_BATCH) {
        const uint32_t count = (uint32_t)MIN(mesh->vertex_count - first, SHEAF_BATCH);
        for (size_t i = 0; i < count; i++) {
            const Vertex vertex = mesh_vertex(mesh, first + i);
            at.u[i] = (float)vertex.u;
            at.v[i] = (float)vertex.v;
            vec3_put(&at.position, i, dvec3_narrow(affine_point(to_render, vertex.position)));
            vec3_put(&at.normal, i, dvec3_narrow(dvec3_unit(affine_vector(&turn, vertex.normal))));
        }
        sheaf_map_floats(heights, count, &at, height);
        for (size_t k = 0; k < (size_t)3 * count; k++)
            mesh->positions[3 * first + k] += (double)height[k / 3] * mesh->normals[3 * first + k];
    }
}

Mesh *read_displaced(Builder *builder, const cJSON *object, const Mesh *mesh, Affine to_render) {
    static const sheaf_param displacement = {"displacement", SHEAF_PARAM_FLOAT_MAP, .minimum = -FARTHEST,
                                             .maximum = FARTHEST};
    builder->textured = 0;
    const sheaf_map heights = read_map(builder, object, &displacement);
    if (builder->textured & BY_COORDINATES && !mesh->uvs)
        fault(builder, object, "this mesh has a displacement but no texture coordinates");
    Mesh smooth = *mesh;
    g_autofree float *normals = mesh->normals ? NULL : mesh_mean_normals(mesh);
    smooth.normals = normals ? normals : mesh->normals;
    g_autoptr(GHashTable) middles = edges_new();
    Refinement refinement = {draft_new(), middles, to_render,
                             read_number(builder, object, "edge_length", BETWEEN(1e-15, INFINITY), INFINITY)};
    for (size_t i = 0; i < mesh->vertex_count; i++)
        draft_vertex(&refinement.draft, mesh_vertex(&smooth, i));
    const double triangles = foresee(&refinement, mesh);
    g_autoptr(GError) error = NULL;
    if (!(triangles <= MOST_TRIANGLES))
        fault(builder, object, "this \"edge_length\" would make more than %d triangles", MOST_TRIANGLES);
    else if (!headroom_holds(triangles * TRIANGLE_BYTES, "the displaced mesh", &error))
        fault(builder, object, "%s", error->message);
    for (size_t i = 0; i < mesh->triangle_count && !builder->error; i++)
        refine(&refinement, mesh->indices + 3 * i);
    Mesh *moved = draft_finish(&refinement.draft, true, mesh->uvs);
    if (!builder->error)
        move_vertices(moved, &heights, &to_render);
    g_clear_pointer(&moved->normals, g_free);
    moved->normals = mesh_mean_normals(moved);
    return moved;
}
