/* Bilinear patches and subdivision surfaces, as meshes. */
#include "base/headroom.h"
#include "formats/pbrt/shapes.h"

enum { FINEST_PATCH = 32, MOST_TRIANGLES = 1 << 25 };

static const double MOST_TWIST = 1e-3; /* of a cell, over the size of its patch */

/* The "P" and "indices" of faces with so many corners. The mesh has none after a failure. */
static Mesh *read_cage(Statement *statement, unsigned corners) {
    static const double one_face[] = {0, 1, 2, 3};
    const Parameter *points = pbrt_find(statement, "P", VALUE_NUMBER, 0);
    const Parameter *given = pbrt_find(statement, "indices", VALUE_NUMBER, 0);
    const size_t count = given ? given->numbers->len : corners;
    Mesh *mesh = g_new0(Mesh, 1);
    if (!points || points->numbers->len % 3 || count % corners ||
        (!given && points->numbers->len != 3 * corners)) {
        statement_fail(statement, statement->line,
                       "a %s needs \"point3 P\", and \"integer indices\" with %u to a face",
                       statement->names[0], corners);
        return mesh;
    }
    mesh->vertex_count = points->numbers->len / 3;
    mesh->positions = g_memdup2(parameter_numbers(points), points->numbers->len * sizeof(double));
    mesh->indices = g_new(guint32, count);
    for (size_t i = 0; i < count; i++) {
        const double index = given ? parameter_numbers(given)[i] : one_face[i];
        if (!(index >= 0 && index < (double)mesh->vertex_count && index == floor(index))) {
            statement_fail(statement, pbrt_line(statement, "indices"),
                           "there is no vertex %.10g among the %zu, which count from 0", index,
                           mesh->vertex_count);
            return mesh;
        }
        mesh->indices[i] = (guint32)index;
    }
    mesh->triangle_count = count / corners;
    return mesh;
}

/* NULL unless it has `size` numbers to each vertex: pbrt drops any other too. */
static const double *attribute_of(Statement *statement, const char *name, size_t size, const Mesh *cage) {
    const Parameter *values = pbrt_find(statement, name, VALUE_NUMBER, 0);
    return values && values->numbers->len == size * cage->vertex_count ? parameter_numbers(values) : NULL;
}

static Vertex between(Vertex a, Vertex b, double share) {
    return (Vertex){dvec3_blend(a.position, 1 - share, b.position, share),
                    dvec3_blend(a.normal, 1 - share, b.normal, share), a.u + (b.u - a.u) * share,
                    a.v + (b.v - a.v) * share};
}

/* A parallelogram needs one cell. Returns the area. */
static double add_patch(Draft *draft, const Vertex corners[4], const Affine *to_world) {
    const sheaf_dvec3 bottom = dvec3_sub(corners[1].position, corners[0].position),
                      top = dvec3_sub(corners[3].position, corners[2].position);
    const sheaf_dvec3 left = dvec3_sub(corners[2].position, corners[0].position),
                      right = dvec3_sub(corners[3].position, corners[1].position);
    const double twist =
        dvec3_length(dvec3_sub(top, bottom)) / 4 / (dvec3_length(bottom) + dvec3_length(left));
    const guint32 cells =
        twist > MOST_TWIST ? (guint32)fmin(ceil(sqrt(twist / MOST_TWIST)), FINEST_PATCH) : 1;
    for (guint32 k = 0; k < (cells + 1) * (cells + 1); k++) {
        const guint32 row = k / (cells + 1);
        const double u = (double)(k % (cells + 1)) / cells, v = (double)row / cells;
        Vertex vertex = between(between(corners[0], corners[1], u), between(corners[2], corners[3], u), v);
        if (dvec3_length(vertex.normal) == 0)
            vertex.normal = dvec3_unit(
                dvec3_cross(dvec3_blend(bottom, 1 - v, top, v), dvec3_blend(left, 1 - u, right, u)));
        draft_vertex(draft, vertex);
    }
    draft_grid(draft, cells, cells);
    return dvec3_length(dvec3_cross(affine_vector(to_world, dvec3_add(bottom, top)),
                                    affine_vector(to_world, dvec3_add(left, right)))) /
           4;
}

void pbrt_bilinear_mesh(Reader *reader, Statement *statement, cJSON *node) {
    g_autoptr(Mesh) cage = read_cage(statement, 4);
    const double *normals = attribute_of(statement, "N", 3, cage),
                 *uvs = attribute_of(statement, "uv", 2, cage);
    pbrt_forbid(statement, "emissionfilename", "an image on a light");
    pbrt_ignore(statement, "faceIndices");
    Draft draft = draft_new();
    double area = NAN;
    for (size_t patch = 0; patch < cage->triangle_count && !statement->error; patch++) {
        Vertex corners[4];
        for (size_t k = 0; k < 4; k++) {
            const size_t index = cage->indices[4 * patch + k];
            corners[k] = (Vertex){
                mesh_vertex(cage, index).position, normals ? triple_at(normals + 3 * index) : dvec3_all(0),
                uvs ? uvs[2 * index] : (double)(k & 1), uvs ? uvs[2 * index + 1] : (double)(k >> 1)};
        }
        const double own = add_patch(&draft, corners, &reader->now.transform);
        area = patch == 0 || fabs(own - area) <= 1e-3 * area ? own : NAN;
        if (draft.indices->len > 3 * MOST_TRIANGLES)
            statement_fail(statement, statement->line, "these patches make more than %d triangles",
                           MOST_TRIANGLES);
    }
    pbrt_put_mesh(node,
                  draft_finish(&draft, normals || draft_count(&draft) > 4 * cage->triangle_count, true));
    pbrt_attach_light(reader, statement, node, area);
}

void pbrt_loop_subdivision(Reader *reader, Statement *statement, cJSON *node) {
    Mesh *mesh = read_cage(statement, 3);
    const double levels = floor(pbrt_nonnegative(statement, "levels", 3));
    pbrt_ignore(statement, "scheme");
    const double triangles = fmax((double)mesh->triangle_count, 1) * pow(4, levels);
    g_autoptr(GError) error = NULL;
    if (triangles > MOST_TRIANGLES)
        statement_fail(statement, pbrt_line(statement, "levels"),
                       "%g levels would make more than %d triangles", levels, MOST_TRIANGLES);
    else if (!headroom_holds(triangles * TRIANGLE_BYTES, "the subdivided mesh", &error))
        statement_fail(statement, pbrt_line(statement, "levels"), "%s", error->message);
    if (!statement->error)
        mesh_subdivide(mesh, (unsigned)levels);
    pbrt_put_mesh(node, mesh);
    /* pbrt's normals point against the winding. */
    pbrt_put(statement, node, "flip", cJSON_CreateBool(!reader->now.reversed), NULL);
    pbrt_attach_light(reader, statement, node, NAN);
}
