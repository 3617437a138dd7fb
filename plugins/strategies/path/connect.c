/* A connection from each lane's vertex to its light. */
#include "connect.h"

static const double CONNECTION_WORK = 20; /* nanoseconds */

/* A light at infinity draws its direction, and its position is any on the ray. */
static void draw_afar(Tracer *tracer, const Choice *choice, const sheaf_vertices *at) {
    sheaf_emission *lamp = &tracer->lamp;
    sheaf_emission sky;
    sky.count = lamp->count;
    SHEAF_LANES(i, lamp->count) {
        sheaf_moment_copy(&sky.moment, i, &lamp->moment, i);
        sheaf_site_put(&sky, i, (sheaf_site){vec3_at(&at->position, i)});
        sky.u[0][i] = lamp->u[0][i];
        sky.u[1][i] = lamp->u[1][i];
    }
    tracer->job->host->emit(tracer->job, choice->afar, &sky);
    const bool alone = !choice->any_near;
    SHEAF_LANES(i, lamp->count) {
        bool far = alone | (choice->afar[i] != SHEAF_NONE);
        float density = lamp->position_density[i];
        vec3_put(&lamp->position, i,
                 vec3_choose(far, vec3_at(&at->position, i), vec3_at(&lamp->position, i)));
        vec3_put(&lamp->normal, i, vec3_if(!far, vec3_at(&lamp->normal, i)));
        vec3_put(&lamp->direction, i,
                 vec3_choose(far, vec3_at(&sky.direction, i), vec3_at(&lamp->direction, i)));
        vec3_put(&lamp->value, i, vec3_choose(far, vec3_at(&sky.value, i), vec3_at(&lamp->value, i)));
        lamp->position_density[i] = far ? sky.direction_density[i] : density;
    }
}

static void weigh_connections(const Tracer *tracer, const sheaf_vertices *at, sheaf_link *link) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_ends ends;
    ends.at_eye.direction = walk->ray.direction;
    SHEAF_LANES(i, walk->ray.count) {
        ends.at_eye.event[i] = ends.at_light.event[i] = at->shape[i] == SHEAF_NONE ? SHEAF_FOG : SHEAF_ROUGH;
        ends.at_eye.extinction[i] = ends.at_light.extinction[i] = walk->flight.extinction[i];
        ends.at_eye.distance[i] = walk->travelled[i] + at->distance[i];
        ends.at_eye.density[i] = link->reverse[i];
        ends.at_eye.span[i] = sheaf_span(ends.at_eye.distance[i], walk->density[i], link->reverse[i]);
        vec3_put(&ends.at_eye.onward, i, vec3_neg(vec3_at(&tracer->lamp.direction, i)));
        ends.at_light.distance[i] =
            vec3_length(vec3_sub(vec3_at(&tracer->lamp.position, i), vec3_at(&at->position, i)));
        ends.at_light.density[i] = link->density[i];
    }
    weigh_in_mixture(tracer, &ends, &link->value);
}

/* Aims each link at its lamp, and multiplies its value by what arrives. `density` is per steradian, and
 * infinite for a light that no ray hits. */
static void aim(const Tracer *tracer, const Choice *choice, const sheaf_vertices *at, sheaf_link *link,
                float *density) {
    const sheaf_emission *lamp = &tracer->lamp;
    SHEAF_LANES(i, lamp->count) {
        const bool far = choice->afar[i] != SHEAF_NONE;
        sheaf_vec3 normal = vec3_at(&lamp->normal, i), direction = vec3_at(&lamp->direction, i);
        sheaf_vec3 span = vec3_sub(vec3_at(&lamp->position, i), vec3_at(&at->position, i));
        float square = vec3_dot(span, span), cosine = vec3_dot(normal, direction);
        float drawn = lamp->position_density[i] * (far ? 1 : square);
        float chord = choice->chord[i], clearance = choice->clearance[i];
        float extent = chord > 0 ? chord : (clearance > 0 ? 1 / fabsf(cosine) : INFINITY);
        float eager = eagerness(at->shape[i] == SHEAF_NONE, sqrtf(square), tracer->walk.flight.extinction[i]);
        density[i] = choice->nominal[i] * drawn * (far ? 1 : eager * extent);
        sheaf_vec3 value = vec3_mul(vec3_at(&link->value, i), vec3_at(&lamp->value, i));
        vec3_put(&link->value, i,
                 vec3_if(choice->chance[i] * drawn > 0, vec3_scale(value, 1 / (choice->chance[i] * drawn))));

        span = vec3_step(span, normal, copysignf(clearance, cosine));
        float length = vec3_length(span);
        vec3_put(&link->ray.direction, i,
                 vec3_choose(far | (length == 0), vec3_neg(direction), vec3_scale(span, 1 / length)));
        link->ray.length[i] = far ? SHEAF_FAR : length;
    }
    for (size_t i = 0; choice->any_afar && tracer->path->any_parallel && i < lamp->count; i++)
        if (choice->afar[i] != SHEAF_NONE &&
            tracer->path->lamps[choice->afar[i]].event == SHEAF_PARALLEL_LIGHT)
            density[i] = INFINITY;
}

void connect_to_lamps(Tracer *tracer, const Choice *choice, const sheaf_vertices *at, sheaf_link *link) {
    sheaf_job *job = tracer->job;
    const uint32_t count = tracer->lamp.count;
    const float trust = tracer->path->trust;
    SHEAF_ALIGNED float density[SHEAF_BATCH];
    if (choice->any_afar)
        draw_afar(tracer, choice, at);
    aim(tracer, choice, at, link, density);
    job->host->bend(job, &tracer->walk, at, link);
    SHEAF_LANES(i, count) {
        float weight = density[i] > 0 ? connection_weight(trust, density[i], link->density[i]) : 0;
        vec3_put(&link->value, i, vec3_scale(vec3_at(&link->value, i), weight));
        float gap = choice->clearance[i] > 0 ? 0 : sheaf_point_clearance(vec3_at(&tracer->lamp.position, i));
        link->ray.length[i] = sheaf_max(link->ray.length[i] - gap, 0);
    }
    job->host->attenuate(job, &link->ray, &link->value);
    if (job->mixed)
        weigh_connections(tracer, at, link);
    add_radiance(tracer, &link->value);
    job->work += CONNECTION_WORK * count;
}
