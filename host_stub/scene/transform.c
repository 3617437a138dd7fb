#include "formats/packed.h"
#include "scene/fields.h"

static Affine read_matrix(Builder *builder, const cJSON *object, const char *key) {
    double m[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    const char *text = cJSON_GetStringValue(field(object, key));
    size_t count = 0;
    g_autofree double *packed = text ? packed_numbers(text, &count) : NULL;
    bool sound = packed && count == G_N_ELEMENTS(m);
    for (size_t i = 0; sound && i < count; i++)
        sound = isfinite(m[i] = packed[i]);
    if (!sound)
        read_numbers(builder, object, key, ANY_NUMBER, 16, m);
    if (fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > 1e-5)
        fault(builder, field(object, key),
              "a matrix must end in 0, 0, 0, 1: write it by rows, with the translation in the last column");
    return (Affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[3], m[7], m[11]}};
}

static Affine read_rotation(Builder *builder, const cJSON *step) {
    double values[4] = {0};
    read_numbers(builder, step, "rotate", ANY_NUMBER, 4, values);
    sheaf_dvec3 axis = dvec3_of(values[1], values[2], values[3]);
    if (!isnormal(dvec3_length(axis)))
        fault(builder, step, "\"rotate\" is [degrees, x, y, z], and its axis must have a direction");
    return affine_rotation(values[0], dvec3_unit(axis));
}

static Affine read_step(Builder *builder, const cJSON *step) {
    if (expect_object(builder, step, "transform step"))
        allow_keys(builder, step, "transform", NAMES("translate", "scale", "rotate", "matrix"));
    if (cJSON_GetArraySize(step) != 1)
        fault(builder, step, "a transform step takes exactly one of translate, scale, rotate and matrix");
    if (field(step, "translate"))
        return affine_translation(read_vector(builder, step, "translate", dvec3_all(0)));
    if (field(step, "rotate"))
        return read_rotation(builder, step);
    if (field(step, "matrix"))
        return read_matrix(builder, step, "matrix");
    double factors[3] = {1, 1, 1};
    read_spread(builder, step, "scale", ANY_NUMBER, 3, factors);
    return affine_scaling(dvec3_of(factors[0], factors[1], factors[2]));
}

/* Relative to the rows' lengths, so that the scene's unit does not matter. */
static bool is_invertible(Affine map) {
    double volume = fabs(affine_determinant(map));
    double box = dvec3_length(map.row[0]) * dvec3_length(map.row[1]) * dvec3_length(map.row[2]);
    return isnormal(volume) && volume > 1e-12 * box;
}

Affine read_transform(Builder *builder, const cJSON *object) {
    const cJSON *given = field(object, "transform");
    Affine map = AFFINE_IDENTITY;
    if (!given)
        return map;
    const cJSON *step = cJSON_IsString(given) ? NULL : read_items(builder, object, "transform");
    if (cJSON_IsString(given) || cJSON_IsNumber(step))
        map = read_matrix(builder, object, "transform");
    else
        for (; step; step = step->next)
            map = affine_then(map, read_step(builder, step));
    if (!is_invertible(map))
        fault(builder, given, "the transform is singular: it cannot be undone");
    return builder->error ? AFFINE_IDENTITY : map;
}

Affine to_render_space(const Builder *builder, Affine to_world) {
    to_world.shift = dvec3_sub(to_world.shift, builder->scene->eye);
    return to_world;
}

void check_reach(Builder *builder, const cJSON *node, double distance_from_eye) {
    if (!(distance_from_eye <= FARTHEST))
        fault(builder, node, "this reaches %.3g from the camera; the limit is %g", distance_from_eye,
              FARTHEST);
}
