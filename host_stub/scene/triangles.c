/* Shapes made of triangles. */
#include "formats/sha256.h"
#include "scene/fields.h"

typedef Mesh *MeshReader(Builder *builder, const cJSON *object);

typedef struct {
    Builder *builder;
    const cJSON *object;
    MeshReader *read;
} Request;

static Ware make_mesh(void *context) {
    const Request *request = context;
    g_autoptr(Mesh) mesh = request->read(request->builder, request->object);
    if (request->builder->error)
        return (Ware){0};
    size_t bytes = mesh->vertex_count * (sizeof(double[3]) + (mesh->normals ? sizeof(float[3]) : 0) +
                                         (mesh->uvs ? sizeof(float[2]) : 0)) +
                   mesh->triangle_count * sizeof(guint32[3]);
    return (Ware){g_steal_pointer(&mesh), (GDestroyNotify)mesh_free, bytes};
}

/* Of the scene's folder, and of all that the shape says but for what leaves its mesh as it is. */
static char *mesh_key(const Tree *tree, const cJSON *object) {
    const char *const *others =
        NAMES("material", "inside", "outside", "light", "flip", "transform", "opacity", "cutoff", "priority");
    g_autofree char *folder = tree_path(tree, ".");
    Sha256 sum = sha256_start();
    sha256_add_text(&sum, folder);
    for (const cJSON *item = object->child; item; item = item->next) {
        if (g_strv_contains(others, item->string))
            continue;
        sha256_add_text(&sum, item->string);
        sha256_add_text(&sum, tree_digest(tree, item));
    }
    return sha256_finish(&sum);
}

static bool read_and_place(Builder *builder, const cJSON *object, MeshReader *read, Affine to_render,
                           bool flip, sheaf_shape *shape) {
    Stock *stock = &builder->scene->stock;
    if (builder->error)
        return false;
    if (!(stock->lasting || builder->keeps_meshes) || field(object, "displacement")) {
        g_autoptr(Mesh) mesh = read(builder, object);
        g_autoptr(Mesh) moved = field(object, "displacement") && !builder->error
                                    ? read_displaced(builder, object, mesh, to_render)
                                    : NULL;
        return place_mesh(builder, object, moved ? moved : mesh, NULL, to_render, flip, shape);
    }
    g_autofree char *key = mesh_key(builder->scene->tree, object);
    const Ware *ware = stock_obtain(stock, WARE_MESH, key, make_mesh, &(Request){builder, object, read});
    g_autofree char *name = ware ? stock_key("mesh", &ware->data, sizeof ware->data) : NULL;
    return ware && place_mesh(builder, object, ware->data, name, to_render, flip, shape);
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

static Mesh *mesh_in_tree(Builder *builder, const cJSON *object) {
    Mesh *mesh = g_new0(Mesh, 1);
    mesh->positions = read_tuples(builder, object, "positions", ANY_NUMBER, 3, &mesh->vertex_count);
    read_indices(builder, object, mesh);
    mesh->normals = read_attribute(builder, object, "normals", 3, mesh);
    mesh->uvs = read_attribute(builder, object, "uvs", 2, mesh);
    return mesh;
}

bool read_mesh(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    require_keys(builder, object, "mesh", NAMES("positions", "indices"));
    return read_and_place(builder, object, mesh_in_tree, to_render, flip, shape);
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
    g_autofree char *name =
        builder->scene->stock.lasting ? stock_key("quad", positions, sizeof positions) : NULL;
    return place_mesh(builder, object, &mesh, name, to_render, flip, shape);
}

bool read_quad(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    const char *const *keys = NAMES("corner", "u", "v");
    sheaf_dvec3 corner_u_v[3];
    require_keys(builder, object, "quad", keys);
    for (size_t k = 0; k < 3; k++)
        corner_u_v[k] = read_vector(builder, object, keys[k], dvec3_all(0));
    return place_quad(builder, object, corner_u_v, to_render, flip, shape);
}

static Mesh *mesh_in_ply(Builder *builder, const cJSON *object) {
    const char *name = read_string(builder, object, "file", NULL);
    if (builder->error)
        return NULL;
    g_autofree char *file = tree_path(builder->scene->tree, name);
    g_autoptr(GError) error = NULL;
    Mesh *mesh = mesh_read_ply(file, &error);
    if (!mesh)
        fault(builder, field(object, "file"), "%s", error->message);
    return mesh;
}

bool read_ply(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    require_keys(builder, object, "ply shape", NAMES("file"));
    return read_and_place(builder, object, mesh_in_ply, to_render, flip, shape);
}
