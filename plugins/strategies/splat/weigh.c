/* `splat` in a mixture of walkers. */
#include <sheaf/maths/optics.h>

#include "splat.h"

static const float VAST_SPAN =
    1e4F; /* times a squared length of the path: so large that rounding does not count */
static const double WEIGHT_WORK = 1; /* nanoseconds a sample */

/* The part of its density that the eye's end adds. It takes every point of a lens for the centre, which is
 * near enough. */
SHEAF_INLINE float eye_density(const sheaf_camera *camera, sheaf_vec3 direction, float distance,
                               sheaf_vec3 onward, float extinction, bool in_fog) {
    sheaf_vec3 sight = mat3_apply(&camera->to_image, direction);
    sheaf_vec3 line = vec3_cross(sight, mat3_apply(&camera->to_image, onward));
    float w = sheaf_by_camera(camera, vec3_scale(sight, distance), vec3_all(1)).z;
    /* A beam has a sample in every column, where a walk would stop once in a free path. One that an
     * orthographic camera sees end on has one at least. */
    float columns =
        sheaf_max(sheaf_max(fabsf(line.x), fabsf(line.y)) / extinction, (float)camera->orthographic);
    return (in_fog ? columns : w * sight.z) * w / camera->pixels_per_steradian;
}

void splat_density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result) {
    const sheaf_camera camera = *job->scene->camera;
    const sheaf_end *end = &ends->at_eye;
    ray_density(self, job, ends, result);
    SHEAF_LANES(i, ends->count) {
        float at_eye = eye_density(&camera, vec3_at(&end->direction, i), end->distance[i],
                                   vec3_at(&end->onward, i), end->extinction[i], sheaf_is_fog(end->event[i]));
        float turned = sheaf_ratio(at_eye, end->density[i]); /* 0 if the eye looks at glass */
        result[i] *= end->event[i] == SHEAF_AREA_LIGHT ? at_eye : turned;
    }
}

Provenance provenance_of(const Volley *volley, const sheaf_walk *walk, size_t i) {
    size_t lane = walk->lane[i];
    const sheaf_emission *lamp = &volley->lamp;
    Provenance provenance = {
        volley->light[lane],
        vec3_at(&lamp->position, lane),
        vec3_at(&lamp->normal, lane),
        vec3_at(&lamp->direction, lane),
        SHEAF_EYE,
        .beam_extinction = walk->flight.extinction[i],
        walk->ray.moment.wavelength[i],
        walk->ray.moment.time[i],
        walk->travelled[i],
        .rivalry = {-1, 0},
    };
    if (walk->depth[i] && volley->job->mixed) {
        provenance.turned = walk->density[i];
        provenance.event = walk->first.event[lane];
        provenance.distance = walk->first.distance[lane];
        provenance.density = walk->first.density[lane];
        provenance.extinction = walk->first.extinction[lane];
    }
    return provenance;
}

SHEAF_INLINE void put_light_end(sheaf_ends *ends, size_t k, const Provenance *from, uint32_t event,
                                float distance, float density) {
    const bool direct = from->event == SHEAF_EYE;
    ends->moment.wavelength[k] = from->wavelength;
    ends->moment.time[k] = from->time;
    ends->light[k] = from->light;
    vec3_put(&ends->light_position, k, from->position);
    vec3_put(&ends->light_normal, k, from->normal);
    vec3_put(&ends->at_light.direction, k, from->emitted);
    ends->at_light.event[k] = direct ? event : from->event;
    ends->at_light.distance[k] = direct ? from->travelled + distance : from->distance;
    ends->at_light.density[k] = direct ? density : from->density;
    ends->at_light.extinction[k] = direct ? from->beam_extinction : from->extinction;
}

void describe_light_end(sheaf_ends *ends, size_t k, const Provenance *from, uint32_t event, float distance,
                        float density) {
    put_light_end(ends, k, from, event, distance, density);
}

/* Once a beam has scattered, the other walkers' densities vary along it only with the span. */
void find_rivalries(const Volley *volley, const sheaf_walk *walk, const float *near, const float *far,
                    Provenance *from) {
    sheaf_job *job = volley->job;
    sheaf_ends ends = {walk->ray.count};
    SHEAF_ALIGNED float own[SHEAF_BATCH], level[SHEAF_BATCH], raised[SHEAF_BATCH];
    bool any = false;
    for (size_t i = 0; i < ends.count; i++) {
        ends.light[i] = SHEAF_NONE;
        if (!(near[i] < far[i]))
            continue;
        from[i] = provenance_of(volley, walk, i);
        ends.at_eye.event[i] = SHEAF_FOG;
        if (walk->depth[i])
            put_light_end(&ends, i, &from[i], SHEAF_FOG, 0, 0);
        any |= walk->depth[i] > 0;
    }
    if (!any || !job->host->rivals(job, &ends, level))
        return;
    SHEAF_LANES(i, ends.count) {
        const sheaf_vec3 origin = vec3_at(&walk->ray.origin, i);
        ends.at_eye.span[i] =
            VAST_SPAN * (vec3_dot(origin, origin) + job->scene->near_distance * job->scene->near_distance);
    }
    job->host->rivals(job, &ends, raised);
    ray_density(volley->targets, job, &ends, own);
    for (size_t i = 0; i < ends.count; i++)
        if (ends.light[i] != SHEAF_NONE && own[i] > 0 && ends.at_eye.span[i] > 0)
            from[i].rivalry =
                (sheaf_pair){level[i] / own[i], (raised[i] - level[i]) / ends.at_eye.span[i] / own[i]};
}

void weigh_run(sheaf_job *job, Run *run) {
    const Beam beam = *run->beam;
    const Provenance from = *(const Provenance *)(run->beam + 1);
    const float g = run->fog->g;
    const sheaf_camera camera = *job->scene->camera;
    sheaf_ends ends;
    sheaf_vec3s weight;
    ends.count = (uint32_t)run->count;
    SHEAF_LANES(k, ends.count) {
        const sheaf_vec3 sight =
            vec3_unit(sheaf_line_of_sight(&camera, vec3_step(beam.closest, beam.direction, run->t[k])));
        const float phase = ends.at_eye.density[k] =
            sheaf_henyey_greenstein(-vec3_dot(sight, beam.direction), g);
        const float span = ends.at_eye.span[k] =
            sheaf_span(from.travelled + run->t[k] - beam.start, from.turned, phase);
        const float own =
            eye_density(&camera, sight, run->distance[k], beam.direction, from.beam_extinction, true);
        vec3_put(&ends.at_eye.direction, k, sight);
        weight.x[k] = sheaf_ratio(own, own + phase * (from.rivalry.x + from.rivalry.y * span));
    }
    job->work += WEIGHT_WORK * ends.count;
    if (from.rivalry.x < 0) {
        SHEAF_LANES(k, ends.count) {
            put_light_end(&ends, k, &from, SHEAF_FOG, run->t[k] - beam.start, ends.at_eye.density[k]);
            ends.at_eye.event[k] = SHEAF_FOG;
            ends.at_eye.distance[k] = run->distance[k];
            ends.at_eye.extinction[k] = from.beam_extinction;
            vec3_put(&ends.at_eye.onward, k, vec3_neg(beam.direction));
            vec3_put(&weight, k, vec3_all(1));
        }
        job->host->weigh(job, &ends, &weight);
    }
    SHEAF_LANES(k, ends.count) {
        run->geometry[k] *= weight.x[k];
        vec3_put(&run->value, k, vec3_scale(vec3_at(&run->value, k), weight.x[k]));
    }
}
