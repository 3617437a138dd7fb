/* photon-beams: fog that is seen through glass or in a mirror, with a kernel of one dimension.
 *
 * In each pass, light paths pile up their stretches in fog. A camera ray follows glass and mirrors, and takes
 * light from each beam that passes within the radius. So thin a kernel is met often enough that no index
 * pays: a ray simply tests a thousand beams, in vectors. */
#include "halves.h"
#include "splat.h"

enum { WINDOW = 1024, MOST_BEAMS = 16384 };

static const double TEST_WORK = 0.25, NEAR_WORK = 8, MEETING_WORK = 15; /* nanoseconds */

typedef struct {
    sheaf_vec3 origin, direction, flux;
    float length;
    int32_t medium;
    uint32_t state, depth, hero;
    uint64_t tag;
} Stretch;

/* The beams' lines in Pluecker's coordinates, shuffled. The first WINDOW come again at the end. */
typedef struct SHEAF_ALIGNED {
    float direction[3][MOST_BEAMS + WINDOW], moment[3][MOST_BEAMS + WINDOW];
    const Stretch *beams[MOST_BEAMS + WINDOW];
    uint32_t count, window;
    float weight; /* of a beam in a window */
} Lines;

static void pile_stretch(const Volley *volley, const sheaf_walk *walk, size_t i) {
    sheaf_job *job = volley->job;
    const uint32_t state = sheaf_after(job->own, walk->state[i], SHEAF_FOG), lane = walk->lane[i];
    if (vec3_is_zero(vec3_at(&walk->flight.scattering, i)) || !job->host->joins(job, SHEAF_ANY_STATE, state))
        return;
    *(Stretch *)job->host->pile(job, sizeof(Stretch)) =
        (Stretch){vec3_at(&walk->ray.origin, i),
                  vec3_at(&walk->ray.direction, i),
                  vec3_scale(vec3_at(&walk->throughput, i), volley->flux[lane]),
                  walk->vertex.distance[i],
                  walk->ray.medium[i],
                  state,
                  walk->depth[i] + 1,
                  hero_taken(walk, i),
                  volley->lots.tag[lane]};
}

static void prepare(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    walk_from_lights(self, job, first, count, pile_stretch);
}

static void arrange(const void *self, sheaf_job *job, const sheaf_pile *pile) {
    (void)self;
    Lines *lines = pile->index;
    const uint32_t piled = (uint32_t)(pile->size / sizeof(Stretch));
    lines->count = piled < MOST_BEAMS ? piled : MOST_BEAMS;
    lines->window = piled < WINDOW ? piled : WINDOW;
    lines->weight = sheaf_ratio((float)piled, (float)lines->window * (float)pile->paths);
    const uint64_t stride = sheaf_scattering_stride(piled), shift = sheaf_branch(job->stream, job->pass);
    for (size_t k = 0; k < lines->count + lines->window; k++) {
        const Stretch *beam = lines->beams[k] =
            (const Stretch *)pile->records + (k % lines->count * stride + shift) % piled;
        const sheaf_vec3 moment = vec3_cross(beam->origin, beam->direction);
        lines->direction[0][k] = beam->direction.x;
        lines->direction[1][k] = beam->direction.y;
        lines->direction[2][k] = beam->direction.z;
        lines->moment[0][k] = moment.x;
        lines->moment[1][k] = moment.y;
        lines->moment[2][k] = moment.z;
    }
}

/* Where camera rays have met beams. */
typedef struct {
    sheaf_job *job;
    sheaf_vec3s *radiance;
    sheaf_walk seen; /* only as much of it as `bend` reads */
    sheaf_flight sight, beam;
    sheaf_link link;
    uint64_t tag[SHEAF_BATCH];
} Meetings;

static void settle(Meetings *met) {
    sheaf_job *job = met->job;
    const uint32_t count = met->sight.count = met->beam.count = met->seen.ray.count;
    if (!count)
        return;
    SHEAF_LANES(k, count) {
        met->seen.depth[k] = 1;
        vec3_put(&met->sight.origin, k, vec3_at(&met->seen.ray.origin, k));
        vec3_put(&met->sight.direction, k, vec3_at(&met->seen.ray.direction, k));
        vec3_put(&met->link.ray.direction, k, vec3_neg(vec3_at(&met->beam.direction, k)));
        met->link.ray.length[k] = 1;
        sheaf_fog_vertex_if(true, job->scene->material_count, &met->seen.ray, k, met->sight.length[k],
                            &met->seen.vertex);
    }
    job->host->transmit(job, met->seen.ray.medium, &met->sight);
    job->host->transmit(job, met->seen.ray.medium, &met->beam);
    job->host->bend(job, &met->seen, &met->seen.vertex, &met->link);
    for (size_t k = 0; k < count; k++) {
        sheaf_vec3 value =
            vec3_mul(vec3_mul(vec3_at(&met->link.value, k), vec3_at(&met->sight.scattering, k)),
                     vec3_mul(vec3_at(&met->sight.transmittance, k), vec3_at(&met->beam.transmittance, k)));
        vec3_put(met->radiance, met->seen.lane[k],
                 vec3_add(vec3_at(met->radiance, met->seen.lane[k]), value));
        credit_light(job, met->tag[k], (sheaf_pair){0}, value, 1);
    }
    job->work += MEETING_WORK * count;
    met->seen.ray.count = 0;
}

/* By Epanechnikov's kernel, across both. */
static void meet(Meetings *met, const sheaf_walk *walk, size_t i, const Stretch *beam,
                 const sheaf_vec3 *factor) {
    sheaf_job *job = met->job;
    const sheaf_vec3 origin = vec3_at(&walk->ray.origin, i), direction = vec3_at(&walk->ray.direction, i);
    const sheaf_vec3 across = vec3_cross(direction, beam->direction), gap = vec3_sub(beam->origin, origin);
    const float cosecant2 = 1 / vec3_dot(across, across);
    const float seen = vec3_dot(vec3_cross(gap, beam->direction), across) * cosecant2;
    const float lit = vec3_dot(vec3_cross(gap, direction), across) * cosecant2;
    const float miss = vec3_dot(gap, across) / job->radius, kernel = 1 - miss * miss * cosecant2;
    job->work += NEAR_WORK;
    if (!((seen > 0) & (seen < walk->vertex.distance[i]) & (lit > 0) & (lit < beam->length) & (kernel > 0) &
          (beam->medium == walk->ray.medium[i])) ||
        !sheaf_counts_depth(job->scene, walk->depth[i] + beam->depth) ||
        !job->host->joins(job, walk->state[i], beam->state))
        return;
    const size_t k = met->seen.ray.count++;
    const float weight =
        ((const Lines *)job->pile->index)->weight * 0.75F / job->radius * kernel * sqrtf(cosecant2);
    vec3_put(&met->link.value, k,
             vec3_scale(vec3_mul(vec3_mul(vec3_at(&walk->throughput, i), beam->flux), factor[beam->hero]),
                        weight));
    vec3_put(&met->seen.ray.origin, k, origin);
    vec3_put(&met->seen.ray.direction, k, direction);
    vec3_put(&met->beam.origin, k, beam->origin);
    vec3_put(&met->beam.direction, k, beam->direction);
    met->sight.length[k] = seen;
    met->beam.length[k] = lit;
    met->seen.ray.medium[k] = beam->medium;
    met->seen.lane[k] = walk->lane[i];
    met->tag[k] = beam->tag;
    if (met->seen.ray.count == SHEAF_BATCH)
        settle(met);
}

static void sweep(void *meetings, const sheaf_walk *walk, size_t i) {
    if (vec3_is_zero(vec3_at(&walk->flight.scattering, i)))
        return;
    Meetings *met = meetings;
    const Lines *lines = met->job->pile->index;
    const size_t first = (size_t)(sheaf_walk_random(walk, i, 0).x * (float)lines->count) % lines->count,
                 window = lines->window;
    const sheaf_vec3 direction = vec3_at(&walk->ray.direction, i),
                     moment = vec3_cross(vec3_at(&walk->ray.origin, i), direction);
    const float radius2 = met->job->radius * met->job->radius;
    SHEAF_ALIGNED uint8_t near[WINDOW] = {0};
    SHEAF_INDEPENDENT for (size_t k = 0; k < window; k++) {
        const sheaf_vec3 other = {lines->direction[0][first + k], lines->direction[1][first + k],
                                  lines->direction[2][first + k]};
        const float cosine = vec3_dot(direction, other);
        const float miss =
            vec3_dot(moment, other) +
            vec3_dot(direction, vec3_of(lines->moment[0][first + k], lines->moment[1][first + k],
                                        lines->moment[2][first + k]));
        near[k] = miss * miss < radius2 * (1 + 1e-6F - cosine * cosine);
    }
    sheaf_vec3 factor[HEROES + 1];
    match_heroes(walk, i, factor);
    for (size_t k = 0; k < window; k += sizeof(uint64_t)) {
        uint64_t eight = 0;
        for (memcpy(&eight, near + k, sizeof eight); eight; eight &= eight - 1)
            meet(met, walk, i, lines->beams[first + k + (size_t)__builtin_ctzll(eight) / 8], factor);
    }
    met->job->work += TEST_WORK * (double)window;
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self;
    if (!((const Lines *)job->pile->index)->count)
        return;
    Meetings met = {job, &samples->radiance};
    walk_from_eye(job, samples, SHEAF_FOG, sweep, &met);
    settle(&met);
    for (uint32_t lane = 0; job->splits && lane < samples->rays.count; lane++)
        job->host->book_diffuse(job, lane, vec3_all(0));
}

static const sheaf_claim claims[] = {
    {"L S+ V S+ E", 40, "caustics in fog, seen through glass or in a mirror"},
    {"L .* V S+ E", 15, "other light in fog, seen that way", .smooth = true},
    {0},
};

const sheaf_plugin photon_beams = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "photon-beams",
    .help = "progressive photon beams for fog behind glass and in mirrors",
    .instance_size = sizeof(Targets),
    .init = targets_init,
    .destroy = targets_destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_CONSISTENT,
            .needs = SHEAF_NEEDS_FOG,
            .automatic = true,
            .claims = claims,
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker),
                                            .gather = gather,
                                            .prepare = prepare,
                                            .arrange = arrange,
                                            .index_size = sizeof(Lines)},
            .kernel = true,
            .distant = true,
        },
};
