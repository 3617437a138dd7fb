/* pbrt's equal-area square of directions. */
#ifndef SHEAF_MATHS_SQUARE_H
#define SHEAF_MATHS_SQUARE_H

#include <sheaf/maths/vec3.h>

/* Clarberg's map from the square [-1, 1]^2: the upper hemisphere is the diamond in its middle. */
SHEAF_INLINE sheaf_vec3 sheaf_from_square(float x, float y) {
    float within = 1 - fabsf(x) - fabsf(y);
    float radius = 1 - fabsf(within);
    sheaf_pair turn = sheaf_circle((sheaf_ratio(fabsf(y) - fabsf(x), radius) + 1) * (SHEAF_PI_F / 4));
    float sine = radius * sqrtf(2 - radius * radius);
    return vec3_of(copysignf(turn.x * sine, x), copysignf(turn.y * sine, y),
                   copysignf(1 - radius * radius, within));
}

SHEAF_INLINE sheaf_pair sheaf_to_square(sheaf_vec3 toward) {
    float radius = sqrtf((toward.x * toward.x + toward.y * toward.y) / (1 + fabsf(toward.z)));
    float y = radius * sheaf_angle(fabsf(toward.y), fabsf(toward.x)) * (2 / SHEAF_PI_F);
    float x = radius - y;
    sheaf_pair place = {copysignf(toward.z < 0 ? 1 - y : x, toward.x),
                        copysignf(toward.z < 0 ? 1 - x : y, toward.y)};
    return place;
}

#endif
