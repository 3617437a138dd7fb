/* The preview's table of what the eye sees, all the way to space or to the ground. Most rays are such. */
#include <sheaf/maths/sampling.h>

#include "cells.h"
#include "tables.h"

static const float SAME_LENGTH = 1e-3F;

static void tabulate_row(const Planet *planet, const SkyTable *sky, float altitude, float zenith, bool down,
                         float sun, Texel (*row)[2]) {
    Sightlines lines = {.chords.count = VIEW_SIDE};
    const Chord chord = chord_toward(planet, altitude, cosf(zenith), down);
    sheaf_vec3s radiance;
    sheaf_vec3s passed;
    for (size_t part = 0; part < 2; part++) {
        for (size_t i = 0; i < VIEW_SIDE; i++) {
            float toward = sheaf_circle(SHEAF_PI_F * (float)i / (VIEW_SIDE - 1)).x;
            chord_put(&lines.chords, i, chord);
            lines.cosine[i] = toward * sinf(zenith) * sheaf_root(1 - sun * sun) + cosf(zenith) * sun;
            lines.sunward[i] = (planet->radius + altitude) * sun + chord.low * lines.cosine[i];
            lines.mie_phase[i] = (float)part;
        }
        gather_glow(planet, sky, &lines, FINEST_MARCH, &radiance, &passed);
        for (size_t i = 0; i < VIEW_SIDE; i++)
            row[i][part] = texel_of(vec3_at(&radiance, i)) - (part ? row[i][0] : (Texel){0});
    }
}

void tabulate_view(const Planet *planet, const SkyTable *sky, sheaf_vec3 to_sun, ViewTable *view) {
    const float altitude = view->altitude = altitude_at(planet, vec3_all(0));
    view->up = dvec3_narrow(dvec3_unit(from_centre(planet, vec3_all(0))));
    sheaf_vec3 level = vec3_across(to_sun, view->up);
    view->sunward = vec3_length(level) > 1e-4F ? vec3_unit(level) : sheaf_frame_about(view->up).u;
    view->horizon = acosf(horizon_at(planet, altitude));
    float top = (planet->radius + planet->height) / (planet->radius + altitude);
    view->span[0] = view->horizon - (top < 1 ? SHEAF_PI_F - asinf(top) : 0);
    view->span[1] = SHEAF_PI_F - view->horizon;
    for (size_t down = 0; down < 2; down++)
        for (size_t row = 0; row < VIEW_SIDE; row++) {
            float place = (float)row / (VIEW_SIDE - 1);
            float zenith = view->horizon + (down ? view->span[1] : -view->span[0]) * place * place;
            tabulate_row(planet, sky, altitude, zenith, down, vec3_dot(to_sun, view->up),
                         view->light[down][row]);
        }
}

void look_up_view(const Planet *planet, const ViewTable *view, const sheaf_flight *flight,
                  const float *mie_phase, float *length, sheaf_vec3s *radiance) {
    const sheaf_vec3 up = view->up;
    const sheaf_vec3 sunward = view->sunward;
    const sheaf_vec3 aside = vec3_cross(up, sunward);
    const float excess = excess_at(planet, view->altitude);
    const float far = planet->radius + view->altitude;
    const float horizon = view->horizon;
    const sheaf_pair spans = {-view->span[0], view->span[1]};
    Taps taps = {0};
    SHEAF_ALIGNED float below[SHEAF_BATCH]; /* the horizon, in radians */
    SHEAF_ALIGNED float ground[SHEAF_BATCH];
    SHEAF_LANES(i, flight->count) {
        sheaf_vec3 direction = vec3_at(&flight->direction, i);
        sheaf_vec3 local = {vec3_dot(direction, sunward), vec3_dot(direction, aside),
                            vec3_dot(direction, up)};
        below[i] = sheaf_angle(sqrtf(local.x * local.x + local.y * local.y), local.z) - horizon;
        ground[i] = excess / (sqrtf(fabsf(far * local.z * far * local.z - excess)) - far * local.z);
        taps.across[i] = sheaf_angle(fabsf(local.y), local.x) / SHEAF_PI_F;
    }
    SHEAF_LANES(i, flight->count)
        tap_put(&taps, i, taps.across[i], sqrtf(below[i] / (below[i] > 0 ? spans.y : spans.x)), VIEW_SIDE,
                VIEW_SIDE);
    for (size_t i = 0; i < flight->count; i++) {
        const bool down = below[i] > 0;
        const bool whole =
            down ? fabsf(length[i] - ground[i]) < SAME_LENGTH * ground[i] : length[i] > SHEAF_FAR / 2;
        if (!whole || !vec3_is_zero(vec3_at(&flight->origin, i)) || below[i] < spans.x)
            continue;
        const Texel *table = (const Texel *)view->light[down];
        vec3_put(radiance, i,
                 texel_value(tap_read(&taps, i, table, VIEW_SIDE, 2) +
                             tap_read(&taps, i, table + 1, VIEW_SIDE, 2) * mie_phase[i]));
        length[i] = 0;
    }
}
