/* residual: direct light on surfaces, predicted from a memory of what each part of a surface sees of each
 * light, and corrected by true rays. The memory decides the noise, never the mean. sheaf render room.json
 * --strategy residual,path --memory room.memory
 *
 * residual-preview: the prediction alone, which is biased. Its rays only teach the same memory. */
#include "residual.h"

#include <stdlib.h>

/* The lamps that rays from a surface have hit, weighed against the draws that could have found them. */
static void count_hits(const Tracer *tracer) {
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        const bool counts = tracer->seeks[walk->lane[i]] && walk->vertex.shape[i] != SHEAF_NONE &&
                            sheaf_owns(job->own, walk->state[i], SHEAF_AREA_LIGHT) &&
                            sheaf_counts_depth(job->scene, walk->depth[i]);
        light[i] =
            counts ? sheaf_light_met(job->scene, job->scene->shapes[walk->vertex.shape[i]], walk->depth[i])
                   : SHEAF_NONE;
        any |= light[i] != SHEAF_NONE;
    }
    if (!any)
        return;
    sheaf_emission lamp = {.count = walk->ray.count, .moment = walk->ray.moment};
    lamp.position = walk->vertex.position;
    lamp.normal = walk->vertex.normal;
    SHEAF_LANES(i, lamp.count) {
        const sheaf_vec3 back = vec3_neg(vec3_at(&walk->ray.direction, i));
        vec3_put(&lamp.direction, i, back);
        vec3_put(&lamp.target, i,
                 vec3_step(vec3_at(&lamp.position, i), back, walk->travelled[i] + walk->vertex.distance[i]));
    }
    job->host->shine_at(job, light, &lamp);
    for (size_t i = 0; i < lamp.count; i++) {
        if (light[i] == SHEAF_NONE)
            continue;
        const float distance = walk->travelled[i] + walk->vertex.distance[i];
        const float secant = sheaf_ratio(1, sheaf_light_cosine(&lamp, i));
        const float drawn = nominal_rate(tracer->residual, light[i]) * lamp.position_density[i] * distance *
                            distance * secant;
        const sheaf_vec3 carried =
            vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i));
        add_radiance(tracer, i,
                     vec3_scale(vec3_mul(carried, vec3_at(&lamp.value, i)),
                                secant * power_heuristic(walk->density[i], drawn)));
    }
}

/* Ends the lanes that need no further ray, and returns whether any is left. */
static bool end_finished(Tracer *tracer) {
    sheaf_walk *walk = &tracer->walk;
    uint32_t any = 0;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (walk->vertex.lobes[i] == SHEAF_LOBE_ROUGH && !tracer->seeks[walk->lane[i]])
            walk->vertex.lobes[i] = 0;
        any |= walk->vertex.lobes[i];
    }
    return any;
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    Tracer tracer;
    tracer.residual = self;
    tracer.job = job;
    tracer.samples = samples;
    memset(tracer.seeks, 0, sizeof tracer.seeks);
    sheaf_walk *walk = &tracer.walk;
    sheaf_walk_from_eye(walk, samples, SHEAF_BIT(SHEAF_ROUGH) | SHEAF_BIT(SHEAF_AREA_LIGHT));
    while (walk->ray.count) {
        job->host->trace(job, walk);
        if (walk->step)
            count_hits(&tracer);
        light_surfaces(&tracer);
        if (!end_finished(&tracer))
            return;
        job->host->land(job, walk);
        job->host->turn(job, walk);
    }
}

static bool init(void *self, const sheaf_setup *setup) {
    Residual *residual = self;
    const sheaf_scene *scene = residual->scene = setup->scene;
    if (scene->light_ids > MOST_EMITTERS)
        return setup->refuse(setup, "the scene has %u lights, and the limit is %d", scene->light_ids,
                             MOST_EMITTERS);
    residual->translucent = calloc(scene->material_count + 1, sizeof *residual->translucent);
    if (!residual->translucent || !study_emitters(residual) || !study_bodies(residual))
        return setup->refuse(setup, "out of memory");
    for (uint32_t k = 0; k < scene->material_count; k++)
        residual->translucent[k] = sheaf_is_translucent(&scene->materials[k]);
    return true;
}

static bool init_preview(void *self, const sheaf_setup *setup) {
    ((Residual *)self)->preview = true;
    return init(self, setup);
}

static void destroy(void *self) {
    Residual *residual = self;
    free(residual->banks);
    free(residual->bodies);
    free(residual->body_of);
    free(residual->translucent);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(Residual, draws, INT, 1, MOST_DRAWS, "shadow rays for each camera ray", 8),
    SHEAF_PARAM(Residual, receiver_size, FLOAT, 1, 256, "pixels across a receiver, roughly", 6),
    SHEAF_PARAM(Residual, budget, FLOAT, 0, 3072, "MiB that the memory may take", 256),
    {0},
};

static const sheaf_claim claims[] = {
    {"[PFA] D E", 90, "direct light on surfaces"},
    {"[PFA] D S+ E", 80, "direct light on surfaces, seen through glass or in a mirror"},
    {0},
};

static const sheaf_walker walker = {.size = sizeof walker, .gather = gather, .keeper = &keeper};

#define RESIDUAL(its_name, its_help, its_init, its_bias)                                              \
    {                                                                                                 \
        .size = sizeof(sheaf_plugin), .kind = SHEAF_STRATEGY, .name = (its_name), .help = (its_help), \
        .params = params, .instance_size = sizeof(Residual), .init = (its_init), .destroy = destroy,  \
        .table = &(const sheaf_strategy){                                                             \
            .size = sizeof(sheaf_strategy), .bias = (its_bias), .claims = claims, .walker = &walker}, \
    }

static const sheaf_plugin residual = RESIDUAL(
    "residual", "direct light from a memory of visibility, corrected by true rays", init, SHEAF_UNBIASED);
static const sheaf_plugin preview =
    RESIDUAL("residual-preview", "what the memory of residual predicts, without correction", init_preview,
             SHEAF_BIASED);

SHEAF_PLUGINS(&residual, &preview);
