/* area: makes a shape glow, with the same radiance everywhere and in every direction of its outside.
 *     {"type": "sphere", "radius": 0.1, "light": {"type": "area", "radiance": [40, 36, 30]}}
 *
 * With "two_sided" the inside glows too. The shape keeps its material. A mesh of two triangles that form
 * a parallelogram is sampled as one, and publishes SHEAF_TRAIT_PARALLELOGRAM. A round sphere is sampled in
 * the cone that its target sees. */
#include "area.h"

#include <stdlib.h>

/* `cosine` is 0 on a side that is dark. */
SHEAF_INLINE sheaf_emitted emitted(const struct area *light, sheaf_site site, sheaf_vec3 direction,
                                   float cosine) {
    return (sheaf_emitted){direction, vec3_scale(light->radiance, cosine),
                           position_density(light, site.normal),
                           cosine * ((1 - light->inner_share) / SHEAF_PI_F)};
}

SHEAF_INLINE sheaf_emitted evaluate_one(const struct area *light, sheaf_site site, sheaf_vec3 direction) {
    float cosine = vec3_dot(direction, site.normal);
    return emitted(light, site, direction, sheaf_max(cosine, -2 * light->inner_share * cosine));
}

/* `height` is the squared cosine, negative on the inside. It is kept from 0, where the density vanishes. */
SHEAF_INLINE sheaf_emitted emit_one(const struct area *light, sheaf_site site, sheaf_pair u) {
    float height = (1 - u.x - light->inner_share) * (1 + 2 * light->inner_share);
    float cosine = sqrtf(sheaf_max(fabsf(height), 1e-8F));
    float sine = sheaf_root(1 - fabsf(height));
    return emitted(light, site, sheaf_around(site.normal, copysignf(cosine, height), sine, u.y), cosine);
}

SHEAF_EMIT(emit, struct area, emit_one)
SHEAF_SHINE(evaluate, struct area, evaluate_one)

static sheaf_vec3 power(const void *self) {
    const struct area *light = self;
    return vec3_scale(light->radiance, SHEAF_PI_F * light->area / (1 - light->inner_share));
}

bool area_init(void *self, const sheaf_setup *setup) {
    struct area *light = self;
    if (!setup->shape)
        return setup->refuse(setup, "it needs a shape: make it the \"light\" of one");
    light->shape = *setup->shape;
    light->inner_share = light->two_sided ? 0.5F : 0;
    if (light->shape.kind == SHEAF_SPHERE)
        prepare_sphere(light);
    else if (light->shape.kind != SHEAF_MESH)
        return setup->refuse(setup, "its shape is neither a mesh nor a sphere");
    else if (!prepare_mesh(light))
        return setup->refuse(setup, "there is no memory for its %u triangles", light->shape.triangle_count);
    if (!(light->area > 1e-18F && light->area < 1e18F))
        return setup->refuse(setup, "its shape's area must lie between 1e-18 and 1e18");
    return true;
}

static void destroy(void *self) {
    struct area *light = self;
    free(light->cumulative);
}

const void *area_trait(const void *self, const char *id) {
    const struct area *light = self;
    if (strcmp(id, SHEAF_TRAIT_BEAM) == 0)
        return light->beam.cone_cosine > 0 ? &light->beam : NULL;
    if (strcmp(id, SHEAF_TRAIT_UNSEEN) == 0)
        return light->visible ? NULL : self;
    return is_quad(light) && strcmp(id, SHEAF_TRAIT_PARALLELOGRAM) == 0 ? &light->quad : NULL;
}

static const sheaf_param params[] = {
    GLOW_PARAMS,
    SHEAF_PARAM(struct area, two_sided, BOOL, 0, 1, "whether the inside glows too", 0),
    {0},
};

static const sheaf_plugin area = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "area",
    .help = "a shape that glows evenly",
    .params = params,
    .instance_size = sizeof(struct area),
    .init = area_init,
    .destroy = destroy,
    .trait = area_trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), power, place, emit, evaluate, place_for, density_for},
};

SHEAF_PLUGINS(&area, &floodlight);
