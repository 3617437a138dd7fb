#include "base/affine.h"

Affine affine_translation(sheaf_dvec3 shift) {
    return (Affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, shift};
}

Affine affine_scaling(sheaf_dvec3 factors) {
    return (Affine){{{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}}};
}

Affine affine_rotation(double degrees, sheaf_dvec3 unit_axis) {
    double angle = fmod(degrees, 360) * (SHEAF_PI / 180);
    Affine map = AFFINE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        sheaf_dvec3 across = dvec3_across(map.row[i], unit_axis);
        sheaf_dvec3 turned = dvec3_blend(across, cos(angle), dvec3_cross(across, unit_axis), sin(angle));
        map.row[i] = dvec3_add(dvec3_sub(map.row[i], across), turned);
    }
    return map;
}

Affine affine_then(Affine first, Affine second) {
    Affine columns = affine_transposed(first);
    Affine both = {.shift = affine_point(&second, first.shift)};
    for (int i = 0; i < 3; i++)
        both.row[i] = affine_vector(&columns, second.row[i]);
    return both;
}

Affine affine_transposed(Affine map) {
    const sheaf_dvec3 *r = map.row;
    return (Affine){{{r[0].x, r[1].x, r[2].x}, {r[0].y, r[1].y, r[2].y}, {r[0].z, r[1].z, r[2].z}}};
}

Affine affine_inverse(Affine map) {
    double scale = 1 / affine_determinant(map);
    Affine columns = {0};
    for (int i = 0; i < 3; i++)
        columns.row[i] = dvec3_scale(dvec3_cross(map.row[(i + 1) % 3], map.row[(i + 2) % 3]), scale);
    return affine_transposed(columns);
}

double affine_determinant(Affine map) {
    return dvec3_dot(map.row[0], dvec3_cross(map.row[1], map.row[2]));
}

sheaf_dvec3 affine_vector(const Affine *map, sheaf_dvec3 vector) {
    return dvec3_of(dvec3_dot(map->row[0], vector), dvec3_dot(map->row[1], vector),
                    dvec3_dot(map->row[2], vector));
}

sheaf_dvec3 affine_point(const Affine *map, sheaf_dvec3 point) {
    return dvec3_add(affine_vector(map, point), map->shift);
}

sheaf_mat3 affine_narrow(Affine map) {
    return (sheaf_mat3){{dvec3_narrow(map.row[0]), dvec3_narrow(map.row[1]), dvec3_narrow(map.row[2])}};
}

sheaf_box affine_box(Affine map) {
    sheaf_mat3 edges = affine_narrow(affine_transposed(map));
    return (sheaf_box){dvec3_narrow(map.shift), {edges.row[0], edges.row[1], edges.row[2]}};
}

/* Gershgorin's, on the products of the columns. */
void affine_bound_axes(Affine map, double *longest, double *shortest) {
    Affine products = affine_then(map, affine_transposed(map));
    const double diagonal[3] = {products.row[0].x, products.row[1].y, products.row[2].z};
    double high = 0;
    double low = INFINITY;
    for (int i = 0; i < 3; i++) {
        double sum = fabs(products.row[i].x) + fabs(products.row[i].y) + fabs(products.row[i].z);
        high = fmax(high, isnan(sum) ? INFINITY : sum);
        low = fmin(low, 2 * diagonal[i] - sum);
    }
    *longest = sqrt(high);
    *shortest = sheaf_droot(low);
}
