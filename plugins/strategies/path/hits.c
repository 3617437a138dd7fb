/* Light that a ray finds by itself: on the lamp that ends it, in the glowing boxes that it crosses, and in
 * the sky that it leaves for. */
#include "path.h"

static const double BOX_WORK = 3, BACKDROP_WORK = 10; /* nanoseconds a lane */

static void weigh_hits(const Tracer *tracer, uint32_t event, const float *along, sheaf_vec3s *value) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_ends ends;
    SHEAF_LANES(i, walk->ray.count) {
        ends.at_eye.event[i] = event;
        vec3_put(&ends.at_eye.direction, i, vec3_at(&walk->ray.direction, i));
        ends.at_eye.density[i] = ends.at_eye.span[i] = 0;
        ends.at_light.event[i] = walk->event[i];
        ends.at_eye.distance[i] = ends.at_light.distance[i] = walk->travelled[i] + along[i];
        ends.at_light.density[i] = walk->density[i];
        ends.at_light.extinction[i] = walk->extinction[i];
    }
    weigh_in_mixture(tracer, &ends, value);
}

/* The chance that the weights give to a connection from each ray's last vertex to its light. */
static void find_chances(const Tracer *tracer, float *chance) {
    const sheaf_walk *walk = &tracer->walk;
    if (tracer->job->scene->light_count == 1) {
        SHEAF_LANES(i, walk->ray.count)
            chance[i] = 1;
        return;
    }
    sheaf_receivers receivers;
    SHEAF_ALIGNED int32_t picked[SHEAF_BATCH];
    receivers.count = walk->ray.count;
    receivers.global_share = tracer->path->global_share;
    for (size_t i = 0; i < walk->ray.count; i++) {
        const size_t lane = walk->lane[i];
        const bool by_place =
            tracer->light[i] != SHEAF_NONE && walk->event[i] == SHEAF_ROUGH && !tracer->each[lane];
        picked[i] = by_place ? tracer->light[i] : SHEAF_NONE;
        if (by_place) {
            vec3_put(&receivers.position, i, vec3_at(&tracer->last.position, lane));
            vec3_put(&receivers.normal, i, vec3_at(&tracer->last.normal, lane));
        }
    }
    tracer->job->host->chance_for(tracer->job, &receivers, picked, chance);
    for (size_t i = 0; i < walk->ray.count; i++)
        if (tracer->light[i] != SHEAF_NONE && picked[i] == SHEAF_NONE)
            chance[i] = walk->event[i] == SHEAF_ROUGH ? 1 : tracer->path->lamps[tracer->light[i]].probability;
}

/* Counts the light at tracer->lamp, which lies `along` each ray. `extent` turns the light's value into
 * radiance, and `nominal` is what the weights take it to be. */
static void count_light(Tracer *tracer, uint32_t event, const float *along, const sheaf_vec3s *transmittance,
                        const float *extent, const float *nominal) {
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    sheaf_emission *lamp = &tracer->lamp;
    SHEAF_LANES(i, lamp->count) {
        sheaf_vec3 back = vec3_neg(vec3_at(&walk->ray.direction, i));
        float behind = walk->event[i] == SHEAF_ROUGH ? walk->travelled[i] + along[i] : 0;
        vec3_put(&lamp->direction, i, back);
        vec3_put(&lamp->target, i, vec3_step(vec3_at(&lamp->position, i), back, behind));
    }
    job->host->shine_at(job, tracer->light, lamp);
    SHEAF_ALIGNED float chance[SHEAF_BATCH];
    find_chances(tracer, chance);

    const float trust = tracer->path->trust;
    sheaf_vec3s value;
    SHEAF_LANES(i, lamp->count) {
        float distance = walk->travelled[i] + along[i];
        float connection = chance[i] * lamp->position_density[i] * distance * distance * nominal[i] *
                           eagerness(sheaf_is_fog(walk->event[i]), distance, walk->extinction[i]);
        float weight = ray_weight(trust, connection, walk->density[i]);
        sheaf_vec3 carried = vec3_mul(vec3_at(&walk->throughput, i), vec3_at(transmittance, i));
        sheaf_vec3 radiance = vec3_scale(vec3_mul(carried, vec3_at(&lamp->value, i)), weight * extent[i]);
        vec3_put(&value, i, vec3_if(tracer->light[i] != SHEAF_NONE, radiance));
    }
    if (job->mixed)
        weigh_hits(tracer, event, along, &value);
    add_radiance(tracer, &value);
}

bool find_hit_lamps(const sheaf_job *job, const sheaf_walk *walk, int32_t *light, sheaf_emission *lamp,
                    float *secant) {
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool counts = walk->vertex.shape[i] != SHEAF_NONE && ends_path(job, walk, i, SHEAF_AREA_LIGHT);
        light[i] =
            counts ? sheaf_light_met(job->scene, job->scene->shapes[walk->vertex.shape[i]], walk->depth[i])
                   : SHEAF_NONE;
        any |= light[i] != SHEAF_NONE;
    }
    if (!any)
        return false;
    lamp->position = walk->vertex.position;
    lamp->normal = walk->vertex.normal;
    SHEAF_LANES(i, walk->ray.count)
        secant[i] = sheaf_ratio(
            1, fabsf(vec3_dot(vec3_at(&walk->vertex.normal, i), vec3_at(&walk->ray.direction, i))));
    return true;
}

void count_hits(Tracer *tracer) {
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED float secant[SHEAF_BATCH];
    if (find_hit_lamps(tracer->job, walk, tracer->light, &tracer->lamp, secant))
        count_light(tracer, SHEAF_AREA_LIGHT, walk->vertex.distance, &walk->flight.transmittance, secant,
                    secant);
}

/* Names the light for each ray that leaves the scene and counts with this event. Returns whether any does. */
static bool leave_for(Tracer *tracer, uint32_t event, int32_t light) {
    const sheaf_walk *walk = &tracer->walk;
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool counts = walk->vertex.shape[i] == SHEAF_NONE && ends_path(tracer->job, walk, i, event);
        tracer->light[i] = counts ? light : SHEAF_NONE;
        any |= counts;
    }
    SHEAF_LANES(i, any ? walk->ray.count : 0) {
        vec3_put(&tracer->lamp.position, i, vec3_at(&walk->ray.origin, i));
        vec3_put(&tracer->lamp.normal, i, vec3_all(0));
        vec3_put(&tracer->lamp.direction, i, vec3_neg(vec3_at(&walk->ray.direction, i)));
    }
    return any;
}

SHEAF_INLINE sheaf_vec3 from_sky(const Tracer *tracer, size_t i, float weight) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_vec3 carried = vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i));
    return vec3_if(tracer->light[i] != SHEAF_NONE,
                   vec3_scale(vec3_mul(carried, vec3_at(&tracer->lamp.value, i)), weight));
}

void count_sky(Tracer *tracer, int32_t light) {
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    sheaf_emission *lamp = &tracer->lamp;
    if (job->scene->lights[light].event != SHEAF_SKY_LIGHT || !leave_for(tracer, SHEAF_SKY_LIGHT, light))
        return;
    job->host->shine(job, tracer->light, lamp);
    SHEAF_ALIGNED float chance[SHEAF_BATCH] = {0};
    find_chances(tracer, chance);
    const float trust = tracer->path->trust;
    sheaf_vec3s value;
    SHEAF_LANES(i, lamp->count) {
        float connection = chance[i] * lamp->direction_density[i];
        float weight = ray_weight(trust, connection, walk->density[i]);
        vec3_put(&value, i, from_sky(tracer, i, weight));
    }
    if (job->mixed)
        weigh_hits(tracer, SHEAF_SKY_LIGHT, walk->vertex.distance, &value);
    add_radiance(tracer, &value);
}

/* No light path finds these, so they need no weight. */
void count_backdrops(Tracer *tracer) {
    const sheaf_scene *scene = tracer->job->scene;
    if (!leave_for(tracer, SHEAF_BACKDROP, 0))
        return;
    for (uint32_t k = 0; k < scene->backdrop_count; k++) {
        const sheaf_object *backdrop = &scene->backdrops[k];
        ((const sheaf_light *)backdrop->plugin->table)->evaluate(backdrop->self, &tracer->lamp);
        sheaf_vec3s value;
        SHEAF_LANES(i, tracer->lamp.count)
            vec3_put(&value, i, from_sky(tracer, i, 1));
        add_radiance(tracer, &value);
        tracer->job->work += BACKDROP_WORK * tracer->lamp.count;
    }
}

/* No light path finds this either. */
void count_lit(Tracer *tracer, int32_t medium) {
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    const sheaf_object *object = &job->scene->media[medium];
    const sheaf_lit *lit = tracer->path->lit[medium];
    if (!lit)
        return;
    sheaf_flight flight = walk->flight;
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool counts =
            walk->ray.medium[i] == medium && sheaf_counts_depth(job->scene, walk->depth[i] + 1) &&
            sheaf_owns_via(job->own, walk->state[i], SHEAF_FOG, job->scene->lights[lit->light].event);
        flight.length[i] = counts ? flight.length[i] : 0;
        any |= counts;
    }
    if (!any)
        return;
    flight.work = 0;
    lit->gather(object->self, &flight);
    job->work += flight.work;
    SHEAF_LANES(i, flight.count)
        vec3_put(&flight.scattering, i,
                 vec3_mul(vec3_at(&flight.scattering, i), vec3_at(&walk->throughput, i)));
    add_radiance(tracer, &flight.scattering);
}

/* Finds where each ray enters the box and how far it runs in it, and returns whether any does that counts. */
static bool enter_box(Tracer *tracer, const Glow *glow, float *entry, float *length) {
    const sheaf_walk *walk = &tracer->walk;
    const sheaf_slabs slabs = glow->slabs;
    SHEAF_LANES(i, walk->ray.count) {
        sheaf_dpair within =
            sheaf_within_box(&slabs, vec3_widen(vec3_at(&walk->ray.origin, i)),
                             vec3_widen(vec3_at(&walk->ray.direction, i)), walk->vertex.distance[i]);
        entry[i] = sheaf_min((float)within.x, walk->vertex.distance[i]);
        length[i] = sheaf_max((float)(within.y - within.x), 0);
    }
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool counts = length[i] > 0 && ends_path(tracer->job, walk, i, SHEAF_VOLUME_LIGHT);
        tracer->light[i] = counts ? glow->light : SHEAF_NONE;
        any |= counts;
    }
    tracer->job->work += BOX_WORK * walk->ray.count;
    return any;
}

/* The distance at which a ray's weight has fallen to a half, where connections have this density per
 * steradian and squared distance. */
SHEAF_INLINE float reach_of(const sheaf_walk *walk, size_t i, float connections) {
    float square = walk->density[i] / connections;
    float in_fog = SHEAF_PI_F * walk->extinction[i] * square;
    return sheaf_min(sqrtf(square), sheaf_is_fog(walk->event[i]) ? in_fog : INFINITY);
}

/* A scattered ray keeps weight only near its start, so its point is drawn there. Any other draws evenly, but
 * for the fog. */
void count_glow(Tracer *tracer, const Glow *glow) {
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED float entry[SHEAF_BATCH];
    SHEAF_ALIGNED float extent[SHEAF_BATCH];
    SHEAF_ALIGNED float nominal[SHEAF_BATCH] = {0};
    if (!enter_box(tracer, glow, entry, extent))
        return;
    float chord = tracer->path->lamps[glow->light].chord;
    float connections = glow->density * chord;
    sheaf_flight flight = walk->flight;
    SHEAF_LANES(i, walk->ray.count) {
        sheaf_vec3 direction = vec3_at(&flight.direction, i);
        float reach = reach_of(walk, i, connections);
        float even = 1000 * extent[i];
        float behind = walk->travelled[i] + entry[i];
        bool scattered = walk->density[i] > 0;
        sheaf_pair drawn =
            draw_distance(spread_of(vec3_if(scattered, vec3_scale(direction, behind)), direction, extent[i],
                                    flight.extinction[i], scattered ? reach : even),
                          extent[i], sheaf_walk_random(walk, i, DRAW_GLOW).x);
        flight.length[i] = entry[i] + drawn.x;
        extent[i] = sheaf_ratio(1, drawn.y);
        nominal[i] = chord;
        vec3_put(&tracer->lamp.position, i,
                 vec3_step(vec3_at(&flight.origin, i), direction, flight.length[i]));
        vec3_put(&tracer->lamp.normal, i, vec3_all(0));
    }
    tracer->job->host->transmit(tracer->job, walk->ray.medium, &flight);
    count_light(tracer, SHEAF_VOLUME_LIGHT, flight.length, &flight.transmittance, extent, nominal);
}
