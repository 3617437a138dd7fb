/* directional: a sun. Its light travels along `direction`, from a disc that is `angle` degrees across, and
 * gives `irradiance` to a plane that faces it.
 *     {"type": "directional", "direction": [1, -2, 0], "irradiance": 3, "angle": 0.53}
 *
 * sun: the same, placed by its `elevation` and `azimuth`.
 *     {"type": "sun", "elevation": 10, "azimuth": 90} */
#include <sheaf/maths/sampling.h>

#include "distant.h"

static const float LEAST_ANGLE = 0.01F; /* degrees. Floats blur the rim of a smaller disc. */

struct sun {
    Cap cap;
    sheaf_vec3 direction, irradiance;
    float angle;
    bool visible;
    float elevation, azimuth;
    sheaf_vec3 up, north;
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

static bool init_by_angles(void *self, const sheaf_setup *setup) {
    struct sun *sun = self;
    sheaf_dvec3 up = dvec3_unit(vec3_widen(sun->up));
    sheaf_dvec3 east = dvec3_cross(dvec3_unit(vec3_widen(sun->north)), up);
    if (!(dvec3_length(east) > 1e-6))
        return setup->refuse(setup, "its up and north must be two different directions");
    east = dvec3_unit(east);
    double elevation = sun->elevation * (SHEAF_PI / 180);
    double azimuth = sun->azimuth * (SHEAF_PI / 180);
    sheaf_dvec3 level = dvec3_blend(dvec3_cross(up, east), cos(azimuth), east, sin(azimuth));
    sun->direction = dvec3_narrow(dvec3_blend(level, -cos(elevation), up, -sin(elevation)));
    return init(self, setup);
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

#define DISC_PARAMS(watts)                                                                             \
    SHEAF_PARAM(struct sun, irradiance, COLOR, 0, INFINITY, "power per area of a plane that faces it", \
                watts, watts, watts),                                                                  \
        SHEAF_PARAM(struct sun, angle, FLOAT, 0, 180, "degrees across its disc; 0 for parallel light", \
                    0.53),                                                                             \
        SHEAF_PARAM(struct sun, visible, BOOL, 0, 1, "whether the camera sees its disc directly", 1)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct sun, direction, VECTOR, -INFINITY, INFINITY, "in which its light travels", 0, -1, 0),
    DISC_PARAMS(1),
    {0},
};

static const sheaf_param params_by_angles[] = {
    SHEAF_PARAM(struct sun, elevation, FLOAT, -90, 90, "degrees above the horizon", 45),
    SHEAF_PARAM(struct sun, azimuth, FLOAT, -360, 360, "degrees from north toward east", 0),
    SHEAF_PARAM(struct sun, up, VECTOR, -INFINITY, INFINITY, "the zenith", 0, 1, 0),
    SHEAF_PARAM(struct sun, north, VECTOR, -INFINITY, INFINITY, "where the azimuth is 0", 0, 0, -1),
    DISC_PARAMS(10),
    {0},
};

static const sheaf_light table = {sizeof(sheaf_light), cap_power, place_nowhere, cap_emit, cap_evaluate};

static const sheaf_plugin directional = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "directional",
    .help = "a sun: light from one direction, or from a disc at infinity",
    .params = params,
    .instance_size = sizeof(struct sun),
    .init = init,
    .trait = cap_trait,
    .table = &table,
};

static const sheaf_plugin sun_by_angles = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_LIGHT,
    .name = "sun",
    .help = "a directional light that is placed by its elevation and azimuth",
    .params = params_by_angles,
    .instance_size = sizeof(struct sun),
    .init = init_by_angles,
    .trait = cap_trait,
    .table = &table,
};

SHEAF_PLUGINS(&directional, &sun_by_angles, &environment);
