/* A mixture of members: walks from the eye, offers every stretch of fog to each member, and gives each
 * crossing its light over the sum of all members' densities. */
#include "transport/worker.h"

enum { DRAW_LIGHT, DRAW_PLACE, DRAW_SHARED, FIRST_MEMBER_BRANCH = 0x10000 };

static const double SEGMENT_WORK = 30, RECORD_WORK = 100; /* nanoseconds */

struct Queue {
    sheaf_walk walk;
    sheaf_segments segments;
    uint32_t lane[SHEAF_BATCH]; /* by segment: the walk's */
    float start[SHEAF_BATCH];   /* by segment: where it begins on the walk's ray */
    sheaf_records records;
    sheaf_vec3s *radiance;
    const sheaf_plugin *member; /* whose crossings are coming in */
};

static const sheaf_member *member_of(const sheaf_object *part) {
    return strategy_of(part->plugin)->member;
}

static void copy_segment(sheaf_segments *to, size_t k, const sheaf_segments *from, size_t i) {
    sheaf_moment_copy(&to->moment, k, &from->moment, i);
    dvec3_put(&to->origin, k, dvec3_at(&from->origin, i));
    dvec3_put(&to->direction, k, dvec3_at(&from->direction, i));
    to->length[k] = from->length[i];
    to->light_density[k] = from->light_density[i];
    vec3_put(&to->light_normal, k, vec3_at(&from->light_normal, i));
    to->light[k] = from->light[i];
    to->ball[k] = from->ball[i];
    to->extinction[k] = from->extinction[i];
    to->shared[k] = from->shared[i];
    to->ball_chance[k] = from->ball_chance[i];
    to->stream[k] = from->stream[i];
    to->index[k] = from->index[i];
}

static bool owns_crossing(const sheaf_job *job, const Queue *queue, const sheaf_crossings *crossings,
                          size_t i) {
    const sheaf_walk *walk = &queue->walk;
    size_t segment = (size_t)crossings->segment[i];
    size_t lane = queue->lane[segment];
    float distance = queue->start[segment] + (float)crossings->distance[i];
    uint32_t state =
        sheaf_after(job->own, walk->state[lane], sheaf_fog_event(job->scene, walk, lane, distance));
    uint32_t events = crossings->ball[i] == SHEAF_NONE ? 0 : (uint32_t)crossings->chords[i] + 1;
    if (events > DEEPEST_PATH || !sheaf_counts_depth(job->scene, walk->depth[lane] + 1 + events))
        return false;
    for (uint32_t k = 0; k < events; k++) {
        uint32_t through = k == 0 || k == events - 1 ? SHEAF_BALL_TRANSMIT : SHEAF_BALL_INTERNAL;
        state = sheaf_after(job->own, state, events == 1 ? SHEAF_BALL_REFLECT : through);
    }
    return sheaf_owns(job->own, state, job->scene->lights[queue->segments.light[segment]].event);
}

/* What the fog at each record's point sends to the eye, of the light that arrives there. */
static void carry_to_eye(sheaf_job *job, const Queue *queue, int32_t *medium, sheaf_vec3s *value) {
    const sheaf_records *records = &queue->records;
    const sheaf_walk *walk = &queue->walk;
    sheaf_flight flight;
    sheaf_scatter phase;
    SHEAF_ALIGNED int32_t scatterer[SHEAF_BATCH];
    uint32_t count = flight.count = phase.count = records->crossing.count;
    phase.from_light = false;
    for (size_t k = 0; k < count; k++) {
        size_t segment = (size_t)records->crossing.segment[k];
        size_t lane = queue->lane[segment];
        medium[k] = walk->ray.medium[lane];
        vec3_put(&flight.origin, k, vec3_at(&walk->ray.origin, lane));
        flight.length[k] = queue->start[segment] + (float)records->crossing.distance[k];
        vec3_put(value, k, vec3_at(&walk->throughput, lane));
    }
    flight.moment = phase.moment = records->segment.moment;
    int32_t first_medium = (int32_t)job->scene->material_count;
    SHEAF_LANES(k, count) {
        sheaf_vec3 direction = dvec3_narrow(dvec3_at(&records->segment.direction, k));
        vec3_put(&flight.direction, k, direction);
        vec3_put(&phase.back, k, vec3_neg(direction));
        vec3_put(&phase.onward, k, vec3_neg(dvec3_narrow(dvec3_at(&records->arriving, k))));
        scatterer[k] = records->spread[k] > 0 ? first_medium + medium[k] : SHEAF_NONE;
    }
    transmit(job, medium, &flight);
    scatter_evaluate(job, scatterer, &phase);
    SHEAF_LANES(k, count) {
        sheaf_vec3 fog = vec3_mul(vec3_at(&flight.transmittance, k), vec3_at(&flight.scattering, k));
        vec3_put(value, k, vec3_mul(vec3_at(value, k), vec3_mul(fog, vec3_at(&phase.value, k))));
    }
}

static void sum_densities(sheaf_job *job, const sheaf_records *records, double *sum) {
    const GArray *parts = worker_of(job)->task->share->layer->parts;
    SHEAF_ALIGNED double density[SHEAF_BATCH];
    memset(sum, 0, SHEAF_BATCH * sizeof *sum);
    for (unsigned part = 0; part < parts->len; part++) {
        const sheaf_object *member = &g_array_index(parts, sheaf_object, part);
        if (!part || member->plugin != member[-1].plugin) /* a member that draws again has the same density */
            member_of(member)->density(member->self, job, records, density);
        for (size_t k = 0; k < records->crossing.count; k++) {
            sum[k] += density[k];
            if (!(density[k] >= 0 && density[k] < INFINITY) && records->spread[k] > 0)
                count_fault(job, member->plugin);
        }
    }
}

static void settle(sheaf_job *job, Queue *queue) {
    sheaf_records *records = &queue->records;
    uint32_t count = records->segment.count = records->crossing.count;
    if (!count)
        return;
    sheaf_vec3s value;
    SHEAF_ALIGNED int32_t medium[SHEAF_BATCH];
    SHEAF_ALIGNED double density[SHEAF_BATCH];
    complete_records(job, records);
    carry_to_eye(job, queue, medium, &value);
    carry_light(job, records, medium, &value);
    sum_densities(job, records, density);
    for (size_t k = 0; k < count; k++) {
        if (!(records->spread[k] > 0 && density[k] > 0))
            continue;
        size_t sample = queue->walk.lane[queue->lane[records->crossing.segment[k]]];
        float weight = (float)(records->spread[k] / density[k]);
        vec3_put(queue->radiance, sample,
                 vec3_step(vec3_at(queue->radiance, sample), vec3_at(&value, k), weight));
    }
    job->work += RECORD_WORK * count;
    records->crossing.count = 0;
}

static bool is_spoilt(const sheaf_crossings *crossings, size_t i) {
    sheaf_dvec3 light = dvec3_at(&crossings->light_position, i);
    sheaf_dvec3 ray = crossings->ball[i] == SHEAF_NONE ? light : dvec3_at(&crossings->emitted, i);
    return !isfinite(crossings->distance[i] + dvec3_dot(light, ray));
}

void cross(sheaf_job *job, const sheaf_crossings *crossings) {
    Queue *queue = worker_of(job)->queue;
    sheaf_records *records = &queue->records;
    for (size_t i = 0; i < crossings->count; i++) {
        size_t segment = (size_t)crossings->segment[i];
        if (segment >= queue->segments.count ||
            (crossings->ball[i] != SHEAF_NONE && crossings->ball[i] != queue->segments.ball[segment]) ||
            crossings->distance[i] <= 0 || crossings->distance[i] >= queue->segments.length[segment])
            continue;
        bool spoilt = is_spoilt(crossings, i);
        if (spoilt)
            count_fault(job, queue->member);
        if (spoilt || !owns_crossing(job, queue, crossings, i))
            continue;
        size_t k = records->crossing.count++;
        records->crossing.segment[k] = crossings->segment[i];
        records->crossing.ball[k] = crossings->ball[i];
        records->crossing.chords[k] = crossings->chords[i];
        records->crossing.distance[k] = crossings->distance[i];
        dvec3_put(&records->crossing.light_position, k, dvec3_at(&crossings->light_position, i));
        dvec3_put(&records->crossing.emitted, k, dvec3_at(&crossings->emitted, i));
        copy_segment(&records->segment, k, &queue->segments, segment);
        if (records->crossing.count == SHEAF_BATCH)
            settle(job, queue);
    }
}

static bool light_may_follow(const sheaf_job *job, uint32_t state, uint32_t fog) {
    return job->own->ahead[sheaf_after(job->own, state, fog)] & (SHEAF_ANY_LIGHT | SHEAF_ANY_BALL);
}

static void find_segments(sheaf_job *job, Queue *queue) {
    const sheaf_walk *walk = &queue->walk;
    const uint32_t *medium_lobes = worker_of(job)->stage->lobes + job->scene->material_count;
    sheaf_segments *segments = &queue->segments;
    segments->count = 0;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (walk->ray.medium[i] == SHEAF_NONE || !medium_lobes[walk->ray.medium[i]])
            continue;
        sheaf_pair stretch =
            sheaf_owned_stretch(job->scene, walk, i, light_may_follow(job, walk->state[i], SHEAF_NEAR_FOG),
                                light_may_follow(job, walk->state[i], SHEAF_FOG));
        if (stretch.y <= stretch.x)
            continue;
        size_t k = segments->count++;
        sheaf_dvec3 direction = dvec3_unit(vec3_widen(vec3_at(&walk->ray.direction, i)));
        queue->lane[k] = (uint32_t)i;
        queue->start[k] = stretch.x;
        sheaf_moment_copy(&segments->moment, k, &walk->ray.moment, i);
        dvec3_put(&segments->origin, k,
                  dvec3_step(vec3_widen(vec3_at(&walk->ray.origin, i)), direction, stretch.x));
        dvec3_put(&segments->direction, k, direction);
        segments->length[k] = stretch.y - stretch.x;
        segments->stream[k] = sheaf_branch(walk->stream[i], FIRST_MEMBER_BRANCH + walk->step);
        segments->index[k] = walk->index[i];
        segments->extinction[k] = walk->flight.extinction[i];
    }
}

static bool all_need_balls(const GArray *parts) {
    uint32_t needs = SHEAF_NEEDS_BALL;
    for (unsigned part = 0; part < parts->len; part++)
        needs &= strategy_of(g_array_index(parts, sheaf_object, part).plugin)->needs;
    return needs;
}

static void add_sources(sheaf_job *job, const GArray *parts, sheaf_segments *segments) {
    const Stage *stage = worker_of(job)->stage;
    const Choice *lights = all_need_balls(parts) ? &stage->focused_lights : &stage->lights;
    sheaf_emission emission;
    SHEAF_ALIGNED float choice[2][SHEAF_BATCH];
    emission.count = segments->count;
    emission.moment = segments->moment;
    SHEAF_LANES(k, segments->count) {
        sheaf_pair u = sheaf_random(segments->stream[k], segments->index[k], DRAW_PLACE);
        sheaf_pair v = sheaf_random(segments->stream[k], segments->index[k], DRAW_LIGHT);
        emission.u[0][k] = u.x;
        emission.u[1][k] = u.y;
        choice[0][k] = v.x;
        choice[1][k] = v.y;
        segments->shared[k] = sheaf_random(segments->stream[k], segments->index[k], DRAW_SHARED).x;
    }
    for (size_t k = 0; k < segments->count; k++) {
        segments->light[k] = choose(lights, choice[0][k]);
        segments->ball[k] = choose(&stage->balls, choice[1][k]);
        segments->ball_chance[k] =
            segments->ball[k] == SHEAF_NONE ? 0 : stage->balls.chance[segments->ball[k]];
        segments->light_density[k] =
            (double)lights->chance[segments->light[k]] / job->scene->lights[segments->light[k]].probability;
    }
    place(job, segments->light, &emission);
    SHEAF_LANES(k, segments->count) {
        dvec3_put(&segments->light_position, k, vec3_widen(vec3_at(&emission.position, k)));
        vec3_put(&segments->light_normal, k, vec3_at(&emission.normal, k));
        segments->light_density[k] *= emission.position_density[k];
    }
}

static void offer_segments(sheaf_job *job, Queue *queue) {
    const GArray *parts = worker_of(job)->task->share->layer->parts;
    sheaf_segments *segments = &queue->segments;
    add_sources(job, parts, segments);
    for (unsigned part = 0; part < parts->len; part++) {
        const sheaf_object *member = &g_array_index(parts, sheaf_object, part);
        SHEAF_LANES(k, segments->count)
            segments->stream[k] = sheaf_branch(segments->stream[k], FIRST_MEMBER_BRANCH);
        queue->member = member->plugin;
        member_of(member)->cross(member->self, job, segments);
        job->work += SEGMENT_WORK * segments->count;
    }
    settle(job, queue);
}

void gather_members(sheaf_job *job, sheaf_samples *samples) {
    Queue queue;
    queue.records.crossing.count = 0;
    queue.radiance = &samples->radiance;
    worker_of(job)->queue = &queue;
    for (sheaf_walk_from_eye(&queue.walk, samples, SHEAF_ANY_FOG); queue.walk.ray.count;
         turn(job, &queue.walk)) {
        trace(job, &queue.walk);
        find_segments(job, &queue);
        if (queue.segments.count)
            offer_segments(job, &queue);
        land(job, &queue.walk);
    }
    worker_of(job)->queue = NULL;
}
