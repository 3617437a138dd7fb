/* Shapes made of triangles, moved into render space and wound to face outside. */
#include <float.h>

#include "formats/mesh.h"
#include "scene/fields.h"

static sheaf_dvec3 position_of(const Mesh *mesh, size_t vertex) {
    const double *p = mesh->positions + 3 * vertex;
    return dvec3_of(p[0], p[1], p[2]);
}

static sheaf_vec3 *move_positions(Builder *builder, const cJSON *object, const Mesh *mesh, Affine to_render) {
    sheaf_vec3 *positions = g_new0(sheaf_vec3, mesh->vertex_count + 1); /* with Embree's padding */
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        sheaf_dvec3 position = affine_point(&to_render, position_of(mesh, i));
        check_reach(builder, object, dvec3_length(position));
        positions[i] = dvec3_narrow(position);
    }
    return positions;
}

static sheaf_vec3 *turn_normals(const Mesh *mesh, Affine to_render, bool flip) {
    if (!mesh->normals)
        return NULL;
    Affine turn = affine_transposed(affine_inverse(to_render));
    sheaf_vec3 *normals = g_new0(sheaf_vec3, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *given = mesh->normals + 3 * i;
        sheaf_dvec3 normal = affine_vector(&turn, dvec3_of(given[0], given[1], given[2]));
        double length = dvec3_length(normal);
        if (isnormal(length))
            normals[i] = dvec3_narrow(dvec3_scale(normal, (flip ? -1 : 1) / length));
    }
    return normals;
}

static sheaf_dvec3 area_vector(const sheaf_dvec3 corner[3]) {
    return dvec3_cross(dvec3_sub(corner[1], corner[0]), dvec3_sub(corner[2], corner[0]));
}

/* Whether single precision would lose the normal among its rounding errors. */
static bool is_sliver(const sheaf_dvec3 corner[3]) {
    double edges =
        dvec3_length(dvec3_sub(corner[1], corner[0])) * dvec3_length(dvec3_sub(corner[2], corner[0]));
    return dvec3_length(area_vector(corner)) <= 2 * FLT_EPSILON * edges;
}

/* Appends a triangle unless it is degenerate. `reversed` holds where its normals do not decide. */
static void add_triangle(const Mesh *mesh, const guint32 vertex[3], bool reversed, sheaf_shape *shape,
                         uint32_t *indices) {
    sheaf_dvec3 given[3];
    sheaf_dvec3 moved[3];
    sheaf_vec3 outside = vec3_all(0);
    for (int i = 0; i < 3; i++) {
        given[i] = position_of(mesh, vertex[i]);
        moved[i] = vec3_widen(shape->positions[vertex[i]]);
        if (shape->normals)
            outside = vec3_add(outside, shape->normals[vertex[i]]);
    }
    sheaf_dvec3 area = area_vector(moved);
    if (is_sliver(given) || is_sliver(moved) || dvec3_dot(area, area) < FLT_MIN)
        return;
    double side = dvec3_dot(area, vec3_widen(outside));
    bool swap = side == 0 ? reversed : side < 0;
    uint32_t *out = indices + 3 * (size_t)shape->triangle_count++;
    out[0] = vertex[0];
    out[1] = vertex[swap ? 2 : 1];
    out[2] = vertex[swap ? 1 : 2];
}

static void bound_triangles(sheaf_shape *shape) {
    size_t corners = 3 * (size_t)shape->triangle_count;
    shape->low = vec3_all(INFINITY);
    shape->high = vec3_all(-INFINITY);
    for (size_t i = 0; i < corners; i++) {
        shape->low = vec3_min(shape->low, shape->positions[shape->indices[i]]);
        shape->high = vec3_max(shape->high, shape->positions[shape->indices[i]]);
    }
    shape->centre = vec3_blend(shape->low, 0.5F, shape->high, 0.5F);
    for (size_t i = 0; i < corners; i++) {
        sheaf_vec3 spoke = vec3_sub(shape->positions[shape->indices[i]], shape->centre);
        shape->radius = sheaf_max(shape->radius, vec3_length(spoke) * (1 + 4 * FLT_EPSILON));
    }
}

static bool place_mesh(Builder *builder, const cJSON *object, const Mesh *mesh, Affine to_render, bool flip,
                       sheaf_shape *shape) {
    if (builder->error)
        return false;
    uint32_t *indices = keep(builder, g_new(uint32_t, 3 * mesh->triangle_count));
    shape->kind = SHEAF_MESH;
    shape->vertex_count = (uint32_t)mesh->vertex_count;
    shape->positions = keep(builder, move_positions(builder, object, mesh, to_render));
    shape->normals = keep(builder, turn_normals(mesh, to_render, flip));
    shape->indices = indices;
    shape->uvs = keep(builder, g_memdup2(mesh->uvs, 2 * mesh->vertex_count * sizeof *mesh->uvs));
    bool mirrored = affine_determinant(to_render) < 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        add_triangle(mesh, mesh->indices + 3 * i, mirrored != flip, shape, indices);
    bound_triangles(shape);
    return shape->triangle_count > 0;
}

static void read_indices(Builder *builder, const cJSON *object, Mesh *mesh) {
    Range range = WHOLE(0, (double)mesh->vertex_count - 1);
    g_autofree double *indices = read_tuples(builder, object, "indices", range, 3, &mesh->triangle_count);
    mesh->indices = g_new(guint32, 3 * mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        mesh->indices[i] = (guint32)indices[i];
}

/* A list with `size` numbers to each vertex, or NULL. */
static float *read_attribute(Builder *builder, const cJSON *object, const char *key, size_t size,
                             const Mesh *mesh) {
    if (!field(object, key))
        return NULL;
    size_t count = 0;
    g_autofree double *numbers = read_tuples(builder, object, key, BETWEEN(-1e30, 1e30), size, &count);
    if (count != mesh->vertex_count)
        fault(builder, field(object, key), "a mesh of %zu positions has %zu %s", mesh->vertex_count, count,
              key);
    float *values = g_new(float, size *count);
    for (size_t i = 0; i < size * count; i++)
        values[i] = (float)numbers[i];
    return values;
}

bool read_mesh(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    require_keys(builder, object, "mesh", NAMES("positions", "indices"));
    g_autoptr(Mesh) mesh = g_new0(Mesh, 1);
    mesh->positions = read_tuples(builder, object, "positions", ANY_NUMBER, 3, &mesh->vertex_count);
    read_indices(builder, object, mesh);
    mesh->normals = read_attribute(builder, object, "normals", 3, mesh);
    mesh->uvs = read_attribute(builder, object, "uvs", 2, mesh);
    return place_mesh(builder, object, mesh, to_render, flip, shape);
}

bool place_quad(Builder *builder, const cJSON *object, const sheaf_dvec3 corner_u_v[3], Affine to_render,
                bool flip, sheaf_shape *shape) {
    const sheaf_dvec3 a = corner_u_v[0], v = corner_u_v[2];
    sheaf_dvec3 b = dvec3_add(a, corner_u_v[1]);
    sheaf_dvec3 c = dvec3_add(b, v);
    sheaf_dvec3 d = dvec3_add(a, v);
    double positions[] = {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, d.x, d.y, d.z};
    guint32 indices[] = {0, 1, 2, 0, 2, 3};
    float uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    Mesh mesh = {
        .vertex_count = 4, .triangle_count = 2, .positions = positions, .uvs = uvs, .indices = indices};
    return place_mesh(builder, object, &mesh, to_render, flip, shape);
}

bool read_quad(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    const char *const *keys = NAMES("corner", "u", "v");
    sheaf_dvec3 corner_u_v[3];
    require_keys(builder, object, "quad", keys);
    for (size_t k = 0; k < 3; k++)
        corner_u_v[k] = read_vector(builder, object, keys[k], dvec3_all(0));
    return place_quad(builder, object, corner_u_v, to_render, flip, shape);
}

bool read_ply(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    require_keys(builder, object, "ply shape", NAMES("file"));
    const char *name = read_string(builder, object, "file", NULL);
    if (builder->error)
        return false;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Mesh) mesh = mesh_read_ply(file, &error);
    if (!mesh)
        fault(builder, field(object, "file"), "%s", error->message);
    return mesh && place_mesh(builder, object, mesh, to_render, flip, shape);
}
