/* Shape and ObjectInstance. */
#include "formats/pbrt/shapes.h"

#include <float.h>

static void put_floats(cJSON *node, const char *key, const float *values, size_t count) {
    if (!values)
        return;
    g_autofree double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = values[i];
    cJSON_AddItemToObject(node, key, packed_json(numbers, count));
}

void pbrt_put_mesh(cJSON *node, Mesh *mesh) {
    g_autofree double *indices = g_new(double, 3 * mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        indices[i] = mesh->indices[i];
    cJSON_AddItemToObject(node, "positions", packed_json(mesh->positions, 3 * mesh->vertex_count));
    cJSON_AddItemToObject(node, "indices", packed_json(indices, 3 * mesh->triangle_count));
    put_floats(node, "normals", mesh->normals, 3 * mesh->vertex_count);
    put_floats(node, "uvs", mesh->uvs, 2 * mesh->vertex_count);
    mesh_free(mesh);
}

/* The area in the world that all the triangles have, or NAN. */
static double common_area(const Reader *reader, const Parameter *positions, const double *indices,
                          size_t count) {
    size_t vertex_count = positions->numbers->len / 3;
    double area = NAN;
    for (size_t i = 0; i + 3 <= count; i += 3) {
        sheaf_dvec3 p[3];
        for (size_t j = 0; j < 3; j++) {
            if (indices[i + j] < 0 || indices[i + j] >= (double)vertex_count)
                return NAN;
            p[j] = affine_vector(&reader->now.transform,
                                 triple_at(parameter_numbers(positions) + 3 * (size_t)indices[i + j]));
        }
        double own = dvec3_length(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]))) / 2;
        if (i == 0)
            area = own;
        if (fabs(own - area) > 1e-3 * area)
            return NAN;
    }
    return area;
}

static cJSON *list_json(const Reader *reader, const double *numbers, size_t count) {
    return (pbrt_is_crowded(reader) && count ? packed_string : packed_json)(numbers, count);
}

/* A mesh keeps these in single precision, and so they pack into half the room. */
static cJSON *narrow_json(const Reader *reader, const Parameter *parameter) {
    double *numbers = (double *)(void *)parameter->numbers->data;
    for (guint i = 0; i < parameter->numbers->len; i++)
        numbers[i] = fabs(numbers[i]) < FLT_MAX ? (float)numbers[i] : numbers[i];
    return list_json(reader, numbers, parameter->numbers->len);
}

static void triangle_mesh(Reader *reader, Statement *statement, cJSON *node) {
    static const double one_triangle[] = {0, 1, 2};
    const Parameter *positions = pbrt_find(statement, "P", VALUE_NUMBER, 0);
    const Parameter *given = pbrt_find(statement, "indices", VALUE_NUMBER, 0);
    const Parameter *normals = pbrt_find(statement, "N", VALUE_NUMBER, 0);
    const Parameter *uvs = pbrt_find(statement, "uv", VALUE_NUMBER, 0);
    pbrt_ignore(statement, "S", "faceIndices");
    bool indexed = given && given->numbers->len;
    if (!positions || (!indexed && positions->numbers->len != 9)) {
        statement_fail(statement, statement->line, "a trianglemesh needs \"%s\"",
                       positions ? "integer indices" : "point3 P");
        return;
    }
    const double *indices = indexed ? parameter_numbers(given) : one_triangle;
    unsigned count = indexed ? given->numbers->len : 3;
    pbrt_put(statement, node, "positions",
             list_json(reader, parameter_numbers(positions), positions->numbers->len), "P");
    pbrt_put(statement, node, "indices", list_json(reader, indices, count), "indices");
    if (normals && normals->numbers->len)
        pbrt_put(statement, node, "normals", narrow_json(reader, normals), "N");
    if (uvs && positions->numbers->len / 3 * 2 == uvs->numbers->len) /* pbrt drops any others too */
        pbrt_put(statement, node, "uvs", narrow_json(reader, uvs), "uv");
    pbrt_attach_light(reader, statement, node,
                      reader->now.light.per_area ? common_area(reader, positions, indices, count) : NAN);
}

static void ply_mesh(Reader *reader, Statement *statement, cJSON *node) {
    pbrt_put_file(statement, node, "file", "filename");
    if (pbrt_find_texture(statement, "displacement")) {
        pbrt_put(statement, node, "displacement", pbrt_map(statement, "displacement", false, 0),
                 "displacement");
        pbrt_copy(statement, node, "edge_length", "edgelength", 1);
    }
    pbrt_ignore(statement, "edgelength");
    pbrt_attach_light(reader, statement, node, NAN);
}

static cJSON *add_entry(Reader *reader, Statement *statement) {
    cJSON *node = tree_place(reader->tree, cJSON_CreateObject(), statement->file, statement->line);
    cJSON_AddItemToArray(reader->in_object ? reader->in_object : reader->shapes, node);
    reader->entries++;
    statement->placed = node;
    return node;
}

static void put_opacity(Statement *statement, cJSON *node) {
    if (!pbrt_has(statement, "alpha"))
        return;
    cJSON *alpha = pbrt_map(statement, "alpha", false, 1);
    if (cJSON_IsNumber(alpha))
        cJSON_SetNumberHelper(alpha, CLAMP(alpha->valuedouble, 0, 1));
    pbrt_put(statement, node, "opacity", alpha, "alpha");
}

static cJSON *add_shape(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"trianglemesh", triangle_mesh, "mesh"},
                                     {"plymesh", ply_mesh, "ply"},
                                     {"sphere", pbrt_sphere, "sphere"},
                                     {"disk", pbrt_disk},
                                     {"cylinder", pbrt_cylinder},
                                     {"bilinearmesh", pbrt_bilinear_mesh, "mesh"},
                                     {"loopsubdiv", pbrt_loop_subdivision, "mesh"},
                                     {"curve", pbrt_curve, "mesh"},
                                     {0}};
    const Attributes *now = &reader->now;
    cJSON *node = add_entry(reader, statement);
    if (now->reversed)
        cJSON_AddTrueToObject(node, "flip");
    pbrt_convert(reader, statement, "shape", statement->names[0], types, node);
    put_opacity(statement, node);
    pbrt_put_transform(statement, node, now->transform);
    pbrt_refer_shape(reader, node);
    return node;
}

/* Of the light that a sphere sends inward, the share that does not cross it. */
static double stopped_within(double extinction, double diameter) {
    const double depth = extinction * diameter;
    return depth > 1e-4 ? 1 - 2 * (1 - (1 + depth) * exp(-depth)) / (depth * depth) : 0;
}

/* From outside, pbrt sees only the near side of a hidden sphere's light. So in fog, what the inner side sends
 * right through the sphere is taken off the outer one; elsewhere the outer side is enough. */
static void split_sides(Reader *reader, Statement *statement, cJSON *outer) {
    const cJSON *fog = reader->now.outside ? reader->now.outside->node : NULL;
    cJSON *light = cJSON_GetObjectItem(outer, "light");
    pbrt_remove(statement, light, "two_sided");
    pbrt_remove(statement, outer, "flip");
    if (g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItem(fog, "type")), "homogeneous") != 0)
        return;
    cJSON *inner = add_shape(reader, statement);
    pbrt_remove(statement, cJSON_GetObjectItem(inner, "light"), "two_sided");
    pbrt_put(statement, inner, "flip", cJSON_CreateTrue(), NULL);
    const double diameter =
        2 * pbrt_number(statement, "radius", 1) * cbrt(fabs(affine_determinant(reader->now.transform)));
    const sheaf_dvec3 sigma = dvec3_add(pbrt_value_of(cJSON_GetObjectItem(fog, "sigma_a")),
                                        pbrt_value_of(cJSON_GetObjectItem(fog, "sigma_s")));
    const sheaf_dvec3 share = {stopped_within(sigma.x, diameter), stopped_within(sigma.y, diameter),
                               stopped_within(sigma.z, diameter)};
    pbrt_put(statement, light, "radiance",
             triple_json(dvec3_mul(pbrt_value_of(cJSON_GetObjectItem(light, "radiance")), share), 1), NULL);
}

void pbrt_shape(Reader *reader, Statement *statement) {
    if (pbrt_join_curve(reader, statement))
        return;
    cJSON *node = add_shape(reader, statement);
    if (cJSON_GetNumberValue(tree_member(node, "opacity")) == 0 && cJSON_HasObjectItem(node, "radius") &&
        cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetObjectItem(node, "light"), "two_sided")))
        split_sides(reader, statement, node);
}

void pbrt_object_instance(Reader *reader, Statement *statement) {
    cJSON *node = add_entry(reader, statement);
    const char *name = g_string_chunk_insert_const(reader->tree->text, statement->names[0]);
    pbrt_put(statement, node, "type", cJSON_CreateStringReference("instance"), NULL);
    pbrt_put(statement, node, "object", cJSON_CreateStringReference(name), NULL);
    pbrt_put_transform(statement, node, reader->now.transform);
}
