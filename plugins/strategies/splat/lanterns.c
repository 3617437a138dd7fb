/* The light's half of `virtual-lights`. */
#include "lanterns.h"

#include <stdlib.h>

static const float LEAST_ALBEDO = 0.01F, LEAST_COSINE = 0.02F;
static const float NEAR = 0.25F;    /* of the usual distance between lanterns */
static const double RACK_WORK = 10; /* nanoseconds a place */

/* The batch keeps its inputs from the `first` material on. */
static Lobe lobe_of(const sheaf_object *material, bool first, sheaf_scatter *batch) {
    sheaf_scatter_call *sample = ((const sheaf_material *)material->plugin->table)->sample;
    if (first)
        sheaf_sample_head_on(material, sample, batch);
    else
        sample(material->self, batch);
    float albedo = LEAST_ALBEDO, through = 0;
    for (size_t i = 0; i < batch->count; i++) {
        float value =
            batch->lobe[i] == SHEAF_LOBE_ROUGH ? vec3_mean(vec3_at(&batch->value, i)) / SHEAF_BATCH : 0;
        albedo += value;
        through += batch->onward.z[i] < 0 ? value : 0;
    }
    return (Lobe){albedo, 1 - through / albedo, LEAST_COSINE + through / albedo};
}

bool lanterns_init(void *self, const sheaf_setup *setup) {
    Lanterns *lanterns = self;
    const sheaf_scene *scene = setup->scene;
    lanterns->lobes = calloc(scene->material_count + scene->medium_count + 1, sizeof *lanterns->lobes);
    if (!lanterns->lobes)
        return setup->refuse(setup, "out of memory");
    sheaf_scatter batch;
    for (uint32_t k = 0; k < scene->material_count + scene->medium_count; k++)
        lanterns->lobes[k] =
            k < scene->material_count ? lobe_of(&scene->materials[k], k == 0, &batch) : (Lobe){1, 0, 0.25F};
    lanterns->rows = VERTEX_ROW(uv);
    for (uint32_t k = 0; k < scene->shape_count; k++)
        lanterns->rows = scene->shapes[k]->charted ? VERTEX_ROWS : lanterns->rows;
    return targets_init(self, setup);
}

void lanterns_destroy(void *self) {
    free(((Lanterns *)self)->lobes);
    targets_destroy(self);
}

/* `arriving` is the share of each lane's throughput that scatters at its vertex. */
static void hang(const Lanterns *lanterns, const Volley *volley, const sheaf_walk *walk,
                 const sheaf_vertices *at, const sheaf_vec3s *arriving, uint32_t event) {
    sheaf_job *job = volley->job;
    for (size_t i = 0; i < walk->ray.count; i++) {
        const uint32_t state = sheaf_after(job->own, walk->state[i], event);
        const sheaf_vec3 flux = vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), vec3_at(arriving, i)),
                                           volley->flux[walk->lane[i]]);
        if (!(at->lobes[i] & SHEAF_LOBE_ROUGH) || !(vec3_sum(flux) > 0) ||
            !sheaf_counts_depth(job->scene, walk->depth[i] + 2))
            continue;
        uint32_t events = 0;
        for (uint32_t next = SHEAF_ROUGH; next <= SHEAF_FOG; next++)
            events |= (uint32_t)sheaf_owns_via(job->own, state, next, SHEAF_EYE) << next;
        if (!events)
            continue;
        Lantern *lantern = job->host->pile(job, sizeof *lantern);
        lantern->flux = flux;
        lantern->arrival = vec3_at(&walk->ray.direction, i);
        lantern->brightness = vec3_mean(flux) * lanterns->lobes[at->scatterer[i]].albedo;
        lantern->events = events;
        lantern->tag = volley->lots.tag[walk->lane[i]];
        lantern->from = provenance_of(volley, walk, i);
        for (size_t row = 0; row < lanterns->rows; row++)
            lantern->vertex[row] = ((const VertexRow *)at)[row][i];
    }
}

void hang_lanterns(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    Volley volley;
    sheaf_walk walk;
    sheaf_vertices fog = {0};
    for (start_volley(&volley, self, job, &walk, first, count); walk.ray.count; job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        hang(self, &volley, &walk, &walk.vertex, &walk.flight.transmittance, SHEAF_ROUGH);
        SHEAF_LANES(i, job->scene->medium_count ? walk.ray.count : 0)
            sheaf_fog_vertex_if(true, job->scene->material_count, &walk.ray, i, walk.flight.distance[i],
                                &fog);
        if (job->scene->medium_count)
            hang(self, &volley, &walk, &fog, &walk.flight.scattering, SHEAF_FOG);
        job->host->land(job, &walk);
    }
}

static sheaf_vec3 vector_at(const Lantern *lantern, size_t row) {
    sheaf_vec3 vector;
    memcpy(&vector, &lantern->vertex[row], sizeof vector);
    return vector;
}

static void shelve(const Lanterns *lanterns, Shelf *shelf, size_t column, size_t columns,
                   const Lantern *lantern) {
    const Lobe lobe = lanterns->lobes[lantern->vertex[VERTEX_ROW(scatterer)]];
    const sheaf_vec3 position = vector_at(lantern, VERTEX_ROW(position)),
                     normal = vector_at(lantern, VERTEX_ROW(normal));
    const sheaf_vec3 facing = vec3_scale(normal, -copysignf(lobe.facing, vec3_dot(normal, lantern->arrival)));
    for (; column < columns + SHEAF_BATCH; column += columns) {
        shelf->position[0][column] = position.x;
        shelf->position[1][column] = position.y;
        shelf->position[2][column] = position.z;
        shelf->facing[0][column] = facing.x;
        shelf->facing[1][column] = facing.y;
        shelf->facing[2][column] = facing.z;
        shelf->all_round[column] = lobe.all_round;
        shelf->lanterns[column] = lantern;
    }
}

/* The geometric mean, since endless fog has a few lanterns very far away. */
static float usual_square(const Rack *rack) {
    float logarithms = 0, pairs = 0;
    for (size_t k = 0; k < CANDIDATES; k++) {
        for (size_t column = 0; column < 4; column++) {
            const sheaf_vec3 gap = vec3_sub(
                vector_at(rack->shelves[k].lanterns[column], VERTEX_ROW(position)),
                vector_at(rack->shelves[(k + 13) % CANDIDATES].lanterns[column], VERTEX_ROW(position)));
            logarithms += vec3_is_zero(gap) ? 0 : logf(vec3_dot(gap, gap));
            pairs += vec3_is_zero(gap) ? 0.0F : 1.0F;
        }
    }
    return expf(sheaf_ratio(1, pairs) * logarithms);
}

void fill_rack(const void *self, sheaf_job *job, const sheaf_pile *pile) {
    Rack *rack = pile->index;
    const Lantern *lantern = pile->records;
    const size_t count = pile->size / sizeof *lantern;
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += lantern[k].brightness;
    rack->columns = total > 0 && total < INFINITY ? 16 : 0;
    if (!rack->columns)
        return;
    while (rack->columns < MOST_COLUMNS && (size_t)rack->columns * CANDIDATES < count)
        rack->columns *= 2;
    rack->brightness = (float)(total / pile->paths);
    const uint32_t stream = sheaf_branch(job->stream, job->pass), places = rack->columns * CANDIDATES;
    const Lantern *last = lantern + count - 1;
    double passed = lantern->brightness;
    for (uint32_t place = 0; place < places; place++) {
        const double mark = (place + (double)sheaf_uniform(sheaf_branch(stream, place))) * total / places;
        while (passed < mark && lantern < last)
            passed += (++lantern)->brightness;
        const uint32_t shelf = place / rack->columns;
        shelve(self, &rack->shelves[shelf],
               (size_t)place * (sheaf_branch(~stream, shelf) | 1U) % rack->columns, rack->columns, lantern);
    }
    rack->near2 = NEAR * NEAR * usual_square(rack);
    job->work += RACK_WORK * places;
}
