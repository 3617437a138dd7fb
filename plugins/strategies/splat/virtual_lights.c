/* virtual-lights: the surface that the eye sees, and a point of the fog before it, are each connected to a
 * vertex of a light path. The vertex is chosen among CANDIDATES by the light that it would bring.
 *
 * It is unbiased, but a vertex that lies close by is a firefly. In `both-ways` the other walkers take those.
 */
#include "lanterns.h"

enum { DRAW_CHOICE, DRAW_COLUMNS };

/* Choosing among the candidates is as good as so many blind connections, by measurement. It is more in fog,
 * where every stretch leaves a lantern but only some walks scatter. */
static const float WORTH = 6, WORTH_IN_FOG = 24;
static const double CANDIDATE_WORK = 1, LANTERN_WORK = 30; /* nanoseconds */

typedef struct {
    const Lanterns *lanterns;
    sheaf_job *job;
    const sheaf_walk *walk;
    const sheaf_vertices *at;
    const Lantern *chosen[SHEAF_BATCH];
    sheaf_walk lit; /* the lanterns, with only as much of their walks as `bend` reads */
    sheaf_link to_lantern, from_lantern;
} Connections;

/* Multiplies the links' values by the weights of the choices. */
static void choose(Connections *all, uint32_t key) {
    const Rack *rack = all->job->pile->index;
    const sheaf_walk *walk = all->walk;
    const uint32_t count = walk->ray.count;
    const float near2 = rack->near2;
    sheaf_vec3s facing = {0};
    SHEAF_ALIGNED float all_round[SHEAF_BATCH] = {0}, mark[SHEAF_BATCH], sums[CANDIDATES + 1][SHEAF_BATCH];
    SHEAF_ALIGNED int32_t taken[SHEAF_BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        const Lobe lobe =
            all->lanterns->lobes[all->at->scatterer[i] == SHEAF_NONE ? 0 : all->at->scatterer[i]];
        const sheaf_vec3 normal = vec3_at(&all->at->normal, i);
        vec3_put(
            &facing, i,
            vec3_scale(normal, -copysignf(lobe.facing, vec3_dot(normal, vec3_at(&walk->ray.direction, i)))));
        all_round[i] = lobe.all_round;
    }
    memset(sums[0], 0, sizeof sums[0]);
    size_t first[CANDIDATES];
    for (size_t k = 0; k < CANDIDATES; k++) {
        const Shelf *shelf = &rack->shelves[k];
        const size_t from = first[k] = sheaf_branch(key, (uint32_t)k) % rack->columns;
        SHEAF_LANES(i, count) {
            const sheaf_vec3 gap =
                vec3_sub(vec3_of(shelf->position[0][from + i], shelf->position[1][from + i],
                                 shelf->position[2][from + i]),
                         vec3_at(&all->at->position, i));
            const float square = vec3_dot(gap, gap) + 1e-4F * near2, distance = sqrtf(square);
            const float sent =
                sheaf_max(-vec3_dot(gap, vec3_of(shelf->facing[0][from + i], shelf->facing[1][from + i],
                                                 shelf->facing[2][from + i])),
                          0) +
                shelf->all_round[from + i] * distance;
            const float received = sheaf_max(vec3_dot(gap, vec3_at(&facing, i)), 0) + all_round[i] * distance;
            const float depth = sheaf_min(walk->flight.extinction[i] * distance, 8);
            const float appeal =
                sent * near2 / (square + near2) * (received / (square * (1 + depth + depth * depth)));
            sums[k + 1][i] = sums[k][i] + appeal + 1e-5F * sums[k][i];
        }
    }
    SHEAF_LANES(i, count)
        mark[i] = sums[CANDIDATES][i] * sheaf_walk_random(walk, i, DRAW_CHOICE).x;
    for (size_t k = 1; k < CANDIDATES; k++)
        SHEAF_LANES(i, count)
            taken[i] += sums[k][i] <= mark[i];
    for (size_t i = 0; i < count; i++) {
        const int32_t k = taken[i];
        __builtin_prefetch(all->chosen[i] = rack->shelves[k].lanterns[first[k] + i]);
        const float weight =
            sheaf_ratio(sums[CANDIDATES][i], (sums[k + 1][i] - sums[k][i]) * CANDIDATES) * rack->brightness;
        vec3_put(&all->to_lantern.value, i,
                 vec3_scale(vec3_at(&all->to_lantern.value, i), weight < INFINITY ? weight : 0));
    }
    all->job->work += (CANDIDATE_WORK * CANDIDATES + LANTERN_WORK) * count;
}

static void take_down(Connections *all) {
    const sheaf_walk *walk = all->walk;
    sheaf_walk *lit = &all->lit;
    lit->from_light = true;
    lit->ray.count = walk->ray.count;
    for (size_t i = 0, rows = all->lanterns->rows; i < walk->ray.count; i++) {
        const Lantern *lantern = all->chosen[i];
        const uint32_t event = all->at->shape[i] == SHEAF_NONE
                                   ? sheaf_fog_event(all->job->scene, walk, i, all->at->distance[i])
                                   : SHEAF_ROUGH;
        for (size_t row = 0; row < rows; row++)
            ((VertexRow *)&lit->vertex)[row][i] = lantern->vertex[row];
        vec3_put(&lit->ray.direction, i, lantern->arrival);
        lit->ray.moment.wavelength[i] = lantern->from.wavelength;
        lit->ray.moment.time[i] = lantern->from.time;
        const bool counts =
            lantern->events >> event & 1U && !vec3_is_zero(vec3_at(&all->to_lantern.value, i));
        vec3_put(&all->from_lantern.value, i,
                 vec3_scale(lantern->flux, counts ? 1 / lantern->brightness : 0));
    }
}

static void weigh(Connections *all, const float *distance) {
    const sheaf_walk *walk = all->walk;
    sheaf_ends ends;
    ends.count = walk->ray.count;

    SHEAF_LANES(i, ends.count) {
        ends.at_eye.event[i] = all->at->shape[i] == SHEAF_NONE ? SHEAF_FOG : SHEAF_ROUGH;
        vec3_put(&ends.at_eye.direction, i, vec3_at(&walk->ray.direction, i));
        ends.at_eye.distance[i] = walk->travelled[i] + all->at->distance[i];
        ends.at_eye.density[i] = all->to_lantern.reverse[i];
        ends.at_eye.extinction[i] = walk->flight.extinction[i];
        vec3_put(&ends.at_eye.onward, i, vec3_at(&all->to_lantern.ray.direction, i));
        ends.at_eye.span[i] =
            sheaf_span(distance[i], all->to_lantern.density[i], all->from_lantern.density[i]);
    }
    for (size_t i = 0; i < ends.count; i++) {
        describe_light_end(&ends, i, &all->chosen[i]->from,
                           all->lit.vertex.shape[i] == SHEAF_NONE ? SHEAF_FOG : SHEAF_ROUGH,
                           all->lit.vertex.distance[i], all->from_lantern.reverse[i]);
        ends.light[i] |= -(int32_t)vec3_is_zero(vec3_at(&all->to_lantern.value, i));
    }
    all->job->host->weigh(all->job, &ends, &all->to_lantern.value);
}

/* `arriving` is the share of each lane's throughput that scatters at its vertex. */
static void connect(Connections *all, const sheaf_vertices *at, const sheaf_vec3s *arriving,
                    sheaf_vec3s *radiance) {
    sheaf_job *job = all->job;
    const sheaf_walk *walk = all->walk;
    sheaf_link *to = &all->to_lantern, *from = &all->from_lantern;
    SHEAF_ALIGNED float distance[SHEAF_BATCH];
    int32_t any = 0;
    all->at = at;
    SHEAF_LANES(i, walk->ray.count) {
        const sheaf_vec3 value = vec3_if(at->lobes[i] & SHEAF_LOBE_ROUGH,
                                         vec3_mul(vec3_at(&walk->throughput, i), vec3_at(arriving, i)));
        vec3_put(&to->value, i, value);
        any |= !vec3_is_zero(value) & ((uint32_t)i < walk->ray.count);
    }
    if (!any)
        return;
    choose(all, sheaf_branch(sheaf_branch(walk->stream[0], walk->index[0]),
                             DRAW_COLUMNS + 2 * walk->step + (at == &walk->vertex)));
    take_down(all);
    SHEAF_LANES(i, walk->ray.count) {
        const sheaf_vec3 gap = vec3_sub(vec3_at(&all->lit.vertex.position, i), vec3_at(&at->position, i));
        distance[i] = to->ray.length[i] = from->ray.length[i] = vec3_length(gap);
        vec3_put(&to->ray.direction, i, vec3_scale(gap, sheaf_ratio(1, distance[i])));
        vec3_put(&from->ray.direction, i, vec3_neg(vec3_at(&to->ray.direction, i)));
        vec3_put(&from->value, i, vec3_scale(vec3_at(&from->value, i), sheaf_ratio(1, vec3_dot(gap, gap))));
    }
    job->host->bend(job, &all->lit, &all->lit.vertex, from);
    SHEAF_LANES(i, walk->ray.count)
        vec3_put(&to->value, i, vec3_mul(vec3_at(&to->value, i), vec3_at(&from->value, i)));
    job->host->bend(job, walk, at, to);
    SHEAF_LANES(i, walk->ray.count)
        sheaf_ray_aim(&to->ray, i, vec3_at(&from->ray.origin, i));
    if (job->mixed)
        weigh(all, distance);
    job->host->attenuate(job, &to->ray, &to->value);
    for (size_t i = 0; i < walk->ray.count; i++) {
        vec3_put(radiance, walk->lane[i], vec3_add(vec3_at(radiance, walk->lane[i]), vec3_at(&to->value, i)));
        credit_light(job, all->chosen[i]->tag, (sheaf_pair){0}, vec3_at(&to->value, i),
                     all->chosen[i]->brightness / ((const Rack *)job->pile->index)->brightness);
    }
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    if (!((const Rack *)job->pile->index)->columns)
        return;
    sheaf_walk walk;
    Connections all;
    all.lanterns = self;
    all.job = job;
    all.walk = &walk;
    for (sheaf_walk_from_eye(&walk, samples, SHEAF_ANY_SCATTERING); walk.ray.count;
         job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        if (sheaf_owns(job->own, SHEAF_START, SHEAF_ROUGH))
            connect(&all, &walk.vertex, &walk.flight.transmittance, &samples->radiance);
        if (job->own->ahead[SHEAF_START] & SHEAF_ANY_FOG) {
            sheaf_vertices fog = {0};
            SHEAF_LANES(i, walk.ray.count)
                sheaf_fog_vertex_if(walk.ray.medium[i] != SHEAF_NONE, job->scene->material_count, &walk.ray,
                                    i, walk.flight.distance[i], &fog);
            connect(&all, &fog, &walk.flight.scattering, &samples->radiance);
        }
        /* Only interfaces lead on. */
        uint32_t going = 0;
        for (size_t i = 0; i < walk.ray.count; i++) {
            going |= walk.vertex.lobes[i] &= SHEAF_LOBE_PASS;
            vec3_put(&walk.flight.scattering, i, vec3_all(0));
        }
        if (!going)
            return;
        job->host->land(job, &walk);
    }
}

static void density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result) {
    const float worth = job->scene->medium_count ? WORTH_IN_FOG : WORTH;
    ray_density(self, job, ends, result);
    SHEAF_LANES(i, ends->count)
        result[i] = ends->at_eye.span[i] > 0 ? worth * result[i] * ends->at_eye.span[i] : 0;
}

const sheaf_plugin virtual_lights = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "virtual-lights",
    .help = "connects what the eye sees to the vertices of light paths",
    .instance_size = sizeof(Lanterns),
    .init = lanterns_init,
    .destroy = lanterns_destroy,
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .infinite_variance = true,
            .claims =
                (const sheaf_claim[]){{"L .* [DV] [DV] E", 30, "indirect light that is seen directly"}, {0}},
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker),
                                            .gather = gather,
                                            .density = density,
                                            .prepare = hang_lanterns,
                                            .arrange = fill_rack,
                                            .index_size = sizeof(Rack)},
            .distant = true,
        },
};
