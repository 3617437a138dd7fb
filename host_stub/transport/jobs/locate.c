/* The medium at the start of each camera ray. A lens, or the film of an orthographic camera, may reach out of
 * the eye's. */
#include "transport/worker.h"

enum { MOST_SURFACES = 1024 }; /* between the eye and a ray's origin */

bool may_straddle_media(const sheaf_scene *scene) {
    const sheaf_camera *camera = scene->camera;
    for (uint32_t k = 0; (sheaf_has_lens(camera) || camera->orthographic) && k < scene->shape_count; k++) {
        const sheaf_shape *shape = scene->shapes[k];
        if ((shape->inside != shape->outside || shape->overlap) &&
            fabsf(sheaf_depth(camera, shape->centre)) <= shape->radius * vec3_length(camera->to_image.row[2]))
            return true;
    }
    return false;
}

/* Takes each ray past its next surface on the way to its end. Returns whether any met one. */
static bool advance(sheaf_job *job, sheaf_rays *rays, const sheaf_vec3s *ends) {
    sheaf_vertices hits;
    intersect(job, rays, &hits);
    bool unfinished = false;
    for (size_t i = 0; i < rays->count; i++) {
        rays->length[i] = 0;
        if (hits.shape[i] == SHEAF_NONE)
            continue;
        sheaf_ray_leave(rays, i, &hits, vec3_at(&rays->direction, i));
        sheaf_ray_aim(rays, i, vec3_at(ends, i));
        unfinished = true;
    }
    return unfinished;
}

void locate(sheaf_job *job, sheaf_rays *rays) {
    if (!worker_of(job)->stage->straddles_media)
        return;
    sheaf_rays from_eye = *rays;
    SHEAF_LANES(i, rays->count) {
        vec3_put(&from_eye.origin, i, vec3_all(0));
        sheaf_ray_aim(&from_eye, i, vec3_at(&rays->origin, i));
    }
    for (unsigned crossed = 0; crossed < MOST_SURFACES && advance(job, &from_eye, &rays->origin);)
        crossed++;
    memcpy(rays->medium, from_eye.medium, sizeof rays->medium);
}
