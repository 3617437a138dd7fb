/* An instance of the atmosphere, as its files share it. */
#ifndef ATMOSPHERE_ATMOSPHERE_H
#define ATMOSPHERE_ATMOSPHERE_H

#include <sheaf/camera.h>

#include "clouds.h"
#include "tables.h"

/* Enough of the camera to know its rays. */
typedef struct {
    sheaf_vec3 axis;
    float lens; /* its largest radius */
    bool orthographic;
} Eye;

/* Whether a ray goes straight away from the camera. A scattered one does so only by a chance of nearly 0. */
SHEAF_INLINE bool is_sightline(const Eye *eye, sheaf_vec3 origin, sheaf_vec3 direction) {
    if (eye->orthographic)
        return sheaf_opening(direction, eye->axis) < 1e-12F;
    const float ahead = vec3_dot(eye->axis, direction);
    sheaf_vec3 on_lens = vec3_step(origin, direction, -vec3_dot(eye->axis, origin) / ahead);
    return ahead > 0 && vec3_length(on_lens) <= eye->lens + 1e-4F * vec3_length(origin);
}

typedef struct {
    /* Parameters, in metres. */
    const char *mode, *space;
    sheaf_vec3 origin, up;
    float altitude, unit, radius, height;
    sheaf_vec3 rayleigh_scattering, mie_scattering, mie_absorption, ozone_absorption, ground_albedo,
        cloud_albedo;
    float rayleigh_height, mie_height, mie_g, ozone_bottom, ozone_width;
    float cloud_bottom, cloud_thickness, cloud_size, cloud_coverage, cloud_extinction, cloud_g,
        cloud_compensation;
    int32_t cloud_seed;
    bool ground, clouds, blend;
    bool air_visible, air_holdout, cloud_visible, cloud_holdout, ground_visible, ground_holdout;

    Planet planet;
    Clouds shell;
    bool preview, cloudy, masked; /* masked: the camera does not see everything as it is */
    Eye eye;
    sheaf_ground floor;
    sheaf_holdout holdout;
    char bias[160];

    /* The preview's. With a sky table, flights scatter nothing. */
    ColumnTable *columns;
    SkyTable *sky;
    ViewTable *view; /* NULL from too far away */
    sheaf_lit lit;
    sheaf_vec3 to_sun, irradiance;
    sheaf_vec3 shapes_low, shapes_high; /* outside this box, they hide next to none of the sky */
} Atmosphere;

/* By lane, 1 or 0: whether the air and the clouds dim a ray, and whether it gets their light. */
typedef struct SHEAF_ALIGNED {
    float air_dims[SHEAF_BATCH], air_shines[SHEAF_BATCH], cloud_dims[SHEAF_BATCH], cloud_shines[SHEAF_BATCH];
} Masks;

/* flights.c */
/* `way` is 1 if the directions lead on, and -1 if they lead back. */
void find_masks(const Atmosphere *self, uint32_t count, const sheaf_vec3s *position,
                const sheaf_vec3s *direction, float way, Masks *masks);
sheaf_flight_call transmit, collide, hold_out;

/* preview.c */
bool prepare_preview(Atmosphere *self, const sheaf_scene *scene); /* false if it is out of memory */

/* scattering.c */
/* The densities of the air and sigma_s of the clouds at `at->position`, as far as they shine. */
void find_scatterers(const Atmosphere *self, const Masks *masks, sheaf_coefficients *at,
                     sheaf_vec3s *densities);
sheaf_scatter_call evaluate_phase, sample_phase;
extern const sheaf_plugin ground_material; /* its instance is the atmosphere */

#endif
