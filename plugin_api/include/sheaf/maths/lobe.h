/* Directions about the axis of a segment's light, drawn roughly as it shines. An angle from the axis is kept
 * as its opening, 1 - cos, which resolves the narrowest lobe. No direction has a density of 0, except in a
 * lamp's own plane. */
#ifndef SHEAF_MATHS_LOBE_H
#define SHEAF_MATHS_LOBE_H

#include <sheaf/maths/sampling.h>
#include <sheaf/member.h>

typedef struct sheaf_beam {
    sheaf_dvec3 axis;
    double lobe; /* as in sheaf_segments */
} sheaf_beam;

#define SHEAF_BACK_CHANCE 0.0625 /* a lamp's back may shine too */

SHEAF_INLINE sheaf_beam sheaf_beam_at(const sheaf_segments *segments, size_t i) {
    sheaf_beam beam = {vec3_widen_unit(vec3_at(&segments->axis, i)), segments->lobe[i]};
    return beam;
}

/* (cos, sin) of an angle from the axis. */
SHEAF_INLINE sheaf_dpair sheaf_draw_polar(double lobe, float u) {
    float front = (u - (float)SHEAF_BACK_CHANCE) * (float)(1 / (1 - SHEAF_BACK_CHANCE));
    float cosine = copysignf(
        sqrtf(sheaf_max(front, u < SHEAF_BACK_CHANCE ? u * (float)(1 / SHEAF_BACK_CHANCE) : 0)), front);
    float width = (float)lobe;
    double opening = lobe < 0 ? 1 - cosine : sheaf_min(2 * u * width / (width + 2 - 2 * u), 2);
    sheaf_dpair polar = {1 - opening, sqrt(opening * (2 - opening))};
    return polar;
}

/* Of a unit direction's cosine. Per steradian, it is this over 2 pi. */
SHEAF_INLINE double sheaf_polar_density(sheaf_beam beam, sheaf_dvec3 direction) {
    sheaf_dvec3 chord = dvec3_sub(direction, beam.axis);
    double opening = 0.5 * dvec3_dot(chord, chord);
    double lambertian = 2 * (1 - opening) * (opening > 1 ? -SHEAF_BACK_CHANCE : 1 - SHEAF_BACK_CHANCE);
    double peaked = beam.lobe * (beam.lobe + 2) / (2 * (beam.lobe + opening) * (beam.lobe + opening));
    return beam.lobe < 0 ? lambertian : peaked;
}

/* A unit vector across a unit axis, `turns` of the way round it. */
SHEAF_INLINE sheaf_dvec3 sheaf_side_of(sheaf_dvec3 axis, float turns) {
    return dvec3_tidy(dvec3_across(vec3_widen(sheaf_around(dvec3_narrow(axis), 0, 1, turns)), axis));
}

SHEAF_INLINE sheaf_dvec3 sheaf_draw_direction(sheaf_beam beam, sheaf_pair u) {
    sheaf_dpair polar = sheaf_draw_polar(beam.lobe, u.x);
    return vec3_widen_unit(sheaf_around(dvec3_narrow(beam.axis), (float)polar.x, (float)polar.y, u.y));
}

SHEAF_INLINE double sheaf_direction_density(sheaf_beam beam, sheaf_dvec3 direction) {
    return sheaf_polar_density(beam, direction) * (1 / (2 * SHEAF_PI));
}

#endif
