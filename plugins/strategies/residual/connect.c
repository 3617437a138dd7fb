/* The contract at each surface point: freeze, draw, correct, and only then tell the memory. */
#include "patches.h"

enum { UNSEEN = -1 };

static const uint32_t GOLDEN_STEP = 0x9e377a00U; /* between draws; an even comb could match a grid of lamps */
static const float GLOSSY = 0.7F; /* a point that is less matte also looks for lamps along its lobe */
static const double POINT_WORK = 25, DRAW_WORK = 25, TERM_WORK = 1.5; /* nanoseconds */

/* One draw of each lane. */
typedef struct SHEAF_ALIGNED {
    float choice[SHEAF_BATCH], u[2][SHEAF_BATCH]; /* uniform numbers for the emitter, and for its point */
    int32_t light[SHEAF_BATCH];
    float rate[SHEAF_BATCH]; /* 0 if it is only to teach the memory */
    uint32_t emitter[SHEAF_BATCH];
    int32_t seen[SHEAF_BATCH]; /* as in Observation, or UNSEEN */
} Draws;

/* With numbers that no ray in the memory has had. Each draw keeps to its own part of the proposal, so that
 * its rays run alike. */
static void begin_draws(const Tracer *tracer, Draws *draws) {
    const sheaf_walk *walk = &tracer->walk;
    const uint32_t generation = tracer->job->memory->generation, count = (uint32_t)tracer->residual->draws;
    SHEAF_ALIGNED uint32_t stream[SHEAF_BATCH], index[SHEAF_BATCH];
    SHEAF_ALIGNED float choice[2][SHEAF_BATCH];
    SHEAF_LANES(i, walk->ray.count)
        stream[i] = sheaf_branch(sheaf_hash(walk->stream[i]), generation);
    sheaf_random_rows(walk->ray.count, stream, walk->index, 2 * walk->step, choice[0], choice[1]);
    for (uint32_t k = 0; k < count; k++) {
        SHEAF_LANES(i, walk->ray.count) {
            const uint32_t shifted = (uint32_t)(int32_t)(choice[k % 2][i] * 16777216) * 256 + k * GOLDEN_STEP;
            draws[k].choice[i] = ((float)k + sheaf_uniform(shifted)) / (float)count;
            draws[k].light[i] = SHEAF_NONE;
            draws[k].rate[i] = 0;
            index[i] = walk->index[i] * count + k;
        }
        sheaf_random_rows(walk->ray.count, stream, index, 2 * walk->step + 1, draws[k].u[0], draws[k].u[1]);
    }
}

/* Draws the lane's emitters, and returns the control's sum with the corrections for f = 0. The share of
 * f comes with each ray, so that an image's layers can split it as that ray scatters. */
static sheaf_vec3 draw_emitters(const Residual *residual, const Control *control, const Points *points,
                                size_t i, bool corrects, Draws *draws) {
    const sheaf_vec3 normal = vec3_at(&points->normal, i);
    sheaf_vec3 estimate = mat3_apply(&control->sum, normal);
    for (Draws *draw = draws; draw < draws + residual->draws; draw++) {
        const sheaf_draw drawn = sheaf_proposal_draw(control->proposal, draw->choice[i]);
        const size_t number = drawn.term / SHEAF_BATCH, k = drawn.term % SHEAF_BATCH;
        const Bank *bank = &residual->banks[number];
        const Terms *terms = &control->terms[number];
        const float visible = terms->visible[k] + terms->slope[0][k] * (draw->u[0][i] - 0.5F) +
                              terms->slope[1][k] * (draw->u[1][i] - 0.5F);
        const sheaf_vec3 h =
            vec3_scale(vec3_at(&bank->colour, k), visible * vec3_dot(vec3_at(&terms->flow, k), normal));
        draw->emitter[i] = drawn.term;
        draw->light[i] = bank->event[k] & points->lights[i] ? bank->light[k] : SHEAF_NONE;
        draw->rate[i] = corrects ? (float)residual->draws * drawn.chance : 0;
        estimate = vec3_add(estimate, sheaf_correction3(vec3_all(0), h, draw->rate[i]));
    }
    return estimate;
}

static void predict_group(Tracer *tracer, const Points *points, const Group *group, Draws *draws) {
    const Residual *residual = tracer->residual;
    const Receiver *receiver = recall(tracer->job->memory->bytes, &group->key);
    const Patch patch = patch_of(tracer, points, group);
    const bool corrects = !residual->preview || !receiver;
    Control control;
    freeze(residual, &patch, receiver, &control);
    for (size_t k = 0; k < group->count; k++) {
        const size_t i = group->lanes[k];
        const sheaf_vec3 estimate = draw_emitters(residual, &control, points, i, corrects, draws);
        add_radiance(tracer, i, vec3_mul(vec3_at(&points->albedo, i), estimate));
        tracer->seeks[tracer->walk.lane[i]] =
            corrects && (control.near_lamp || points->matte[i] < GLOSSY || patch.translucent > 0);
    }
    tracer->job->work +=
        TERM_WORK * residual->scene->light_ids + (POINT_WORK + DRAW_WORK * residual->draws) * group->count;
}

/* Aims each link at its lamp's point. `density` is what the weights take that to have, per steradian. */
static void aim(const Tracer *tracer, const Points *points, const Draws *draw, const sheaf_emission *lamp,
                sheaf_link *link, float *density) {
    const Residual *residual = tracer->residual;
    SHEAF_ALIGNED float clearance[SHEAF_BATCH];
    for (size_t i = 0; i < lamp->count; i++) {
        const int32_t light = draw->light[i];
        const int32_t shape = light == SHEAF_NONE ? SHEAF_NONE : residual->scene->lights[light].shape;
        clearance[i] = shape == SHEAF_NONE ? 0 : sheaf_clearance(residual->scene->shapes[shape]);
        density[i] = shape != SHEAF_NONE && tracer->seeks[tracer->walk.lane[i]]
                         ? nominal_rate(residual, light)
                         : INFINITY;
    }
    SHEAF_LANES(i, lamp->count) {
        const sheaf_vec3 point = vec3_at(&lamp->position, i), normal = vec3_at(&lamp->normal, i);
        sheaf_vec3 span = vec3_sub(point, vec3_at(&lamp->target, i));
        const float drawn = lamp->position_density[i] * vec3_dot(span, span);
        const float cosine = vec3_dot(normal, vec3_at(&lamp->direction, i));
        density[i] *= drawn / fabsf(cosine);
        vec3_put(
            &link->value, i,
            vec3_if((draw->light[i] != SHEAF_NONE) & (drawn > 0),
                    vec3_scale(vec3_mul(vec3_at(&points->carried, i), vec3_at(&lamp->value, i)), 1 / drawn)));
        span = vec3_step(span, normal, copysignf(clearance[i], cosine));
        const float length = vec3_length(span);
        vec3_put(&link->ray.direction, i,
                 vec3_choose(length > 0, vec3_scale(span, 1 / length), vec3_of(0, 0, 1)));
        link->ray.length[i] = length - (clearance[i] > 0 ? 0 : sheaf_point_clearance(point));
    }
}

/* A true ray to a true point of each drawn emitter. */
static void correct(Tracer *tracer, const Points *points, Draws *draw) {
    sheaf_job *job = tracer->job;
    const sheaf_walk *walk = &tracer->walk;
    sheaf_emission lamp;
    sheaf_link link;
    SHEAF_ALIGNED float density[SHEAF_BATCH], unshadowed[SHEAF_BATCH];
    lamp.count = walk->ray.count;
    lamp.moment = walk->ray.moment;
    lamp.target = walk->vertex.position;
    memcpy(lamp.u, draw->u, sizeof lamp.u);
    job->host->approach(job, draw->light, &lamp);
    aim(tracer, points, draw, &lamp, &link, density);
    job->host->bend(job, walk, &walk->vertex, &link);
    SHEAF_LANES(i, lamp.count)
        unshadowed[i] = vec3_sum(vec3_at(&link.value, i));
    job->host->attenuate(job, &link.ray, &link.value);
    SHEAF_LANES(i, lamp.count) {
        const sheaf_vec3 f = vec3_at(&link.value, i);
        const float visible = sheaf_clamp(sheaf_ratio(vec3_sum(f), unshadowed[i]), 0, 1);
        const bool dark = (draw->light[i] != SHEAF_NONE) & vec3_is_zero(vec3_at(&lamp.value, i));
        draw->seen[i] = (unshadowed[i] > 0) | dark ? (int32_t)(visible * UINT8_MAX + 0.5F) : UNSEEN;
        const float weight = density[i] > 0 ? power_heuristic(density[i], link.density[i]) : 0;
        vec3_put(&link.value, i, sheaf_correction3(vec3_scale(f, weight), vec3_all(0), draw->rate[i]));
    }
    for (size_t i = 0; i < lamp.count; i++)
        add_radiance(tracer, i, vec3_at(&link.value, i));
}

static void report(const Tracer *tracer, const Group *group, const Draws *draws) {
    Observation seen[MOST_DRAWS * SHEAF_BATCH];
    uint32_t count = 0;
    for (const Draws *draw = draws; draw < draws + tracer->residual->draws; draw++)
        for (size_t k = 0; k < group->count; k++) {
            const size_t i = group->lanes[k];
            const int32_t place = 16 * (int32_t)(16 * draw->u[0][i]) + (int32_t)(16 * draw->u[1][i]);
            seen[count] = (Observation){(uint16_t)draw->emitter[i], (uint8_t)draw->seen[i], (uint8_t)place};
            count += draw->seen[i] != UNSEEN;
        }
    Sighting *sighting = tracer->job->host->note(tracer->job, sizeof *sighting + count * sizeof *seen);
    *sighting = (Sighting){group->key, count};
    memcpy(sighting->observations, seen, count * sizeof *seen);
}

void light_surfaces(Tracer *tracer) {
    const uint32_t count = (uint32_t)tracer->residual->draws;
    Points points;
    Draws draws[MOST_DRAWS];
    if (!find_points(tracer, &points))
        return;
    begin_draws(tracer, draws);
    for (size_t k = 0; k < points.group_count; k++)
        predict_group(tracer, &points, &points.groups[k], draws);
    for (uint32_t k = 0; k < count; k++)
        correct(tracer, &points, &draws[k]);
    for (size_t k = 0; tracer->job->learns && k < points.group_count; k++)
        report(tracer, &points.groups[k], draws);
}
