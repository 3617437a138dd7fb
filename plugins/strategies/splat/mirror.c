#include "mirror.h"

static const double MIRROR_WORK = 15; /* nanoseconds a ray */

Outlook plain_outlook(const sheaf_scene *scene) {
    return (Outlook){SHEAF_NONE, .window = sheaf_view(scene), .weight = 1};
}

/* Holds the shape's box as every point of the lens sees it. It is empty if that is out of view. */
static sheaf_window window_around(const sheaf_scene *scene, const sheaf_shape *shape) {
    const sheaf_camera *camera = scene->camera;
    const sheaf_window view = sheaf_view(scene);
    sheaf_vec3 low = vec3_all(INFINITY), high = vec3_all(-INFINITY);
    uint32_t behind = 0;
    for (uint32_t k = 0; k < 8; k++) {
        const sheaf_vec3 corner = {(k & 1U ? shape->high : shape->low).x,
                                   (k & 2U ? shape->high : shape->low).y,
                                   (k & 4U ? shape->high : shape->low).z};
        const sheaf_sight sight = sheaf_project(camera, view, (sheaf_pair){0, 0}, corner);
        const float blur = fabsf(sight.nearness - camera->convergence);
        const sheaf_vec3 spread = {1 + camera->aperture.x * blur, 1 + camera->aperture.y * blur, 0};
        behind += !(sheaf_depth(camera, corner) > 0);
        low = vec3_min(low, vec3_sub(vec3_of(sight.x, sight.y, 0), spread));
        high = vec3_max(high, vec3_add(vec3_of(sight.x, sight.y, 0), spread));
    }
    if (behind)
        return behind < 8 ? view : (sheaf_window){0};
    return (sheaf_window){{sheaf_max(low.x, view.low.x), sheaf_max(low.y, view.low.y)},
                          {sheaf_min(high.x, view.high.x), sheaf_min(high.y, view.high.y)}};
}

static Outlook outlook_in(const sheaf_scene *scene, int32_t index) {
    const sheaf_mirror *mirror = &scene->mirrors[index];
    return (Outlook){index, mirror->normal, vec3_dot(mirror->point, mirror->normal), .weight = 1};
}

uint32_t find_outlooks(const sheaf_scene *scene, Outlook *outlooks) {
    uint32_t count = 0;
    for (int32_t k = 0; k < (int32_t)scene->mirror_count; k++) {
        Outlook outlook = outlook_in(scene, k);
        const sheaf_window window = outlook.window =
            window_around(scene, scene->shapes[scene->mirrors[k].shape]);
        if (!(window.low.x < window.high.x && window.low.y < window.high.y))
            continue;
        if (outlooks)
            outlooks[count] = outlook;
        count++;
    }
    return count;
}

void reflect_at_mirrors(sheaf_job *job, const int32_t *mirror, const sheaf_rays *rays,
                        const sheaf_vertices *hits, sheaf_vec3s *value) {
    sheaf_scatter scatter;
    SHEAF_ALIGNED int32_t scatterer[SHEAF_BATCH];
    const uint32_t stream = sheaf_branch(job->stream, job->pass);
    scatter.count = rays->count;
    scatter.from_light = false;
    scatter.moment = rays->moment;
    scatter.position = hits->position;
    scatter.normal = hits->shading;
    SHEAF_LANES(i, rays->count) {
        /* A layered material may choose among its lobes. */
        uint32_t bits = sheaf_branch(sheaf_branch(stream, sheaf_bits_of(hits->distance[i])),
                                     sheaf_bits_of(vec3_sum(vec3_at(&rays->direction, i))));
        for (uint32_t k = 0; k < 3; k++)
            scatter.u[k][i] = sheaf_uniform(sheaf_hash(bits + k));
        vec3_put(&scatter.back, i, vec3_neg(vec3_at(&rays->direction, i)));
        sheaf_chart_copy(&scatter, i, hits, i);
        scatterer[i] = hits->scatterer[i] | -(int32_t)(mirror[i] == SHEAF_NONE);
    }
    job->host->scatter(job, scatterer, &scatter);
    SHEAF_LANES(i, rays->count)
        vec3_put(value, i,
                 vec3_mul(vec3_at(value, i),
                          vec3_choose(mirror[i] == SHEAF_NONE, vec3_all(1), vec3_at(&scatter.value, i))));
}

/* Ends each ray just short of its mirror's plane. `onward` goes on from there, and `ends` are the points. */
static void stop_at_planes(const sheaf_scene *scene, const int32_t *mirror, sheaf_rays *rays,
                           sheaf_rays *onward, sheaf_vec3s *ends, sheaf_vec3s *value) {
    *onward = *rays;
    for (size_t i = 0; i < rays->count; i++) {
        const Outlook outlook = outlook_in(scene, mirror[i]);
        const sheaf_vec3 origin = vec3_at(&rays->origin, i), direction = vec3_at(&rays->direction, i);
        const float closing = vec3_dot(direction, outlook.normal);
        const float distance = (outlook.height - vec3_dot(origin, outlook.normal)) / closing;
        const float margin = sheaf_clearance(scene->shapes[scene->mirrors[mirror[i]].shape]) / fabsf(closing);
        const bool meets = distance > 0 && distance < rays->length[i];
        vec3_put(ends, i, mirrored_point(&outlook, vec3_step(origin, direction, rays->length[i])));
        vec3_put(value, i, vec3_if(meets, vec3_at(value, i)));
        rays->length[i] = meets ? sheaf_max(distance - margin, 0) : 0;
        vec3_put(&onward->origin, i, vec3_step(origin, direction, rays->length[i]));
    }
}

void attenuate_by_mirrors(sheaf_job *job, const int32_t *mirror, sheaf_rays *rays, sheaf_vec3s *value) {
    const sheaf_scene *scene = job->scene;
    sheaf_rays onward;
    sheaf_vec3s ends = {0};
    sheaf_vertices hits;
    SHEAF_ALIGNED int32_t met[SHEAF_BATCH] = {0};
    stop_at_planes(scene, mirror, rays, &onward, &ends, value);
    job->host->attenuate(job, rays, value);
    SHEAF_LANES(i, rays->count) {
        onward.length[i] = vec3_is_zero(vec3_at(value, i)) ? 0 : SHEAF_FAR;
        onward.medium[i] = rays->medium[i];
    }
    job->host->intersect(job, &onward, &hits);
    for (size_t i = 0; i < rays->count; i++) {
        const sheaf_mirror *plane = &scene->mirrors[mirror[i]];
        met[i] = hits.shape[i] == plane->shape ? mirror[i] : SHEAF_NONE;
        vec3_put(value, i, vec3_if(met[i] != SHEAF_NONE, vec3_at(value, i)));
        sheaf_ray_leave(rays, i, &hits, vec3_neg(vec3_at(&onward.direction, i))); /* to that side */
        sheaf_ray_aim(rays, i, vec3_at(&ends, i));
    }
    reflect_at_mirrors(job, met, &onward, &hits, value);
    job->host->attenuate(job, rays, value);
    job->work += MIRROR_WORK * rays->count;
}
