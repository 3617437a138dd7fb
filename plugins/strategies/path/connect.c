/* Connections to lights, from a point of the fog along each ray and from the surface that ends it. */
#include "path.h"

/* Of a box's mean chord. Fog closer than that to a point of it is left mostly to the rays that cross it. */
static const float BOX_BLUR = 0.1F;
static const float EVEN_BLUR = 4;           /* of a stretch, which a distant light lights evenly */
static const float FOG_GLOBAL_SHARE = 0.5F; /* at least, since one point says little of a whole stretch */
static const double CONNECTION_WORK = 20;   /* nanoseconds */

/* Each lane's light, by its kind. The rest is in tracer->lamp. */
typedef struct SHEAF_ALIGNED {
    int32_t near[SHEAF_BATCH], afar[SHEAF_BATCH];
    float chance[SHEAF_BATCH];  /* of the choice, */
    float nominal[SHEAF_BATCH]; /* and what the weights take it to be */
    float clearance[SHEAF_BATCH], chord[SHEAF_BATCH];
    bool any_near, any_afar;
} Choice;

/* In direct light the choice among a few lights would be most of the noise, so each gets a connection. */
static bool connects_each(const Tracer *tracer) {
    int32_t scattered = 0;
    SHEAF_LANES(i, tracer->walk.ray.count)
        scattered |= (tracer->walk.density[i] > 0) & ((uint32_t)i < tracer->walk.ray.count);
    return tracer->job->scene->light_count <= (scattered ? 1 : FEW_LIGHTS);
}

static void take_light(Tracer *tracer, const uint32_t *owned, int32_t light, Choice *choice) {
    const Lamp lamp = tracer->path->lamps[light];
    const bool distant = sheaf_is_distant(lamp.event);
    int32_t any = 0;
    SHEAF_LANES(i, tracer->lamp.count) {
        any |= (int32_t)(owned[i] >> lamp.event & 1U);
        tracer->light[i] = light;
        choice->near[i] = distant ? SHEAF_NONE : light;
        choice->afar[i] = distant ? light : SHEAF_NONE;
        choice->chance[i] = (float)(int32_t)(owned[i] >> lamp.event & 1U);
        choice->nominal[i] = 1;
        choice->clearance[i] = lamp.clearance;
        choice->chord[i] = lamp.chord;
    }
    choice->any_near = any && !distant;
    choice->any_afar = any && distant;
}

static void pick_lights(Tracer *tracer, const uint32_t *owned, const sheaf_receivers *receivers,
                        Choice *choice) {
    SHEAF_ALIGNED float u[2][SHEAF_BATCH];
    sheaf_walk_random_rows(&tracer->walk, DRAW_LIGHT, u[0], u[1]);
    SHEAF_LANES(i, receivers->count)
        tracer->light[i] = owned[i] ? 0 : SHEAF_NONE;
    tracer->job->host->pick_for(tracer->job, receivers, u[0], u[1], tracer->light, choice->nominal);
    choice->any_near = choice->any_afar = false;
    for (size_t i = 0; i < receivers->count; i++) {
        const int32_t light = tracer->light[i];
        const Lamp lamp = tracer->path->lamps[light == SHEAF_NONE ? 0 : light];
        const bool counts = owned[i] >> lamp.event & 1U, distant = sheaf_is_distant(lamp.event);
        choice->near[i] = light | -(int32_t)(!counts | distant);
        choice->afar[i] = light | -(int32_t) !(counts & distant);
        choice->any_near |= counts & !distant;
        choice->any_afar |= counts & distant;
        choice->chance[i] = (float)counts * choice->nominal[i];
        choice->clearance[i] = lamp.clearance;
        choice->chord[i] = lamp.chord;
    }
}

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

/* The near lamps are evaluated. `link->value` comes in as what each vertex sends to the eye, before its lobe.
 */
static void connect(Tracer *tracer, const Choice *choice, const sheaf_vertices *at, sheaf_link *link) {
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

/* The lights that may end lane i's path right after a vertex with this event. */
static uint32_t lights_after(const Tracer *tracer, size_t i, uint32_t event) {
    const sheaf_job *job = tracer->job;
    return job->own->ahead[sheaf_after(job->own, tracer->walk.state[i], event)] & SHEAF_ANY_LIGHT &
           -(uint32_t)sheaf_counts_depth(job->scene, tracer->walk.depth[i] + 1);
}

static sheaf_pair lit_stretch(const Tracer *tracer, size_t i) {
    const sheaf_walk *walk = &tracer->walk;
    const sheaf_source *light = &tracer->job->scene->lights[tracer->light[i]];
    sheaf_pair stretch = sheaf_owned_stretch(tracer->job->scene, walk, i,
                                             lights_after(tracer, i, SHEAF_NEAR_FOG) >> light->event & 1U,
                                             lights_after(tracer, i, SHEAF_FOG) >> light->event & 1U);
    if (light->event != SHEAF_FOCUSED_LIGHT || stretch.y <= stretch.x)
        return stretch;
    return within_cone(sheaf_trait(&light->object, SHEAF_TRAIT_POINT), vec3_at(&walk->ray.origin, i),
                       vec3_at(&walk->ray.direction, i), stretch);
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
    connect(tracer, choice, &at, &link);
}

static void light_surfaces(Tracer *tracer, Choice *choice) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_link link;
    if (!choice->any_near && !choice->any_afar)
        return;
    SHEAF_LANES(i, walk->ray.count) {
        vec3_put(&tracer->lamp.target, i, vec3_at(&walk->vertex.position, i));
        vec3_put(&link.value, i,
                 vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i)));
    }
    if (choice->any_near)
        tracer->job->host->approach(tracer->job, choice->near, &tracer->lamp);
    connect(tracer, choice, &walk->vertex, &link);
}

/* `owned` has the lights that each lane may connect to. Without receivers, it connects to each. */
static void connect_lights(Tracer *tracer, const uint32_t *owned, const sheaf_receivers *receivers,
                           void (*light)(Tracer *tracer, Choice *choice)) {
    Choice choice;
    sheaf_walk_random_rows(&tracer->walk, DRAW_PLACE, tracer->lamp.u[0], tracer->lamp.u[1]);
    if (receivers) {
        pick_lights(tracer, owned, receivers, &choice);
        light(tracer, &choice);
    }
    for (uint32_t k = 0; !receivers && k < tracer->job->scene->light_count; k++) {
        take_light(tracer, owned, (int32_t)k, &choice);
        light(tracer, &choice);
    }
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

static void find_receivers(Tracer *tracer, const uint32_t *owned, bool each, sheaf_receivers *receivers) {
    const sheaf_walk *walk = &tracer->walk;
    receivers->count = walk->ray.count;
    receivers->global_share = tracer->path->global_share;
    for (size_t i = 0; i < walk->ray.count; i++) {
        const size_t lane = walk->lane[i];
        if (owned[i])
            tracer->each[lane] = each;
        if (each || !owned[i])
            continue;
        sheaf_vec3 normal = vec3_at(&walk->vertex.normal, i);
        normal = vec3_scale(normal, tracer->path->translucent[walk->vertex.scatterer[i]]
                                        ? 0
                                        : -copysignf(1, vec3_dot(normal, vec3_at(&walk->ray.direction, i))));
        vec3_put(&receivers->position, i, vec3_at(&walk->vertex.position, i));
        vec3_put(&receivers->normal, i, normal);
        vec3_put(&tracer->last.position, lane, vec3_at(&walk->vertex.position, i));
        vec3_put(&tracer->last.normal, lane, normal);
    }
}

void connect_surfaces(Tracer *tracer) {
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED uint32_t owned[SHEAF_BATCH] = {0};
    uint32_t any = 0;
    for (size_t i = 0; i < walk->ray.count; i++)
        any |= owned[i] = lights_after(tracer, i, SHEAF_ROUGH) & -(walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH);
    if (!any)
        return;
    const bool each = connects_each(tracer);
    sheaf_receivers receivers;
    if (tracer->job->scene->light_count > 1)
        find_receivers(tracer, owned, each, &receivers);
    connect_lights(tracer, owned, each ? NULL : &receivers, light_surfaces);
}
