/* Connections from a point of the fog along each ray. */
#include "connect.h"

/* Of a box's mean chord. Fog closer than that to a point of it is left mostly to the rays that cross it. */
static const float BOX_BLUR = 0.1F;
static const float EVEN_BLUR = 4;           /* of a stretch, which a distant light lights evenly */
static const float FOG_GLOBAL_SHARE = 0.5F; /* at least, since one point says little of a whole stretch */

static sheaf_pair lit_stretch(const Tracer *tracer, size_t i) {
    const sheaf_walk *walk = &tracer->walk;
    const sheaf_source *light = &tracer->job->scene->lights[tracer->light[i]];
    sheaf_pair stretch = sheaf_owned_stretch(tracer->job->scene->near_distance, walk, i,
                                             lights_after(tracer, i, SHEAF_NEAR_FOG) >> light->event & 1U,
                                             lights_after(tracer, i, SHEAF_FOG) >> light->event & 1U);
    const sheaf_point *cone = tracer->path->lamps[tracer->light[i]].cone;
    if (!cone || stretch.y <= stretch.x)
        return stretch;
    return within_cone(cone, vec3_at(&walk->ray.origin, i), vec3_at(&walk->ray.direction, i), stretch);
}

/* Of lane i's lit stretch. */
SHEAF_INLINE Spread spread_to_light(const Tracer *tracer, const Choice *choice, size_t i, float start,
                                    float length) {
    const sheaf_rays *ray = &tracer->walk.ray;
    sheaf_vec3 direction = vec3_at(&ray->direction, i);
    sheaf_vec3 from_light =
        vec3_sub(vec3_step(vec3_at(&ray->origin, i), direction, start), vec3_at(&tracer->lamp.position, i));
    bool far = choice->near[i] == SHEAF_NONE;
    float blur = BOX_BLUR * choice->chord[i];
    return spread_of(vec3_if(!far, from_light), direction, length, tracer->walk.flight.extinction[i],
                     far ? EVEN_BLUR * length : blur);
}

/* Draws each lane's point of fog by its point on the light, and gives `link` what that sends to the eye. */
static void find_fog(Tracer *tracer, const Choice *choice, sheaf_vertices *at, sheaf_link *link) {
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    const uint32_t count = walk->ray.count, material_count = job->scene->material_count;
    SHEAF_ALIGNED float start[SHEAF_BATCH], length[SHEAF_BATCH], weight[SHEAF_BATCH];
    for (size_t i = 0; i < count; i++) {
        sheaf_pair stretch = choice->chance[i] > 0 ? lit_stretch(tracer, i) : (sheaf_pair){0, 0};
        start[i] = stretch.x;
        length[i] = sheaf_max(stretch.y - stretch.x, 0);
    }
    sheaf_flight flight;
    flight.count = count;
    SHEAF_LANES(i, count) {
        sheaf_pair drawn = draw_distance(spread_to_light(tracer, choice, i, start[i], length[i]), length[i],
                                         sheaf_walk_random(walk, i, DRAW_FOG).x);
        weight[i] = length[i] > 0 ? sheaf_ratio(1, drawn.y) : 0;
        sheaf_moment_copy(&flight.moment, i, &walk->ray.moment, i);
        vec3_put(&flight.origin, i, vec3_at(&walk->ray.origin, i));
        vec3_put(&flight.direction, i, vec3_at(&walk->ray.direction, i));
        flight.length[i] = start[i] + drawn.x;
    }
    const bool *uneven = tracer->path->uneven;
    Approach approaches[SHEAF_BATCH];
    for (size_t i = 0; uneven && i < count; i++) {
        approaches[i] =
            (Approach){uneven[1 + walk->ray.medium[i]] && length[i] > 0, choice->near[i] == SHEAF_NONE,
                       start[i], length[i], spread_to_light(tracer, choice, i, start[i], length[i])};
        flight.length[i] = approaches[i].uneven && approaches[i].far ? 0 : flight.length[i];
    }
    job->host->transmit(job, walk->ray.medium, &flight);
    SHEAF_LANES(i, count) {
        sheaf_vec3 scattered = vec3_mul(vec3_at(&flight.transmittance, i), vec3_at(&flight.scattering, i));
        vec3_put(&link->value, i, vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), scattered), weight[i]));
    }
    if (uneven)
        prefer_collisions(tracer, approaches, &flight, &link->value);
    SHEAF_LANES(i, count)
        sheaf_fog_vertex_if(true, material_count, &walk->ray, i, flight.length[i], at);
}

/* The point on the light comes before the point in the fog, so it cannot be drawn for that. The weights take
 * the light's usual chance, which a later ray can know. */
static void light_fog(Tracer *tracer, Choice *choice) {
    sheaf_job *job = tracer->job;
    sheaf_emission *lamp = &tracer->lamp;
    sheaf_vertices at = {0};
    sheaf_link link;
    if (!choice->any_near && !choice->any_afar)
        return;
    if (choice->any_near)
        job->host->place(job, choice->near, lamp);
    find_fog(tracer, choice, &at, &link);
    SHEAF_LANES(i, lamp->count) {
        sheaf_vec3 span = vec3_sub(vec3_at(&at.position, i), vec3_at(&lamp->position, i));
        vec3_put(&lamp->direction, i,
                 vec3_choose(vec3_dot(span, span) > 0, vec3_unit(span), vec3_of(0, 0, 1)));
        vec3_put(&lamp->target, i, vec3_at(&lamp->position, i));
    }
    if (choice->any_near)
        job->host->shine_at(job, choice->near, lamp);
    for (size_t i = 0; job->scene->light_count > 1 && i < lamp->count; i++)
        choice->nominal[i] = choice->chance[i] > 0 ? tracer->path->lamps[tracer->light[i]].probability : 0;
    connect_to_lamps(tracer, choice, &at, &link);
}

void connect_fog(Tracer *tracer) {
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED uint32_t owned[SHEAF_BATCH] = {0};
    uint32_t any = 0;
    for (size_t i = 0; i < walk->ray.count; i++)
        any |= owned[i] = walk->ray.medium[i] == SHEAF_NONE || tracer->path->lit[walk->ray.medium[i]]
                              ? 0
                              : lights_after(tracer, i, SHEAF_NEAR_FOG) | lights_after(tracer, i, SHEAF_FOG);
    if (!any)
        return;
    const bool each = connects_each(tracer);
    sheaf_receivers receivers;
    receivers.count = walk->ray.count;
    receivers.global_share = sheaf_max(tracer->path->global_share, FOG_GLOBAL_SHARE);
    SHEAF_LANES(i, each ? 0 : walk->ray.count) {
        vec3_put(&receivers.position, i,
                 vec3_step(vec3_at(&walk->ray.origin, i), vec3_at(&walk->ray.direction, i),
                           sheaf_min(walk->flight.distance[i], 1e12F)));
        vec3_put(&receivers.normal, i, vec3_all(0));
    }
    connect_lights(tracer, owned, each ? NULL : &receivers, light_fog);
}
