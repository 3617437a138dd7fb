/* directional: a sun. Its light travels along `direction`, from a disc that is `angle` degrees across, and
 * gives `irradiance` to a plane that faces it.
 *     {"type": "directional", "direction": [1, -2, 0], "irradiance": 3, "angle": 0.53} */
#include <sheaf/maths/sampling.h>

#include "distant.h"

static const float LEAST_ANGLE = 0.01F; /* degrees. Floats blur the rim of a smaller disc. */

struct sun {
    Cap cap;
    sheaf_vec3 direction, irradiance;
    float angle;
    bool visible;
};

bool refuse_shape(const sheaf_setup *setup) {
    return setup->refuse(setup, "it lies at infinity, so it cannot be a shape's light: use \"area\"");
}

static bool init(void *self, const sheaf_setup *setup) {
    struct sun *sun = self;
    if (setup->shape)
        return refuse_shape(setup);
    if (vec3_is_zero(sun->direction))
        return setup->refuse(setup, "its direction is zero");
    if (sun->angle > 0 && sun->angle < LEAST_ANGLE)
        return setup->refuse(setup, "its angle must be 0, or at least %g degrees", LEAST_ANGLE);
    sun->cap = (Cap){{sun->angle == 0, sun->visible, true, true},
                     dvec3_narrow(dvec3_unit(vec3_widen(sun->direction))),
                     .value = sun->irradiance,
                     .density = 1};
    if (sun->angle == 0)
        return true;
    double opening = 2 * pow(sin(sun->angle * (SHEAF_PI / 720)), 2);
    sun->cap.opening = (float)opening;
    sun->cap.value = vec3_scale(sun->irradiance, (float)(1 / (SHEAF_PI * opening * (2 - opening))));
    sun->cap.density = (float)(1 / (2 * SHEAF_PI * opening));
    return true;
}

const void *cap_trait(const void *self, const char *id) {
    return strcmp(id, SHEAF_TRAIT_DISTANT) == 0 ? &((const Cap *)self)->trait : NULL;
}

sheaf_vec3 cap_power(const void *self) {
    const Cap *cap = self;
    return vec3_scale(cap->value, 1 / cap->density);
}

void place_nowhere(const void *self, sheaf_emission *batch) {
    (void)self;
    SHEAF_LANES(i, batch->count)
        sheaf_site_put(batch, i, (sheaf_site){.density = 1});
}

void cap_emit(const void *self, sheaf_emission *batch) {
    const Cap cap = *(const Cap *)self;
    SHEAF_LANES(i, batch->count) {
        vec3_put(&batch->direction, i, sheaf_in_cone(cap.axis, cap.opening, batch->u[0][i], batch->u[1][i]));
        sheaf_emitted_put(batch, i, (sheaf_emitted){{0}, cap.value, 1, cap.density});
    }
}

void cap_evaluate(const void *self, sheaf_emission *batch) {
    const Cap cap = *(const Cap *)self;
    const float rim = cap.trait.parallel || cap.opening == 2 ? INFINITY : cap.opening;
    SHEAF_LANES(i, batch->count) {
        float inside = sheaf_opening(vec3_at(&batch->direction, i), cap.axis) <= rim ? 1.0F : 0.0F;
        sheaf_emitted_put(batch, i,
                          (sheaf_emitted){{0}, vec3_scale(cap.value, inside), 1, inside * cap.density});
    }
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct sun, direction, VECTOR, -INFINITY, INFINITY, "in which its light travels", 0, -1, 0),
    SHEAF_PARAM(struct sun, irradiance, COLOR, 0, INFINITY, "power per area of a plane that faces it", 1, 1,
                1),
    SHEAF_PARAM(struct sun, angle, FLOAT, 0, 180, "degrees across its disc; 0 for parallel light", 0.53),
    SHEAF_PARAM(struct sun, visible, BOOL, 0, 1, "whether the camera sees its disc directly", 1),
    {0},
};

static const sheaf_plugin directional = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "directional",
    .help = "a sun: light from one direction, or from a disc at infinity",
    .params = params,
    .instance_size = sizeof(struct sun),
    .init = init,
    .trait = cap_trait,
    .table = &(const sheaf_light){sizeof(sheaf_light), cap_power, place_nowhere, cap_emit, cap_evaluate},
};

SHEAF_PLUGINS(&directional, &environment);
