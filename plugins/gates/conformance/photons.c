/* It follows light paths as the lights emit them, and connects one point of each stretch of fog, and each
 * rough surface, to the eye. */
#include <sheaf/walk.h>

#include "oracle.h"

static void emit_photons(sheaf_job *job, sheaf_walk *walk, uint32_t first, uint32_t count, float *flux) {
    sheaf_emission lamp = {.count = count};
    SHEAF_ALIGNED float choice[SHEAF_BATCH];
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    for (uint32_t dimension = 0; dimension < 2; dimension++) {
        for (uint32_t i = 0; i < count; i++) {
            sheaf_pair u = sheaf_random(job->stream, first + i, dimension);
            lamp.u[0][i] = u.x;
            lamp.u[1][i] = u.y;
            choice[i] = sheaf_random(job->stream, first + i, 2).x;
        }
        job->host->pick(job, count, choice, light);
        (dimension ? job->host->emit : job->host->place)(job, light, &lamp);
    }
    for (uint32_t i = 0; i < count; i++) {
        sheaf_vec3 value = vec3_at(&lamp.value, i);
        flux[i] = sheaf_ratio(vec3_largest(value), lamp.position_density[i] * lamp.direction_density[i]);
        vec3_put(&walk->throughput, i, vec3_scale(value, sheaf_ratio(1, vec3_largest(value))));
        walk->stream[i] = job->stream;
        walk->index[i] = first + i;
    }
    walk->wanted = SHEAF_ANY_FOG | SHEAF_BIT(SHEAF_ROUGH);
    job->host->launch(job, walk, light, &lamp);
}

/* `arriving` is the share of each lane's throughput that is scattered at its vertex. */
static void connect(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at,
                    const sheaf_vec3s *arriving, const float *flux) {
    const sheaf_scene *scene = job->scene;
    sheaf_link link = {0};
    sheaf_deposits deposits = {.count = walk->ray.count};
    for (size_t i = 0; i < walk->ray.count; i++) {
        sheaf_vec3 position = vec3_at(&at->position, i);
        sheaf_vec3 image = mat3_apply(&scene->camera->to_image, position);
        float distance = vec3_length(position);
        uint32_t fog = distance < scene->near_distance ? SHEAF_NEAR_FOG : SHEAF_FOG;
        if (!(at->lobes[i] & SHEAF_LOBE_ROUGH) || !sheaf_counts_depth(scene, walk->depth[i] + 1) ||
            !sheaf_owns_via(job->own, walk->state[i], at->shape[i] == SHEAF_NONE ? fog : SHEAF_ROUGH,
                            SHEAF_EYE) ||
            !(image.z > 0) || !sheaf_window_holds(sheaf_view(scene), image.x / image.z, image.y / image.z))
            continue;
        deposits.x[i] = image.x / image.z;
        deposits.y[i] = image.y / image.z;
        link.ray.length[i] = distance;
        vec3_put(&link.ray.direction, i, vec3_scale(position, -1 / distance));
        float pixels = scene->camera->pixels_per_steradian * distance / image.z / image.z / image.z;
        sheaf_vec3 light = vec3_mul(vec3_at(&walk->throughput, i), vec3_at(arriving, i));
        vec3_put(&link.value, i, vec3_scale(light, flux[walk->lane[i]] * pixels));
    }
    job->host->bend(job, walk, at, &link);
    job->host->attenuate(job, &link.ray, &link.value);
    deposits.value = link.value;
    job->host->deposit(job, &deposits);
}

/* The point is uniform in the angle at the eye, which cancels the inverse square of its distance. */
static void connect_fog(sheaf_job *job, const sheaf_walk *walk, const float *flux) {
    sheaf_flight flight = walk->flight;
    sheaf_vertices at = walk->vertex;
    float weight[SHEAF_BATCH];
    for (size_t i = 0; i < walk->ray.count; i++) {
        sheaf_vec3 origin = vec3_at(&walk->ray.origin, i);
        sheaf_vec3 direction = vec3_at(&walk->ray.direction, i);
        float closest = -vec3_dot(origin, direction);
        float miss = vec3_length(vec3_across(origin, direction)) + 1e-4F * vec3_length(origin);
        float from = atan2f(-closest, miss);
        float span = atan2f(walk->vertex.distance[i] - closest, miss) - from;
        float along = miss * tanf(from + span * sheaf_walk_random(walk, i, 0).x);
        bool fog = walk->ray.medium[i] != SHEAF_NONE && miss > 0;
        flight.length[i] = fog ? sheaf_clamp(closest + along, 0, walk->vertex.distance[i]) : 0;
        weight[i] = fog ? span * (miss + along * along / miss) : 0;
        at.lobes[i] = 0;
        sheaf_fog_vertex_if(fog, job->scene->material_count, &walk->ray, i, flight.length[i], &at);
    }
    job->host->transmit(job, walk->ray.medium, &flight);
    for (size_t i = 0; i < walk->ray.count; i++) {
        sheaf_vec3 scattered = vec3_mul(vec3_at(&flight.transmittance, i), vec3_at(&flight.scattering, i));
        vec3_put(&flight.scattering, i, vec3_scale(scattered, weight[i]));
    }
    connect(job, walk, &at, &flight.scattering, flux);
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    (void)self;
    sheaf_walk walk;
    float flux[SHEAF_BATCH];
    for (emit_photons(job, &walk, first, count, flux); walk.ray.count; job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        connect_fog(job, &walk, flux);
        connect(job, &walk, &walk.vertex, &walk.flight.transmittance, flux);
        job->host->land(job, &walk);
    }
}

const sheaf_walker photon_count = {sizeof(sheaf_walker), .shoot = shoot};
