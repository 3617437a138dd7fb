/* tube: a glowing line. It shines as a thin matte cylinder does: `intensity` broadside, and less with the
 * sine of the angle from the line. No ray hits it.
 *     {"type": "tube", "from": [-1, 3, 0], "to": [1, 3, 0], "intensity": 5} */
#include "studio.h"

struct tube {
    sheaf_vec3 from, to, intensity;

    sheaf_vec3 axis;
};

static bool init(void *self, const sheaf_setup *setup) {
    struct tube *lamp = self;
    sheaf_vec3 span = vec3_sub(lamp->to, lamp->from);
    if (vec3_is_zero(span))
        return setup->refuse(setup, "its ends are one point: use \"point\"");
    lamp->axis = dvec3_narrow(dvec3_unit(vec3_widen(span)));
    return stands_alone(setup);
}

static sheaf_vec3 power(const void *self) {
    return vec3_scale(((const struct tube *)self)->intensity, SHEAF_PI_F * SHEAF_PI_F);
}

/* Positions are measured in shares of its length. */
SHEAF_INLINE sheaf_site place_one(const struct tube *lamp, sheaf_pair u) {
    return (sheaf_site){.position = vec3_blend(lamp->from, 1 - u.x, lamp->to, u.x), .density = 1};
}

SHEAF_INLINE sheaf_emitted evaluate_one(const struct tube *lamp, sheaf_site site, sheaf_vec3 direction) {
    (void)site;
    float sine = vec3_length(vec3_cross(lamp->axis, direction));
    return (sheaf_emitted){direction, vec3_scale(lamp->intensity, sine), 1, 1 / (4 * SHEAF_PI_F)};
}

SHEAF_INLINE sheaf_emitted emit_one(const struct tube *lamp, sheaf_site site, sheaf_pair u) {
    return evaluate_one(lamp, site, sheaf_in_cone(lamp->axis, 2, u.x, u.y));
}

SHEAF_PLACE(place, struct tube, place_one)
SHEAF_EMIT(emit, struct tube, emit_one)
SHEAF_SHINE(evaluate, struct tube, evaluate_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct tube, from, POINT, -INFINITY, INFINITY, "one end", -0.5, 0, 0),
    SHEAF_PARAM(struct tube, to, POINT, -INFINITY, INFINITY, "the other", 0.5, 0, 0),
    SHEAF_PARAM(struct tube, intensity, COLOR, 0, INFINITY, "power per steradian of all of it, broadside", 1,
                1, 1),
    {0},
};

const sheaf_plugin tube = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "tube",
    .help = "a glowing line, which no ray hits",
    .params = params,
    .instance_size = sizeof(struct tube),
    .init = init,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, emit, evaluate},
};
