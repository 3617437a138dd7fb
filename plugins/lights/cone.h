/* The directions of a spot: those within `angle` degrees of an axis. Over the outer `blend` degrees its light
 * fades, by a smoothstep of the cosine; a blend wider than the cone fades from the axis on. */
#ifndef LIGHTS_CONE_H
#define LIGHTS_CONE_H

#include <sheaf/light.h>
#include <sheaf/maths/sampling.h>

typedef struct {
    sheaf_vec3 direction;
    float angle, blend;
    bool cosine;

    sheaf_vec3 axis;
    /* Openings, 1 - cos of an angle from the axis: unlike cosines they resolve a narrow cone. */
    float outer, fade;
    float sharpness;   /* 1 / fade */
    float opening;     /* of the hard-edged cone that is drawn from as densely */
    float solid_angle; /* the integral of its share of the light */
} Cone;

/* Of a struct with a Cone named `cone`. */
#define CONE_PARAMS(type)                                                         \
    {"direction", SHEAF_PARAM_VECTOR, offsetof(type, cone.direction),             \
     -INFINITY,   INFINITY,           "the axis of the cone",                     \
     {0, 0, 1}},                                                                  \
        {"angle",                                                                 \
         SHEAF_PARAM_FLOAT,                                                       \
         offsetof(type, cone.angle),                                              \
         0.001,                                                                   \
         180,                                                                     \
         "degrees from the axis to the rim",                                      \
         {30}},                                                                   \
        {"blend",                                                                 \
         SHEAF_PARAM_FLOAT,                                                       \
         offsetof(type, cone.blend),                                              \
         0,                                                                       \
         180,                                                                     \
         "degrees inside the rim over which it fades",                            \
         {5}},                                                                    \
    {                                                                             \
        "cosine", SHEAF_PARAM_BOOL, offsetof(type, cone.cosine), 0, 1,            \
            "it also dims by the cosine from the axis, and so ends at 90 degrees" \
    }

static inline float opening_of(float degrees) {
    double sine = sin(degrees * (SHEAF_PI / 360));
    return (float)(2 * sine * sine);
}

static inline bool cone_prepare(Cone *cone, const sheaf_setup *setup) {
    if (vec3_is_zero(cone->direction))
        return setup->refuse(setup, "its direction is zero");
    const float angle = cone->cosine ? sheaf_min(cone->angle, 90) : cone->angle;
    const float inner = opening_of(sheaf_max(angle - cone->blend, 0));
    cone->axis = dvec3_narrow(dvec3_unit(vec3_widen(cone->direction)));
    cone->outer = opening_of(angle);
    cone->fade = cone->outer - inner;
    cone->sharpness = 1 / sheaf_max(cone->fade, 1e-30F);
    cone->opening = cone->outer - cone->fade / 2;
    const float dimmed = inner * inner / 2 + cone->fade * (inner / 2 + 0.15F * cone->fade);
    cone->solid_angle = 2 * SHEAF_PI_F * (cone->opening - (cone->cosine ? dimmed : 0));
    return true;
}

/* `ramp` rises from 0 at the rim to 1 where the fade begins. Directions are drawn in proportion to it:
 * it has the smoothstep's integral, is easy to invert, and no weight exceeds the mean by over an eighth. */
SHEAF_INLINE sheaf_emitted cone_emitted(const Cone *cone, sheaf_vec3 colour, sheaf_vec3 direction,
                                        float opening, float ramp) {
    const float share = ramp * ramp * (3 - 2 * ramp) * sheaf_max(1 - (float)cone->cosine * opening, 0);
    return (sheaf_emitted){direction, vec3_scale(colour, share), 1,
                           ramp * (1 / (2 * SHEAF_PI_F * cone->opening))};
}

SHEAF_INLINE sheaf_emitted cone_evaluate(const Cone *cone, sheaf_vec3 colour, sheaf_vec3 direction) {
    const float opening = sheaf_opening(direction, cone->axis);
    return cone_emitted(cone, colour, direction, opening,
                        sheaf_clamp((cone->outer - opening) * cone->sharpness, 0, 1));
}

SHEAF_INLINE sheaf_emitted cone_emit(const Cone *cone, sheaf_vec3 colour, sheaf_pair u) {
    const float ramp = sheaf_min(sqrtf(2 * cone->opening * cone->sharpness * (1 - u.x)), 1);
    const float opening = ramp < 1 ? cone->outer - ramp * cone->fade : u.x * cone->opening;
    return cone_emitted(cone, colour, sheaf_in_cone(cone->axis, opening, 1, u.y), opening, ramp);
}

#endif
