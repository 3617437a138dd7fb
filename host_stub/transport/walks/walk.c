/* The random walk that every strategy shares: see sheaf/walk.h. */
#include "transport/rows.h"
#include "transport/worker.h"

enum { LONGEST_WALK = 4 * DEEPEST_PATH }; /* in rays, since interfaces add no depth */

static const double STEP_WORK = 25; /* nanoseconds a lane, besides rays and plugins */

static void keep_lanes(sheaf_walk *walk, Rows rows, Lanes lanes) {
    if (lanes_count(lanes) < walk->ray.count)
        rows_pack(walk, walk, rows, lanes);
    walk->ray.count = lanes_count(lanes);
}

/* Whether a lane has a reason to go on from a vertex with this event. */
static bool leads_on(const sheaf_job *job, const sheaf_walk *walk, size_t i, uint32_t event) {
    uint32_t wanted = job->own->later[sheaf_after(job->own, walk->state[i], event)] & walk->wanted;
    return wanted && walk->depth[i] + (wanted & SHEAF_ANY_LIGHT ? 1 : 2) <= job->scene->max_depth;
}

static bool arrives_outside(const sheaf_walk *walk, size_t i) {
    return vec3_dot(vec3_at(&walk->ray.direction, i), vec3_at(&walk->vertex.normal, i)) < 0;
}

static bool surface_leads_on(const sheaf_job *job, const sheaf_walk *walk, size_t i) {
    uint32_t lobes = walk->vertex.lobes[i];
    if (lobes & SHEAF_LOBE_PASS || (lobes & SHEAF_LOBE_ROUGH && leads_on(job, walk, i, SHEAF_ROUGH)))
        return true;
    if (!(lobes & SHEAF_LOBE_SPECULAR))
        return false;
    const sheaf_shape *shape = job->scene->shapes[walk->vertex.shape[i]];
    return (leads_on(job, walk, i, sheaf_specular_event(shape, true, false)) ||
            leads_on(job, walk, i, sheaf_specular_event(shape, arrives_outside(walk, i), true)));
}

static int32_t medium_at_light(sheaf_job *job, int32_t light, bool outward) {
    int32_t index = job->scene->lights[light].shape;
    const sheaf_shape *shape = index == SHEAF_NONE ? NULL : job->scene->shapes[index];
    if (shape && shape->inside != shape->outside)
        return outward ? shape->outside : shape->inside;
    return worker_of(job)->stage->light_media[light];
}

/* A light that reaches into several media leaves each of its rays to ask for itself. */
static void settle_media(sheaf_job *job, sheaf_walk *walk, const int32_t *light) {
    sheaf_rays rays = walk->ray;
    for (size_t i = 0; i < rays.count; i++)
        rays.length[i] = job->scene->lights[light[walk->lane[i]]].straddles;
    find_media(job, &rays, walk->ray.medium);
}

/* Light from afar has come through the air, and past the ground, to where its walk starts. */
static void come_from_afar(sheaf_job *job, sheaf_walk *walk) {
    sheaf_rays back = walk->ray;
    sheaf_vec3s share;
    SHEAF_LANES(i, back.count) {
        vec3_put(&back.direction, i, vec3_neg(vec3_at(&back.direction, i)));
        vec3_put(&share, i, vec3_all(sheaf_is_distant(walk->event[i]) ? 1.0F : 0.0F));
    }
    attenuate(job, &back, &share);
    for (size_t i = 0; i < back.count; i++)
        if (sheaf_is_distant(walk->event[i]))
            vec3_put(&walk->throughput, i, vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&share, i)));
}

void launch(sheaf_job *job, sheaf_walk *walk, const int32_t *light, const sheaf_emission *from) {
    walk->from_light = true;
    walk->lured = false;
    walk->lots = NULL;
    walk->step = 0;
    walk->ray.count = from->count;
    Lanes lit = 0;
    bool straddles = false;
    for (size_t i = 0; i < from->count; i++) {
        if (light[i] == SHEAF_NONE || vec3_is_zero(vec3_at(&walk->throughput, i)))
            continue;
        const sheaf_source *source = &job->scene->lights[light[i]];
        sheaf_vec3 direction = vec3_at(&from->direction, i);
        sheaf_vec3 normal = vec3_at(&from->normal, i);
        vec3_put(&walk->ray.origin, i,
                 sheaf_off_light(job->scene, source, vec3_at(&from->position, i), normal, direction));
        vec3_put(&walk->ray.direction, i, direction);
        sheaf_moment_copy(&walk->ray.moment, i, &from->moment, i);
        walk->ray.length[i] = SHEAF_FAR;
        walk->ray.medium[i] = medium_at_light(job, light[i], vec3_dot(direction, normal) >= 0);
        straddles |= source->straddles;
        walk->lane[i] = (uint32_t)i;
        walk->state[i] = sheaf_after(job->own, SHEAF_START, source->event);
        walk->event[i] = source->event;
        walk->depth[i] = 0;
        walk->density[i] = from->direction_density[i];
        walk->travelled[i] = walk->extinction[i] = 0;
        lanes_add_if(&lit, i, job->own->later[walk->state[i]] & walk->wanted);
    }
    keep_lanes(walk, ROWS(sheaf_walk, ray.moment, travelled), lit);
    if (straddles)
        settle_media(job, walk, light);
    if (job->scene->ground)
        come_from_afar(job, walk);
    job->work += STEP_WORK * from->count;
}

void trace(sheaf_job *job, sheaf_walk *walk) {
    intersect(job, &walk->ray, &walk->vertex);
    begin_flight(&walk->ray, walk->vertex.distance, &walk->flight);
    if (job->scene->medium_count)
        sheaf_walk_random_rows(walk, DRAW_FLIGHT, walk->flight.u, walk->choice);
    else
        memset(walk->choice, 0, sizeof walk->choice);
    SHEAF_LANES(i, job->scene->medium_count ? walk->ray.count : 0)
        vec3_put(&walk->flight.carried, i, vec3_at(&walk->throughput, i));
    collide(job, walk->ray.medium, &walk->flight);
    job->work += STEP_WORK * walk->ray.count;
}

/* Fog and surface are picked in proportion to the light that each would carry on. */
void land(sheaf_job *job, sheaf_walk *walk) {
    uint32_t count = walk->step < LONGEST_WALK && !halted(job) ? walk->ray.count : 0;
    SHEAF_ALIGNED float fog_allowed[SHEAF_BATCH];
    SHEAF_ALIGNED float surface_allowed[SHEAF_BATCH];
    SHEAF_ALIGNED int32_t goes[SHEAF_BATCH];
    for (size_t i = 0; i < count; i++) {
        bool fog = walk->ray.medium[i] != SHEAF_NONE &&
                   leads_on(job, walk, i, sheaf_fog_event(job->scene, walk, i, walk->flight.distance[i]));
        bool surface = surface_leads_on(job, walk, i);
        fog_allowed[i] = fog;
        surface_allowed[i] = surface;
        goes[i] = fog | surface;
    }
    const Lanes going = lanes_with(goes, true, count);
    count = going ? count : 0;
    uint32_t material_count = job->scene->material_count;
    SHEAF_LANES(i, count) {
        sheaf_vec3 throughput = vec3_at(&walk->throughput, i);
        sheaf_vec3 fog = vec3_mul(throughput, vec3_at(&walk->flight.scattering, i));
        sheaf_vec3 surface = vec3_mul(throughput, vec3_at(&walk->flight.transmittance, i));
        float fog_weight = fog_allowed[i] * vec3_sum(fog);
        float surface_weight = surface_allowed[i] * vec3_sum(surface);
        float total = fog_weight + surface_weight;
        bool in_fog = walk->choice[i] * total < fog_weight;
        float boost = sheaf_ratio(total, in_fog ? fog_weight : surface_weight);
        vec3_put(&walk->throughput, i, vec3_scale(vec3_choose(in_fog, fog, surface), boost));
        walk->extinction[i] = in_fog ? walk->flight.extinction[i] : walk->extinction[i];
        sheaf_fog_vertex_if(in_fog, material_count, &walk->ray, i, walk->flight.distance[i], &walk->vertex);
    }
    bool charted = worker_of(job)->stage->charted;
    keep_lanes(walk,
               charted ? ROWS(sheaf_walk, ray.moment, vertex) : ROWS(sheaf_walk, ray.moment, vertex.outside),
               going);
}

static uint32_t event_taken(const sheaf_job *job, const sheaf_walk *walk, const sheaf_scatter *scatter,
                            size_t i) {
    if (walk->vertex.shape[i] == SHEAF_NONE)
        return sheaf_fog_event(job->scene, walk, i, walk->vertex.distance[i]);
    if (scatter->lobe[i] == SHEAF_LOBE_ROUGH)
        return SHEAF_ROUGH;
    bool from_outside = arrives_outside(walk, i);
    bool to_outside = vec3_dot(vec3_at(&scatter->onward, i), vec3_at(&walk->vertex.normal, i)) > 0;
    return sheaf_specular_event(job->scene->shapes[walk->vertex.shape[i]], from_outside,
                                from_outside == to_outside);
}

static void record_first(sheaf_walk *walk, const sheaf_scatter *scatter, size_t i) {
    size_t lane = walk->lane[i];
    walk->first.event[lane] = walk->event[i];
    vec3_put(&walk->first.direction, lane, vec3_at(&walk->ray.direction, i));
    walk->first.distance[lane] = walk->travelled[i] + walk->vertex.distance[i];
    walk->first.density[lane] = scatter->reverse[i];
    walk->first.extinction[lane] = walk->extinction[i];
    walk->first.span[lane] = 0;
    vec3_put(&walk->first.onward, lane, vec3_at(&scatter->onward, i));
}

/* A kernel finds a lamp without hitting it. */
static uint32_t counted_beyond_lamps(const Worker *worker) {
    return worker->task && worker->task->share->layer->kernel ? UINT32_MAX : worker->stage->beyond_lamps;
}

/* A ray that can only count by hitting a lamp is not traced unless it passes near one. */
static Lanes missing_lamps(const sheaf_scene *scene, const sheaf_rays *rays) {
    SHEAF_ALIGNED int32_t near[SHEAF_BATCH] = {0};
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        if (light->shape == SHEAF_NONE)
            continue;
        const sheaf_shape *lamp = scene->shapes[light->shape];
        const sheaf_vec3 centre = lamp->centre;
        const float radius = lamp->radius + 2 * sheaf_clearance(lamp);
        SHEAF_LANES(i, rays->count) {
            const sheaf_vec3 gap = vec3_sub(centre, vec3_at(&rays->origin, i));
            const sheaf_vec3 direction = vec3_at(&rays->direction, i);
            const sheaf_vec3 miss = vec3_step(gap, direction, -sheaf_max(vec3_dot(gap, direction), 0));
            const float reach = radius + 16 * SHEAF_ROUNDING * vec3_sum(vec3_abs(gap));
            near[i] |= vec3_dot(miss, miss) <= reach * reach;
        }
    }
    return lanes_with(near, 0, rays->count);
}

void turn(sheaf_job *job, sheaf_walk *walk) {
    sheaf_scatter scatter;
    uint32_t count = walk->ray.count;
    if (!count)
        return;
    scatter_lanes(job, walk, &scatter);
    const uint32_t beyond_lamps =
        counted_beyond_lamps(worker_of(job)) & (walk->wanted | SHEAF_ANY_SCATTERING);
    SHEAF_ALIGNED int32_t goes[SHEAF_BATCH] = {0}, only_for_lamps[SHEAF_BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!scatter.lobe[i] || vec3_is_zero(vec3_at(&walk->throughput, i)))
            continue;
        if (scatter.lobe[i] == SHEAF_LOBE_PASS) {
            walk->travelled[i] += walk->vertex.distance[i];
            goes[i] = true;
            continue;
        }
        walk->event[i] = event_taken(job, walk, &scatter, i);
        goes[i] = leads_on(job, walk, i, walk->event[i]);
        if (job->mixed && !walk->depth[i])
            record_first(walk, &scatter, i);
        if (job->mixed && walk->depth[i] == 1)
            walk->first.span[walk->lane[i]] = sheaf_span(walk->travelled[i] + walk->vertex.distance[i],
                                                         walk->density[i], scatter.reverse[i]);
        walk->state[i] = sheaf_after(job->own, walk->state[i], walk->event[i]);
        only_for_lamps[i] = !(job->own->later[walk->state[i]] & beyond_lamps);
        walk->depth[i]++;
        walk->density[i] = scatter.density[i];
        walk->travelled[i] = 0;
    }
    SHEAF_LANES(i, count)
        sheaf_ray_leave(&walk->ray, i, &walk->vertex, vec3_at(&scatter.onward, i));
    Lanes going = lanes_with(goes, true, count);
    const Lanes for_lamps = going & lanes_with(only_for_lamps, true, count);
    if (for_lamps)
        going &= ~(for_lamps & missing_lamps(job->scene, &walk->ray));
    keep_lanes(walk, ROWS(sheaf_walk, ray.moment, travelled), going);
    walk->step++;
    job->work += STEP_WORK * count;
}
