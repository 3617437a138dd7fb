/* splat: exact beam splatting.
 *
 * It follows light paths of any length. Each stretch in fog is projected into the image and integrated along
 * its line, pixel by pixel, with no kernel; each rough surface on the way is connected to the eye. It cannot
 * find anything that is seen through glass or in a mirror. */
#include "splat.h"

#include <stdlib.h>

static bool init(void *self, const sheaf_setup *setup) {
    Splat *splat = self;
    const sheaf_scene *scene = setup->scene;
    splat->fogs = calloc(scene->medium_count + 1, sizeof *splat->fogs);
    if (!splat->fogs || !find_targets(splat, scene))
        return setup->refuse(setup, "out of memory");
    for (uint32_t k = 0; k < scene->medium_count; k++)
        splat->fogs[k] = *(const sheaf_homogeneous *)sheaf_trait(&scene->media[k], SHEAF_TRAIT_HOMOGENEOUS);
    return true;
}

static void destroy(void *self) {
    Splat *splat = self;
    free(splat->fogs);
    free(splat->on_target);
}

static void weigh_surfaces(const Volley *volley, const sheaf_walk *walk, sheaf_link *link) {
    sheaf_ends ends;
    ends.count = walk->ray.count;
    ends.moment = walk->ray.moment;
    for (size_t i = 0; i < ends.count; i++) {
        size_t lane = walk->lane[i];
        sheaf_vec3 position = vec3_at(&walk->vertex.position, i);
        ends.light[i] = vec3_is_zero(vec3_at(&link->value, i)) ? SHEAF_NONE : volley->light[lane];
        vec3_put(&ends.light_position, i, vec3_at(&volley->lamp.position, lane));
        vec3_put(&ends.light_normal, i, vec3_at(&volley->lamp.normal, lane));
        ends.at_eye.event[i] = ends.at_light.event[i] = SHEAF_ROUGH;
        vec3_put(&ends.at_eye.direction, i, vec3_unit(position));
        ends.at_eye.distance[i] = vec3_length(position);
        ends.at_eye.density[i] = link->density[i];
        vec3_put(&ends.at_light.direction, i, vec3_at(&walk->ray.direction, i));
        ends.at_light.distance[i] = walk->travelled[i] + walk->vertex.distance[i];
        ends.at_light.density[i] = link->reverse[i];
        if (walk->depth[i])
            sheaf_end_copy(&ends.at_light, i, &walk->first, lane);
    }
    volley->job->host->weigh(volley->job, &ends, &link->value);
}

static void connect_surfaces(const Volley *volley, const sheaf_walk *walk) {
    sheaf_job *job = volley->job;
    SHEAF_ALIGNED float flux[SHEAF_BATCH];
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool wanted = walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH &&
                      sheaf_owns_via(job->own, walk->state[i], SHEAF_ROUGH, SHEAF_EYE) &&
                      sheaf_counts_depth(job->scene, walk->depth[i] + 1);
        flux[i] = wanted ? volley->flux[walk->lane[i]] : 0;
        any |= wanted;
    }
    if (!any)
        return;
    const sheaf_camera camera = *job->scene->camera;
    const sheaf_window view = sheaf_view(job->scene);
    sheaf_link link;
    sheaf_deposits deposits;
    deposits.count = walk->ray.count;
    SHEAF_LANES(i, deposits.count) {
        sheaf_vec3 position = vec3_at(&walk->vertex.position, i);
        sheaf_vec3 image = mat3_apply(&camera.to_image, position);
        float distance = link.ray.length[i] = vec3_length(position);
        float nearness = 1 / image.z;
        deposits.x[i] = image.x * nearness;
        deposits.y[i] = image.y * nearness;
        vec3_put(&link.ray.direction, i, vec3_scale(position, -1 / distance));
        float importance = camera.pixels_per_steradian * (distance * nearness) * nearness * nearness;
        sheaf_vec3 arriving =
            vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i));
        bool seen = (image.z > 0) & sheaf_window_holds(view, deposits.x[i], deposits.y[i]);
        vec3_put(&link.value, i, vec3_if(seen, vec3_scale(arriving, flux[i] * importance)));
    }
    job->host->bend(job, walk, &walk->vertex, &link);
    job->host->attenuate(job, &link.ray, &link.value);
    if (job->mixed)
        weigh_surfaces(volley, walk, &link);
    deposits.value = link.value;
    job->host->deposit(job, &deposits);
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    Volley volley;
    sheaf_walk walk;
    volley.splat = self;
    volley.job = job;
    start_volley(&volley, &walk, first, count);
    walk.lured = true;
    while (walk.ray.count) {
        job->host->trace(job, &walk);
        keep_beams(&volley, &walk);
        connect_surfaces(&volley, &walk);
        memset(&walk.lure, 0, sizeof walk.lure); /* the eye */
        job->host->land(job, &walk);
        job->host->turn(job, &walk);
    }
}

static void density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result) {
    const sheaf_camera camera = *job->scene->camera;
    const sheaf_end *end = &ends->at_eye;
    sheaf_emission lamp;
    sheaf_shine_at_ends(job, ends, &lamp);
    emission_density(self, job, ends->light, &lamp, result);
    SHEAF_LANES(i, ends->count) {
        sheaf_vec3 sight = mat3_apply(&camera.to_image, vec3_at(&end->direction, i));
        sheaf_vec3 line = vec3_cross(sight, mat3_apply(&camera.to_image, vec3_at(&end->onward, i)));
        /* A beam has a sample in every column, where a walk would stop once in a free path. */
        float in_fog = sheaf_max(fabsf(line.x), fabsf(line.y)) / end->extinction[i];
        float on_surface = end->event[i] == SHEAF_ROUGH ? end->distance[i] * sight.z * sight.z : 0;
        float at_eye = (sheaf_is_fog(end->event[i]) ? in_fog : on_surface) * end->distance[i] * sight.z;
        float at_light = lamp.position_density[i] * result[i] / sheaf_light_cosine(&lamp, i);
        result[i] = at_eye > 0 ? at_light * at_eye / (camera.pixels_per_steradian * end->density[i]) : 0;
    }
}

static const sheaf_claim claims[] = {
    {"L S+ O E", 90, "caustics in fog"},
    {"L S+ D E", 90, "caustics on surfaces"},
    {"L S+ [DV] .* V E", 60, "fog lit by caustics"},
    {"L S+ [DV] .* D E", 60, "surfaces lit by caustics"},
    {"L S+ N E", 50, "caustics in near fog"},
    {"L V E", 50, "direct light in fog"},
    {"L [DV] .* V E", 50, "indirect light in fog"},
    {"L .* D E", 30, "other light on surfaces"},
    {0},
};

static const sheaf_plugin splat = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "splat",
    .help = "light paths, with each beam integrated exactly across the image",
    .instance_size = sizeof(Splat),
    .init = init,
    .destroy = destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_HOMOGENEOUS,
            .automatic = true,
            .claims = claims,
            .walker =
                &(const sheaf_walker){
                    .size = sizeof(sheaf_walker),
                    .shoot = shoot,
                    .draw = draw,
                    .density = density,
                    .survey = survey,
                    .note_planes = NOTE_PLANES,
                },
        },
};

SHEAF_PLUGINS(&splat);
