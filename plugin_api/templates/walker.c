/* @NAME@: a walker that follows rays from the eye, and connects each rough surface on the way to a light.
 *     "strategies": "@NAME@,auto"
 *
 * It claims the paths whose light falls straight on a surface, whatever happens between there and the eye.
 * `auto` after the comma takes the rest, such as lit fog and caustics.
 *
 * A walker builds whole paths, and must count exactly those that the plan gives it. The host advances a batch
 * of walks (sheaf/walk.h). sheaf/walker.h tells how to start from the lights, and how to mix. */
#include <sheaf/connect.h>

/* Whether the path that goes on from lane i's vertex to this light is ours. */
static bool counts(const sheaf_job *job, const sheaf_walk *walk, size_t i, int32_t light) {
    return walk->vertex.shape[i] != SHEAF_NONE && sheaf_counts_depth(job->scene, walk->depth[i] + 1) &&
           sheaf_owns_via(job->own, walk->state[i], SHEAF_ROUGH, job->scene->lights[light].event);
}

static void connect_to_lights(sheaf_job *job, const sheaf_walk *walk, sheaf_vec3s *radiance) {
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    sheaf_link link = {0};
    sheaf_link_to_lights(job, walk, 0, light, &link);
    for (size_t i = 0; i < walk->ray.count; i++) {
        sheaf_vec3 carried = vec3_mul(vec3_at(&link.value, i), vec3_at(&walk->throughput, i));
        vec3_put(&link.value, i, vec3_if(counts(job, walk, i, light[i]), carried));
    }
    job->host->bend(job, walk, &walk->vertex, &link);  /* the material */
    job->host->attenuate(job, &link.ray, &link.value); /* shadows and fog */
    for (size_t i = 0; i < walk->ray.count; i++) {
        size_t sample = walk->lane[i]; /* lanes move together as paths end */
        vec3_put(radiance, sample, vec3_add(vec3_at(radiance, sample), vec3_at(&link.value, i)));
    }
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self;
    sheaf_walk walk;
    sheaf_walk_from_eye(&walk, samples, SHEAF_ANY_LIGHT); /* go on while a light may follow */
    while (walk.ray.count) {
        job->host->trace(job, &walk);
        job->host->land(job, &walk);
        connect_to_lights(job, &walk, &samples->radiance);
        job->host->turn(job, &walk);
    }
}

/* The planner believes what is declared here, and `sheaf check` tests it. */
static const sheaf_strategy strategy = {
    .size = sizeof(sheaf_strategy),
    .bias = SHEAF_UNBIASED,
    .claims = (const sheaf_claim[]){{"L D .* E", 20, "light that falls straight on a surface"}, {0}},
    .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
};

static const sheaf_plugin plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "@NAME@",
    .help = "a camera walk that connects surfaces to lights",
    .table = &strategy,
};

SHEAF_PLUGINS(&plugin);
