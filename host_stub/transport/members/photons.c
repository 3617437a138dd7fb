/* The ways for which the host traces a photon for each segment, over surfaces, up to the first fog. Each
 * rough surface that it meets, or each stretch that it flies, then stands for the light. */
#include <sheaf/maths/optics.h>

#include "transport/members/queue.h"

/* The segments as they were found. */
typedef struct {
    sheaf_segments segments;
    Sights sights;
    SHEAF_ALIGNED float flux[SHEAF_BATCH]; /* of each one's photon, at a throughput of 1 */
} Found;

static void launch_photons(sheaf_job *job, Found *found, sheaf_walk *walk) {
    sheaf_segments *segments = &found->segments;
    sheaf_emission lamp;
    place_lights(job, &worker_of(job)->stage->lights, segments, &lamp);
    SHEAF_LANES(i, segments->count) {
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], DRAW_EMISSION);
        lamp.u[0][i] = u.x;
        lamp.u[1][i] = u.y;
    }
    emit(job, segments->light, &lamp);
    SHEAF_LANES(i, segments->count) {
        float largest = vec3_largest(vec3_at(&lamp.value, i));
        found->flux[i] = sheaf_ratio(largest, segments->light_density[i] * lamp.direction_density[i]);
        vec3_put(&walk->throughput, i, vec3_scale(vec3_at(&lamp.value, i), sheaf_ratio(1, largest)));
        walk->stream[i] = sheaf_branch(segments->stream[i], DRAW_EMISSION);
        walk->index[i] = segments->index[i];
    }
    walk->wanted = SHEAF_ANY_FOG;
    launch(job, walk, segments->light, &lamp);
}

/* A beam must be in the segment's fog, or a kernel would leak it through a surface. */
static bool is_source(sheaf_job *job, const Queue *queue, const Found *found, size_t i) {
    const sheaf_walk *walk = &queue->photons->walk;
    if (queue->route.way == SHEAF_BY_SURFACE)
        return walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH;
    Route route = route_of(&queue->photons->trail[walk->lane[i]][1], walk->depth[i]);
    return walk->ray.medium[i] == found->segments.medium[walk->lane[i]] &&
           (route.way == SHEAF_BY_PHOTON || !is_served(job, route));
}

/* A surface shines about its mirror direction, as widely as its density there says. */
static void find_lobes(sheaf_job *job, const sheaf_walk *walk, sheaf_scatter *peak) {
    peak->count = walk->ray.count;
    peak->from_light = true;
    peak->moment = walk->ray.moment;
    peak->normal = walk->vertex.shading;
    SHEAF_LANES(i, peak->count) {
        sheaf_vec3 back = vec3_neg(vec3_at(&walk->ray.direction, i));
        vec3_put(&peak->back, i, back);
        vec3_put(&peak->onward, i, sheaf_reflect(back, vec3_at(&peak->normal, i)));
    }
    SHEAF_LANES(i, worker_of(job)->stage->charted ? peak->count : 0)
        sheaf_chart_copy(peak, i, &walk->vertex, i);
    scatter_evaluate(job, walk->vertex.scatterer, peak);
}

static void take_sources(sheaf_job *job, Queue *queue, const Found *found, Photons *photons) {
    const sheaf_walk *walk = &photons->walk;
    const bool surface = queue->route.way == SHEAF_BY_SURFACE;
    sheaf_segments *segments = &queue->segments;
    SHEAF_ALIGNED int32_t source[SHEAF_BATCH];
    uint32_t count = 0;
    for (size_t i = 0; i < walk->ray.count; i++) {
        photons->lane[count] = (int32_t)i;
        source[count] = (int32_t)walk->lane[i];
        count += is_source(job, queue, found, i);
    }
    segments->count = count;
    rows_gather(segments, 0, &found->segments, ROWS(sheaf_segments, moment, light), 0, source, count);
    rows_gather(segments, 0, &found->segments, ROWS(sheaf_segments, stream, index), 0, source, count);
    rows_gather(&queue->sights, 0, &found->sights, ROWS(Sights, throughput, border), 0, source, count);
    sheaf_scatter peak;
    if (surface && count)
        find_lobes(job, walk, &peak);
    for (size_t k = 0; k < count; k++) {
        size_t i = (size_t)photons->lane[k];
        sheaf_vec3 flux = vec3_scale(vec3_at(&walk->throughput, i), found->flux[source[k]]);
        flux = surface ? vec3_mul(flux, vec3_at(&walk->flight.transmittance, i)) : flux;
        vec3_put(&queue->sights.throughput, k, vec3_mul(vec3_at(&queue->sights.throughput, k), flux));
        vec3_put(&segments->light_position, k,
                 vec3_at(surface ? &walk->vertex.position : &walk->ray.origin, i));
        vec3_put(&segments->axis, k, vec3_at(surface ? &peak.onward : &walk->ray.direction, i));
        segments->lobe[k] =
            surface ? sheaf_clamp(1 / (2 * SHEAF_PI_F * peak.density[i]), 1e-10F, SHEAF_ALL_ROUND) : 0;
        segments->light_chance[k] = segments->light_density[k] = 1;
        segments->stream[k] = sheaf_branch(segments->stream[k], DRAW_EMISSION + 1 + walk->step);
    }
    share_numbers(segments);
}

/* The walk's automaton knows only which events remain on the job's paths. */
void offer_photons(sheaf_job *job, Queue *queue) {
    const sheaf_ownership *own = job->own;
    Found found = {queue->segments, queue->sights};
    uint16_t later[2] = {0};
    for (size_t i = 0; i < found.segments.count; i++)
        later[1] |= own->later[sheaf_after(own, found.sights.state[i], SHEAF_NEAR_FOG)] |
                    own->later[sheaf_after(own, found.sights.state[i], SHEAF_FOG)];
    uint16_t next[2][16] = {0};
    for (unsigned event = 0; event < SHEAF_NEAR_FOG; event++)
        next[1][event] = later[1] >> event & 1U;
    later[1] |= SHEAF_ANY_FOG;
    const sheaf_ownership loose = {(const uint16_t(*)[16])next, later, later};

    Photons photons;
    sheaf_walk *walk = &photons.walk;
    queue->photons = &photons;
    job->own = &loose;
    for (launch_photons(job, &found, walk); walk->ray.count; turn(job, walk)) {
        for (size_t i = 0; i < walk->ray.count; i++)
            photons.trail[walk->lane[i]][walk->depth[i]] = (uint8_t)walk->event[i];
        trace(job, walk);
        job->own = own;
        take_sources(job, queue, &found, &photons);
        bound_crossings(job, queue);
        offer_segments(job, queue);
        job->own = &loose;
        land(job, walk);
    }
    job->own = own;
    queue->photons = NULL;
}

static void carry_from_surfaces(sheaf_job *job, const Queue *queue, const int32_t *lane, sheaf_vec3s *value) {
    const sheaf_records *records = &queue->records;
    sheaf_walk walk;
    sheaf_link link;
    const uint32_t count = walk.ray.count = records->crossing.count;
    walk.from_light = true;
    rows_gather(&walk, 0, &queue->photons->walk, ROWS(sheaf_walk, ray.moment, ray.direction), 0, lane, count);
    rows_gather(&walk, 0, &queue->photons->walk, ROWS(sheaf_walk, vertex, vertex), 0, lane, count);
    link.ray.origin = walk.vertex.position;
    link.value = *value;
    SHEAF_LANES(k, count)
        sheaf_ray_aim(&link.ray, k, dvec3_narrow(dvec3_at(&records->point, k)));
    bend(job, &walk, &walk.vertex, &link);
    attenuate(job, &link.ray, &link.value);
    *value = link.value;
}

static void carry_along_beams(sheaf_job *job, const Queue *queue, const int32_t *lane, sheaf_vec3s *value) {
    const sheaf_records *records = &queue->records;
    sheaf_flight flight;
    SHEAF_ALIGNED float reach[SHEAF_BATCH];
    const uint32_t count = flight.count = records->crossing.count;
    flight.moment = records->segment.moment;
    flight.direction = records->segment.axis;
    for (size_t k = 0; k < count; k++)
        reach[k] = queue->photons->walk.vertex.distance[lane[k]];
    SHEAF_LANES(k, count) {
        sheaf_dvec3 origin = dvec3_at(&records->crossing.light_position, k);
        vec3_put(&flight.origin, k, dvec3_narrow(origin));
        flight.length[k] = (float)dvec3_length(dvec3_sub(dvec3_at(&records->point, k), origin));
    }
    transmit(job, records->segment.medium, &flight);
    SHEAF_LANES(k, count)
        vec3_put(value, k,
                 vec3_if(flight.length[k] < reach[k],
                         vec3_mul(vec3_at(value, k), vec3_at(&flight.transmittance, k))));
}

void carry_photons(sheaf_job *job, Queue *queue, sheaf_vec3s *value) {
    SHEAF_ALIGNED int32_t lane[SHEAF_BATCH];
    for (size_t k = 0; k < queue->records.crossing.count; k++)
        lane[k] = queue->photons->lane[queue->records.crossing.segment[k]];
    (queue->route.way == SHEAF_BY_SURFACE ? carry_from_surfaces : carry_along_beams)(job, queue, lane, value);
}
