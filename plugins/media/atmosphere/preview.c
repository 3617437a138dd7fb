/* The preview: which tables a scene allows, and the light of a clear sky from them. */
#include <sheaf/maths/optics.h>
#include <stdio.h>
#include <stdlib.h>

#include "atmosphere.h"
#include "cells.h"

static const float THICKEST_TABULATED = 2; /* the optical depth straight up, beyond which the sky is walked */
static const float HAZIEST = 0.05F;        /* that of aerosols, likewise: the moments blur their peak */
static const float WIDEST_SUN = 0.05F;     /* radians from its centre, likewise */
static const float FARTHEST_VIEW = 0.25F;  /* radii up. From farther, its table would blur twilight. */
static const float LOOK_UP_WORK = 25;      /* nanoseconds */
static const float SHELTER = 2; /* times their size: how far from the shapes they shade the ground */

/* Away from the shapes, only the ground sends rays to space. It is Lambertian and sees the whole sky, so the
 * sky's mean gives it the same light, without noise. */
static bool leaves_open_ground(const Atmosphere *self, const sheaf_flight *flight, size_t i) {
    sheaf_vec3 origin = vec3_at(&flight->origin, i);
    if (flight->length[i] < SHEAF_FAR / 2 || vec3_is_zero(origin))
        return false;
    sheaf_vec3 outside = vec3_max(vec3_sub(self->shapes_low, origin), vec3_sub(origin, self->shapes_high));
    return vec3_largest(outside) > 0 && !is_sightline(&self->eye, origin, vec3_at(&flight->direction, i));
}

/* Along the first `length` of each ray. */
static void add_by_march(const Atmosphere *self, sheaf_flight *flight, const float *length,
                         Sightlines *lines) {
    const Planet planet = self->planet;
    const sheaf_vec3 to_sun = self->to_sun;
    sheaf_vec3s radiance;
    sheaf_vec3s passed;
    find_chords(&planet, flight, length, &lines->chords);
    SHEAF_LANES(i, flight->count) {
        sheaf_vec3 start = dvec3_narrow(from_centre(&planet, vec3_at(&flight->origin, i)));
        lines->sunward[i] = vec3_dot(start, to_sun) + lines->chords.low[i] * lines->cosine[i];
    }
    flight->work += gather_glow(&planet, self->sky, lines, FINEST_MARCH, &radiance, &passed);
    SHEAF_LANES(i, flight->count)
        vec3_put(&flight->scattering, i, vec3_add(vec3_at(&flight->scattering, i), vec3_at(&radiance, i)));
}

static void gather_sunlight(const void *instance, sheaf_flight *flight) {
    const Atmosphere *self = instance;
    const sheaf_vec3 to_sun = self->to_sun;
    const sheaf_vec3 irradiance = self->irradiance;
    const float mie_g = self->mie_g;
    Sightlines lines;
    SHEAF_ALIGNED float length[SHEAF_BATCH]; /* that is left to march */
    SHEAF_LANES(i, flight->count) {
        length[i] = flight->length[i];
        lines.cosine[i] = vec3_dot(vec3_at(&flight->direction, i), to_sun);
        lines.mie_phase[i] = sheaf_henyey_greenstein(lines.cosine[i], mie_g);
        vec3_put(&flight->scattering, i, vec3_all(0));
    }
    if (self->view)
        look_up_view(&self->planet, self->view, flight, lines.mie_phase, length, &flight->scattering);
    bool marches = false;
    for (size_t i = 0; i < flight->count; i++) {
        if (leaves_open_ground(self, flight, i)) {
            sheaf_vec3 up = dvec3_narrow(from_centre(&self->planet, vec3_at(&flight->origin, i)));
            Texel skylight = skylight_at(self->sky, vec3_dot(up, to_sun) / self->planet.radius);
            vec3_put(&flight->scattering, i, texel_value(skylight / SHEAF_PI_F));
            length[i] = 0;
        }
        marches |= length[i] > 0;
    }
    if (marches)
        add_by_march(self, flight, length, &lines);
    Masks masks;
    find_masks(self, flight->count, &flight->origin, &flight->direction, 1, &masks);
    SHEAF_LANES(i, flight->count)
        vec3_put(&flight->scattering, i,
                 vec3_scale(vec3_mul(vec3_at(&flight->scattering, i), irradiance), masks.air_shines[i]));
    flight->work += LOOK_UP_WORK * (float)flight->count;
}

static void find_shelter(Atmosphere *self, const sheaf_scene *scene) {
    sheaf_vec3 low = vec3_all(SHEAF_FAR);
    sheaf_vec3 high = vec3_all(-SHEAF_FAR);
    for (uint32_t k = 0; scene->shapes[k]->kind != SHEAF_GROUND; k++) {
        low = vec3_min(low, scene->shapes[k]->low);
        high = vec3_max(high, scene->shapes[k]->high);
    }
    sheaf_vec3 margin = vec3_all(SHELTER * sheaf_max(vec3_largest(vec3_sub(high, low)), 0));
    self->shapes_low = vec3_sub(low, margin);
    self->shapes_high = vec3_add(high, margin);
}

/* The sky has a table if one small sun is all that shines from afar, on thin air without clouds. */
static bool find_sun(Atmosphere *self, const sheaf_scene *scene, float *radius) {
    uint32_t suns = 0;
    for (uint32_t k = 0; k < scene->light_count; k++) {
        if (!sheaf_is_distant(scene->lights[k].event))
            continue;
        self->lit = (sheaf_lit){(int32_t)k, gather_sunlight};
        suns++;
    }
    const sheaf_vec3 column = texel_value(self->columns->up[0][ZENITHS - 1]);
    if (suns != 1 || self->cloudy ||
        vec3_largest(extinction_of(&self->planet, column)) > THICKEST_TABULATED ||
        vec3_largest(self->planet.mie) * column.y > HAZIEST)
        return false;
    const sheaf_object *sun = &scene->lights[self->lit.light].object;
    const sheaf_light *table = sun->plugin->table;
    sheaf_emission rays = {.count = 2, .u = {{0, SHEAF_BELOW_ONE}}}; /* its centre and its rim */
    table->emit(sun->self, &rays);
    self->to_sun = vec3_neg(vec3_at(&rays.direction, 0));
    self->irradiance = table->power(sun->self);
    *radius = vec3_length(vec3_add(self->to_sun, vec3_at(&rays.direction, 1)));
    return ((const sheaf_distant *)sheaf_trait(sun, SHEAF_TRAIT_DISTANT))->disc && *radius < WIDEST_SUN;
}

static bool tabulate(Atmosphere *self, const sheaf_scene *scene) {
    if (!(self->columns = aligned_alloc(_Alignof(ColumnTable), sizeof *self->columns)))
        return false;
    tabulate_columns(&self->planet, self->columns);
    float radius = 0;
    if (!find_sun(self, scene, &radius))
        return true;
    if (!(self->sky = aligned_alloc(_Alignof(SkyTable), sizeof *self->sky)))
        return false;
    find_shelter(self, scene);
    self->sky->sun_radius = sheaf_max(radius, 1e-4F);
    tabulate_sky(&self->planet, self->columns, self->ground_albedo, self->sky);
    if (altitude_at(&self->planet, vec3_all(0)) > FARTHEST_VIEW * self->planet.radius)
        return true;
    if (!(self->view = aligned_alloc(_Alignof(ViewTable), sizeof *self->view)))
        return false;
    tabulate_view(&self->planet, self->sky, self->to_sun, self->view);
    return true;
}

bool prepare_preview(Atmosphere *self, const sheaf_scene *scene) {
    if (!tabulate(self, scene))
        return false;
    const char *more = self->cloudy ? ", and cloud shadows by steps" : "";
    int length = snprintf(self->bias, sizeof self->bias, "a preview with tables of transmittance%s",
                          self->sky ? " and of scattered light" : more);
    if (self->cloudy && self->cloud_compensation > 0)
        (void)snprintf(self->bias + length, sizeof self->bias - (size_t)length, " with a compensation of %g",
                       self->cloud_compensation);
    return true;
}
