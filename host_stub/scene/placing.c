/* Meshes, moved into render space and wound to face outside. */
#include <float.h>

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

static float *copy_uvs(const Mesh *mesh) {
    return g_memdup2(mesh->uvs, 2 * mesh->vertex_count * sizeof *mesh->uvs);
}

SHEAF_INLINE sheaf_dvec3 area_vector(const sheaf_dvec3 corner[3]) {
    return dvec3_cross(dvec3_sub(corner[1], corner[0]), dvec3_sub(corner[2], corner[0]));
}

/* Whether single precision would lose the normal among its rounding errors. */
SHEAF_INLINE bool is_sliver(const sheaf_dvec3 corner[3]) {
    const sheaf_dvec3 a = dvec3_sub(corner[1], corner[0]), b = dvec3_sub(corner[2], corner[0]),
                      area = dvec3_cross(a, b);
    return dvec3_dot(area, area) <= 4.0 * FLT_EPSILON * FLT_EPSILON * dvec3_dot(a, a) * dvec3_dot(b, b);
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

/* Exporters often give flat faces normals, which say nothing new and would only slow the shading. */
static bool is_faceted(const sheaf_shape *shape) {
    static const double FLAT = 5e-5; /* radians: what five digits in a file leave of a normal */
    for (size_t k = 0; k < 3 * (size_t)shape->triangle_count; k++) {
        sheaf_dvec3 plane = dvec3_unit(area_of(shape, k / 3));
        if (dvec3_length(dvec3_sub(vec3_widen(shape->normals[shape->indices[k]]), plane)) > FLAT)
            return false;
    }
    return true;
}

/* What a mesh keeps when it is only shifted, as all are when the camera moves. */
typedef struct {
    sheaf_vec3 *normals;
    float *uvs;
    GBytes *indices; /* of its last placing. Rounding may make other triangles degenerate in the next. */
} Form;

typedef struct {
    sheaf_shape shape;
    GBytes *indices;
} Placing;

typedef struct {
    Builder *builder;
    const cJSON *object;
    const Mesh *mesh;
    Affine to_render;
    bool flip;
    Form *form;
} Request;

static void form_free(void *data) {
    Form *form = data;
    g_free(form->normals);
    g_free(form->uvs);
    g_bytes_unref(form->indices);
    g_free(form);
}

static Ware make_form(void *context) {
    const Request *request = context;
    const Mesh *mesh = request->mesh;
    Form form = {turn_normals(mesh, request->to_render, request->flip), copy_uvs(mesh), g_bytes_new(NULL, 0)};
    return (Ware){g_memdup2(&form, sizeof form), form_free,
                  mesh->vertex_count * sizeof(float) * ((form.normals ? 3 : 0) + (form.uvs ? 2 : 0))};
}

static void placing_free(void *data) {
    Placing *placing = data;
    g_free((void *)placing->shape.positions);
    g_bytes_unref(placing->indices);
    g_free(placing);
}

/* The shape has its normals already. Its positions and indices are new blocks. */
static void move_triangles(const Request *request, sheaf_shape *shape) {
    const Mesh *mesh = request->mesh;
    uint32_t *indices = g_new(uint32_t, 3 * mesh->triangle_count);
    const bool mirrored = affine_determinant(request->to_render) < 0;
    shape->vertex_count = (uint32_t)mesh->vertex_count;
    shape->positions = move_positions(request->builder, request->object, mesh, request->to_render);
    shape->indices = indices;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        add_triangle(mesh, mesh->indices + 3 * i, mirrored != request->flip, shape, indices);
    if (shape->normals && is_faceted(shape))
        shape->normals = NULL;
    bound_triangles(shape);
}

static Ware make_placing(void *context) {
    const Request *request = context;
    Form *form = request->form;
    sheaf_shape shape = {.normals = form->normals, .uvs = form->uvs};
    move_triangles(request, &shape);
    GBytes *indices = g_bytes_new_take((void *)shape.indices, shape.triangle_count * sizeof(uint32_t[3]));
    if (!g_bytes_equal(indices, form->indices)) {
        g_bytes_unref(form->indices);
        form->indices = g_bytes_ref(indices);
    }
    g_bytes_unref(indices);
    shape.indices = g_bytes_get_data(form->indices, NULL);
    return (Ware){g_memdup2(&(Placing){shape, g_bytes_ref(form->indices)}, sizeof(Placing)), placing_free,
                  shape.vertex_count * sizeof(sheaf_vec3) + g_bytes_get_size(form->indices)};
}

static void place_from_stock(Request *request, const char *name, sheaf_shape *shape) {
    Stock *stock = &request->builder->scene->stock;
    const Affine *to_render = &request->to_render;
    g_autofree char *word = g_strconcat(request->flip ? "flipped " : "", name, NULL);
    g_autofree char *turned = stock_key(word, to_render->row, sizeof to_render->row);
    request->form = stock_obtain(stock, WARE_OTHER, turned, make_form, request)->data;
    g_autofree char *form = stock_key("form", &request->form, sizeof(void *));
    g_autofree char *shifted = stock_key(form, &to_render->shift, sizeof to_render->shift);
    const sheaf_shape *placed = stock_obtain(stock, WARE_PLACING, shifted, make_placing, request)->data;
    shape->vertex_count = placed->vertex_count;
    shape->triangle_count = placed->triangle_count;
    shape->positions = placed->positions;
    shape->normals = placed->normals;
    shape->indices = placed->indices;
    shape->uvs = placed->uvs;
    shape->low = placed->low;
    shape->high = placed->high;
    shape->centre = placed->centre;
    shape->radius = placed->radius;
}

static void place_once(const Request *request, sheaf_shape *shape) {
    Builder *builder = request->builder;
    const Mesh *mesh = request->mesh;
    if (mesh->normals)
        shape->normals = keep(builder, turn_normals(mesh, request->to_render, request->flip));
    if (mesh->uvs)
        shape->uvs = keep(builder, copy_uvs(mesh));
    move_triangles(request, shape);
    keep(builder, (void *)shape->positions);
    keep(builder, (void *)shape->indices);
    builder->scene->stock.made[WARE_PLACING]++;
}

bool place_mesh(Builder *builder, const cJSON *object, const Mesh *mesh, const char *name, Affine to_render,
                bool flip, sheaf_shape *shape) {
    if (builder->error || !mesh->triangle_count)
        return false;
    if (builder->anchor && isnan(builder->anchor->x))
        *builder->anchor = affine_point(&to_render, position_of(mesh, mesh->indices[0]));
    if (builder->anchor)
        to_render.shift = dvec3_sub(to_render.shift, *builder->anchor);
    Request request = {builder, object, mesh, to_render, flip};
    if (name)
        place_from_stock(&request, name, shape);
    else
        place_once(&request, shape);
    shape->kind = SHEAF_MESH;
    shape->squared = mesh->normals && builder->plain_normals;
    return shape->triangle_count > 0;
}

static const void *by_corner(Builder *builder, const sheaf_shape *mesh, const void *values, size_t size) {
    const size_t corners = 3 * (size_t)mesh->triangle_count;
    char *spread = values ? keep(builder, g_malloc0_n(corners + 1, size)) : NULL;
    for (size_t i = 0; values && i < corners; i++)
        memcpy(spread + i * size, (const char *)values + mesh->indices[i] * size, size);
    return spread;
}

void give_default_uvs(Builder *builder, sheaf_shape *mesh) {
    const uint32_t corners = mesh->vertex_count = 3 * mesh->triangle_count;
    uint32_t *indices = keep(builder, g_new(uint32_t, corners));
    sheaf_pair *uvs = keep(builder, g_new(sheaf_pair, corners));
    for (uint32_t i = 0; i < corners; i++) {
        indices[i] = i;
        uvs[i] = (sheaf_pair){i % 3 > 0 ? 1.0F : 0.0F, i % 3 > 1 ? 1.0F : 0.0F};
    }
    mesh->positions = by_corner(builder, mesh, mesh->positions, sizeof *mesh->positions);
    mesh->normals = by_corner(builder, mesh, mesh->normals, sizeof *mesh->normals);
    mesh->sways = by_corner(builder, mesh, mesh->sways, sizeof *mesh->sways);
    mesh->indices = indices;
    mesh->uvs = (const float *)uvs;
}
