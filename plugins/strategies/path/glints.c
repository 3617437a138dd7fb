/* glints: the images of tiny lamps in any glass or mirror, with a kernel.
 *
 * A camera ray that hits such a lamp is a firefly. So a ray takes light from a point of the lamp that lies
 * within the radius of it, as if the lamp were that much wider and dimmer. */
#include <sheaf/connect.h>

#include "path.h"

typedef struct {
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_ALIGNED float weight[SHEAF_BATCH];
    sheaf_emission lamp;
    sheaf_flight flight;
} Glints;

/* More rays hit such a lamp than pass near any one of its points. */
static bool is_wide(const sheaf_job *job, int32_t shape) {
    return job->scene->shapes[shape]->radius > 2 * job->radius;
}

static void find_near_misses(sheaf_job *job, const sheaf_walk *walk, Glints *glints) {
    sheaf_place_lights(job, walk, 0, glints->light, &glints->lamp);
    for (size_t i = 0; i < walk->ray.count; i++) {
        const sheaf_source *source = &job->scene->lights[glints->light[i]];
        const sheaf_vec3 direction = vec3_at(&walk->ray.direction, i);
        const sheaf_vec3 span = vec3_sub(vec3_at(&glints->lamp.position, i), vec3_at(&walk->ray.origin, i));
        const float along = vec3_dot(span, direction),
                    miss = vec3_length(vec3_across(span, direction)) / job->radius;
        const bool stops = walk->vertex.lobes[i] != SHEAF_LOBE_PASS;
        const bool reached = along < walk->vertex.distance[i] + (stops ? job->radius : 0) ||
                             (stops && walk->vertex.shape[i] == source->shape);
        const bool counts = source->event == SHEAF_AREA_LIGHT && along > 0 && miss < 1 && reached &&
                            !is_wide(job, source->shape) && ends_path(job, walk, i, SHEAF_AREA_LIGHT);
        const float kernel = (1 - miss * miss) * 2 / (SHEAF_PI_F * job->radius * job->radius);
        glints->weight[i] = sheaf_ratio(kernel, glints->lamp.position_density[i]);
        glints->light[i] = counts ? glints->light[i] : SHEAF_NONE;
        glints->flight.length[i] = sheaf_clamp(along, 0, walk->vertex.distance[i]);
    }
}

/* Returns false at once if no ray has hit a lamp, as is usual. */
static bool find_hits(const sheaf_job *job, const sheaf_walk *walk, Glints *glints) {
    if (!find_hit_lamps(job, walk, glints->light, &glints->lamp, glints->weight))
        return false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (glints->light[i] != SHEAF_NONE && !is_wide(job, walk->vertex.shape[i]))
            glints->light[i] = SHEAF_NONE;
        glints->flight.length[i] = walk->vertex.distance[i];
    }
    return true;
}

static void add_glints(sheaf_job *job, const sheaf_walk *walk, Glints *glints, sheaf_vec3s *radiance) {
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        vec3_put(&glints->lamp.direction, i, vec3_neg(vec3_at(&walk->ray.direction, i)));
        any |= glints->light[i] != SHEAF_NONE;
    }
    if (!any)
        return;
    job->host->shine(job, glints->light, &glints->lamp);
    job->host->transmit(job, walk->ray.medium, &glints->flight);
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (glints->light[i] == SHEAF_NONE)
            continue;
        const sheaf_vec3 carried =
            vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&glints->flight.transmittance, i));
        vec3_put(radiance, walk->lane[i],
                 vec3_step(vec3_at(radiance, walk->lane[i]),
                           vec3_mul(carried, vec3_at(&glints->lamp.value, i)), glints->weight[i]));
    }
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self;
    sheaf_walk walk;
    for (sheaf_walk_from_eye(&walk, samples, SHEAF_BIT(SHEAF_AREA_LIGHT)); walk.ray.count;
         job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        if (walk.step) {
            Glints glints;
            glints.flight = walk.flight;
            find_near_misses(job, &walk, &glints);
            add_glints(job, &walk, &glints, &samples->radiance);
            if (find_hits(job, &walk, &glints))
                add_glints(job, &walk, &glints, &samples->radiance);
        }
        job->host->land(job, &walk);
    }
}

const sheaf_plugin glints_plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "glints",
    .help = "the images of tiny lamps in any glass or mirror, blurred by a kernel",
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_CONSISTENT,
            .needs = SHEAF_NEEDS_LAMP,
            .automatic = true,
            .kernel = true,
            .claims =
                (const sheaf_claim[]){{"A S+ E", 40, "tiny lamps, seen through glass or in a mirror"}, {0}},
            .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
        },
};
