/* point: a light without size that shines equally in all directions.
 *     {"type": "point", "position": [0, 4, 0], "intensity": [10, 9, 8]}
 *
 * spot: the same within a cone (cone.h).
 *     {"type": "spot", "position": [0, 4, 0], "direction": [0, -1, 0], "angle": 20, "blend": 5}
 *
 * Both publish SHEAF_TRAIT_POINT. */
#include <sheaf/traits.h>

#include "cone.h"

struct lamp {
    sheaf_vec3 position, intensity;
    Cone cone;

    sheaf_point point;
};

static bool point_init(void *self, const sheaf_setup *setup) {
    struct lamp *lamp = self;
    if (setup->shape)
        return setup->refuse(setup, "it has no size, so it cannot be a shape's light: use \"area\"");
    lamp->point = (sheaf_point){lamp->position, {0, 0, 1}, -1};
    lamp->cone.solid_angle = 4 * SHEAF_PI_F;
    return true;
}

static bool spot_init(void *self, const sheaf_setup *setup) {
    struct lamp *lamp = self;
    if (!point_init(self, setup) || !cone_prepare(&lamp->cone, setup))
        return false;
    lamp->point.axis = lamp->cone.axis;
    lamp->point.cone_cosine = nextafterf(1 - lamp->cone.outer, -1); /* rounded so as to hold all the light */
    return true;
}

static const void *trait(const void *self, const char *id) {
    const struct lamp *lamp = self;
    return strcmp(id, SHEAF_TRAIT_POINT) == 0 ? &lamp->point : NULL;
}

static sheaf_vec3 power(const void *self) {
    const struct lamp *lamp = self;
    return vec3_scale(lamp->intensity, lamp->cone.solid_angle);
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

SHEAF_INLINE sheaf_emitted spot_evaluate_one(const struct lamp *lamp, sheaf_site site, sheaf_vec3 direction) {
    (void)site;
    return cone_evaluate(&lamp->cone, lamp->intensity, direction);
}

SHEAF_INLINE sheaf_emitted spot_emit_one(const struct lamp *lamp, sheaf_site site, sheaf_pair u) {
    (void)site;
    return cone_emit(&lamp->cone, lamp->intensity, u);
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
    SHEAF_PARAM(struct lamp, intensity, COLOR, 0, INFINITY, "power per steradian on the axis", 1, 1, 1),
    CONE_PARAMS(struct lamp),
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
