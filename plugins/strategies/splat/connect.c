/* Points of light paths that the eye sees: on the lamp itself, on rough surfaces, and now and then in fog. */
#include "splat.h"

/* Points on their way into the image. */
typedef struct SHEAF_ALIGNED {
    sheaf_link link;
    sheaf_deposits deposits;
    SHEAF_ALIGNED sheaf_pair lens[SHEAF_BATCH];
    sheaf_vec3s line; /* of sight */
} Sights;

/* The link's value comes in as a factor of the light that each point sends to the eye per steradian, and
 * leaves as that factor of a pixel's value. */
static void project(const sheaf_scene *scene, Outlook outlook, uint32_t count, const sheaf_vec3s *points,
                    Sights *sights) {
    const sheaf_camera camera = *scene->camera;
    sheaf_link *link = &sights->link;
    sights->deposits.count = count;
    SHEAF_LANES(i, count) {
        sheaf_sight sight = sheaf_project(&camera, outlook.window, sights->lens[i],
                                          mirrored_point(&outlook, vec3_at(points, i)));
        float distance = link->ray.length[i] = vec3_length(sight.line);
        sights->deposits.x[i] = sight.x;
        sights->deposits.y[i] = sight.y;
        vec3_put(&sights->line, i, sight.line);
        vec3_put(&link->ray.direction, i,
                 vec3_scale(mirrored_direction(&outlook, sight.line), sheaf_ratio(-1, distance)));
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

static void weigh_lamps(const Volley *volley, const sheaf_vec3s *to_eye, Sights *sights) {
    sheaf_vec3s *value = &sights->deposits.value;
    sheaf_ends ends = {.count = volley->lamp.count};
    for (size_t i = 0; i < ends.count; i++) {
        describe_light(volley, i, !vec3_is_zero(vec3_at(value, i)), &ends, i);
        ends.at_light.event[i] = SHEAF_EYE;
        ends.at_eye.event[i] = SHEAF_AREA_LIGHT;
        vec3_put(&ends.at_light.direction, i, vec3_at(to_eye, i));
        vec3_put(&ends.at_eye.direction, i, vec3_neg(vec3_at(to_eye, i)));
        ends.at_light.distance[i] = ends.at_eye.distance[i] = vec3_length(vec3_at(&sights->line, i));
    }
    volley->job->host->weigh(volley->job, &ends, value);
}

void connect_lamps(const Volley *volley) {
    sheaf_job *job = volley->job;
    if (!sheaf_owns_via(job->own, SHEAF_START, SHEAF_AREA_LIGHT, SHEAF_EYE) ||
        !sheaf_counts_depth(job->scene, 0))
        return;
    sheaf_emission lamp = volley->lamp;
    Sights sights = {0};
    sheaf_link *link = &sights.link;
    memcpy(sights.lens, volley->lens, sizeof sights.lens);
    for (size_t i = 0; i < lamp.count; i++)
        vec3_put(&link->value, i,
                 vec3_all(job->scene->lights[volley->light[i]].event == SHEAF_AREA_LIGHT &&
                                  !job->scene->lights[volley->light[i]].unseen
                              ? 1.0F
                              : 0.0F));
    project(job->scene, plain_outlook(job->scene), lamp.count, &lamp.position, &sights);
    lamp.direction = link->ray.direction;
    job->host->shine(job, volley->light, &lamp);
    link->ray.count = lamp.count;
    link->ray.moment = lamp.moment;
    for (size_t i = 0; i < lamp.count; i++) {
        sheaf_vec3 emitted = vec3_scale(vec3_at(&lamp.value, i),
                                        sheaf_ratio(volley->lots.weight[i], lamp.position_density[i]));
        vec3_put(&sights.deposits.value, i, vec3_mul(vec3_at(&link->value, i), emitted));
        vec3_put(&link->ray.origin, i, vec3_sub(vec3_at(&lamp.position, i), vec3_at(&sights.line, i)));
        link->ray.medium[i] = job->scene->camera->medium;
        sheaf_ray_aim(&link->ray, i,
                      sheaf_off_light(job->scene, &job->scene->lights[volley->light[i]],
                                      vec3_at(&lamp.position, i), vec3_at(&lamp.normal, i),
                                      vec3_at(&lamp.direction, i)));
    }
    job->host->locate(job, &link->ray);
    job->host->attenuate(job, &link->ray, &sights.deposits.value);
    if (job->mixed)
        weigh_lamps(volley, &lamp.direction, &sights);
    job->host->deposit(job, &sights.deposits);
}

static void weigh_vertices(const Volley *volley, const sheaf_walk *walk, const sheaf_vertices *at,
                           Sights *sights) {
    sheaf_link *link = &sights->link;
    sheaf_ends ends;
    ends.count = walk->ray.count;
    SHEAF_LANES(i, ends.count) {
        ends.at_eye.event[i] = ends.at_light.event[i] = at->shape[i] == SHEAF_NONE ? SHEAF_FOG : SHEAF_ROUGH;
        ends.at_eye.extinction[i] = ends.at_light.extinction[i] = walk->flight.extinction[i];
        vec3_put(&ends.at_eye.direction, i, vec3_unit(vec3_at(&sights->line, i)));
        ends.at_eye.distance[i] = vec3_length(vec3_at(&sights->line, i));
        ends.at_eye.density[i] = link->density[i];
        ends.at_eye.span[i] = walk->depth[i] ? sheaf_span(walk->travelled[i] + at->distance[i],
                                                          walk->density[i], link->reverse[i])
                                             : 0;
        vec3_put(&ends.at_eye.onward, i, vec3_neg(vec3_at(&walk->ray.direction, i)));
        vec3_put(&ends.at_light.direction, i, vec3_at(&walk->ray.direction, i));
        ends.at_light.distance[i] = walk->travelled[i] + at->distance[i];
        ends.at_light.density[i] = link->reverse[i];
    }
    for (size_t i = 0; i < ends.count; i++) {
        describe_light(volley, walk->lane[i], !vec3_is_zero(vec3_at(&link->value, i)), &ends, i);
        if (walk->depth[i])
            sheaf_end_copy(&ends.at_light, i, &walk->first, walk->lane[i]);
    }
    volley->job->host->weigh(volley->job, &ends, &link->value);
}

/* The link leaves each vertex, clear of its surface, but the ray goes the other way. */
static void look_in_mirror(sheaf_job *job, const Outlook *outlook, const sheaf_vertices *at, Sights *sights) {
    sheaf_rays *rays = &sights->link.ray;
    SHEAF_ALIGNED int32_t mirror[SHEAF_BATCH];
    SHEAF_LANES(i, rays->count) {
        sheaf_vec3 end = mirrored_point(outlook, vec3_at(&rays->origin, i));
        vec3_put(&rays->origin, i,
                 vec3_sub(mirrored_point(outlook, vec3_at(&at->position, i)), vec3_at(&sights->line, i)));
        sheaf_ray_aim(rays, i, end);
        rays->medium[i] = job->scene->camera->medium;
        mirror[i] = outlook->mirror;
    }
    job->host->locate(job, rays);
    attenuate_by_mirrors(job, mirror, rays, &sights->link.value);
}

/* `arriving` is the share of each lane's throughput that is scattered at its vertex. */
static void connect(const Volley *volley, const Outlook *outlook, const sheaf_walk *walk,
                    const sheaf_vertices *at, const sheaf_vec3s *arriving, const bool *chosen) {
    sheaf_job *job = volley->job;
    Sights sights;
    sheaf_link *link = &sights.link;
    SHEAF_ALIGNED float flux[SHEAF_BATCH];
    for (size_t i = 0; i < walk->ray.count; i++) {
        flux[i] = (float)chosen[i] * outlook->weight * volley->flux[walk->lane[i]];
        sights.lens[i] = volley->lens[walk->lane[i]];
    }
    SHEAF_LANES(i, walk->ray.count)
        vec3_put(&link->value, i,
                 vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), vec3_at(arriving, i)), flux[i]));
    project(job->scene, *outlook, walk->ray.count, &at->position, &sights);
    job->host->bend(job, walk, at, link);
    if (outlook->mirror == SHEAF_NONE)
        job->host->attenuate(job, &link->ray, &link->value);
    else
        look_in_mirror(job, outlook, at, &sights);
    if (job->mixed)
        weigh_vertices(volley, walk, at, &sights);
    sights.deposits.value = link->value;
    for (size_t i = 0; i < walk->ray.count; i++)
        credit_light(job, volley->lots.tag[walk->lane[i]],
                     (sheaf_pair){sights.deposits.x[i], sights.deposits.y[i]}, vec3_at(&link->value, i), 1);
    job->host->deposit(job, &sights.deposits);
}

void connect_surfaces(const Volley *volley, const Outlook *outlook, const sheaf_walk *walk) {
    const sheaf_job *job = volley->job;
    bool chosen[SHEAF_BATCH];
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        chosen[i] =
            !!(walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH) & owns_sight(job, outlook, walk, i, SHEAF_ROUGH);
        any |= chosen[i];
    }
    if (any)
        connect(volley, outlook, walk, &walk->vertex, &walk->flight.transmittance, chosen);
}

void connect_fog(const Volley *volley, const Outlook *outlook, const sheaf_walk *walk, const bool *chosen) {
    const uint32_t material_count = volley->job->scene->material_count;
    sheaf_vertices at = {0};
    SHEAF_LANES(i, walk->ray.count)
        sheaf_fog_vertex_if(true, material_count, &walk->ray, i, walk->flight.distance[i], &at);
    connect(volley, outlook, walk, &at, &walk->flight.scattering, chosen);
}
