/* The light of images: their weight, and true rays along every leg. */
#include <sheaf/maths/ball.h>
#include <sheaf/maths/spectrum.h>

#include "images.h"

static const double IMAGE_WORK = 120; /* nanoseconds */

/* The lamp's `value`, times this, is radiance over the sum of both densities. They are per area of the unit
 * disc whose radius is the sine of incidence: that of the aimed rays is even. */
static double inverse_density(const sheaf_scene *scene, const Route *route, const Lamp *lamp,
                              const sheaf_emission *shone, size_t i) {
    const View *view = route->view;
    const sheaf_dpair incidence = route->incidence;
    const double slope = sweep_slope(incidence, view->nearness, lamp->nearness, 1 / view->eta, route->chords);
    /* The solid angle about the centre that an area of the disc lights, times sine and cosine. */
    double drawn =
        shone->position_density[i] * dvec3_length(dvec3_cross(view->axis, lamp->toward)) * fabs(slope);
    if (sheaf_is_distant(scene->lights[lamp->light].event)) {
        drawn *= shone->direction_density[i];
    } else {
        double distance = view->ball->radius / lamp->nearness;
        drawn *= distance * distance * lesser_cosine(incidence, lamp->nearness);
    }
    double aimed = incidence.x * incidence.y * sheaf_light_cosine(shone, i) / SHEAF_PI;
    return drawn + aimed > 0 ? incidence.x * incidence.y / (drawn + aimed) : 0;
}

/* The area across the line of sight, at the glass, for a unit of that disc. */
static double area_seen(const Route *route) {
    const View *view = route->view;
    double cosine = lesser_cosine(route->incidence, view->nearness);
    double span = view->ball->radius * (cosine - view->nearness * route->incidence.x);
    return span * span / cosine;
}

static void shine_lamps(const Images *images, sheaf_emission *shone) {
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    shone->count = images->count;
    for (size_t i = 0; i < images->count; i++) {
        const Route *route = &images->route[i];
        light[i] = images->lamp[i].light;
        shone->moment.wavelength[i] = route->view->wavelength;
        shone->moment.time[i] = 0;
        sheaf_site_put(shone, i, images->lamp[i].site);
        vec3_put(&shone->direction, i, vec3_neg(onward_from(route, exit_of(route))));
    }
    images->job->host->shine(images->job, light, shone);
}

/* Fills in the deposits as if nothing were in the way, and the rays from the camera to the glass. */
static void reach_balls(const Images *images, const sheaf_emission *shone, sheaf_rays *rays,
                        sheaf_deposits *deposits) {
    const sheaf_scene *scene = images->job->scene;
    const sheaf_window window = sheaf_view(scene);
    for (size_t i = 0; i < images->count; i++) {
        const Route *route = &images->route[i];
        const View *view = route->view;
        const sheaf_vec3 entry = on_ball(route, entry_of(route), 0);
        const sheaf_sight sight = sheaf_project(scene->camera, window, view->lens, entry);
        double weight = area_seen(route) * inverse_density(scene, route, &images->lamp[i], shone, i) *
                        sheaf_ball_share((float)route->incidence.x, (float)view->eta, route->chords) *
                        route->weight * sight.importance;
        sheaf_vec3 tint = view->wavelength > 0 ? sheaf_tint(view->wavelength) : vec3_all(1);
        vec3_put(&deposits->value, i, vec3_scale(vec3_mul(vec3_at(&shone->value, i), tint), (float)weight));
        deposits->x[i] = sight.x;
        deposits->y[i] = sight.y;
        vec3_put(&rays->origin, i, vec3_sub(entry, sight.line));
        sheaf_ray_aim(rays, i, on_ball(route, entry_of(route), 1));
        rays->medium[i] = scene->camera->medium;
    }
    images->job->host->locate(images->job, rays);
}

static void cross_glass(const sheaf_shape *ball, int32_t beyond, int32_t *medium) {
    *medium = ball->inside == ball->outside ? *medium : beyond;
}

/* Something may be inside a ball: a tint, or the floor that it has sunk into. Leaves the exits in `points`.
 */
static void follow_chords(const Images *images, sheaf_rays *rays, sheaf_dpair *points, sheaf_vec3s *value) {
    for (size_t i = 0; i < images->count; i++)
        points[i] = entry_of(&images->route[i]);
    for (int32_t chord = 0;; chord++) {
        bool any = false;
        for (size_t i = 0; i < images->count; i++) {
            const Route *route = &images->route[i];
            rays->length[i] = 0;
            if (chord >= route->chords || vec3_is_zero(vec3_at(value, i)))
                continue;
            any = true;
            vec3_put(&rays->origin, i, on_ball(route, points[i], -1));
            points[i] = sheaf_dturn(points[i], chord_of(route));
            sheaf_ray_aim(rays, i, on_ball(route, points[i], -1));
            cross_glass(route->view->ball, route->view->ball->inside, &rays->medium[i]);
        }
        if (!any)
            return;
        images->job->host->attenuate(images->job, rays, value);
    }
}

static void reach_lamps(const Images *images, const sheaf_emission *shone, const sheaf_dpair *exits,
                        sheaf_rays *rays) {
    const sheaf_scene *scene = images->job->scene;
    for (size_t i = 0; i < images->count; i++) {
        const Route *route = &images->route[i];
        const Lamp *lamp = &images->lamp[i];
        const sheaf_source *light = &scene->lights[lamp->light];
        const sheaf_vec3 emitted = vec3_at(&shone->direction, i);
        vec3_put(&rays->origin, i, on_ball(route, exits[i], 1));
        vec3_put(&rays->direction, i, vec3_neg(emitted));
        rays->length[i] = SHEAF_FAR;
        if (!sheaf_is_distant(light->event))
            sheaf_ray_aim(rays, i,
                          sheaf_off_light(scene, light, lamp->site.position, lamp->site.normal, emitted));
        cross_glass(route->view->ball, route->view->ball->outside, &rays->medium[i]);
    }
}

void deposit_images(Images *images) {
    sheaf_job *job = images->job;
    sheaf_emission shone;
    sheaf_rays rays;
    sheaf_deposits deposits;
    sheaf_dpair exits[SHEAF_BATCH];
    if (!images->count)
        return;
    shine_lamps(images, &shone);
    rays.count = deposits.count = images->count;
    rays.moment = shone.moment;
    reach_balls(images, &shone, &rays, &deposits);
    job->host->attenuate(job, &rays, &deposits.value);
    follow_chords(images, &rays, exits, &deposits.value);
    reach_lamps(images, &shone, exits, &rays);
    job->host->attenuate(job, &rays, &deposits.value);
    job->host->deposit(job, &deposits);
    job->work += IMAGE_WORK * images->count;
    images->count = 0;
}

void add_image(Images *images, const Route *route, const Lamp *lamp) {
    images->route[images->count] = *route;
    images->lamp[images->count++] = *lamp;
    if (images->count == SHEAF_BATCH)
        deposit_images(images);
}
