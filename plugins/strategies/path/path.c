/* path: the volumetric camera walk.
 *
 * Each ray connects to a light twice: from a point of the fog along it, and from the surface that ends it.
 * Rays that hit a lamp, cross a glowing box or leave for the sky count too, weighed against those connections
 * by the power heuristic. It cannot find a light behind glass unless a ray happens to hit it, so it never
 * finds a point light's caustics. */
#include "path.h"

#include <stdlib.h>

#include "distance.h"

enum { FEW_LIGHTS = 4 };

/* Of a box's mean chord. Fog closer than that to a point of it is left mostly to the rays that cross it. */
static const float BOX_BLUR = 0.1F;
static const float EVEN_BLUR = 4;         /* of a stretch, which a distant light lights evenly */
static const double CONNECTION_WORK = 20; /* nanoseconds */

void weigh_in_mixture(const Tracer *tracer, sheaf_ends *ends, sheaf_vec3s *value) {
    const sheaf_walk *walk = &tracer->walk;
    ends->count = walk->ray.count;
    ends->moment = walk->ray.moment;
    ends->light_position = tracer->lamp.position;
    ends->light_normal = tracer->lamp.normal;
    ends->at_light.direction = tracer->lamp.direction;
    for (size_t i = 0; i < ends->count; i++) {
        ends->light[i] = vec3_is_zero(vec3_at(value, i)) ? SHEAF_NONE : tracer->light[i];
        if (walk->depth[i])
            sheaf_end_copy(&ends->at_eye, i, &walk->first, walk->lane[i]);
    }
    tracer->job->host->weigh(tracer->job, ends, value);
}

void add_radiance(const Tracer *tracer, const sheaf_vec3s *value) {
    sheaf_vec3s *radiance = &tracer->samples->radiance;
    for (size_t i = 0; i < tracer->walk.ray.count; i++) {
        size_t lane = tracer->walk.lane[i];
        vec3_put(radiance, lane, vec3_add(vec3_at(radiance, lane), vec3_at(value, i)));
    }
}

/* On the given light or, with SHEAF_NONE, on one that each lane picks. */
static void place_lamps(Tracer *tracer, int32_t light) {
    sheaf_job *job = tracer->job;
    SHEAF_ALIGNED float choice[SHEAF_BATCH];
    SHEAF_LANES(i, tracer->lamp.count) {
        sheaf_pair u = sheaf_walk_random(&tracer->walk, i, DRAW_LIGHT);
        sheaf_pair place = sheaf_walk_random(&tracer->walk, i, DRAW_PLACE);
        tracer->u[i] = u.x;
        choice[i] = u.y;
        tracer->light[i] = light;
        tracer->lamp.u[0][i] = place.x;
        tracer->lamp.u[1][i] = place.y;
    }
    tracer->chance = light == SHEAF_NONE ? 1 : job->scene->lights[light].probability;
    if (light == SHEAF_NONE)
        job->host->pick(job, tracer->lamp.count, choice, tracer->light);
    job->host->place(job, tracer->light, &tracer->lamp);
    for (size_t i = 0; i < tracer->lamp.count; i++) {
        int32_t shape = job->scene->lights[tracer->light[i]].shape;
        tracer->clearance[i] = shape == SHEAF_NONE ? 0 : sheaf_clearance(job->scene->shapes[shape]);
        tracer->chord[i] = tracer->path->chords[tracer->light[i]];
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
        vec3_put(&ends.at_eye.onward, i, vec3_neg(vec3_at(&tracer->lamp.direction, i)));
        ends.at_light.distance[i] =
            vec3_length(vec3_sub(vec3_at(&tracer->lamp.position, i), vec3_at(&at->position, i)));
        ends.at_light.density[i] = link->density[i];
    }
    weigh_in_mixture(tracer, &ends, &link->value);
}

static void aim_at_lamps(Tracer *tracer, uint32_t count, const sheaf_vertices *at, sheaf_link *link,
                         Arrival *arrival) {
    sheaf_job *job = tracer->job;
    sheaf_emission *lamp = &tracer->lamp;
    SHEAF_LANES(i, count) {
        sheaf_vec3 normal = vec3_at(&lamp->normal, i);
        sheaf_vec3 span = vec3_sub(vec3_at(&at->position, i), vec3_at(&lamp->position, i));
        span = vec3_step(span, normal, -copysignf(tracer->clearance[i], vec3_dot(span, normal)));
        link->ray.length[i] = vec3_length(span);
        sheaf_vec3 emitted = vec3_choose(link->ray.length[i] > 0, vec3_unit(span), vec3_of(0, 0, 1));
        vec3_put(&lamp->direction, i, emitted);
        vec3_put(&link->ray.direction, i, vec3_neg(emitted));
    }
    job->host->shine(job, tracer->light, lamp);
    SHEAF_LANES(i, count) {
        float density = lamp->position_density[i] * link->ray.length[i] * link->ray.length[i];
        float cosine = fabsf(vec3_dot(vec3_at(&lamp->normal, i), vec3_at(&lamp->direction, i)));
        float eager =
            eagerness(at->shape[i] == SHEAF_NONE, link->ray.length[i], tracer->walk.flight.extinction[i]);
        float secant = tracer->clearance[i] > 0 ? 1 / cosine : INFINITY;
        float chord = tracer->chord[i];
        arrival->density[i] = eager * density * (chord > 0 ? chord : secant);
        vec3_put(&arrival->value, i,
                 vec3_scale(vec3_at(&lamp->value, i), sheaf_ratio(tracer->chance, density)));
    }
}

/* `link->value` comes in as what each vertex sends to the eye, before its lobe. */
static void connect(Tracer *tracer, uint32_t count, const sheaf_vertices *at, sheaf_link *link) {
    sheaf_job *job = tracer->job;
    const sheaf_emission *lamp = &tracer->lamp;
    Arrival arrival = {0};
    if (tracer->any_near)
        aim_at_lamps(tracer, count, at, link, &arrival);
    if (tracer->any_distant)
        aim_afar(tracer, at, link, &arrival);
    SHEAF_LANES(i, count)
        vec3_put(&link->value, i, vec3_mul(vec3_at(&link->value, i), vec3_at(&arrival.value, i)));
    job->host->bend(job, &tracer->walk, at, link);
    SHEAF_LANES(i, count) {
        float weight = arrival.density[i] > 0 ? power_heuristic(arrival.density[i], link->density[i]) : 0;
        vec3_put(&link->value, i, vec3_scale(vec3_at(&link->value, i), weight));
        float gap = tracer->clearance[i] > 0 ? 0 : sheaf_point_clearance(vec3_at(&lamp->position, i));
        link->ray.length[i] = sheaf_max(link->ray.length[i] - gap, 0);
    }
    job->host->attenuate(job, &link->ray, &link->value);
    if (job->mixed)
        weigh_connections(tracer, at, link);
    add_radiance(tracer, &link->value);
    job->work += CONNECTION_WORK * count;
}

static bool owns_connection(const Tracer *tracer, size_t i, uint32_t event) {
    const sheaf_job *job = tracer->job;
    return sheaf_owns_via(job->own, tracer->walk.state[i], event,
                          job->scene->lights[tracer->light[i]].event) &&
           sheaf_counts_depth(job->scene, tracer->walk.depth[i] + 1);
}

static sheaf_pair lit_stretch(const Tracer *tracer, size_t i) {
    const sheaf_walk *walk = &tracer->walk;
    const sheaf_source *light = &tracer->job->scene->lights[tracer->light[i]];
    if (walk->ray.medium[i] == SHEAF_NONE)
        return (sheaf_pair){0, 0};
    sheaf_pair stretch =
        sheaf_owned_stretch(tracer->job->scene, walk, i, owns_connection(tracer, i, SHEAF_NEAR_FOG),
                            owns_connection(tracer, i, SHEAF_FOG));
    if (light->event != SHEAF_FOCUSED_LIGHT || stretch.y <= stretch.x)
        return stretch;
    return within_cone(sheaf_trait(&light->object, SHEAF_TRAIT_POINT), vec3_at(&walk->ray.origin, i),
                       vec3_at(&walk->ray.direction, i), stretch);
}

static void connect_fog(Tracer *tracer) {
    const uint32_t count = tracer->walk.ray.count;
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED float start[SHEAF_BATCH];
    SHEAF_ALIGNED float length[SHEAF_BATCH];
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        sheaf_pair stretch = lit_stretch(tracer, i);
        start[i] = stretch.x;
        length[i] = sheaf_max(stretch.y - stretch.x, 0);
        any |= length[i] > 0;
    }
    if (!any)
        return;

    sheaf_flight flight;
    sheaf_vertices at = {0};
    sheaf_link link;
    SHEAF_ALIGNED float weight[SHEAF_BATCH];
    uint32_t material_count = job->scene->material_count;
    flight.count = count;
    SHEAF_LANES(i, count) {
        sheaf_vec3 origin = vec3_at(&walk->ray.origin, i);
        sheaf_vec3 direction = vec3_at(&walk->ray.direction, i);
        sheaf_vec3 from_light =
            vec3_sub(vec3_step(origin, direction, start[i]), vec3_at(&tracer->lamp.position, i));
        bool far = tracer->afar[i] != SHEAF_NONE;
        float blur = BOX_BLUR * tracer->chord[i];
        sheaf_pair drawn =
            draw_distance(vec3_if(!far, from_light), direction, length[i], walk->flight.extinction[i],
                          far ? EVEN_BLUR * length[i] : blur, tracer->u[i]);
        weight[i] = length[i] > 0 ? sheaf_ratio(1, drawn.y) : 0;
        sheaf_moment_copy(&flight.moment, i, &walk->ray.moment, i);
        vec3_put(&flight.origin, i, origin);
        vec3_put(&flight.direction, i, direction);
        flight.length[i] = start[i] + drawn.x;
        sheaf_fog_vertex_if(true, material_count, &walk->ray, i, flight.length[i], &at);
    }
    job->host->transmit(job, walk->ray.medium, &flight);
    SHEAF_LANES(i, count) {
        sheaf_vec3 scattered = vec3_mul(vec3_at(&flight.transmittance, i), vec3_at(&flight.scattering, i));
        vec3_put(&link.value, i, vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), scattered), weight[i]));
    }
    connect(tracer, count, &at, &link);
}

static void connect_surfaces(Tracer *tracer) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_link link;
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        bool wanted = walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH && owns_connection(tracer, i, SHEAF_ROUGH);
        vec3_put(&link.value, i,
                 vec3_if(wanted,
                         vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i))));
        any |= wanted;
    }
    if (any)
        connect(tracer, walk->ray.count, &walk->vertex, &link);
}

/* Whether one of these events may follow a rough or fog vertex on any lane's ray. */
static bool may_follow(const Tracer *tracer, uint32_t events) {
    const sheaf_ownership *own = tracer->job->own;
    for (size_t i = 0; i < tracer->walk.ray.count; i++)
        for (uint32_t event = SHEAF_ROUGH; event <= SHEAF_FOG; event++)
            if (own->ahead[sheaf_after(own, tracer->walk.state[i], event)] & events)
                return true;
    return false;
}

static bool has_scattered(const sheaf_walk *walk) {
    bool scattered = false;
    for (size_t i = 0; i < walk->ray.count; i++)
        scattered |= walk->density[i] > 0;
    return scattered;
}

/* In direct light the choice among a few lights would be most of the noise, so each gets a connection. */
static void connect_lights(Tracer *tracer) {
    uint32_t count = tracer->job->scene->light_count;
    bool each = count <= FEW_LIGHTS && !has_scattered(&tracer->walk);
    for (int32_t light = each ? 0 : SHEAF_NONE; light < (each ? (int32_t)count : 0); light++) {
        place_lamps(tracer, light);
        if (tracer->path->distant_count)
            draw_afar(tracer);
        connect_fog(tracer);
        connect_surfaces(tracer);
    }
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    Tracer tracer;
    tracer.path = self;
    tracer.job = job;
    tracer.samples = samples;
    tracer.any_near = true;
    tracer.any_distant = false;
    SHEAF_LANES(i, SHEAF_BATCH)
        tracer.afar[i] = SHEAF_NONE;
    sheaf_walk *walk = &tracer.walk;
    sheaf_walk_from_eye(walk, samples,
                        SHEAF_ANY_SCATTERING | SHEAF_BIT(SHEAF_AREA_LIGHT) | SHEAF_BIT(SHEAF_VOLUME_LIGHT) |
                            SHEAF_BIT(SHEAF_SKY_LIGHT) | SHEAF_BIT(SHEAF_BACKDROP));
    while (walk->ray.count) {
        job->host->trace(job, walk);
        tracer.lamp.count = walk->ray.count;
        tracer.lamp.moment = walk->ray.moment;
        count_hits(&tracer);
        for (uint32_t k = 0; k < tracer.path->glow_count; k++)
            count_glow(&tracer, &tracer.path->glows[k]);
        for (uint32_t k = 0; k < tracer.path->distant_count; k++)
            count_sky(&tracer, tracer.path->distant[k]);
        if (job->scene->backdrop_count)
            count_backdrops(&tracer);
        if (may_follow(&tracer, SHEAF_ANY_LIGHT))
            connect_lights(&tracer);
        walk->lured =
            tracer.path->distant_count < job->scene->light_count && may_follow(&tracer, SHEAF_ANY_FOG);
        if (walk->lured) {
            place_lamps(&tracer, SHEAF_NONE);
            walk->lure = tracer.lamp.position;
        }
        job->host->land(job, walk);
        job->host->turn(job, walk);
    }
}

static void density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result) {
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
        result[i] += ends->light[i] == SHEAF_NONE ? 0 : sheaf_ratio(1, path->chords[ends->light[i]]);
    for (size_t i = 0; path->distant_count && i < ends->count; i++) {
        uint32_t event =
            ends->light[i] == SHEAF_NONE ? SHEAF_POINT_LIGHT : job->scene->lights[ends->light[i]].event;
        if (sheaf_is_distant(event))
            result[i] = sheaf_ratio(lamp.position_density[i] * lamp.direction_density[i], end->density[i]) +
                        (event == SHEAF_SKY_LIGHT ? 1.0F : 0.0F);
    }
}

static bool init(void *self, const sheaf_setup *setup) {
    Path *path = self;
    const sheaf_scene *scene = setup->scene;
    path->chords = calloc(scene->light_count + 1, sizeof *path->chords);
    path->distant = calloc(scene->light_count + 1, sizeof *path->distant);
    if (!path->chords || !path->distant)
        return setup->refuse(setup, "out of memory");
    for (uint32_t k = 0; k < scene->light_count; k++) {
        if (sheaf_is_distant(scene->lights[k].event))
            path->distant[path->distant_count++] = (int32_t)k;
        if (scene->lights[k].event != SHEAF_VOLUME_LIGHT)
            continue;
        Glow *glow = &path->glows[path->glow_count++];
        const sheaf_box *box = sheaf_trait(&scene->lights[k].object, SHEAF_TRAIT_BOX);
        *glow = (Glow){sheaf_box_slabs(box), (int32_t)k,
                       (float)(scene->lights[k].probability / fabs(sheaf_box_volume(box)))};
        const sheaf_dvec3 *across = glow->slabs.across; /* 4 volume / surface, by Cauchy's formula */
        path->chords[k] =
            (float)(2 / (dvec3_length(across[0]) + dvec3_length(across[1]) + dvec3_length(across[2])));
    }
    return true;
}

static void destroy(void *self) {
    Path *path = self;
    free(path->chords);
    free(path->distant);
}

static const sheaf_claim claims[] = {
    {"[AGHK] S* E | L [DV] E", 90, "lamps and direct light"},
    {"L [DV] S+ E", 80, "direct light, seen through glass or in a mirror"},
    {"L [DV] .* S E", 70, "indirect light, seen through glass or in a mirror"},
    {"L [DV] .* (D | S N) E", 60, "indirect light on surfaces, and through glass into near fog"},
    {"L [DV] .* E", 40, "indirect light in fog"},
    {"[AGH] S+ .* E", SHEAF_BY_CHANCE, "caustics of lamps that a ray can hit"},
    {0},
};

static const sheaf_plugin path = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "path",
    .help = "the camera walk, with light sampling in fog and on surfaces",
    .instance_size = sizeof(Path),
    .init = init,
    .destroy = destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .automatic = true,
            .distant = true,
            .claims = claims,
            .walker =
                &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather, .density = density},
        },
};

SHEAF_PLUGINS(&path);
