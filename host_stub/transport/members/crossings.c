/* The crossings that members hand in: those that are the job's become records. */
#include "transport/members/queue.h"

/* Lanes of a batch of crossings, and their segments. */
typedef struct {
    uint32_t count;
    SHEAF_ALIGNED int32_t lane[SHEAF_BATCH + 1];
    SHEAF_ALIGNED int32_t segment[SHEAF_BATCH + 1];
} Picks;

/* For each lane, a number that is finite if all that the member gave is. */
static void add_up(const Queue *queue, const sheaf_crossings *crossings, uint32_t count, double *sum) {
    const sheaf_dvec3 ones = dvec3_all(1);
    SHEAF_LANES(i, count)
        sum[i] = 0;
    SHEAF_LANES(i, by_balls(queue->route) ? count : 0)
        sum[i] += dvec3_dot(dvec3_at(&crossings->emitted, i), ones);
    SHEAF_LANES(i, crossings->gives & SHEAF_GIVES_POSITION ? count : 0)
        sum[i] += dvec3_dot(dvec3_at(&crossings->light_position, i), ones);
    SHEAF_LANES(i, crossings->gives & SHEAF_GIVES_OFFSET ? count : 0)
        sum[i] += vec3_sum(vec3_at(&crossings->offset, i));
}

/* Marks the lanes whose crossing lies between `from` and `to`, and returns whether there is any. */
static bool mark_inside(sheaf_job *job, const Queue *queue, const sheaf_crossings *crossings, uint32_t count,
                        const float *from, const float *to, uint32_t *inside) {
    SHEAF_ALIGNED double sum[SHEAF_BATCH];
    const uint32_t segments = queue->segments.count;
    uint32_t faults = 0;
    uint32_t any = 0;
    add_up(queue, crossings, count, sum);
    SHEAF_LANES(i, count) {
        float distance = (float)crossings->distance[i];
        uint32_t used = ((uint32_t)i < count) & ((uint32_t)crossings->segment[i] < segments);
        uint32_t between = (distance > from[i]) & (distance < to[i]);
        uint32_t sound = (float)(sum[i] * 0) == 0;
        faults += used & ((between & (sound ^ 1U)) | (uint32_t)(isnan(distance) != 0));
        any |= inside[i] = used & between & sound;
    }
    while (faults--)
        count_fault(job, queue->member);
    return any;
}

/* Most members keep each crossing in its segment's lane. */
static bool in_own_lanes(const sheaf_crossings *crossings, uint32_t count) {
    int32_t moved = 0;
    for (int32_t i = 0; i < (int32_t)count; i++)
        moved |= (crossings->segment[i] ^ i) & ~(crossings->segment[i] >> 31);
    return !moved;
}

static void pick_owned(sheaf_job *job, const Queue *queue, const sheaf_crossings *crossings, Picks *picks) {
    const uint32_t offered = MIN(crossings->count, SHEAF_BATCH);
    const bool any_light = crossings->gives & SHEAF_GIVES_LIGHT;
    const float *from = queue->sights.from;
    const float *to = queue->sights.to;
    SHEAF_ALIGNED float bounds[2][SHEAF_BATCH];
    SHEAF_ALIGNED uint32_t inside[SHEAF_BATCH];
    if (any_light || !in_own_lanes(crossings, offered)) {
        for (size_t i = 0; i < offered; i++) {
            size_t segment = (uint32_t)crossings->segment[i] % SHEAF_BATCH;
            bounds[0][i] = any_light ? 0 : from[segment];
            bounds[1][i] = any_light ? queue->segments.length[segment] : to[segment];
        }
        from = bounds[0];
        to = bounds[1];
    }
    size_t count = 0;
    bool any = mark_inside(job, queue, crossings, offered, from, to, inside);
    for (size_t i = 0; any && i < offered; i++) {
        picks->lane[count] = (int32_t)i;
        picks->segment[count] = crossings->segment[i];
        count += inside[i];
    }
    picks->count = (uint32_t)count;
    if (!any_light && queue->route.way == SHEAF_STRAIGHT)
        return;
    picks->count = 0;
    for (size_t k = 0; k < count; k++) {
        picks->lane[picks->count] = picks->lane[k];
        picks->segment[picks->count] = picks->segment[k];
        picks->count += owns_crossing(job, queue, crossings, (size_t)picks->lane[k]);
    }
}

static void take_lights(const Stage *stage, Queue *queue, const sheaf_crossings *crossings,
                        const int32_t *lane, size_t first, uint32_t count) {
    sheaf_segments *to = &queue->records.segment;
    for (size_t k = first; k < first + count; k++, lane++) {
        int32_t light = to->light[k] = crossings->light[*lane];
        sheaf_cone lobe = stage->lobes_of_lights[light];
        to->light_chance[k] = lights_for(stage, queue->route)->chance[light];
        to->light_density[k] = 0; /* the light will tell */
        to->lobe[k] = lobe.opening;
        vec3_put(&to->axis, k,
                 lobe.opening < 0 ? vec3_at(&crossings->light_normal, (size_t)*lane) : lobe.axis);
    }
}

#define GATHER(to, from, lanes) \
    SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++)(to)[first + k] = (from)[(lanes)[k]]
#define GATHER3(to, from, lanes)     \
    GATHER((to).x, (from).x, lanes); \
    GATHER((to).y, (from).y, lanes); \
    GATHER((to).z, (from).z, lanes)

static void append(const Stage *stage, Queue *queue, const sheaf_crossings *crossings, const int32_t *lane,
                   const int32_t *segment, uint32_t count) {
    sheaf_crossings *to = &queue->records.crossing;
    const size_t first = to->count;
    Rows shared = shared_rows(queue->route);
    Rows own = queue->route.before || queue->route.after ? ROWS(Sights, throughput, after)
                                                         : ROWS(Sights, throughput, sample);
    rows_gather(&queue->records.segment, first, &queue->segments, shared, queue->alike[0], segment, count);
    rows_gather(&queue->record_sights, first, &queue->sights, own, queue->alike[1], segment, count);
    memcpy(&to->segment[first], segment, count * sizeof *segment);
    GATHER(to->distance, crossings->distance, lane);
    if (by_balls(queue->route)) {
        GATHER(to->chords, crossings->chords, lane);
        GATHER3(to->emitted, crossings->emitted, lane);
    }
    if (crossings->gives & SHEAF_GIVES_POSITION) {
        GATHER3(to->light_position, crossings->light_position, lane);
    } else {
        GATHER3(to->light_position, queue->segments.light_position, segment);
    }
    if (crossings->gives & SHEAF_GIVES_LIGHT)
        take_lights(stage, queue, crossings, lane, first, count);
    if (crossings->gives & ~queue->gives & SHEAF_GIVES_OFFSET)
        memset(&to->offset, 0, sizeof to->offset);
    if (crossings->gives & SHEAF_GIVES_OFFSET) {
        GATHER3(to->offset, crossings->offset, lane);
    }
    queue->gives |= crossings->gives;
    to->count += count;
}

void cross(sheaf_job *job, const sheaf_crossings *crossings) {
    Queue *queue = worker_of(job)->queue;
    Picks picks;
    pick_owned(job, queue, crossings, &picks);
    for (uint32_t done = 0, count = 0; done < picks.count; done += count) {
        count = MIN(picks.count - done, SHEAF_BATCH - queue->records.crossing.count);
        append(worker_of(job)->stage, queue, crossings, &picks.lane[done], &picks.segment[done], count);
        if (queue->records.crossing.count == SHEAF_BATCH)
            settle(job, queue);
    }
}
