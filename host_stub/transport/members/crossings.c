/* The crossings that members hand in: those that are the job's become records. */
#include "transport/members/queue.h"

/* Lanes of a batch of crossings, and their segments. */
typedef struct {
    uint32_t count;
    SHEAF_ALIGNED int32_t lane[SHEAF_BATCH + 1];
    SHEAF_ALIGNED int32_t segment[SHEAF_BATCH + 1];
} Picks;

static bool is_spoilt(const Queue *queue, const sheaf_crossings *crossings, size_t i) {
    double sum = crossings->distance[i];
    sheaf_dvec3 ones = dvec3_all(1);
    if (by_balls(queue->route))
        sum += dvec3_dot(dvec3_at(&crossings->emitted, i), ones);
    if (crossings->gives & SHEAF_GIVES_POSITION)
        sum += dvec3_dot(dvec3_at(&crossings->light_position, i), ones);
    if (crossings->gives & SHEAF_GIVES_OFFSET)
        sum += vec3_sum(vec3_at(&crossings->offset, i));
    return !isfinite(sum);
}

/* A distance that is NaN stays, to be blamed. */
static void pick_ahead(const sheaf_crossings *crossings, uint32_t segments, Picks *picks) {
    SHEAF_ALIGNED uint32_t ahead[SHEAF_BATCH];
    const uint32_t offered = MIN(crossings->count, SHEAF_BATCH);
    uint32_t any = 0;
    for (size_t i = 0; i < offered; i++)
        any |= ahead[i] = !(crossings->distance[i] <= 0) & ((uint32_t)crossings->segment[i] < segments);
    uint32_t count = 0;
    for (uint32_t i = 0; any && i < offered; i++) {
        picks->lane[count] = (int32_t)i;
        count += ahead[i];
    }
    picks->count = count;
}

static void pick_owned(sheaf_job *job, const Queue *queue, const sheaf_crossings *crossings, Picks *picks) {
    const bool any_light = crossings->gives & SHEAF_GIVES_LIGHT;
    const bool ask = any_light || queue->route.way != SHEAF_STRAIGHT;
    const bool inspect = crossings->gives || by_balls(queue->route);
    const float *to = any_light ? queue->segments.length : queue->sights.to;
    uint32_t count = 0;
    for (size_t k = 0; k < picks->count; k++) {
        int32_t i = picks->lane[count] = picks->lane[k];
        int32_t segment = picks->segment[count] = crossings->segment[i];
        double distance = crossings->distance[i];
        bool inside = (any_light | (distance > queue->sights.from[segment])) & (distance < to[segment]);
        if (isnan(distance) || (inspect && inside && is_spoilt(queue, crossings, (size_t)i)))
            count_fault(job, queue->member);
        else
            count += ask ? inside && owns_crossing(job, queue, crossings, (size_t)i) : inside;
    }
    picks->count = count;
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
    Rows shared =
        by_balls(queue->route) ? ROWS(sheaf_segments, moment, eta) : ROWS(sheaf_segments, moment, shared);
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
    pick_ahead(crossings, queue->segments.count, &picks);
    pick_owned(job, queue, crossings, &picks);
    for (uint32_t done = 0, count = 0; done < picks.count; done += count) {
        count = MIN(picks.count - done, SHEAF_BATCH - queue->records.crossing.count);
        append(worker_of(job)->stage, queue, crossings, &picks.lane[done], &picks.segment[done], count);
        if (queue->records.crossing.count == SHEAF_BATCH)
            settle(job, queue);
    }
}
