/* What all members share on a segment: a point on a light, a ball, mirrors and a wavelength. */
#include <sheaf/maths/spectrum.h>

#include "transport/members/queue.h"

static void choose_lights(const sheaf_scene *scene, const Choice *lights, sheaf_segments *segments,
                          float *fair) {
    const uint32_t count = segments->count;
    if (lights->count == 1) {
        SHEAF_LANES(i, count) {
            segments->light[i] = 0;
            segments->light_chance[i] = fair[i] = 1;
        }
        return;
    }
    SHEAF_LANES(i, count)
        fair[i] = sheaf_random(segments->stream[i], segments->index[i], DRAW_LIGHT).x;
    for (size_t i = 0; i < count; i++) {
        int32_t light = segments->light[i] = choose(lights, fair[i]);
        segments->light_chance[i] = lights->chance[light];
        fair[i] = lights->chance[light] / scene->lights[light].probability;
    }
}

void place_lights(sheaf_job *job, const Choice *lights, sheaf_segments *segments, sheaf_emission *emission) {
    SHEAF_ALIGNED float fair[SHEAF_BATCH]; /* `place` allows for the host's usual choice, not for this one */
    const uint32_t count = emission->count = segments->count;
    choose_lights(job->scene, lights, segments, fair);
    emission->moment = segments->moment;
    sheaf_random_rows(count, segments->stream, segments->index, DRAW_PLACE, emission->u[0], emission->u[1]);
    place(job, segments->light, emission);
    SHEAF_LANES(i, count)
        segments->light_density[i] = fair[i] * emission->position_density[i];
}

void share_numbers(sheaf_segments *segments) {
    SHEAF_LANES(i, segments->count)
        segments->shared[i] =
            sheaf_uniform(sheaf_hash(sheaf_branch(segments->stream[i], DRAW_SHARED) + segments->index[i]));
}

static void add_lobes(const Stage *stage, const sheaf_emission *emission, sheaf_segments *segments) {
    const uint32_t count = segments->count;
    const bool alike = row_is_alike(segments->light, count);
    const sheaf_cone first = stage->lobes_of_lights[segments->light[0]];
    SHEAF_LANES(i, count) {
        vec3_put(&segments->axis, i,
                 vec3_choose(first.opening < 0, vec3_at(&emission->normal, i), first.axis));
        segments->lobe[i] = first.opening;
    }
    for (size_t i = 0; i < (alike ? 0 : count); i++) {
        sheaf_cone lobe = stage->lobes_of_lights[segments->light[i]];
        vec3_put(&segments->axis, i, lobe.opening < 0 ? vec3_at(&emission->normal, i) : lobe.axis);
        segments->lobe[i] = lobe.opening;
    }
}

/* The camera walk may have taken a wavelength already. In a chain, any ball may need one. */
static void add_balls(sheaf_job *job, Queue *queue) {
    const Stage *stage = worker_of(job)->stage;
    sheaf_segments *segments = &queue->segments;
    SHEAF_ALIGNED float u[2][SHEAF_BATCH];
    if (stage->balls.count == 1 && !stage->disperses) {
        const float eta = job->scene->balls[0].glass.eta;
        SHEAF_LANES(i, segments->count) {
            segments->ball[i] = 0;
            segments->ball_chance[i] = 1;
            segments->eta[i] = eta;
        }
        return;
    }
    sheaf_random_rows(segments->count, segments->stream, segments->index, DRAW_BALL, u[0], u[1]);
    for (size_t i = 0; i < segments->count; i++) {
        int32_t index = segments->ball[i] = choose(&stage->balls, u[0][i]);
        sheaf_smooth_dielectric glass = job->scene->balls[index].glass;
        float *wavelength = &segments->moment.wavelength[i];
        segments->ball_chance[i] = stage->balls.chance[index];
        segments->eta[i] = glass.eta;
        if (queue->route.way == SHEAF_BY_CHAIN ? !stage->disperses : glass.cauchy == 0)
            continue;
        if (*wavelength <= 0) {
            *wavelength = sheaf_draw_wavelength(u[1][i]);
            vec3_put(&queue->sights.throughput, i,
                     vec3_mul(vec3_at(&queue->sights.throughput, i), sheaf_tint(*wavelength)));
        }
        segments->eta[i] = sheaf_index_at(glass, *wavelength);
    }
}

/* Every member gets the same mirrors, so their chance goes into the throughput. */
static void add_mirrors(const sheaf_scene *scene, Queue *queue) {
    sheaf_segments *segments = &queue->segments;
    Sights *sights = &queue->sights;
    const Route route = queue->route;
    const float mirrors = (float)scene->mirror_count;
    const float weight = (route.before ? mirrors : 1) * (route.after ? mirrors : 1);
    SHEAF_LANES(i, segments->count) {
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], DRAW_MIRRORS);
        sights->before[i] = (int32_t)sheaf_min(u.x * mirrors, mirrors - 1);
        sights->after[i] = (int32_t)sheaf_min(u.y * mirrors, mirrors - 1);
        vec3_put(&sights->throughput, i, vec3_scale(vec3_at(&sights->throughput, i), weight));
    }
    if (route.before) {
        reflect_rows(scene, sights->before, segments->count, true, &segments->light_position);
        reflect_rows(scene, sights->before, segments->count, false, &segments->axis);
    }
    if (route.after) {
        reflect_rows(scene, sights->after, segments->count, true, &segments->origin);
        reflect_rows(scene, sights->after, segments->count, false, &segments->direction);
    }
}

void add_sources(sheaf_job *job, Queue *queue) {
    const Stage *stage = worker_of(job)->stage;
    sheaf_segments *segments = &queue->segments;
    sheaf_emission emission;
    place_lights(job, lights_for(stage, queue->route), segments, &emission);
    segments->light_position = emission.position;
    add_lobes(stage, &emission, segments);
    share_numbers(segments);
    if (by_balls(queue->route))
        add_balls(job, queue);
    if (queue->route.before || queue->route.after)
        add_mirrors(job->scene, queue);
}
