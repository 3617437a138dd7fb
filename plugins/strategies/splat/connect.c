/* Points of light paths that the eye sees: on the lamp itself, and on rough surfaces. */
#include "splat.h"

/* Projects points into the image. `value` comes in as a factor of the light that each sends to the eye per
 * steradian, and leaves as that factor of a pixel's value. */
static void project(const sheaf_scene *scene, uint32_t count, const sheaf_vec3s *points, sheaf_link *link,
                    sheaf_deposits *deposits) {
    const sheaf_camera camera = *scene->camera;
    const sheaf_window view = sheaf_view(scene);
    deposits->count = count;
    SHEAF_LANES(i, count) {
        sheaf_vec3 position = vec3_at(points, i);
        sheaf_sight sight = sheaf_project(&camera, view, (sheaf_pair){0, 0}, position);
        float distance = link->ray.length[i] = vec3_length(position);
        deposits->x[i] = sight.x;
        deposits->y[i] = sight.y;
        vec3_put(&link->ray.direction, i, vec3_scale(position, sheaf_ratio(-1, distance)));
        vec3_put(&link->value, i,
                 vec3_if(sight.importance > 0, vec3_scale(vec3_at(&link->value, i), sight.importance)));
    }
}

static void describe_light(const Volley *volley, size_t lane, bool counts, sheaf_ends *ends, size_t i) {
    ends->light[i] = counts ? volley->light[lane] : SHEAF_NONE;
    sheaf_moment_copy(&ends->moment, i, &volley->lamp.moment, lane);
    vec3_put(&ends->light_position, i, vec3_at(&volley->lamp.position, lane));
    vec3_put(&ends->light_normal, i, vec3_at(&volley->lamp.normal, lane));
}

static void weigh_lamps(const Volley *volley, const sheaf_vec3s *to_eye, sheaf_vec3s *value) {
    sheaf_ends ends = {.count = volley->lamp.count};
    for (size_t i = 0; i < ends.count; i++) {
        describe_light(volley, i, !vec3_is_zero(vec3_at(value, i)), &ends, i);
        ends.at_light.event[i] = SHEAF_EYE;
        ends.at_eye.event[i] = SHEAF_AREA_LIGHT;
        vec3_put(&ends.at_light.direction, i, vec3_at(to_eye, i));
        vec3_put(&ends.at_eye.direction, i, vec3_neg(vec3_at(to_eye, i)));
        ends.at_light.distance[i] = ends.at_eye.distance[i] = vec3_length(vec3_at(&volley->lamp.position, i));
    }
    volley->job->host->weigh(volley->job, &ends, value);
}

void connect_lamps(const Volley *volley) {
    sheaf_job *job = volley->job;
    if (!sheaf_owns_via(job->own, SHEAF_START, SHEAF_AREA_LIGHT, SHEAF_EYE) ||
        !sheaf_counts_depth(job->scene, 0))
        return;
    sheaf_emission lamp = volley->lamp;
    sheaf_link link = {0};
    sheaf_deposits deposits;
    for (size_t i = 0; i < lamp.count; i++)
        vec3_put(&link.value, i,
                 vec3_all(job->scene->lights[volley->light[i]].event == SHEAF_AREA_LIGHT ? 1.0F : 0.0F));
    project(job->scene, lamp.count, &lamp.position, &link, &deposits);
    lamp.direction = link.ray.direction;
    job->host->shine(job, volley->light, &lamp);
    link.ray.count = lamp.count;
    link.ray.moment = lamp.moment;
    for (size_t i = 0; i < lamp.count; i++) {
        sheaf_vec3 emitted = vec3_scale(vec3_at(&lamp.value, i), sheaf_ratio(1, lamp.position_density[i]));
        vec3_put(&deposits.value, i, vec3_mul(vec3_at(&link.value, i), emitted));
        vec3_put(&link.ray.origin, i, vec3_all(0));
        link.ray.medium[i] = job->scene->camera->medium;
        sheaf_ray_aim(&link.ray, i,
                      sheaf_off_light(job->scene, &job->scene->lights[volley->light[i]],
                                      vec3_at(&lamp.position, i), vec3_at(&lamp.normal, i),
                                      vec3_at(&lamp.direction, i)));
    }
    job->host->attenuate(job, &link.ray, &deposits.value);
    if (job->mixed)
        weigh_lamps(volley, &lamp.direction, &deposits.value);
    job->host->deposit(job, &deposits);
}

static void weigh_surfaces(const Volley *volley, const sheaf_walk *walk, sheaf_link *link) {
    sheaf_ends ends;
    ends.count = walk->ray.count;
    for (size_t i = 0; i < ends.count; i++) {
        sheaf_vec3 position = vec3_at(&walk->vertex.position, i);
        describe_light(volley, walk->lane[i], !vec3_is_zero(vec3_at(&link->value, i)), &ends, i);
        ends.at_eye.event[i] = ends.at_light.event[i] = SHEAF_ROUGH;
        vec3_put(&ends.at_eye.direction, i, vec3_unit(position));
        ends.at_eye.distance[i] = vec3_length(position);
        ends.at_eye.density[i] = link->density[i];
        vec3_put(&ends.at_light.direction, i, vec3_at(&walk->ray.direction, i));
        ends.at_light.distance[i] = walk->travelled[i] + walk->vertex.distance[i];
        ends.at_light.density[i] = link->reverse[i];
        if (walk->depth[i])
            sheaf_end_copy(&ends.at_light, i, &walk->first, walk->lane[i]);
    }
    volley->job->host->weigh(volley->job, &ends, &link->value);
}

void connect_surfaces(const Volley *volley, const sheaf_walk *walk) {
    sheaf_job *job = volley->job;
    SHEAF_ALIGNED float flux[SHEAF_BATCH];
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool wanted = !!(walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH) &
                      sheaf_owns_via(job->own, walk->state[i], SHEAF_ROUGH, SHEAF_EYE) &
                      sheaf_counts_depth(job->scene, walk->depth[i] + 1);
        flux[i] = (float)wanted * volley->flux[walk->lane[i]];
        any |= wanted;
    }
    if (!any)
        return;
    sheaf_link link;
    sheaf_deposits deposits;
    SHEAF_LANES(i, walk->ray.count)
        vec3_put(&link.value, i,
                 vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i)),
                            flux[i]));
    project(job->scene, walk->ray.count, &walk->vertex.position, &link, &deposits);
    job->host->bend(job, walk, &walk->vertex, &link);
    job->host->attenuate(job, &link.ray, &link.value);
    if (job->mixed)
        weigh_surfaces(volley, walk, &link);
    deposits.value = link.value;
    job->host->deposit(job, &deposits);
}
