#include "scene/fields.h"

/* Files round their rotations to a few digits, and those still keep a sphere round. */
#define ROUND_WITHIN 1e-4

/* Below this, the square of a radius or of its inverse leaves single precision. */
#define THINNEST 1e-15

/* From a globe with its pole at +z. With the pole at +y, the middle of an image faces +z. */
static Affine read_pole(Builder *builder, const cJSON *object) {
    const Affine along_y = {{{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}}};
    return read_choice(builder, object, "pole", "pole", NAMES("y", "z"), 0) ? AFFINE_IDENTITY : along_y;
}

bool read_sphere(Builder *builder, const cJSON *object, Affine to_render, bool flip, sheaf_shape *shape) {
    Affine placed =
        affine_scaling(dvec3_all(read_number(builder, object, "radius", BETWEEN(0, INFINITY), 1)));
    placed.shift = read_vector(builder, object, "center", dvec3_all(0));
    Affine from_unit = affine_then(placed, to_render);
    Affine upright = read_pole(builder, object);
    double longest = 0;
    double shortest = 0;
    affine_bound_axes(from_unit, &longest, &shortest);
    check_reach(builder, object, dvec3_length(from_unit.shift) + longest);
    double volume = fabs(affine_determinant(from_unit));
    if (builder->error || volume <= THINNEST * longest * longest)
        return false;
    shape->kind = SHEAF_SPHERE;
    shape->centre = dvec3_narrow(from_unit.shift);
    shape->inverted = flip;
    shape->round = longest - shortest <= ROUND_WITHIN * longest;
    shape->radius = (float)(shape->round ? cbrt(volume) : longest);
    shape->from_globe = affine_narrow(affine_then(upright, from_unit));
    shape->to_globe = affine_narrow(affine_inverse(affine_then(upright, from_unit)));
    if (shape->round)
        from_unit = affine_scaling(dvec3_all(shape->radius));
    shape->from_unit = affine_narrow(from_unit);
    shape->to_unit = affine_narrow(affine_inverse(from_unit));
    const sheaf_vec3 *rows = shape->from_unit.row;
    sheaf_vec3 spoke = vec3_of(vec3_length(rows[0]), vec3_length(rows[1]), vec3_length(rows[2]));
    shape->low = vec3_sub(shape->centre, spoke);
    shape->high = vec3_add(shape->centre, spoke);
    return true;
}
