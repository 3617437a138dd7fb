/* A walker that connects a point of the fog in view to a light. */
#include <sheaf/maths/sampling.h>
#include <sheaf/walk.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "faults.h"

enum {
    SOUND,
    BRIGHT,
    BY_HITS,
    BOASTFUL,
    HIDDEN_KERNEL,
    HONEST_KERNEL,
    STUCK_KERNEL,
    QUIET_PRESET,
    HEAVY,
    FIXED_STEP,
    STRIPED,
    NOT_A_NUMBER,
    STATEFUL,
    CRASH,
    HANG,
    QUIT,
    UNWEIGHED,
    NAN_WEIGHT,
    NAN_DEPOSIT,
    NAN_PLACE,
    NAN_RECORD,
    NAN_PIXEL,
};

enum { DRAWS = 2 };

/* A kernel looks the light up a little way off. */
static sheaf_vec3 blur(const Faulty *self, const sheaf_job *job, sheaf_pair u) {
    float radius = has(self, HIDDEN_KERNEL) || has(self, STUCK_KERNEL) ? 0.8F : job->radius;
    return vec3_scale(sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y), radius);
}

static void connect(const Faulty *self, sheaf_job *job, const sheaf_walk *walk, uint32_t draw,
                    sheaf_link *link) {
    uint32_t count = walk->ray.count;
    sheaf_emission lamp = {.count = count};
    sheaf_flight flight = walk->flight;
    sheaf_vertices fog = walk->vertex;
    SHEAF_ALIGNED float choice[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    for (size_t i = 0; i < count; i++) {
        lamp.u[0][i] = sheaf_walk_random(walk, i, 3 * draw).x;
        lamp.u[1][i] = sheaf_walk_random(walk, i, 3 * draw).y;
        choice[i] = sheaf_walk_random(walk, i, 3 * draw + 1).x;
        flight.u[i] = sheaf_walk_random(walk, i, 3 * draw + 1).y;
    }
    job->host->pick(job, count, choice, light);
    job->host->place(job, light, &lamp);
    for (size_t i = 0; i < count; i++) {
        float length = fminf(walk->vertex.distance[i], 30 * job->scene->shapes[0]->radius);
        flight.length[i] = length * flight.u[i] * flight.u[i];
        sheaf_fog_vertex_if(true, job->scene->material_count, &walk->ray, i, flight.length[i], &fog);
        vec3_put(
            &fog.position, i,
            vec3_add(vec3_at(&fog.position, i), blur(self, job, sheaf_walk_random(walk, i, 3 * draw + 2))));
        vec3_put(&link->ray.origin, i, vec3_at(&fog.position, i));
        sheaf_ray_aim(&link->ray, i, vec3_at(&lamp.position, i));
        vec3_put(&lamp.direction, i, vec3_neg(vec3_at(&link->ray.direction, i)));
        choice[i] = 2 * length * flight.u[i];
    }
    job->host->transmit(job, walk->ray.medium, &flight);
    job->host->shine(job, light, &lamp);
    for (size_t i = 0; i < count; i++) {
        bool owned =
            walk->ray.medium[i] != SHEAF_NONE && !walk->depth[i] && sheaf_counts_depth(job->scene, 1) &&
            sheaf_owns_via(job->own, walk->state[i], sheaf_fog_event(job->scene, walk, i, flight.length[i]),
                           job->scene->lights[light[i]].event);
        sheaf_vec3 scattered = vec3_mul(vec3_at(&flight.transmittance, i), vec3_at(&flight.scattering, i));
        float weight =
            sheaf_ratio(choice[i], lamp.position_density[i] * link->ray.length[i] * link->ray.length[i]);
        sheaf_vec3 value =
            vec3_mul(vec3_mul(scattered, vec3_at(&walk->throughput, i)), vec3_at(&lamp.value, i));
        vec3_put(&link->value, i, vec3_if(owned, vec3_scale(value, weight)));
        link->ray.length[i] *= 0.999F;
    }
    job->host->bend(job, walk, &fog, link);
    job->host->attenuate(job, &link->ray, &link->value);
}

static float factor_of(const Faulty *self, const sheaf_job *job, const sheaf_walk *walk, size_t i) {
    static atomic_uint calls;
    float u = sheaf_walk_random(walk, i, 3 * DRAWS).x;
    switch (self->fault) {
    case BRIGHT:
        return 1.02F;
    case HEAVY: /* Pareto's law of index 1.25, with a mean of 1 */
        return 0.2F * powf(u, -0.8F);
    case FIXED_STEP: /* an offset in the scene's units hides a tiny scene */
        return job->scene->shapes[0]->radius > 0.01F ? 1.0F : 0;
    case STRIPED: /* finer than a region */
        return 1 + sinf(54 * walk->ray.direction.x[i] / walk->ray.direction.z[i]);
    case NOT_A_NUMBER:
        return u < 0.02F ? NAN : 1;
    case STATEFUL:
        return 0.5F + sheaf_uniform(sheaf_hash(calls++));
    default:
        return 1;
    }
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    if (has(self, CRASH))
        (void)raise(SIGSEGV);
    if (has(self, QUIT))
        _Exit(0);
    while (has(self, HANG))
        pause();
    sheaf_walk walk;
    for (sheaf_walk_from_eye(&walk, samples, SHEAF_ANY_FOG); walk.ray.count; job->host->turn(job, &walk)) {
        sheaf_link links[DRAWS] = {0};
        job->host->trace(job, &walk);
        for (uint32_t draw = 0; draw < DRAWS; draw++)
            connect(self, job, &walk, draw, &links[draw]);
        for (size_t i = 0; i < walk.ray.count; i++) {
            sheaf_vec3 first = vec3_at(&links[0].value, i), second = vec3_at(&links[1].value, i);
            float divisor =
                has(self, BY_HITS) ? (float)(!vec3_is_zero(first) + !vec3_is_zero(second)) : DRAWS;
            vec3_put(&samples->radiance, walk.lane[i],
                     vec3_step(vec3_at(&samples->radiance, walk.lane[i]), vec3_add(first, second),
                               sheaf_ratio(factor_of(self, job, &walk, i), divisor)));
        }
        job->host->land(job, &walk);
    }
}

/* It offers to mix, but `gather` never weighs. */
static void density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result) {
    (void)job;
    for (size_t i = 0; i < ends->count; i++)
        result[i] = has(self, NAN_WEIGHT) ? NAN : 0;
}

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    (void)first, (void)count;
    job->host->deposit(
        job, &(sheaf_deposits){
                 2, {1, has(self, NAN_PLACE) ? NAN : 2}, {1, 2}, {{1, has(self, NAN_DEPOSIT) ? NAN : 1}}});
    job->host->keep(job, 1, has(self, NAN_RECORD) ? NAN : 1, 1, 2, 2);
}

static void draw(const void *self, sheaf_job *job, const sheaf_tile *tile, const void *const *records,
                 uint32_t count) {
    (void)job, (void)records, (void)count;
    tile->pixels[0] += sheaf_pixel_of(vec3_all(has(self, NAN_PIXEL) ? NAN : 0));
}

#define STRATEGY(bias, pattern, ...)                                                                      \
    .table = &(const sheaf_strategy) {                                                                    \
        sizeof(sheaf_strategy), bias, SHEAF_NEEDS_FOG,                                                    \
            .kernel = (bias) == SHEAF_CONSISTENT,                                                         \
            .claims = (const sheaf_claim[]){{pattern, 20, "fog"}, {0}}, .walker = &(const sheaf_walker) { \
            sizeof(sheaf_walker), __VA_ARGS__                                                             \
        }                                                                                                 \
    }
#define WALKER(id, name, ...) FAULTY(id, SHEAF_STRATEGY, name, STRATEGY(SHEAF_UNBIASED, "L V E", __VA_ARGS__))
#define BLURRED(id, name) FAULTY(id, SHEAF_STRATEGY, name, STRATEGY(SHEAF_CONSISTENT, "L V E", gather))

WALKER(SOUND, "sound-walker", gather);
WALKER(BRIGHT, "bright-walker", gather);
WALKER(BY_HITS, "by-hits", gather);
FAULTY(BOASTFUL, SHEAF_STRATEGY, "boastful", STRATEGY(SHEAF_UNBIASED, "L S* V E", gather));
WALKER(HIDDEN_KERNEL, "hidden-kernel", gather);
BLURRED(HONEST_KERNEL, "honest-kernel");
BLURRED(STUCK_KERNEL, "stuck-kernel");
FAULTY(QUIET_PRESET, SHEAF_STRATEGY, "quiet-preset",
       .table = &(const sheaf_strategy){sizeof(sheaf_strategy), SHEAF_CONSISTENT,
                                        .preset = "1*honest-kernel"});
WALKER(HEAVY, "heavy-tail", gather);
WALKER(FIXED_STEP, "fixed-step", gather);
WALKER(STRIPED, "striped", gather);
WALKER(NOT_A_NUMBER, "nan-walker", gather);
WALKER(STATEFUL, "stateful", gather);
WALKER(CRASH, "crashes", gather);
WALKER(HANG, "hangs", gather);
WALKER(QUIT, "quits", gather);
WALKER(UNWEIGHED, "unweighed", gather, .density = density);
WALKER(NAN_WEIGHT, "nan-weight", gather, .density = density);
WALKER(NAN_DEPOSIT, "nan-deposit", NULL, shoot, draw);
WALKER(NAN_PLACE, "nan-place", NULL, shoot, draw);
WALKER(NAN_RECORD, "nan-record", NULL, shoot, draw);
WALKER(NAN_PIXEL, "nan-pixel", NULL, shoot, draw);

SHEAF_PLUGINS(&SOUND_plugin, &BRIGHT_plugin, &BY_HITS_plugin, &BOASTFUL_plugin, &HIDDEN_KERNEL_plugin,
              &HONEST_KERNEL_plugin, &STUCK_KERNEL_plugin, &QUIET_PRESET_plugin, &HEAVY_plugin,
              &FIXED_STEP_plugin, &STRIPED_plugin, &NOT_A_NUMBER_plugin, &STATEFUL_plugin, &CRASH_plugin,
              &HANG_plugin, &QUIT_plugin, &UNWEIGHED_plugin, &NAN_WEIGHT_plugin, &NAN_DEPOSIT_plugin,
              &NAN_PLACE_plugin, &NAN_RECORD_plugin, &NAN_PIXEL_plugin);
