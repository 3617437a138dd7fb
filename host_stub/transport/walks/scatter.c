/* What a walk does at a vertex: the direction that it leaves in, or is connected in, and its weight. */
#include <sheaf/maths/sampling.h>
#include <sheaf/maths/spectrum.h>

#include "transport/worker.h"

enum {
    LONG_WALK = 24,            /* beyond this depth even glass plays roulette */
    DIMENSION_WAVELENGTH = 15, /* of a walk's stream, before those of its first step */
};

/* A walk that ends at its first vertex has wasted its first ray, so there it is spared more. */
static const float FIRST_ROULETTE = 0.2F, LATER_ROULETTE = 0.5F; /* throughputs */
static const float FAN_CHANCE = 0.5F, FAN_DEPTH = 3;
static const double BEND_WORK = 10; /* nanoseconds */

void face(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at, sheaf_scatter *scatter) {
    scatter->count = walk->ray.count;
    scatter->from_light = walk->from_light;
    SHEAF_LANES(i, walk->ray.count) {
        sheaf_moment_copy(&scatter->moment, i, &walk->ray.moment, i);
        vec3_put(&scatter->position, i, vec3_at(&at->position, i));
        vec3_put(&scatter->normal, i, vec3_at(&at->shading, i));
        vec3_put(&scatter->back, i, vec3_neg(vec3_at(&walk->ray.direction, i)));
    }
    SHEAF_LANES(i, worker_of(job)->stage->charted ? walk->ray.count : 0)
        sheaf_chart_copy(scatter, i, at, i);
}

/* A shading normal makes scattering asymmetric; this keeps walks from the light equal to those from the eye.
 */
static void correct_for_shading(const sheaf_vertices *at, sheaf_scatter *scatter) {
    SHEAF_LANES(i, scatter->count) {
        sheaf_vec3 back = vec3_at(&scatter->back, i);
        sheaf_vec3 onward = vec3_at(&scatter->onward, i);
        sheaf_vec3 normal = vec3_at(&at->normal, i);
        sheaf_vec3 shading = vec3_at(&at->shading, i);
        float factor = sheaf_ratio(fabsf(vec3_dot(back, shading) * vec3_dot(onward, normal)),
                                   fabsf(vec3_dot(back, normal) * vec3_dot(onward, shading)));
        vec3_put(&scatter->value, i,
                 vec3_scale(vec3_at(&scatter->value, i), at->shape[i] == SHEAF_NONE ? 1 : factor));
    }
}

static void play_roulette(sheaf_walk *walk, const sheaf_scatter *scatter, uint32_t from_depth,
                          const float *u) {
    SHEAF_LANES(i, walk->ray.count) {
        sheaf_vec3 throughput = vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&scatter->value, i));
        float survival = sheaf_min(
            vec3_largest(throughput) * (walk->depth[i] ? 1 / LATER_ROULETTE : 1 / FIRST_ROULETTE), 1);
        bool plays = (scatter->lobe[i] == SHEAF_LOBE_ROUGH) | (walk->depth[i] > LONG_WALK);
        survival = plays & (walk->depth[i] + 1 >= from_depth) ? survival : 1;
        vec3_put(&walk->throughput, i, vec3_if(u[i] < survival, vec3_scale(throughput, 1 / survival)));
    }
}

/* Rays that pass the lure, mixed with those of the lobe. */
typedef struct SHEAF_ALIGNED {
    float chance[SHEAF_BATCH];
    sheaf_vec3s axis, direction;
    int32_t by_fan[SHEAF_BATCH]; /* the scatterer, where the fan drew the direction */
} Fans;

/* Returns whether any lane has a fan. Leaves the numbers in `scatter` uniform for the other lanes. */
static bool open_fans(const sheaf_job *job, const sheaf_walk *walk, sheaf_scatter *scatter, Fans *fans) {
    const sheaf_vertices *at = &walk->vertex;
    bool any = false;
    for (size_t i = 0; i < walk->ray.count; i++) {
        uint32_t event =
            at->shape[i] == SHEAF_NONE ? sheaf_fog_event(job->scene, walk, i, at->distance[i]) : SHEAF_ROUGH;
        bool open = (at->lobes[i] == SHEAF_LOBE_ROUGH) & (walk->ray.medium[i] != SHEAF_NONE) &
                    !!(job->own->ahead[sheaf_after(job->own, walk->state[i], event)] & SHEAF_ANY_FOG);
        fans->chance[i] = open;
        any |= open;
    }
    SHEAF_LANES(i, any ? walk->ray.count : 0) {
        sheaf_vec3 span = vec3_sub(vec3_at(&walk->lure, i), vec3_at(&at->position, i));
        /* Weights compound along a path, so deep ones are lured less. */
        float chance =
            fans->chance[i] * FAN_CHANCE * sheaf_min(1, FAN_DEPTH / (float)(int32_t)(walk->depth[i] + 1));
        bool apart = vec3_dot(span, span) > 0;
        chance = fans->chance[i] = apart ? chance : 0;
        float u = scatter->u[0][i];
        sheaf_vec3 axis = vec3_choose(apart, vec3_unit(span), vec3_of(0, 0, 1));
        vec3_put(&fans->axis, i, axis);
        vec3_put(&fans->direction, i, sheaf_in_fan(axis, sheaf_min(u / chance, 1), scatter->u[1][i]));
        scatter->u[0][i] = sheaf_clamp((u - chance) / (1 - chance), 0, SHEAF_BELOW_ONE);
        fans->by_fan[i] = at->scatterer[i] | -(int32_t)(u >= chance);
    }
    return any;
}

/* Gives the lanes that a fan drew its direction, and the weight that they would have had from the lobe. */
static void follow_fans(sheaf_job *job, const sheaf_walk *walk, const Fans *fans, sheaf_scatter *scatter) {
    sheaf_scatter fanned;
    face(job, walk, &walk->vertex, &fanned);
    fanned.onward = fans->direction;
    scatter_evaluate(job, fans->by_fan, &fanned);
    SHEAF_LANES(i, scatter->count) {
        bool taken = fans->by_fan[i] != SHEAF_NONE;
        sheaf_vec3 value = vec3_scale(vec3_at(&fanned.value, i), sheaf_ratio(1, fanned.density[i]));
        sheaf_vec3 lobe = {scatter->density[i], scatter->reverse[i], 0};
        lobe = vec3_choose(taken, vec3_of(fanned.density[i], fanned.reverse[i], 0), lobe);
        vec3_put(&scatter->onward, i,
                 vec3_choose(taken, vec3_at(&fans->direction, i), vec3_at(&scatter->onward, i)));
        vec3_put(&scatter->value, i, vec3_choose(taken, value, vec3_at(&scatter->value, i)));
        scatter->density[i] = lobe.x;
        scatter->reverse[i] = lobe.y;
        scatter->lobe[i] |= taken ? SHEAF_LOBE_ROUGH : 0;
    }
}

/* This comes after the roulette, which would undo it. */
static void weigh_fans(sheaf_walk *walk, const Fans *fans, const sheaf_scatter *scatter) {
    SHEAF_LANES(i, walk->ray.count) {
        float chance = fans->chance[i];
        float fan = sheaf_fan_density(vec3_at(&fans->axis, i), vec3_at(&scatter->onward, i));
        float weight = sheaf_ratio(scatter->density[i], (1 - chance) * scatter->density[i] + chance * fan);
        vec3_put(&walk->throughput, i, vec3_scale(vec3_at(&walk->throughput, i), chance > 0 ? weight : 1));
    }
}

static void take_wavelengths(const sheaf_scene *scene, sheaf_walk *walk) {
    for (size_t i = 0; i < walk->ray.count; i++) {
        float *wavelength = &walk->ray.moment.wavelength[i];
        if (*wavelength > 0 || walk->vertex.shape[i] == SHEAF_NONE ||
            !scene->shapes[walk->vertex.shape[i]]->disperses)
            continue;
        *wavelength = *wavelength < 0
                          ? -*wavelength
                          : sheaf_draw_wavelength(
                                sheaf_random(walk->stream[i], walk->index[i], DIMENSION_WAVELENGTH).x);
        vec3_put(&walk->throughput, i, vec3_mul(vec3_at(&walk->throughput, i), sheaf_tint(*wavelength)));
    }
}

/* No material is asked where a ray has found a hole. */
static void pass_holes(const sheaf_walk *walk, sheaf_scatter *scatter) {
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (walk->vertex.lobes[i] != SHEAF_LOBE_PASS)
            continue;
        vec3_put(&scatter->onward, i, vec3_at(&walk->ray.direction, i));
        sheaf_scattered_put(scatter, i, (sheaf_scattered){.value = vec3_all(1)});
        scatter->lobe[i] = SHEAF_LOBE_PASS;
    }
}

void scatter_lanes(sheaf_job *job, sheaf_walk *walk, sheaf_scatter *scatter) {
    SHEAF_ALIGNED float roulette[SHEAF_BATCH] = {0};
    Fans fans = {0};
    if (worker_of(job)->stage->disperses)
        take_wavelengths(job->scene, walk);
    face(job, walk, &walk->vertex, scatter);
    sheaf_walk_random_rows(walk, DRAW_DIRECTION, scatter->u[0], scatter->u[1]);
    sheaf_walk_random_rows(walk, DRAW_LOBE, scatter->u[2], roulette);
    SHEAF_ALIGNED float steered[SHEAF_BATCH] = {0};
    if (walk->lots)
        steer_turns(job, walk, scatter, steered);
    bool fanned = walk->lured && open_fans(job, walk, scatter, &fans);
    scatter_sample(job, walk->vertex.scatterer, scatter);
    if (fanned)
        follow_fans(job, walk, &fans, scatter);
    if (job->splits)
        split_at(job, walk, walk->vertex.scatterer, scatter, true);
    if (walk->from_light)
        correct_for_shading(&walk->vertex, scatter);
    if (worker_of(job)->stage->has_holes)
        pass_holes(walk, scatter);
    play_roulette(walk, scatter, job->scene->roulette_depth, roulette);
    if (fanned)
        weigh_fans(walk, &fans, scatter);
    SHEAF_LANES(i, walk->lots ? walk->ray.count : 0)
        vec3_put(&walk->throughput, i, vec3_scale(vec3_at(&walk->throughput, i), steered[i]));
}

void bend(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at, sheaf_link *link) {
    sheaf_scatter scatter;
    SHEAF_ALIGNED int32_t scatterer[SHEAF_BATCH];
    sheaf_rays *ray = &link->ray;
    ray->count = walk->ray.count;
    face(job, walk, at, &scatter);
    SHEAF_LANES(i, ray->count) {
        sheaf_vec3 direction = vec3_at(&ray->direction, i);
        sheaf_vec3 end = vec3_step(vec3_at(&at->position, i), direction, ray->length[i]);
        vec3_put(&scatter.onward, i, direction);
        scatterer[i] = at->scatterer[i] | -(int32_t)vec3_is_zero(vec3_at(&link->value, i));
        sheaf_moment_copy(&ray->moment, i, &walk->ray.moment, i);
        sheaf_ray_leave(ray, i, at, direction);
        sheaf_ray_aim(ray, i, end);
    }
    scatter_evaluate(job, scatterer, &scatter);
    if (job->splits)
        split_at(job, walk, scatterer, &scatter, false);
    if (walk->from_light)
        correct_for_shading(at, &scatter);
    SHEAF_LANES(i, ray->count) {
        sheaf_vec3 value = vec3_mul(vec3_at(&link->value, i), vec3_at(&scatter.value, i));
        vec3_put(&link->value, i, vec3_if(scatterer[i] != SHEAF_NONE, value));
        link->density[i] = scatter.density[i];
        link->reverse[i] = scatter.reverse[i];
    }
    job->work += BEND_WORK * ray->count;
}
