/* The straight legs of a record's light, with or without a flat mirror on the way. They are followed
 * backward, since the medium is known at the eye's end. */
#include "transport/members/queue.h"

void reflect_rows(const sheaf_scene *scene, const int32_t *mirror, uint32_t count, bool points,
                  sheaf_vec3s *rows) {
    for (size_t i = 0; i < count; i++) {
        const sheaf_mirror *plane = &scene->mirrors[mirror[i]];
        sheaf_dvec3 normal = vec3_widen_unit(plane->normal);
        sheaf_dvec3 vector = vec3_widen(vec3_at(rows, i));
        double height = dvec3_dot(dvec3_step(vector, vec3_widen(plane->point), points ? -1 : 0), normal);
        vec3_put(rows, i, dvec3_narrow(dvec3_step(vector, normal, -2 * height)));
    }
}

void rays_from_points(const sheaf_scene *scene, const Queue *queue, sheaf_rays *rays) {
    const sheaf_records *records = &queue->records;
    const uint32_t count = rays->count = records->crossing.count;
    rays->moment = records->segment.moment;
    SHEAF_LANES(k, count) {
        vec3_put(&rays->origin, k, dvec3_narrow(dvec3_at(&records->point, k)));
        rays->medium[k] = records->segment.medium[k];
    }
    if (queue->route.after)
        reflect_rows(scene, queue->record_sights.after, count, true, &rays->origin);
}

void shine_on_records(sheaf_job *job, Queue *queue, sheaf_emission *lamp, sheaf_vec3s *value) {
    sheaf_records *records = &queue->records;
    sheaf_segments *segment = &records->segment;
    const sheaf_dvec3s *emitted = by_balls(queue->route) ? &records->crossing.emitted : &records->arriving;
    const uint32_t count = lamp->count = records->crossing.count;
    lamp->moment = segment->moment;
    SHEAF_LANES(k, count) {
        vec3_put(&lamp->position, k, dvec3_narrow(dvec3_at(&records->crossing.light_position, k)));
        vec3_put(&lamp->normal, k, vec3_if(segment->lobe[k] < 0, vec3_at(&segment->axis, k)));
        vec3_put(&lamp->direction, k,
                 vec3_choose(records->spread[k] > 0, dvec3_narrow(dvec3_at(emitted, k)), vec3_of(0, 0, 1)));
    }
    if (queue->route.before) {
        reflect_rows(job->scene, queue->record_sights.before, count, true, &lamp->position);
        reflect_rows(job->scene, queue->record_sights.before, count, false, &lamp->normal);
        reflect_rows(job->scene, queue->record_sights.before, count, false, &lamp->direction);
    }
    shine(job, segment->light, lamp);
    SHEAF_LANES(k, count)
        vec3_put(value, k, vec3_mul(vec3_at(value, k), vec3_at(&lamp->value, k)));
    for (size_t k = 0; queue->gives & SHEAF_GIVES_LIGHT && k < count; k++)
        if (segment->light_density[k] == 0)
            segment->light_density[k] = lamp->position_density[k] * segment->light_chance[k] /
                                        job->scene->lights[segment->light[k]].probability;
}

/* Takes each ray to the plane of its mirror, and leaves it just in front of that. `plumb` points into it. */
static void approach_mirrors(const sheaf_scene *scene, const int32_t *mirror, const sheaf_vec3s *end,
                             sheaf_rays *rays, sheaf_rays *plumb, sheaf_vec3s *value) {
    for (size_t i = 0; i < rays->count; i++) {
        const sheaf_mirror *plane = &scene->mirrors[mirror[i]];
        float clearance = sheaf_clearance(scene->shapes[plane->shape]);
        sheaf_vec3 origin = vec3_at(&rays->origin, i);
        sheaf_vec3 normal =
            vec3_scale(plane->normal, copysignf(1, vec3_dot(vec3_sub(origin, plane->point), plane->normal)));
        float near = vec3_dot(vec3_sub(origin, plane->point), normal);
        float far = vec3_dot(vec3_sub(vec3_at(end, i), plane->point), normal);
        sheaf_vec3 span = vec3_across(vec3_sub(vec3_at(end, i), origin), normal);
        sheaf_vec3 point =
            vec3_step(vec3_step(origin, span, sheaf_ratio(near, near + far)), normal, clearance - near);
        bool lit = far > 0 && !vec3_is_zero(vec3_at(value, i));
        sheaf_ray_aim(rays, i, point);
        vec3_put(&plumb->origin, i, point);
        vec3_put(&plumb->direction, i, vec3_neg(normal));
        plumb->length[i] = lit ? 4 * clearance : 0;
    }
}

static void bounce_off_mirrors(sheaf_job *job, sheaf_rays *rays, const int32_t *mirror,
                               const sheaf_vec3s *end, sheaf_vec3s *value) {
    sheaf_rays plumb = *rays;
    sheaf_vertices hits;
    sheaf_scatter bounce = {rays->count, .moment = rays->moment};
    approach_mirrors(job->scene, mirror, end, rays, &plumb, value);
    intersect(job, &plumb, &hits);
    for (size_t i = 0; i < rays->count; i++) {
        hits.scatterer[i] |= -(int32_t)(hits.shape[i] != job->scene->mirrors[mirror[i]].shape);
        vec3_put(&bounce.back, i, vec3_neg(vec3_at(&rays->direction, i)));
    }
    bounce.position = hits.position;
    bounce.normal = hits.normal;
    SHEAF_LANES(i, worker_of(job)->stage->charted ? rays->count : 0)
        sheaf_chart_copy(&bounce, i, &hits, i);
    scatter_sample(job, hits.scatterer, &bounce);
    SHEAF_LANES(i, rays->count)
        vec3_put(value, i, vec3_mul(vec3_at(value, i), vec3_at(&bounce.value, i)));
    attenuate(job, rays, value);
    rays->origin = plumb.origin;
}

void follow_legs(sheaf_job *job, sheaf_rays *rays, const int32_t *mirror, const sheaf_vec3s *end,
                 sheaf_vec3s *value) {
    const uint32_t count = rays->count;
    if (mirror)
        bounce_off_mirrors(job, rays, mirror, end, value);
    SHEAF_LANES(i, count)
        sheaf_ray_aim(rays, i, vec3_at(end, i));
    attenuate(job, rays, value);
}

void reach_lights(sheaf_job *job, const Queue *queue, const sheaf_emission *lamp, sheaf_rays *rays,
                  sheaf_vec3s *value) {
    const sheaf_scene *scene = job->scene;
    const int32_t *light = queue->records.segment.light;
    const uint32_t count = rays->count;
    const sheaf_source *first = &scene->lights[light[0]];
    sheaf_vec3s end;
    if (!row_is_alike(light, count)) {
        for (size_t k = 0; k < count; k++)
            vec3_put(&end, k,
                     sheaf_off_light(scene, &scene->lights[light[k]], vec3_at(&lamp->position, k),
                                     vec3_at(&lamp->normal, k), vec3_at(&lamp->direction, k)));
    } else if (first->shape == SHEAF_NONE) {
        SHEAF_LANES(k, count)
            vec3_put(&end, k, sheaf_off_point(vec3_at(&lamp->position, k), vec3_at(&lamp->direction, k)));
    } else {
        const float clearance = sheaf_clearance(scene->shapes[first->shape]);
        SHEAF_LANES(k, count)
            vec3_put(&end, k,
                     sheaf_off_surface(vec3_at(&lamp->position, k), vec3_at(&lamp->normal, k),
                                       vec3_at(&lamp->direction, k), clearance));
    }
    follow_legs(job, rays, queue->route.before ? queue->record_sights.before : NULL, &end, value);
}
