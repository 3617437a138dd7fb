/* floodlight: a round sphere that glows only into the directions of a cone (cone.h): a spot with a size. */
#include "area.h"

SHEAF_INLINE sheaf_emitted from_globe(const struct area *light, sheaf_site site, sheaf_emitted out) {
    out.value = vec3_scale(out.value, sheaf_max(vec3_dot(out.direction, site.normal), 0));
    out.position_density = 1 / light->area;
    return out;
}

SHEAF_INLINE sheaf_emitted flood_evaluate_one(const struct area *light, sheaf_site site,
                                              sheaf_vec3 direction) {
    return from_globe(light, site, cone_evaluate(&light->cone, light->radiance, direction));
}

SHEAF_INLINE sheaf_emitted flood_emit_one(const struct area *light, sheaf_site site, sheaf_pair u) {
    return from_globe(light, site, cone_emit(&light->cone, light->radiance, u));
}

SHEAF_EMIT(flood_emit, struct area, flood_emit_one)
SHEAF_SHINE(flood_evaluate, struct area, flood_evaluate_one)

static sheaf_vec3 flood_power(const void *self) {
    const struct area *light = self;
    return vec3_scale(light->radiance, light->area / 4 * light->cone.solid_angle);
}

static bool flood_init(void *self, const sheaf_setup *setup) {
    if (!setup->shape || !setup->shape->round || setup->shape->inverted)
        return setup->refuse(setup, "it must be the \"light\" of a round sphere");
    struct area *light = self;
    if (!area_init(self, setup) || !cone_prepare(&light->cone, setup))
        return false;
    const float opening = sheaf_min(light->cone.outer, 1), sine = sqrtf(opening * (2 - opening));
    light->beam = (sheaf_point){vec3_step(light->shape.centre, light->cone.axis, -light->shape.radius / sine),
                                light->cone.axis, nextafterf(1 - opening, -1)};
    return true;
}

static const sheaf_param flood_params[] = {GLOW_PARAMS, CONE_PARAMS(struct area), {0}};

const sheaf_plugin floodlight = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "floodlight",
    .help = "a sphere that glows into a cone with a soft rim",
    .params = flood_params,
    .instance_size = sizeof(struct area),
    .init = flood_init,
    .trait = area_trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), flood_power, place, flood_emit, flood_evaluate,
                                  place_for, density_for},
};
