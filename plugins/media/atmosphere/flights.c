/* Flights through air and clouds together. The air has a closed form but for a quadrature; the clouds are
 * tracked. */
#include <sheaf/tracking.h>

#include "atmosphere.h"
#include "cells.h"

static const float COLUMN_WORK = 35, CELL_WORK = 5; /* nanoseconds */

void find_masks(const Atmosphere *self, uint32_t count, const sheaf_vec3s *position,
                const sheaf_vec3s *direction, float way, Masks *masks) {
    SHEAF_LANES(i, count)
        masks->air_dims[i] = masks->air_shines[i] = masks->cloud_dims[i] = masks->cloud_shines[i] = 1;
    for (size_t i = 0; self->masked && i < count; i++) {
        if (!is_sightline(&self->eye, vec3_at(position, i), vec3_scale(vec3_at(direction, i), way)))
            continue;
        masks->air_dims[i] = self->air_visible;
        masks->air_shines[i] = (float)(self->air_visible && !self->air_holdout);
        masks->cloud_dims[i] = self->cloud_visible;
        masks->cloud_shines[i] = (float)(self->cloud_visible && !self->cloud_holdout);
    }
}

/* The air's transmittance over the first `length` of each ray, whose chords it leaves. */
static void dim(const Atmosphere *self, sheaf_flight *flight, const Masks *masks, const float *length,
                Chords *chords, sheaf_vec3s *transmittance) {
    const Planet planet = self->planet;
    sheaf_vec3s columns;
    find_chords(&planet, flight, length, chords);
    if (self->columns)
        look_up_columns(&planet, self->columns, chords, &columns);
    else
        integrate_columns(&planet, chords, &columns);
    SHEAF_LANES(i, flight->count)
        vec3_put(transmittance, i,
                 transmittance_of(&planet, vec3_scale(vec3_at(&columns, i), masks->air_dims[i])));
    flight->work += COLUMN_WORK * (float)flight->count;
}

/* What every call starts with. */
static void begin(const Atmosphere *self, sheaf_flight *flight, Masks *masks, Chords *chords) {
    find_masks(self, flight->count, &flight->origin, &flight->direction, 1, masks);
    dim(self, flight, masks, flight->length, chords, &flight->transmittance);
    const float extinction = vec3_mean(extinction_of(&self->planet, vec3_of(1, 1, 0)));
    SHEAF_LANES(i, flight->count) {
        flight->extinction[i] = extinction;
        flight->distance[i] = 0;
        vec3_put(&flight->scattering, i, vec3_all(0));
    }
}

static void measure_at(const Atmosphere *self, const sheaf_flight *flight, const Masks *masks,
                       const float *distance, sheaf_coefficients *at, sheaf_vec3s *densities) {
    at->count = flight->count;
    SHEAF_LANES(i, flight->count)
        vec3_put(&at->position, i,
                 vec3_step(vec3_at(&flight->origin, i), vec3_at(&flight->direction, i), distance[i]));
    find_scatterers(self, masks, at, densities);
}

/* Runs a call of the tracker on the clouds alone. */
static void track(const Atmosphere *self, sheaf_flight_call *call, sheaf_flight *flight, const Masks *masks,
                  sheaf_flight *cloud) {
    *cloud = *flight;
    SHEAF_LANES(i, flight->count) {
        cloud->length[i] *= masks->cloud_dims[i];
        vec3_put(&cloud->carried, i, vec3_all(1));
    }
    call(&self->shell, cloud);
    flight->overflows = cloud->overflows;
    flight->work = cloud->work;
}

static void shade_by_steps(const Atmosphere *self, sheaf_flight *flight, const Masks *masks,
                           const Chords *chords, float *passed) {
    SHEAF_ALIGNED float depth[SHEAF_BATCH] = {0};
    const float compensation = self->cloud_compensation;
    flight->work += march_clouds(&self->shell, flight, chords, depth);
    SHEAF_LANES(i, flight->count) {
        float own = depth[i] * masks->cloud_dims[i];
        passed[i] = sheaf_exp(-own) + compensation / 2 * (sheaf_exp(-own / 4) - sheaf_exp(-own));
    }
}

void transmit(const void *instance, sheaf_flight *flight) {
    const Atmosphere *self = instance;
    Masks masks;
    Chords chords;
    begin(self, flight, &masks, &chords);
    if (self->sky)
        return;
    if (self->cloudy) {
        sheaf_flight cloud;
        if (self->preview)
            shade_by_steps(self, flight, &masks, &chords, cloud.transmittance.x);
        else
            track(self, self->shell.transmit, flight, &masks, &cloud);
        SHEAF_LANES(i, flight->count)
            vec3_put(&flight->transmittance, i,
                     vec3_scale(vec3_at(&flight->transmittance, i), cloud.transmittance.x[i]));
    }
    sheaf_coefficients at;
    sheaf_vec3s densities;
    const Planet planet = self->planet;
    measure_at(self, flight, &masks, flight->length, &at, &densities);
    SHEAF_LANES(i, flight->count)
        vec3_put(&flight->scattering, i,
                 vec3_add(scattering_of(&planet, vec3_at(&densities, i)), vec3_at(&at.sigma_s, i)));
}

/* Where a cloud stops each ray, as in delta tracking. `stopped` is 0 where none does, and the air has the
 * whole stretch. */
static void meet_clouds(const Atmosphere *self, sheaf_flight *flight, const Masks *masks, float *reach,
                        float *stopped) {
    sheaf_flight cloud;
    track(self, self->shell.collide, flight, masks, &cloud);
    SHEAF_LANES(i, flight->count) {
        uint32_t seed = sheaf_branch(flight->seed[i], 0);
        stopped[i] = sheaf_draw(&seed) < cloud.transmittance.x[i] ? 0.0F : 1.0F;
        reach[i] = stopped[i] > 0 ? cloud.distance[i] : flight->length[i];
        vec3_put(&flight->transmittance, i, vec3_scale(vec3_at(&flight->transmittance, i), 1 - stopped[i]));
    }
}

/* Light scatters either in the air before the cloud that stops the ray, or in that cloud. One is picked by a
 * rough profile, and weighed by the true transmittance. */
void collide(const void *instance, sheaf_flight *flight) {
    const Atmosphere *self = instance;
    const Planet planet = self->planet;
    const sheaf_vec3 albedo = self->cloud_albedo;
    Masks masks;
    Chords chords;
    begin(self, flight, &masks, &chords);
    if (self->sky)
        return;
    SHEAF_ALIGNED float reach[SHEAF_BATCH];
    SHEAF_ALIGNED float stopped[SHEAF_BATCH] = {0};
    memcpy(reach, flight->length, sizeof reach);
    if (self->cloudy) {
        meet_clouds(self, flight, &masks, reach, stopped);
        find_chords(&planet, flight, reach, &chords);
    }

    Profile profile;
    SHEAF_ALIGNED float in_air[SHEAF_BATCH] = {0}; /* the chance */
    SHEAF_ALIGNED float u[SHEAF_BATCH];
    SHEAF_ALIGNED float density[SHEAF_BATCH];
    find_profile(&planet, &chords, &flight->carried, &profile);
    const float *total = profile.cumulative[profile.march.cells];
    SHEAF_LANES(i, flight->count) {
        float air = total[i] * masks.air_shines[i];
        float cloud =
            vec3_dot(vec3_at(&flight->carried, i), vec3_mul(vec3_at(&profile.march.passed, i), albedo));
        in_air[i] = sheaf_ratio(air, air + cloud * stopped[i] * masks.cloud_shines[i]);
        u[i] = sheaf_min(sheaf_ratio(flight->u[i], in_air[i]), SHEAF_BELOW_ONE);
    }
    draw_from_profile(&planet, &profile, u, flight->distance, density);
    SHEAF_LANES(i, flight->count) {
        float distance = sheaf_min(flight->distance[i], reach[i]);
        flight->distance[i] = (flight->u[i] >= in_air[i]) & (stopped[i] > 0) ? reach[i] : distance;
    }

    sheaf_vec3s passed;
    dim(self, flight, &masks, flight->distance, &chords, &passed);
    SHEAF_LANES(i, flight->count) {
        Chord chord = chord_at(&chords, i);
        float altitude = sheaf_min(altitude_along(&planet, chord, chord.after), planet.height);
        sheaf_vec3 air = vec3_scale(scattering_of(&planet, densities_at(&planet, altitude)),
                                    sheaf_ratio(1, in_air[i] * density[i]));
        sheaf_vec3 cloud = vec3_scale(albedo, sheaf_ratio(stopped[i] * masks.cloud_shines[i], 1 - in_air[i]));
        vec3_put(&flight->scattering, i,
                 vec3_mul(vec3_at(&passed, i), vec3_choose(flight->u[i] < in_air[i], air, cloud)));
    }
    flight->work += CELL_WORK * (float)(profile.march.cells * flight->count);
}

void hold_out(const void *instance, sheaf_flight *flight) {
    const Atmosphere *self = instance;
    Masks masks;
    Chords chords;
    SHEAF_ALIGNED float reach[SHEAF_BATCH];
    SHEAF_ALIGNED float stopped[SHEAF_BATCH] = {0};
    sheaf_vec3s passed;
    begin(self, flight, &masks, &chords);
    memcpy(reach, flight->length, sizeof reach);
    if (self->cloudy)
        meet_clouds(self, flight, &masks, reach, stopped);
    dim(self, flight, &masks, reach, &chords, &passed);
    for (size_t i = 0; i < flight->count; i++)
        vec3_put(&flight->scattering, i,
                 vec3_blend(vec3_sub(vec3_all(1), vec3_at(&passed, i)), 1 - masks.air_shines[i],
                            vec3_at(&passed, i), stopped[i] * (1 - masks.cloud_shines[i])));
}
