/* What `path` needs to be mixed with other walkers. */
#include "path.h"

void weigh_in_mixture(const Tracer *tracer, sheaf_ends *ends, sheaf_vec3s *value) {
    const sheaf_walk *walk = &tracer->walk;
    ends->count = walk->ray.count;
    ends->moment = walk->ray.moment;
    ends->light_position = tracer->lamp.position;
    ends->light_normal = tracer->lamp.normal;
    ends->at_light.direction = tracer->lamp.direction;
    for (size_t i = 0; i < ends->count; i++) {
        ends->light[i] = vec3_is_zero(vec3_at(value, i)) ? SHEAF_NONE : tracer->light[i];
        const float span = ends->at_eye.span[i];
        if (walk->depth[i])
            sheaf_end_copy(&ends->at_eye, i, &walk->first, walk->lane[i]);
        if (walk->depth[i] == 1)
            ends->at_eye.span[i] = span;
    }
    tracer->job->host->weigh(tracer->job, ends, value);
}

void mixture_density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result) {
    const Path *path = self;
    sheaf_emission lamp;
    sheaf_shine_at_ends(job, ends, &lamp);
    const sheaf_end *end = &ends->at_light;
    SHEAF_LANES(i, ends->count) {
        bool has_area = !vec3_is_zero(vec3_at(&lamp.normal, i));
        float connection = lamp.position_density[i] * end->distance[i] * end->distance[i] /
                           (end->density[i] * sheaf_light_cosine(&lamp, i));
        connection *= eagerness(sheaf_is_fog(end->event[i]), end->distance[i], end->extinction[i]);
        result[i] = (end->density[i] > 0 ? connection : 0) + (has_area ? 1.0F : 0.0F);
    }
    for (size_t i = 0; path->glow_count && i < ends->count; i++)
        result[i] += ends->light[i] == SHEAF_NONE ? 0 : sheaf_ratio(1, path->lamps[ends->light[i]].chord);
    for (size_t i = 0; path->distant_count && i < ends->count; i++) {
        uint32_t event =
            ends->light[i] == SHEAF_NONE ? SHEAF_POINT_LIGHT : job->scene->lights[ends->light[i]].event;
        if (sheaf_is_distant(event))
            result[i] = sheaf_ratio(lamp.position_density[i] * lamp.direction_density[i], end->density[i]) +
                        (event == SHEAF_SKY_LIGHT ? 1.0F : 0.0F);
    }
}
