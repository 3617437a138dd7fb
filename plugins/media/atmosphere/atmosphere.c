/* atmosphere: the air of a round planet, with its ground and a shell of clouds. docs/atmosphere.md is its
 * manual.
 *     "medium": "air", "media": {"air": {"type": "atmosphere"}}, "lights": [{"type": "sun", "elevation": 10}]
 */
#include "atmosphere.h"

#include <stdlib.h>

static bool is(const char *value, const char *word) {
    return value && strcmp(value, word) == 0;
}

static bool check(const Atmosphere *self, const sheaf_setup *setup) {
    if (self->mode && !is(self->mode, "reference") && !self->preview)
        return setup->refuse(setup, "its mode must be \"reference\" or \"preview\"");
    if (self->space && !is(self->space, "world") && !is(self->space, "camera"))
        return setup->refuse(setup, "its space must be \"world\" or \"camera\"");
    if (vec3_is_zero(self->up))
        return setup->refuse(setup, "its up is zero");
    if (self->cloudy && self->cloud_bottom + self->cloud_thickness > self->height)
        return setup->refuse(setup, "its clouds reach above its height of %g m", self->height);
    if (self->cloud_compensation > 0 && !self->preview)
        return setup->refuse(setup, "cloud_compensation is biased, so it needs the mode \"preview\"");
    return true;
}

static Planet planet_of(const Atmosphere *self) {
    const float unit = self->unit;
    const float radius = self->radius / unit;
    const sheaf_dvec3 up = dvec3_unit(vec3_widen(self->up));
    const sheaf_dvec3 foot =
        is(self->space, "camera") ? dvec3_scale(up, -self->altitude / unit) : vec3_widen(self->origin);
    return (Planet){.centre = dvec3_step(foot, up, -radius),
                    .radius = radius,
                    .height = self->height / unit,
                    .rayleigh = vec3_scale(self->rayleigh_scattering, unit),
                    .mie = vec3_scale(self->mie_scattering, unit),
                    .mie_extinction = vec3_scale(vec3_add(self->mie_scattering, self->mie_absorption), unit),
                    .ozone = vec3_scale(self->ozone_absorption, unit),
                    .rayleigh_height = self->rayleigh_height / unit,
                    .mie_height = self->mie_height / unit,
                    .ozone_peak = (self->ozone_bottom + self->ozone_width / 2) / unit,
                    .ozone_reach = self->ozone_width / 2 / unit,
                    .mie_g = self->mie_g};
}

static bool init(void *instance, const sheaf_setup *setup) {
    Atmosphere *self = instance;
    self->preview = is(self->mode, "preview");
    self->cloudy = self->clouds && self->cloud_coverage > 0 && self->cloud_extinction > 0;
    if (!check(self, setup))
        return false;
    self->planet = planet_of(self);
    self->shell = (Clouds){.planet = self->planet,
                           .anchor = self->origin,
                           .bottom = self->cloud_bottom / self->unit,
                           .thickness = self->cloud_thickness / self->unit,
                           .size = self->cloud_size / self->unit,
                           .coverage = self->cloud_coverage,
                           .extinction = self->cloud_extinction * self->unit,
                           .albedo = self->cloud_albedo,
                           .seed = (uint32_t)self->cloud_seed};
    clouds_prepare(&self->shell);
    self->masked = !self->air_visible || self->air_holdout || !self->cloud_visible || self->cloud_holdout;
    self->ground_albedo = vec3_if(self->ground, self->ground_albedo);
    self->floor = (sheaf_ground){self->planet.centre, self->planet.radius, &ground_material,
                                 is(self->space, "camera") || !self->ground || !self->ground_visible};
    const bool black_space = self->air_visible && !self->air_holdout;
    const bool clear_ground = self->ground_holdout || (!self->ground_visible && !black_space);
    self->holdout =
        (sheaf_holdout){self->masked || clear_ground ? hold_out : NULL, black_space, clear_ground};
    return true;
}

static bool is_sky(const sheaf_object *light) {
    const sheaf_distant *distant = sheaf_trait(light, SHEAF_TRAIT_DISTANT);
    return distant && !distant->disc;
}

static bool has_sky(const sheaf_scene *scene) {
    bool any = false;
    for (uint32_t k = 0; k < scene->light_count; k++)
        any |= is_sky(&scene->lights[k].object);
    for (uint32_t k = 0; k < scene->backdrop_count; k++)
        any |= is_sky(&scene->backdrops[k]);
    return any;
}

static bool settle(void *instance, const sheaf_setup *setup) {
    Atmosphere *self = instance;
    const sheaf_camera *camera = setup->scene->camera;
    self->eye = (Eye){vec3_unit(camera->to_image.row[2]),
                      sheaf_max(vec3_length(sheaf_eye_at(camera, (sheaf_pair){camera->aperture.x, 0})),
                                vec3_length(sheaf_eye_at(camera, (sheaf_pair){0, camera->aperture.y}))),
                      camera->orthographic};
    double depth = (self->planet.radius - dvec3_length(self->planet.centre)) * self->unit;
    if (!self->floor.yields && depth > 1e-3)
        return setup->refuse(setup,
                             "the camera is %.4g m under the ground: raise it, lower \"origin\", or set "
                             "\"space\" to \"camera\"",
                             depth);
    if (!self->blend && has_sky(setup->scene))
        return setup->refuse(setup,
                             "it makes the sky, and the scene has another: remove that light or, to see it "
                             "behind the air as stars are, set \"blend\"");
    return !self->preview || prepare_preview(self, setup->scene) || setup->refuse(setup, "out of memory");
}

static void destroy(void *instance) {
    Atmosphere *self = instance;
    free(self->columns);
    free(self->sky);
    free(self->view);
}

static const void *trait(const void *instance, const char *id) {
    const Atmosphere *self = instance;
    if (is(id, SHEAF_TRAIT_GROUND))
        return &self->floor;
    if (is(id, SHEAF_TRAIT_HOLDOUT))
        return &self->holdout;
    if (is(id, SHEAF_TRAIT_BIASED) && self->preview)
        return self->bias;
    return is(id, SHEAF_TRAIT_LIT) && self->sky ? &self->lit : NULL;
}

static bool scatters(const void *instance) {
    const Atmosphere *self = instance;
    return self->cloudy || !vec3_is_zero(scattering_of(&self->planet, vec3_all(1)));
}

#define PARAM(...) SHEAF_PARAM(Atmosphere, __VA_ARGS__)

static const sheaf_param params[] = {
    PARAM(mode, STRING, 0, 0, "\"reference\", the default, or the biased \"preview\"", 0),
    PARAM(space, STRING, 0, 0, "\"world\", the default; or \"camera\", where the planet follows the eye", 0),
    PARAM(origin, POINT, -INFINITY, INFINITY, "in world space, a point of the ground", 0, 0, 0),
    PARAM(up, VECTOR, -INFINITY, INFINITY, "the zenith there", 0, 1, 0),
    PARAM(altitude, FLOAT, 0, 1e9, "in camera space, the eye's metres above the ground", 2),
    PARAM(unit, FLOAT, 1e-3, 1e6, "metres in a unit of the scene", 1),
    PARAM(radius, FLOAT, 100, 1e8, "of the ground, in metres", 6360e3),
    PARAM(height, FLOAT, 1, 1e7, "of the air's top above it", 100e3),
    PARAM(blend, BOOL, 0, 1, "allow an environment light behind the air", 0),
    PARAM(rayleigh_scattering, COLOR, 0, 1, "by molecules, per metre at the ground", 5.802e-6, 13.558e-6,
          33.1e-6),
    PARAM(rayleigh_height, FLOAT, 1, 1e7, "metres in which they thin by a factor of e", 8000),
    PARAM(mie_scattering, COLOR, 0, 1, "by aerosols, per metre at the ground", 3.996e-6, 3.996e-6, 3.996e-6),
    PARAM(mie_absorption, COLOR, 0, 1, "likewise", 0.444e-6, 0.444e-6, 0.444e-6),
    PARAM(mie_height, FLOAT, 1, 1e7, "metres in which they thin by a factor of e", 1200),
    PARAM(mie_g, FLOAT, -0.99, 0.99, "the mean cosine of their deflections", 0.8),
    PARAM(ozone_absorption, COLOR, 0, 1, "per metre, in the middle of its layer", 0.65e-6, 1.881e-6,
          0.085e-6),
    PARAM(ozone_bottom, FLOAT, 0, 1e7, "the altitude at which that begins", 10e3),
    PARAM(ozone_width, FLOAT, 1, 1e7, "metres from there to its top", 30e3),
    PARAM(ground, BOOL, 0, 1, "without it the planet is black, and hides no shape", 1),
    PARAM(ground_albedo, COLOR, 0, 1, "the share of light that the ground reflects", 0.1, 0.1, 0.1),
    PARAM(clouds, BOOL, 0, 1, "whether there is a shell of clouds", 0),
    PARAM(cloud_bottom, FLOAT, 0, 1e7, "its altitude in metres", 1500),
    PARAM(cloud_thickness, FLOAT, 1, 1e7, "metres from there to its top", 1500),
    PARAM(cloud_size, FLOAT, 1, 1e7, "metres across a large cloud", 3000),
    PARAM(cloud_coverage, FLOAT, 0, 1, "roughly, the share of the ground under clouds", 0.4),
    PARAM(cloud_extinction, FLOAT, 0, 1, "per metre, where they are densest", 0.01),
    PARAM(cloud_albedo, COLOR, 0, 1, "the share of that which scatters", 0.99, 0.99, 0.99),
    PARAM(cloud_g, FLOAT, -0.99, 0.99, "the mean cosine of their deflections", 0.7),
    PARAM(cloud_seed, INT, 0, INT32_MAX, "picks their pattern", 0),
    PARAM(cloud_compensation, FLOAT, 0, 1, "in the preview, lightens their shadows for a low max_depth", 0),
    PARAM(air_visible, BOOL, 0, 1, "whether the camera sees the air directly", 1),
    PARAM(air_holdout, BOOL, 0, 1, "it sees it black, and as a hole in the alpha", 0),
    PARAM(cloud_visible, BOOL, 0, 1, "likewise for the clouds", 1),
    PARAM(cloud_holdout, BOOL, 0, 1, "likewise", 0),
    PARAM(ground_visible, BOOL, 0, 1, "and for the ground", 1),
    PARAM(ground_holdout, BOOL, 0, 1, "likewise", 0),
    {0},
};

static const sheaf_plugin atmosphere = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MEDIUM,
    .name = "atmosphere",
    .help = "the air, clouds and ground of a round planet; Earth's by default",
    .params = params,
    .instance_size = sizeof(Atmosphere),
    .init = init,
    .destroy = destroy,
    .trait = trait,
    .table = &(const sheaf_medium){sizeof(sheaf_medium), scatters, transmit, collide, evaluate_phase,
                                   sample_phase, .settle = settle},
};

SHEAF_PLUGINS(&atmosphere);
