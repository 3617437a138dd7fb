/* Shape. */
#include "formats/pbrt/reader.h"

static void sphere(Reader *reader, Statement *statement, cJSON *node) {
    double radius = pbrt_copy(statement, node, "radius", "radius", 1);
    pbrt_lacks(statement, pbrt_number(statement, "zmin", -radius) > -radius, "zmin", "a partial sphere");
    pbrt_lacks(statement, pbrt_number(statement, "zmax", radius) < radius, "zmax", "a partial sphere");
    pbrt_lacks(statement, pbrt_number(statement, "phimax", 360) < 360, "phimax", "a partial sphere");
    pbrt_put(statement, node, "pole", cJSON_CreateString("z"), NULL);
    /* In pbrt a mirror turns a sphere inside out, and exporters count on it. */
    bool mirrored = affine_determinant(reader->now.transform) < 0;
    pbrt_put(statement, node, "flip", cJSON_CreateBool(reader->now.reversed != mirrored), NULL);
    pbrt_attach_light(reader, statement, node, 4 * G_PI * radius * radius);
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
    pbrt_put(statement, node, "positions", parameter_json(positions), "P");
    pbrt_put(statement, node, "indices", cJSON_CreateDoubleArray(indices, (int)count), "indices");
    if (normals && normals->numbers->len)
        pbrt_put(statement, node, "normals", parameter_json(normals), "N");
    if (uvs && positions->numbers->len / 3 * 2 == uvs->numbers->len) /* pbrt drops any others too */
        pbrt_put(statement, node, "uvs", parameter_json(uvs), "uv");
    pbrt_attach_light(reader, statement, node,
                      reader->now.light.per_area ? common_area(reader, positions, indices, count) : NAN);
}

static void ply_mesh(Reader *reader, Statement *statement, cJSON *node) {
    const char *name = pbrt_string(statement, "filename", "");
    if (!*name)
        statement_fail(statement, statement->line, "a plymesh needs \"string filename\"");
    g_autofree char *file = pbrt_locate(reader, statement, name, pbrt_line(statement, "filename"));
    pbrt_put(statement, node, "file", cJSON_CreateString(file), "filename");
    pbrt_forbid(statement, "displacement", "displacement");
    pbrt_ignore(statement, "edgelength");
    pbrt_attach_light(reader, statement, node, NAN);
}

void pbrt_shape(Reader *reader, Statement *statement) {
    static const PbrtType types[] = {{"trianglemesh", triangle_mesh, "mesh"},
                                     {"plymesh", ply_mesh, "ply"},
                                     {"sphere", sphere, "sphere"},
                                     {"disk"},
                                     {"cylinder"},
                                     {"bilinearmesh"},
                                     {"loopsubdiv"},
                                     {"curve"},
                                     {0}};
    const Attributes *now = &reader->now;
    cJSON *node = tree_place(reader->tree, cJSON_CreateObject(), statement->file, statement->line);
    cJSON_AddItemToArray(reader->shapes, node);
    cJSON_AddBoolToObject(node, "flip", now->reversed);
    pbrt_convert(reader, statement, "shape", statement->names[0], types, node);
    if (!pbrt_put_texture(reader, statement, node, "opacity", "alpha", false) &&
        pbrt_number(statement, "alpha", 1) < 1)
        pbrt_copy(statement, node, "opacity", "alpha", 1);
    pbrt_put_transform(statement, node, now->transform);
    if (now->material)
        pbrt_refer(reader, node, "material", &reader->materials, now->material);
    pbrt_refer(reader, node, "inside", &reader->media, now->inside);
    pbrt_refer(reader, node, "outside", &reader->media, now->outside);
}
