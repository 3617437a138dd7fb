/* point: a light without size that shines equally in all directions.
 *     {"type": "point", "position": [0, 4, 0], "intensity": [10, 9, 8]}
 *
 * spot: the same within `angle` degrees of `direction`. Over the outer `blend` degrees it fades, by a
 * smoothstep of the cosine; a blend wider than the cone fades from the axis on.
 *     {"type": "spot", "position": [0, 4, 0], "direction": [0, -1, 0], "angle": 20, "blend": 5}
 *
 * Both publish SHEAF_TRAIT_POINT. */
#include <sheaf/light.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/traits.h>

struct lamp {
    sheaf_vec3 position, direction, intensity;
    float angle, blend;

    sheaf_point point;
    /* Openings, 1 - cos of an angle from the axis: unlike cosines they resolve a narrow cone. */
    float outer, fade;
    float sharpness; /* 1 / fade */
    float opening;   /* of the hard-edged cone with the same power */
};

static float opening_of(float degrees) {
    double sine = sin(degrees * (SHEAF_PI / 360));
    return (float)(2 * sine * sine);
}

static bool point_init(void *self, const sheaf_setup *setup) {
    struct lamp *lamp = self;
    if (setup->shape)
        return setup->refuse(setup, "it has no size, so it cannot be a shape's light: use \"area\"");
    lamp->point = (sheaf_point){lamp->position, {0, 0, 1}, -1};
    lamp->opening = 2;
    return true;
}

static bool spot_init(void *self, const sheaf_setup *setup) {
    struct lamp *lamp = self;
    if (!point_init(self, setup))
        return false;
    if (vec3_is_zero(lamp->direction))
        return setup->refuse(setup, "its direction is zero");
    lamp->outer = opening_of(lamp->angle);
    lamp->fade = lamp->outer - opening_of(sheaf_max(lamp->angle - lamp->blend, 0));
    lamp->sharpness = 1 / sheaf_max(lamp->fade, 1e-30F);
    lamp->opening = lamp->outer - lamp->fade / 2;
    lamp->point.axis = dvec3_narrow(dvec3_unit(vec3_widen(lamp->direction)));
    lamp->point.cone_cosine = nextafterf(1 - lamp->outer, -1); /* rounded so as to hold all the light */
    return true;
}

static const void *trait(const void *self, const char *id) {
    const struct lamp *lamp = self;
    return strcmp(id, SHEAF_TRAIT_POINT) == 0 ? &lamp->point : NULL;
}

static sheaf_vec3 power(const void *self) {
    const struct lamp *lamp = self;
    return vec3_scale(lamp->intensity, 2 * SHEAF_PI_F * lamp->opening);
}

SHEAF_INLINE sheaf_site place_one(const struct lamp *lamp, sheaf_pair u) {
    (void)u;
    return (sheaf_site){.position = lamp->position, .density = 1};
}

SHEAF_INLINE sheaf_emitted point_evaluate_one(const struct lamp *lamp, sheaf_site site,
                                              sheaf_vec3 direction) {
    (void)site;
    return (sheaf_emitted){direction, lamp->intensity, 1, 1 / (4 * SHEAF_PI_F)};
}

SHEAF_INLINE sheaf_emitted point_emit_one(const struct lamp *lamp, sheaf_site site, sheaf_pair u) {
    return point_evaluate_one(lamp, site, sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
}

/* `ramp` rises from 0 at the rim to 1 where the fade begins. Directions are drawn in proportion to it:
 * it has the smoothstep's integral, is easy to invert, and no weight exceeds the mean by over an eighth. */
SHEAF_INLINE sheaf_emitted spot_emitted(const struct lamp *lamp, sheaf_vec3 direction, float ramp) {
    sheaf_vec3 value = vec3_scale(lamp->intensity, ramp * ramp * (3 - 2 * ramp));
    return (sheaf_emitted){direction, value, 1, ramp * (1 / (2 * SHEAF_PI_F * lamp->opening))};
}

SHEAF_INLINE sheaf_emitted spot_evaluate_one(const struct lamp *lamp, sheaf_site site, sheaf_vec3 direction) {
    (void)site;
    float inside = lamp->outer - sheaf_opening(direction, lamp->point.axis);
    return spot_emitted(lamp, direction, sheaf_clamp(inside * lamp->sharpness, 0, 1));
}

SHEAF_INLINE sheaf_emitted spot_emit_one(const struct lamp *lamp, sheaf_site site, sheaf_pair u) {
    (void)site;
    float ramp = sheaf_min(sqrtf(2 * lamp->opening * lamp->sharpness * (1 - u.x)), 1);
    float opening = ramp < 1 ? lamp->outer - ramp * lamp->fade : u.x * lamp->opening;
    return spot_emitted(lamp, sheaf_in_cone(lamp->point.axis, opening, 1, u.y), ramp);
}

SHEAF_PLACE(place, struct lamp, place_one)
SHEAF_EMIT(point_emit, struct lamp, point_emit_one)
SHEAF_SHINE(point_evaluate, struct lamp, point_evaluate_one)
SHEAF_EMIT(spot_emit, struct lamp, spot_emit_one)
SHEAF_SHINE(spot_evaluate, struct lamp, spot_evaluate_one)

static const sheaf_param point_params[] = {
    SHEAF_PARAM(struct lamp, position, POINT, -INFINITY, INFINITY, "where it is", 0, 0, 0),
    SHEAF_PARAM(struct lamp, intensity, COLOR, 0, INFINITY, "power per steradian", 1, 1, 1),
    {0},
};

static const sheaf_param spot_params[] = {
    SHEAF_PARAM(struct lamp, position, POINT, -INFINITY, INFINITY, "the apex of the cone", 0, 0, 0),
    SHEAF_PARAM(struct lamp, direction, VECTOR, -INFINITY, INFINITY, "the axis of the cone", 0, 0, 1),
    SHEAF_PARAM(struct lamp, intensity, COLOR, 0, INFINITY, "power per steradian on the axis", 1, 1, 1),
    SHEAF_PARAM(struct lamp, angle, FLOAT, 0.001, 180, "degrees from the axis to the rim", 30),
    SHEAF_PARAM(struct lamp, blend, FLOAT, 0, 180, "degrees inside the rim over which it fades", 5),
    {0},
};

static const sheaf_plugin point = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "point",
    .help = "a point that shines equally in all directions",
    .params = point_params,
    .instance_size = sizeof(struct lamp),
    .init = point_init,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, point_emit, point_evaluate},
};

static const sheaf_plugin spot = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "spot",
    .help = "a point that shines into a cone with a soft rim",
    .params = spot_params,
    .instance_size = sizeof(struct lamp),
    .init = spot_init,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, spot_emit, spot_evaluate},
};

SHEAF_PLUGINS(&point, &spot);
