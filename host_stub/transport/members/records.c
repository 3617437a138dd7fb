/* Each record adds its light over the sum of the members' densities. */
#include "transport/members/queue.h"

static const double RECORD_WORK = 15, BALL_WORK = 45; /* nanoseconds */

static void complete_straight(sheaf_records *records, bool spreads) {
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 span =
            dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&records->crossing.light_position, k));
        double inverse = 1 / dvec3_length(span);
        dvec3_put(&records->arriving, k, dvec3_scale(span, inverse));
        records->spread[k] = inverse < INFINITY ? (spreads ? inverse * inverse : 1) : 0;
    }
}

static void find_points(sheaf_records *records, bool offsets) {
    SHEAF_LANES(k, records->crossing.count)
        dvec3_put(&records->point, k,
                  dvec3_step(sheaf_origin_at(&records->segment, k), sheaf_direction_at(&records->segment, k),
                             records->crossing.distance[k]));
    SHEAF_LANES(k, offsets ? records->crossing.count : 0)
        dvec3_put(&records->point, k,
                  dvec3_add(dvec3_at(&records->point, k), vec3_widen(vec3_at(&records->crossing.offset, k))));
}

/* What the fog at each record's point sends to the eye, of the light that arrives there. */
static void carry_to_eye(sheaf_job *job, Queue *queue, sheaf_vec3s *value) {
    sheaf_records *records = &queue->records;
    const sheaf_segments *segment = &records->segment;
    sheaf_flight flight;
    sheaf_scatter phase;
    SHEAF_ALIGNED int32_t scatterer[SHEAF_BATCH];
    const uint32_t count = flight.count = phase.count = records->crossing.count;
    const int32_t first_medium = (int32_t)job->scene->material_count;
    phase.from_light = false;
    flight.moment = phase.moment = segment->moment;
    flight.origin = segment->origin;
    flight.direction = segment->direction;
    SHEAF_LANES(k, count) {
        flight.length[k] = (float)records->crossing.distance[k];
        vec3_put(&phase.back, k, vec3_neg(vec3_at(&segment->direction, k)));
        vec3_put(&phase.onward, k, vec3_neg(dvec3_narrow(dvec3_at(&records->arriving, k))));
        scatterer[k] = (first_medium + segment->medium[k]) | -(int32_t) !(records->spread[k] > 0);
    }
    if (queue->route.after) {
        reflect_rows(job->scene, queue->record_sights.after, count, true, &flight.origin);
        reflect_rows(job->scene, queue->record_sights.after, count, false, &flight.direction);
    }
    SHEAF_LANES(k, count)
        vec3_put(&phase.position, k,
                 vec3_step(vec3_at(&flight.origin, k), vec3_at(&flight.direction, k), flight.length[k]));
    transmit(job, segment->medium, &flight);
    scatter_evaluate(job, scatterer, &phase);
    SHEAF_LANES(k, count) {
        sheaf_vec3 fog = vec3_mul(vec3_at(&flight.transmittance, k), vec3_at(&flight.scattering, k));
        vec3_put(
            value, k,
            vec3_mul(vec3_at(&queue->record_sights.throughput, k), vec3_mul(fog, vec3_at(&phase.value, k))));
        records->deflection[k] = phase.density[k];
    }
}

static void carry_light(sheaf_job *job, Queue *queue, const Passages *passages, sheaf_vec3s *value) {
    if (queue->route.way & (SHEAF_BY_SURFACE | SHEAF_BY_PHOTON)) {
        carry_photons(job, queue, value);
        return;
    }
    sheaf_emission lamp;
    shine_on_records(job, queue, &lamp, value);
    if (queue->route.way == SHEAF_BY_BALL) {
        carry_by_balls(job, queue, passages, &lamp, value);
    } else if (queue->route.way == SHEAF_BY_CHAIN) {
        carry_by_chains(job, queue, &lamp, value);
    } else {
        sheaf_rays rays;
        rays_from_points(job->scene, queue, &rays);
        reach_lights(job, queue, &lamp, &rays, value);
    }
}

static void blame_densities(sheaf_job *job, const sheaf_records *records, const double *density,
                            const sheaf_plugin *member) {
    int64_t faults = 0;
    for (size_t k = 0; k < records->crossing.count; k++)
        faults += !((density[k] >= 0) & (density[k] < INFINITY)) & (records->spread[k] > 0);
    while (faults--)
        count_fault(job, member);
}

static void sum_densities(sheaf_job *job, const Queue *queue, double *sum) {
    const GArray *parts = members_of(job);
    const sheaf_records *records = &queue->records;
    SHEAF_ALIGNED double density[SHEAF_BATCH] = {0};
    memset(sum, 0, SHEAF_BATCH * sizeof *sum);
    for (unsigned part = 0; part < parts->len; part++) {
        const sheaf_object *member = &g_array_index(parts, sheaf_object, part);
        if (!serves(member, queue->route))
            continue;
        if (!part ||
            member->plugin != member[-1].plugin) { /* a member that draws again has the same density */
            member_of(member)->density(member->self, job, records, density);
            blame_densities(job, records, density, member->plugin);
        }
        SHEAF_LANES(k, records->crossing.count)
            sum[k] += density[k];
    }
}

static void add_radiance(Queue *queue, const double *density, sheaf_vec3s *value) {
    const sheaf_records *records = &queue->records;
    const uint32_t count = records->crossing.count;
    SHEAF_LANES(k, count) {
        float weight = (float)(records->spread[k] / density[k]);
        vec3_put(value, k, vec3_if((weight > 0) & (density[k] > 0), vec3_scale(vec3_at(value, k), weight)));
    }
    for (size_t k = 0; k < count; k++) {
        size_t sample = queue->record_sights.sample[k];
        vec3_put(queue->radiance, sample, vec3_add(vec3_at(queue->radiance, sample), vec3_at(value, k)));
    }
}

void settle(sheaf_job *job, Queue *queue) {
    sheaf_records *records = &queue->records;
    const uint32_t way = records->segment.way = queue->route.way;
    const uint32_t count = records->segment.count = records->crossing.count;
    if (!count)
        return;
    sheaf_vec3s value;
    Passages passages;
    SHEAF_ALIGNED double density[SHEAF_BATCH];
    find_points(records, queue->gives & SHEAF_GIVES_OFFSET);
    if (way == SHEAF_BY_BALL)
        complete_balls(job->scene, records, &passages);
    else if (way == SHEAF_BY_CHAIN)
        complete_chains(job->scene, records);
    else
        complete_straight(records, way != SHEAF_BY_PHOTON);
    carry_to_eye(job, queue, &value);
    carry_light(job, queue, &passages, &value);
    sum_densities(job, queue, density);
    add_radiance(queue, density, &value);
    job->work += (by_balls(queue->route) ? BALL_WORK : RECORD_WORK) * count;
    records->crossing.count = queue->gives = 0;
}
