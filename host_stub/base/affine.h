/* Affine maps in double precision. */
#ifndef BASE_AFFINE_H
#define BASE_AFFINE_H

#include <sheaf/maths/vec3.h>
#include <sheaf/traits.h>

typedef struct {
    sheaf_dvec3 row[3];
    sheaf_dvec3 shift;
} Affine;

#define AFFINE_IDENTITY affine_scaling(dvec3_all(1))

Affine affine_translation(sheaf_dvec3 shift);
Affine affine_scaling(sheaf_dvec3 factors);
Affine affine_rotation(double degrees, sheaf_dvec3 unit_axis); /* anticlockwise, seen from the axis's tip */
Affine affine_then(Affine first, Affine second);

/* These four see only the linear part. */
Affine affine_transposed(Affine map);
Affine affine_inverse(Affine map);
double affine_determinant(Affine map);
void affine_bound_axes(Affine map, double *longest, double *shortest); /* what it makes of a unit vector */

sheaf_dvec3 affine_vector(const Affine *map, sheaf_dvec3 vector);
sheaf_dvec3 affine_point(const Affine *map, sheaf_dvec3 point);
sheaf_mat3 affine_narrow(Affine map);
sheaf_box affine_box(Affine map); /* where it takes the unit cube */

#endif
