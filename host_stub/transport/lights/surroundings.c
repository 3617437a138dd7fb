/* The medium around each light. Scenes often leave a lamp in a box of fog untagged, which a camera walk never
 * notices. Light paths must start in the medium that camera walks find there, so the geometry is asked. */
#include <sheaf/maths/sampling.h>

#include "transport/worker.h"

enum {
    MOST_PANES = 4,
    MOST_SURFACES = 1024, /* between a point of a light and the eye */
    TO_EYE = 0,           /* the lane of the ray to the eye */
    LANDSLIDE = 10,       /* by this factor another medium must outvote the declared one */
};

static void cast_from(sheaf_job *job, int32_t index, sheaf_rays *rays) {
    const sheaf_source *source = &job->scene->lights[index];
    sheaf_emission lamp = {.count = SHEAF_BATCH};
    int32_t light[SHEAF_BATCH];
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(0, i, 0);
        lamp.u[0][i] = u.x;
        lamp.u[1][i] = u.y;
        light[i] = index;
    }
    place(job, light, &lamp);
    *rays = (sheaf_rays){.count = SHEAF_BATCH};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(0, i, 1);
        sheaf_vec3 position = vec3_at(&lamp.position, i);
        sheaf_vec3 direction =
            i == TO_EYE ? vec3_neg(position) : sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y);
        vec3_put(&rays->origin, i,
                 sheaf_off_light(job->scene, source, position, vec3_at(&lamp.normal, i), direction));
        vec3_put(&rays->direction, i, direction);
        rays->length[i] = SHEAF_FAR;
    }
    sheaf_ray_aim(rays, TO_EYE, vec3_all(0));
}

static int32_t medium_before(const sheaf_vertices *hits, size_t i, sheaf_vec3 direction) {
    return vec3_dot(direction, vec3_at(&hits->normal, i)) < 0 ? hits->outside[i] : hits->inside[i];
}

/* Each ray votes for the medium on its side of the first boundary that it meets. Vacuum has slot 0. */
static void vote(sheaf_job *job, sheaf_rays *rays, unsigned *votes) {
    for (int pane = 0; pane < MOST_PANES; pane++) {
        sheaf_vertices hits;
        intersect(job, rays, &hits);
        for (size_t i = 0; i < rays->count; i++) {
            sheaf_vec3 direction = vec3_at(&rays->direction, i);
            bool boundary = hits.inside[i] != hits.outside[i];
            if (boundary)
                votes[1 + medium_before(&hits, i, direction)]++;
            else if (i == TO_EYE && hits.shape[i] == SHEAF_NONE && rays->length[i] > 0)
                votes[1 + job->scene->camera->medium]++;
            sheaf_ray_leave(rays, i, &hits, direction);
            if (boundary || hits.lobes[i] != SHEAF_LOBE_PASS)
                rays->length[i] = 0;
            else if (i == TO_EYE)
                sheaf_ray_aim(rays, i, vec3_all(0));
        }
    }
}

int32_t medium_around(sheaf_job *job, int32_t light) {
    const sheaf_scene *scene = job->scene;
    int32_t declared = scene->lights[light].medium;
    if (!scene->medium_count)
        return declared;
    if (sheaf_is_distant(scene->lights[light].event))
        return outermost_medium(job, &(bool){0});
    g_autofree unsigned *votes = g_new0(unsigned, scene->medium_count + 1);
    sheaf_rays rays;
    cast_from(job, light, &rays);
    vote(job, &rays, votes);
    int32_t medium = declared;
    for (int32_t other = SHEAF_NONE; other < (int32_t)scene->medium_count; other++)
        medium = votes[1 + other] > votes[1 + medium] ? other : medium;
    return votes[1 + medium] > LANDSLIDE * votes[1 + declared] ? medium : declared;
}

/* Takes each ray past its next surface on the way to the eye. One that meets a boundary ends there, with the
 * medium that it came through. Returns whether any goes on. */
static bool seek_boundaries(sheaf_job *job, sheaf_rays *rays, int32_t *medium) {
    sheaf_vertices hits;
    intersect(job, rays, &hits);
    bool unfinished = false;
    for (size_t i = 0; i < rays->count; i++) {
        sheaf_vec3 direction = vec3_at(&rays->direction, i);
        rays->length[i] = 0;
        if (hits.inside[i] != hits.outside[i]) {
            medium[i] = medium_before(&hits, i, direction);
        } else if (hits.shape[i] != SHEAF_NONE) {
            sheaf_ray_leave(rays, i, &hits, direction);
            sheaf_ray_aim(rays, i, vec3_all(0));
            unfinished = true;
        }
    }
    return unfinished;
}

void find_media(sheaf_job *job, sheaf_rays *rays, int32_t *medium) {
    for (size_t i = 0; i < rays->count; i++) {
        if (rays->length[i] == 0)
            continue;
        sheaf_ray_aim(rays, i, vec3_all(0));
        medium[i] = job->scene->camera->medium;
    }
    for (unsigned crossed = 0; crossed < MOST_SURFACES && seek_boundaries(job, rays, medium);)
        crossed++;
}

void confine(sheaf_job *job, int32_t light, sheaf_emission *batch) {
    const sheaf_source *source = &job->scene->lights[light];
    if (!source->flame)
        return;
    sheaf_rays rays = {batch->count, .origin = batch->position};
    int32_t medium[SHEAF_BATCH] = {0};
    for (size_t i = 0; i < batch->count; i++)
        rays.length[i] = vec3_is_zero(vec3_at(&batch->value, i)) ? 0 : 1;
    find_media(job, &rays, medium);
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->value, i, vec3_if(medium[i] == source->medium, vec3_at(&batch->value, i)));
}
