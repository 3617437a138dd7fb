/* The walk from the eye, and the segments that it offers. */
#include "transport/members/queue.h"

enum { FIRST_MEMBER_BRANCH = 0x10000 };

static const double SEGMENT_WORK = 12; /* nanoseconds */

bool is_served(sheaf_job *job, Route route) {
    const GArray *parts = members_of(job);
    for (unsigned part = 0; part < parts->len; part++)
        if (serves(&g_array_index(parts, sheaf_object, part), route))
            return true;
    return false;
}

/* Whether each lane's near fog, and other fog, may be lit so. */
static void find_lit(sheaf_job *job, const Queue *queue, int32_t *near, int32_t *other) {
    const sheaf_walk *walk = &queue->walk;
    const sheaf_ownership *own = job->own;
    const uint32_t *lobes = worker_of(job)->stage->lobes + job->scene->material_count;
    const uint32_t count = walk->ray.count;
    const uint32_t events = queue->route.last;
    bool alike = row_is_alike(walk->state, count) && row_is_alike(walk->ray.medium, count);
    for (size_t i = 0; i < (alike ? 1 : count); i++) {
        bool fog = walk->ray.medium[i] != SHEAF_NONE && lobes[walk->ray.medium[i]];
        near[i] = fog && own->ahead[sheaf_after(own, walk->state[i], SHEAF_NEAR_FOG)] & events;
        other[i] = fog && own->ahead[sheaf_after(own, walk->state[i], SHEAF_FOG)] & events;
    }
    int32_t first[] = {near[0], other[0]};
    SHEAF_LANES(i, alike ? count : 0) {
        near[i] = first[0];
        other[i] = first[1];
    }
}

static void skip_to_starts(sheaf_job *job, Queue *queue, uint32_t count, const float *start) {
    sheaf_flight flight;
    begin_flight(&queue->walk.ray, start, &flight);
    transmit(job, queue->walk.ray.medium, &flight);
    SHEAF_LANES(i, count) {
        vec3_put(&queue->segments.origin, i,
                 vec3_step(vec3_at(&flight.origin, i), vec3_at(&flight.direction, i), start[i]));
        vec3_put(&queue->sights.throughput, i,
                 vec3_mul(vec3_at(&queue->sights.throughput, i), vec3_at(&flight.transmittance, i)));
    }
}

static void drop_empty(Queue *queue) {
    Lanes kept = 0;
    for (size_t i = 0; i < queue->segments.count; i++)
        lanes_add_if(&kept, i, queue->segments.length[i] > 0);
    rows_pack(&queue->segments, &queue->segments, ROWS(sheaf_segments, moment, extinction), kept);
    rows_pack(&queue->segments, &queue->segments, ROWS(sheaf_segments, stream, index), kept);
    rows_pack(&queue->sights, &queue->sights, ROWS(Sights, throughput, border), kept);
    queue->segments.count = lanes_count(kept);
}

static void find_segments(sheaf_job *job, Queue *queue, uint32_t branch, float weight) {
    const sheaf_walk *walk = &queue->walk;
    sheaf_segments *segments = &queue->segments;
    Sights *sights = &queue->sights;
    SHEAF_ALIGNED int32_t near[SHEAF_BATCH];
    SHEAF_ALIGNED int32_t other[SHEAF_BATCH];
    SHEAF_ALIGNED float start[SHEAF_BATCH];
    const uint32_t count = segments->count = walk->ray.count;
    const float near_distance = job->scene->near_distance;
    segments->way = queue->route.way;
    find_lit(job, queue, near, other);
    SHEAF_LANES(i, count) {
        const sheaf_pair owned = sheaf_owned_stretch(near_distance, walk, i, near[i], other[i]);
        start[i] = owned.x;
        segments->length[i] = owned.y - owned.x;
        sights->border[i] = sheaf_owned_stretch(near_distance, walk, i, true, false).y - owned.x;
        segments->stream[i] = sheaf_branch(walk->stream[i], branch);
        vec3_put(&sights->throughput, i, vec3_scale(vec3_at(&walk->throughput, i), weight));
    }
    segments->moment = walk->ray.moment;
    segments->origin = walk->ray.origin;
    segments->direction = walk->ray.direction;
    memcpy(segments->medium, walk->ray.medium, sizeof segments->medium);
    memcpy(segments->extinction, walk->flight.extinction, sizeof segments->extinction);
    memcpy(segments->index, walk->index, sizeof segments->index);
    memcpy(sights->sample, walk->lane, sizeof sights->sample);
    memcpy(sights->state, walk->state, sizeof sights->state);
    memcpy(sights->depth, walk->depth, sizeof sights->depth);
    int32_t late = 0;
    int32_t empty = 0;
    for (size_t i = 0; i < count; i++) {
        late |= start[i] > 0;
        empty |= !(segments->length[i] > 0);
    }
    if (late)
        skip_to_starts(job, queue, count, start);
    if (empty)
        drop_empty(queue);
}

void offer_segments(sheaf_job *job, Queue *queue) {
    const GArray *parts = members_of(job);
    sheaf_segments *segments = &queue->segments;
    if (!segments->count)
        return;
    queue->alike[0] = rows_alike(segments, shared_rows(queue->route), segments->count);
    queue->alike[1] = rows_alike(&queue->sights, ROWS(Sights, throughput, throughput), segments->count);
    for (unsigned part = 0; part < parts->len; part++) {
        const sheaf_object *member = &g_array_index(parts, sheaf_object, part);
        if (!serves(member, queue->route))
            continue;
        SHEAF_LANES(k, segments->count)
            segments->stream[k] = sheaf_branch(segments->stream[k], FIRST_MEMBER_BRANCH);
        queue->member = member->plugin;
        member_of(member)->cross(member->self, job, segments);
        job->work += SEGMENT_WORK * segments->count;
    }
    settle(job, queue);
}

/* In a frozen batch every segment gets the same few primitives, pass after pass. */
static void freeze(sheaf_job *job, sheaf_segments *segments, uint32_t stream, uint32_t primitive) {
    job->stream = stream;
    job->pass = primitive;
    SHEAF_LANES(i, segments->count) {
        segments->stream[i] = stream;
        segments->index[i] = primitive;
    }
}

static void offer_route(sheaf_job *job, Queue *queue) {
    const Task *task = worker_of(job)->task;
    const Route route = queue->route;
    uint32_t branch = route.way << 2U | (uint32_t)route.before << 1U | route.after;
    uint32_t rounds = MAX(task->frozen, 1);
    for (uint32_t round = 0; round < rounds; round++) {
        find_segments(job, queue, FIRST_MEMBER_BRANCH * branch + queue->walk.step, 1 / (float)rounds);
        if (!queue->segments.count)
            return;
        if (task->frozen)
            freeze(job, &queue->segments, sheaf_branch(task->frozen_stream, branch), round);
        if (route.way & (SHEAF_BY_SURFACE | SHEAF_BY_PHOTON)) {
            offer_photons(job, queue);
        } else {
            add_sources(job, queue);
            bound_crossings(job, queue);
            offer_segments(job, queue);
        }
    }
}

/* Whether all rays are in one even fog, and no path of the job has its last fog beyond them. */
static bool is_last_stretch(sheaf_job *job, const sheaf_walk *walk) {
    const Stage *stage = worker_of(job)->stage;
    if (stage->lets_through || !stage->extinctions || walk->ray.medium[0] == SHEAF_NONE ||
        !row_is_alike(walk->state, walk->ray.count) || !row_is_alike(walk->ray.medium, walk->ray.count))
        return false;
    uint32_t later = 0;
    for (uint32_t event = 0; event < SHEAF_EYE; event++)
        later |= job->own->later[sheaf_after(job->own, walk->state[0], event)];
    return !(later & SHEAF_ANY_FOG) || walk->step + 2 > job->scene->max_depth;
}

/* Then only their lengths matter. */
static void measure_stretches(sheaf_job *job, sheaf_walk *walk) {
    const Stage *stage = worker_of(job)->stage;
    const float extinction = stage->extinctions[walk->ray.medium[0]];
    Nearest nearest;
    job->work += accelerator_query(stage->accelerator, &walk->ray, false, &nearest);
    SHEAF_LANES(i, walk->ray.count) {
        walk->vertex.distance[i] = nearest.distance[i];
        walk->flight.extinction[i] = extinction;
    }
}

void gather_members(sheaf_job *job, sheaf_samples *samples) {
    Queue queue;
    sheaf_walk *walk = &queue.walk;
    queue.records.crossing.count = queue.gives = 0;
    queue.radiance = &samples->radiance;
    worker_of(job)->queue = &queue;
    for (sheaf_walk_from_eye(walk, samples, SHEAF_ANY_FOG); walk->ray.count; turn(job, walk)) {
        Route routes[MOST_ROUTES];
        bool last = is_last_stretch(job, walk);
        (last ? measure_stretches : trace)(job, walk);
        for (size_t k = 0, count = find_routes(job, walk, routes); k < count; k++) {
            queue.route = routes[k];
            offer_route(job, &queue);
        }
        if (last)
            break;
        land(job, walk);
    }
    worker_of(job)->queue = NULL;
}
