/* Warps from uniform numbers to directions and distances. */
#ifndef SHEAF_MATHS_SAMPLING_H
#define SHEAF_MATHS_SAMPLING_H

#include <sheaf/maths/vec3.h>

/* Two unit vectors that complete a unit axis to a right-handed frame. */
typedef struct sheaf_frame {
    sheaf_vec3 u, v;
} sheaf_frame;

SHEAF_INLINE sheaf_frame sheaf_frame_about(sheaf_vec3 axis) {
    float sign = copysignf(1, axis.z);
    float k = -1 / (sign + axis.z);
    float shear = axis.x * axis.y * k;
    sheaf_frame frame = {vec3_of(1 + sign * axis.x * axis.x * k, sign * shear, -sign * axis.x),
                         vec3_of(shear, sign + axis.y * axis.y * k, -axis.y)};
    return frame;
}

/* The direction at a given angle from a unit axis, `turns` of the way round it. */
SHEAF_INLINE sheaf_vec3 sheaf_around(sheaf_vec3 axis, float cosine, float sine, float turns) {
    sheaf_frame frame = sheaf_frame_about(axis);
    sheaf_pair azimuth = sheaf_circle(2 * SHEAF_PI_F * turns);
    return vec3_step(vec3_blend(frame.u, sine * azimuth.x, frame.v, sine * azimuth.y), axis, cosine);
}

/* Uniform in a cone, with density 1 / (2 pi opening). The opening is 1 - cos(half angle), which stays
 * precise for narrow cones; 2 is the whole sphere. */
SHEAF_INLINE sheaf_vec3 sheaf_in_cone(sheaf_vec3 axis, float opening, float u, float v) {
    float drop = u * opening;
    return sheaf_around(axis, 1 - drop, sheaf_root(drop * (2 - drop)), v);
}

/* Uniform in a disc about a unit axis. Unlike sheaf_frame_about it has no seam at z = 0, so the points stay
 * stratified when the axis wavers there. */
SHEAF_INLINE sheaf_vec3 sheaf_in_disc(sheaf_vec3 centre, float radius, sheaf_vec3 axis, float u, float v) {
    sheaf_vec3 pole = vec3_of(0.8F, 0.28F, -0.53F);
    sheaf_vec3 first =
        vec3_unit(vec3_cross(axis, vec3_choose(fabsf(vec3_dot(axis, pole)) < 0.99F, pole, vec3_of(0, 1, 0))));
    sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * v);
    return vec3_step(centre, vec3_blend(first, turn.x, vec3_cross(axis, first), turn.y), radius * sqrtf(u));
}

/* Uniform in the unit disc, by Shirley and Chiu's map of nested squares onto circles, which keeps strata
 * compact. */
SHEAF_INLINE sheaf_pair sheaf_concentric(sheaf_pair u) {
    float x = 2 * u.x - 1;
    float y = 2 * u.y - 1;
    bool wide = fabsf(x) > fabsf(y);
    float radius = wide ? x : y;
    float angle = SHEAF_PI_F / 4 * (wide ? y : x) / (radius == 0 ? 1 : radius);
    sheaf_pair turn = sheaf_circle(angle);
    sheaf_pair point = {radius * (wide ? turn.x : turn.y), radius * (wide ? turn.y : turn.x)};
    return point;
}

typedef struct sheaf_cone {
    sheaf_vec3 axis;
    float opening;
} sheaf_cone;

/* The directions from a point to a sphere: all of them from inside it. */
SHEAF_INLINE sheaf_cone sheaf_cone_to(sheaf_vec3 centre, float radius, sheaf_vec3 from) {
    sheaf_vec3 span = vec3_sub(centre, from);
    float sine2 = radius * radius / vec3_dot(span, span);
    sheaf_cone cone = {vec3_choose(sine2 < 1, vec3_unit(span), vec3_of(0, 0, 1)),
                       sine2 < 1 ? sine2 / (1 + sheaf_root(1 - sine2)) : 2};
    return cone;
}

/* 1 - cos of the angle between two unit vectors, precise when they are close. */
SHEAF_INLINE float sheaf_opening(sheaf_vec3 a, sheaf_vec3 b) {
    sheaf_vec3 chord = vec3_sub(a, b);
    return 0.5F * vec3_dot(chord, chord);
}

/* With density cos / pi. */
SHEAF_INLINE sheaf_vec3 sheaf_cosine_weighted(sheaf_vec3 normal, float u, float v) {
    return sheaf_around(normal, sheaf_root(1 - u), sqrtf(u), v);
}

/* A fan about a unit axis, uniform in the sine of the angle from it. Its density is in proportion to 1 / h,
 * the distance at which a ray passes a point on the axis, and so is the light between that point and the ray.
 */
SHEAF_INLINE sheaf_vec3 sheaf_in_fan(sheaf_vec3 axis, float u, float v) {
    return sheaf_around(axis, sheaf_root(1 - u * u), u, v);
}

SHEAF_INLINE float sheaf_fan_density(sheaf_vec3 axis, sheaf_vec3 direction) {
    float sine = sheaf_max(vec3_length(vec3_cross(axis, direction)), 1e-7F);
    return sheaf_max(vec3_dot(axis, direction), 0) / (2 * SHEAF_PI_F * sine);
}

/* The index k with cumulative[k - 1] <= u < cumulative[k], in an ascending table that ends with 1. */
SHEAF_INLINE uint32_t sheaf_search(const float *cumulative, uint32_t count, float u) {
    uint32_t first = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        first += half & -(uint32_t)(cumulative[first + half - 1] <= u); /* a branch would be a coin toss */
        count -= half;
    }
    return first;
}

#endif
