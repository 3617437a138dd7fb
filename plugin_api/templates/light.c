/* @NAME@: a point that throws a fan of beams round the z axis, like a lamp in a slotted drum.
 *     {"type": "@NAME@", "position": [0, 2, 0], "intensity": [9, 7, 4], "beams": 12}
 *
 * At the azimuth phi it shines with intensity * (1 + cos(beams * phi)), so `intensity` is the mean.
 *
 * A light draws a position, draws a direction there, and evaluates any direction. This is the scalar form of
 * sheaf/light.h. Directions are drawn uniformly: drawing them by their brightness would cut the noise. */
#include <sheaf/light.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/traits.h>

struct fan {
    sheaf_vec3 position, intensity;
    int32_t beams;
    sheaf_point point;
};

static bool init(void *self, const sheaf_setup *setup) {
    struct fan *fan = self;
    fan->point = (sheaf_point){fan->position, .axis = {0, 0, 1}, .cone_cosine = -1};
    return !setup->shape || setup->refuse(setup, "it is a point, so it cannot be a shape's light");
}

/* Tells the host and the strategies where it is. */
static const void *trait(const void *self, const char *id) {
    return strcmp(id, SHEAF_TRAIT_POINT) == 0 ? &((const struct fan *)self)->point : NULL;
}

static sheaf_vec3 power(const void *self) {
    const struct fan *fan = self;
    return vec3_scale(fan->intensity, 4 * SHEAF_PI_F);
}

SHEAF_INLINE sheaf_site place_one(const struct fan *fan, sheaf_pair u) {
    (void)u;
    return (sheaf_site){.position = fan->position, .density = 1};
}

SHEAF_INLINE sheaf_emitted evaluate_one(const struct fan *fan, sheaf_site site, sheaf_vec3 direction) {
    (void)site;
    float gain = 1 + cosf((float)fan->beams * atan2f(direction.y, direction.x));
    return (sheaf_emitted){direction, vec3_scale(fan->intensity, gain), .position_density = 1,
                           .direction_density = 1 / (4 * SHEAF_PI_F)};
}

SHEAF_INLINE sheaf_emitted emit_one(const struct fan *fan, sheaf_site site, sheaf_pair u) {
    return evaluate_one(fan, site, sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
}

SHEAF_PLACE(place, struct fan, place_one)
SHEAF_EMIT(emit, struct fan, emit_one)
SHEAF_SHINE(evaluate, struct fan, evaluate_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct fan, position, POINT, -INFINITY, INFINITY, "where it is", 0, 0, 0),
    SHEAF_PARAM(struct fan, intensity, COLOR, 0, 1e30, "the mean power per steradian", 1, 1, 1),
    SHEAF_PARAM(struct fan, beams, INT, 1, 64, "how many there are", 12),
    {0},
};

static const sheaf_plugin plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "@NAME@",
    .help = "a point that throws a fan of beams",
    .params = params,
    .instance_size = sizeof(struct fan),
    .init = init,
    .trait = trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, emit, evaluate},
};

SHEAF_PLUGINS(&plugin);
