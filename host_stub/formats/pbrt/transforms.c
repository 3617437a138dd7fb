/* The current transform. */
#include "formats/pbrt/reader.h"

Affine pbrt_inverse(Statement *statement, Affine map) {
    if (!isnormal(affine_determinant(map)))
        statement_fail(statement, statement->line, "the current transform cannot be inverted");
    Affine inverse = affine_inverse(map);
    inverse.shift = dvec3_scale(affine_vector(&inverse, map.shift), -1);
    return inverse;
}

bool pbrt_keeps_angles(Affine map) {
    const double rounding = 2e-3; /* exporters write as few as four digits */
    double square = dvec3_dot(map.row[0], map.row[0]);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++)
            if (fabs(dvec3_dot(map.row[i], map.row[j]) - (i == j) * square) > rounding * square)
                return false;
    return true;
}

void pbrt_need_affine(Statement *statement) {
    if (statement->reader->now.projective)
        statement_fail(
            statement, statement->line,
            "%s under a projective matrix is not supported: pbrt lists a matrix by columns, so numbers 4, "
            "8 and 12 must be 0",
            statement->directive);
}

void pbrt_put_transform(Statement *statement, cJSON *node, Affine map) {
    if (g_strcmp0(cJSON_GetStringValue(tree_member(node, "type")), "environment") != 0)
        pbrt_need_affine(statement);
    const sheaf_dvec3 *r = map.row;
    const double rows[16] = {r[0].x, r[0].y, r[0].z, map.shift.x, r[1].x, r[1].y, r[1].z, map.shift.y,
                             r[2].x, r[2].y, r[2].z, map.shift.z, 0,      0,      0,      1};
    const bool camera = node == statement->reader->camera; /* which by default faces the other way */
    bool turns = camera;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        turns |= i % 4 != 3 && rows[i] != (i % 5 == 0);
    const bool shifts = map.shift.x != 0 || map.shift.y != 0 || map.shift.z != 0;
    if ((turns || shifts) && pbrt_is_crowded(statement->reader)) {
        pbrt_put(statement, node, "transform", packed_string(rows, 16), NULL);
    } else if (turns) {
        pbrt_put(statement, node, "transform", cJSON_CreateDoubleArray(rows, 16), NULL);
    } else if (shifts) {
        cJSON *steps = cJSON_CreateArray(), *step = cJSON_CreateObject();
        cJSON_AddItemToObject(step, "translate", triple_json(map.shift, 1));
        cJSON_AddItemToArray(steps, step);
        pbrt_put(statement, node, "transform", steps, NULL);
    }
}

static Affine from_columns(sheaf_dvec3 x, sheaf_dvec3 y, sheaf_dvec3 z, sheaf_dvec3 origin) {
    Affine map = affine_transposed((Affine){{x, y, z}});
    map.shift = origin;
    return map;
}

static void append(Reader *reader, Affine map) {
    reader->now.transform = affine_then(map, reader->now.transform);
}

void pbrt_reset(Reader *reader, Statement *statement G_GNUC_UNUSED) {
    reader->now.transform = AFFINE_IDENTITY;
    reader->now.projective = false;
}

void pbrt_translate(Reader *reader, Statement *statement) {
    append(reader, affine_translation(triple_at(statement->numbers)));
}

void pbrt_scale(Reader *reader, Statement *statement) {
    append(reader, affine_scaling(triple_at(statement->numbers)));
}

void pbrt_rotate(Reader *reader, Statement *statement) {
    sheaf_dvec3 axis = triple_at(statement->numbers + 1);
    if (isnormal(dvec3_length(axis)))
        append(reader, affine_rotation(statement->numbers[0], dvec3_unit(axis)));
    else if (statement->numbers[0] != 0)
        statement_fail(statement, statement->line, "Rotate has no axis: it takes degrees, then x, y and z");
}

void pbrt_look_at(Reader *reader, Statement *statement) {
    sheaf_dvec3 eye = triple_at(statement->numbers);
    sheaf_dvec3 forward = dvec3_unit(dvec3_sub(triple_at(statement->numbers + 3), eye));
    sheaf_dvec3 right = dvec3_cross(dvec3_unit(triple_at(statement->numbers + 6)), forward);
    if (!(dvec3_length(right) > 1e-9))
        statement_fail(statement, statement->line,
                       "LookAt needs a target apart from the eye, and an up vector across the line of sight");
    right = dvec3_unit(right);
    append(reader, pbrt_inverse(statement, from_columns(right, dvec3_cross(forward, right), forward, eye)));
}

void pbrt_concat_transform(Reader *reader, Statement *statement) {
    double *numbers = statement->numbers;
    const double weight = numbers[15];
    reader->now.projective |=
        fabs(numbers[3]) + fabs(numbers[7]) + fabs(numbers[11]) > 1e-5 || !isnormal(weight);
    for (size_t i = 0; isnormal(weight) && i < 15; i++)
        numbers[i] /= weight;
    append(reader, from_columns(triple_at(numbers), triple_at(numbers + 4), triple_at(numbers + 8),
                                triple_at(numbers + 12)));
}

void pbrt_transform(Reader *reader, Statement *statement) {
    pbrt_reset(reader, statement);
    pbrt_concat_transform(reader, statement);
}

void pbrt_name_system(Reader *reader, const char *name, Affine map) {
    g_hash_table_insert(reader->coordinate_systems, g_strdup(name), g_memdup2(&map, sizeof map));
}

void pbrt_coordinate_system(Reader *reader, Statement *statement) {
    pbrt_need_affine(statement);
    pbrt_name_system(reader, statement->names[0], reader->now.transform);
}

void pbrt_coord_sys_transform(Reader *reader, Statement *statement) {
    const Affine *matrix = g_hash_table_lookup(reader->coordinate_systems, statement->names[0]);
    if (matrix) {
        reader->now.transform = *matrix;
        reader->now.projective = false;
        return;
    }
    g_autofree void **known = g_hash_table_get_keys_as_array(reader->coordinate_systems, NULL);
    g_autofree char *hint = suggestion(statement->names[0], (const char *const *)known);
    statement_fail(statement, statement->line, "no coordinate system is named \"%s\"%s", statement->names[0],
                   hint);
}
