/* A few plain light paths, before anything is planned: how much of them does the eye see, and do they agree
 * with it about where the fog is? */
#include "transport/worker.h"

enum { BATCHES = 16, MOST_STEPS = 24 };

static const uint16_t NEXT[2][16] = {{0}, {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
static const uint16_t EVERYTHING[2] = {0, UINT16_MAX};

static void start(sheaf_job *job, uint32_t batch, sheaf_walk *walk) {
    sheaf_emission lamp = {.count = SHEAF_BATCH};
    int32_t light[SHEAF_BATCH];
    for (uint32_t dimension = 0; dimension < 2; dimension++) {
        for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
            walk->stream[i] = 0;
            walk->index[i] = batch * SHEAF_BATCH + i;
            sheaf_pair u = sheaf_random(0, walk->index[i], dimension);
            lamp.u[0][i] = u.x;
            lamp.u[1][i] = u.y;
            light[i] = choose(&worker_of(job)->stage->lights, sheaf_random(0, walk->index[i], 2).x);
            vec3_put(&walk->throughput, i, vec3_all(1));
        }
        (dimension ? emit : place)(job, light, &lamp);
    }
    const sheaf_extent *extent = &job->scene->extent;
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(0, walk->index[i], 0);
        if (sheaf_is_distant(job->scene->lights[light[i]].event))
            vec3_put(&lamp.position, i,
                     sheaf_in_disc(extent->view_centre, 2 * extent->view_radius, vec3_at(&lamp.direction, i),
                                   u.x, u.y));
    }
    walk->wanted = SHEAF_ANY_SCATTERING;
    launch(job, walk, light, &lamp);
}

/* Looks from the eye at a point of each ray. */
static void look(sheaf_job *job, const sheaf_walk *walk, Probe *probe) {
    const sheaf_camera *camera = job->scene->camera;
    const uint32_t count = walk->ray.count;
    sheaf_rays rays = {.count = count};
    sheaf_vec3s points;
    sheaf_vec3s seen;
    for (size_t i = 0; i < count; i++) {
        sheaf_vec3 origin = vec3_at(&walk->ray.origin, i);
        float in_vacuum = sheaf_walk_random(walk, i, DRAW_FLIGHT).x *
                          sheaf_min(walk->vertex.distance[i], 2 * vec3_length(origin));
        float distance = walk->flight.extinction[i] > 0 ? walk->flight.distance[i] : in_vacuum;
        sheaf_vec3 point = vec3_step(origin, vec3_at(&walk->ray.direction, i), distance);
        sheaf_pair lens = sheaf_lens_point(camera, sheaf_walk_random(walk, i, 0));
        sheaf_sight sight = sheaf_project(camera, sheaf_view(job->scene), lens, point);
        vec3_put(&points, i, point);
        vec3_put(&seen, i, vec3_all(sight.importance > 0 ? 1.0F : 0.0F));
        vec3_put(&rays.origin, i, vec3_sub(point, sight.line));
        sheaf_ray_aim(&rays, i, point);
        rays.medium[i] = camera->medium;
    }
    locate(job, &rays);
    attenuate(job, &rays, &seen);

    for (size_t i = 0; i < count; i++) {
        float transmittance = vec3_mean(vec3_at(&seen, i));
        probe->rays++;
        probe->seen += transmittance;
        probe->seen_in_fog += walk->ray.medium[i] == SHEAF_NONE ? 0 : transmittance;
        if (transmittance > 0 && rays.medium[i] != walk->ray.medium[i]) {
            probe->disputed += transmittance;
            probe->place = vec3_at(&points, i);
            probe->from_eye = rays.medium[i];
            probe->from_light = walk->ray.medium[i];
        }
    }
}

static void probe_outskirts(sheaf_job *job, Probe *probe) {
    bool lit = false;
    for (uint32_t k = 0; k < job->scene->light_count; k++)
        lit |= sheaf_is_distant(job->scene->lights[k].event);
    if (lit)
        probe->extent = extent_of(job);
    probe->open_sky = open_sky(job);
    bool clear = true;
    int32_t medium = lit || job->scene->backdrop_count ? outermost_medium(job, &clear) : SHEAF_NONE;
    probe->smothering = clear ? SHEAF_NONE : medium;
}

Probe probe(const Stage *stage) {
    g_autoptr(GHashTable) faults = g_hash_table_new(NULL, NULL);
    sheaf_ownership own = {NEXT, EVERYTHING, EVERYTHING};
    sheaf_scene scene = *stage->scene;
    Worker worker = {.job = {.scene = &scene, .own = &own}, .stage = stage, .faults = faults};
    Probe found = {.view_distance = view_distance(&worker.job)};
    probe_outskirts(&worker.job, &found);
    scene.extent = found.extent;
    for (uint32_t batch = 0; stage->scene->light_count && stage->scene->medium_count && batch < BATCHES;
         batch++) {
        sheaf_walk walk;
        for (start(&worker.job, batch, &walk); walk.ray.count && walk.step < MOST_STEPS;
             turn(&worker.job, &walk)) {
            trace(&worker.job, &walk);
            look(&worker.job, &walk, &found);
            land(&worker.job, &walk);
        }
    }
    return found;
}
