/* It follows light paths, and connects one point of each stretch of fog, and each
 * rough surface, to the eye. */
#include <sheaf/walk.h>

#include "oracle.h"

static const float AIMED = 0.75F; /* of the photons, when only caustics count */

/* Turns some photons toward the first ball, and gives all the density of that mixture. */
static void aim(sheaf_job *job, const int32_t *light, sheaf_emission *lamp, uint32_t first) {
    const sheaf_ball *ball = job->scene->balls;
    sheaf_vec3 axis[SHEAF_BATCH];
    float opening[SHEAF_BATCH];
    uint32_t count = lamp->count;
    for (uint32_t i = 0; i < count; i++) {
        sheaf_vec3 toward = vec3_sub(ball->centre, vec3_at(&lamp->position, i));
        float sine2 = ball->radius * ball->radius / vec3_dot(toward, toward);
        axis[i] = sine2 < 1 ? vec3_unit(toward) : vec3_of(0, 0, 1);
        opening[i] = sine2 < 1 ? sine2 / (1 + sqrtf(1 - sine2)) : 2;
        sheaf_pair u = sheaf_random(job->stream, first + i, 3);
        if (u.x < AIMED)
            vec3_put(&lamp->direction, i, sheaf_in_cone(axis[i], opening[i], u.x / AIMED, u.y));
    }
    job->host->shine(job, light, lamp);
    for (uint32_t i = 0; i < count; i++) {
        bool within = sheaf_opening(vec3_at(&lamp->direction, i), axis[i]) <= 1.0001F * opening[i];
        lamp->direction_density[i] *= 1 - AIMED;
        lamp->direction_density[i] += within ? AIMED / (2 * SHEAF_PI_F * opening[i]) : 0;
    }
}

/* A distant light's ray goes through the first ball, what is in view, or the whole scene, a third of the time
 * each. Returns the density of that, per area across it. */
static float draw_line(const sheaf_scene *scene, sheaf_pair u, sheaf_emission *lamp, size_t i) {
    const sheaf_extent *extent = &scene->extent;
    sheaf_ball view = {extent->view_centre, 2 * extent->view_radius};
    const sheaf_ball spheres[] = {scene->ball_count ? scene->balls[0] : view,
                                  view,
                                  {vec3_blend(extent->low, 0.5F, extent->high, 0.5F),
                                   vec3_length(vec3_sub(extent->high, extent->low)) / 2}};
    const size_t drawn = (size_t)(3.0 * u.x);
    sheaf_vec3 direction = vec3_at(&lamp->direction, i);
    sheaf_vec3 point = vec3_add(
        spheres[drawn].centre,
        sheaf_around(direction, 0, spheres[drawn].radius * sqrtf((float)(3.0 * u.x - (double)drawn)), u.y));
    vec3_put(&lamp->position, i, point);
    float density = 0;
    for (size_t k = 0; k < 3; k++)
        if (k == drawn ||
            vec3_length(vec3_across(vec3_sub(point, spheres[k].centre), direction)) < spheres[k].radius)
            density += 1 / (3 * SHEAF_PI_F * spheres[k].radius * spheres[k].radius);
    return density;
}

static bool only_caustics_count(const sheaf_job *job) {
    return !(job->own->ahead[sheaf_after(job->own, SHEAF_START, job->scene->lights->event)] &
             ~SHEAF_ANY_SPECULAR);
}

static void emit_photons(sheaf_job *job, sheaf_walk *walk, uint32_t first, uint32_t count, float *flux) {
    sheaf_emission lamp = {.count = count};
    SHEAF_ALIGNED float choice[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_LANES(i, count)
        choice[i] = sheaf_random(job->stream, first + i, 2).x;
    job->host->pick(job, count, choice, light);
    for (uint32_t dimension = 0; dimension < 2; dimension++) {
        SHEAF_LANES(i, count) {
            sheaf_pair u = sheaf_random(job->stream, first + i, dimension);
            lamp.u[0][i] = u.x;
            lamp.u[1][i] = u.y;
        }
        (dimension ? job->host->emit : job->host->place)(job, light, &lamp);
    }
    const bool open = job->scene->extent.view_radius > 0;
    if (!open && job->scene->ball_count && only_caustics_count(job))
        aim(job, light, &lamp, first);
    for (uint32_t i = 0; i < count; i++) {
        if (sheaf_is_distant(job->scene->lights[light[i]].event))
            lamp.position_density[i] *=
                draw_line(job->scene, sheaf_random(job->stream, first + i, 0), &lamp, i);
        sheaf_vec3 value = vec3_at(&lamp.value, i);
        flux[i] = sheaf_ratio(vec3_largest(value), lamp.position_density[i] * lamp.direction_density[i]);
        vec3_put(&walk->throughput, i, vec3_scale(value, sheaf_ratio(1, vec3_largest(value))));
        walk->stream[i] = job->stream;
        walk->index[i] = first + i;
    }
    walk->wanted = SHEAF_ANY_FOG | SHEAF_BIT(SHEAF_ROUGH);
    job->host->launch(job, walk, light, &lamp);
}

static sheaf_pair lens_of(const sheaf_scene *scene, const sheaf_walk *walk, size_t i) {
    return sheaf_lens_point(scene->camera, sheaf_walk_random(walk, i, 1));
}

/* `arriving` is the share of each lane's throughput that is scattered at its vertex. */
static void connect(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at,
                    const sheaf_vec3s *arriving, const float *flux) {
    const sheaf_scene *scene = job->scene;
    sheaf_link link = {0};
    sheaf_deposits deposits = {.count = walk->ray.count};
    for (size_t i = 0; i < walk->ray.count; i++) {
        sheaf_sight sight = sheaf_project(scene->camera, sheaf_view(scene), lens_of(scene, walk, i),
                                          vec3_at(&at->position, i));
        float distance = vec3_length(sight.line);
        uint32_t fog = distance < scene->near_distance ? SHEAF_NEAR_FOG : SHEAF_FOG;
        if (!(at->lobes[i] & SHEAF_LOBE_ROUGH) || !sheaf_counts_depth(scene, walk->depth[i] + 1) ||
            !sheaf_owns_via(job->own, walk->state[i], at->shape[i] == SHEAF_NONE ? fog : SHEAF_ROUGH,
                            SHEAF_EYE) ||
            !(sight.importance > 0))
            continue;
        deposits.x[i] = sight.x;
        deposits.y[i] = sight.y;
        link.ray.length[i] = distance;
        vec3_put(&link.ray.direction, i, vec3_scale(sight.line, -1 / distance));
        sheaf_vec3 light = vec3_mul(vec3_at(&walk->throughput, i), vec3_at(arriving, i));
        vec3_put(&link.value, i, vec3_scale(light, flux[walk->lane[i]] * sight.importance));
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
    float weight[SHEAF_BATCH] = {0};
    for (size_t i = 0; i < walk->ray.count; i++) {
        sheaf_vec3 origin = vec3_sub(vec3_at(&walk->ray.origin, i),
                                     sheaf_eye_at(job->scene->camera, lens_of(job->scene, walk, i)));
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

/* Parallel rays have no inverse square, so the walk's own point will do. */
static void connect_collisions(sheaf_job *job, const sheaf_walk *walk, const float *flux) {
    sheaf_vertices at = {0};
    for (size_t i = 0; i < walk->ray.count; i++)
        sheaf_fog_vertex_if(walk->ray.medium[i] != SHEAF_NONE, job->scene->material_count, &walk->ray, i,
                            walk->flight.distance[i], &at);
    connect(job, walk, &at, &walk->flight.scattering, flux);
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    (void)self;
    sheaf_walk walk;
    float flux[SHEAF_BATCH] = {0};
    for (emit_photons(job, &walk, first, count, flux); walk.ray.count; job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        (job->scene->camera->orthographic ? connect_collisions : connect_fog)(job, &walk, flux);
        connect(job, &walk, &walk.vertex, &walk.flight.transmittance, flux);
        job->host->land(job, &walk);
    }
}

const sheaf_walker photon_count = {sizeof(sheaf_walker), .shoot = shoot};
