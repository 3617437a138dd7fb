/* The baseline with no primitive and no connection: a camera walk stops in the fog, turns, and may hit a
 * lamp, straight away or after the segment's ball. */
#include <sheaf/maths/ball.h>
#include <sheaf/rays.h>

#include "roster.h"

enum { DRAW_TURN = SHEAF_BALL_TRIES, DRAW_STOP };
enum { MOST_SURFACES = 1024 }; /* on one ray */

static const double TRY_WORK = 20; /* nanoseconds */

/* Where each walk stops, and its ray from there. That has no length if the segment ended first. */
static void stop_and_turn(sheaf_job *job, const sheaf_segments *segments, double *distance,
                          sheaf_rays *rays) {
    sheaf_scatter phase;
    SHEAF_ALIGNED int32_t scatterer[SHEAF_BATCH];
    const int32_t first_medium = (int32_t)job->scene->material_count;
    phase.count = rays->count = segments->count;
    phase.from_light = false;
    phase.moment = rays->moment = segments->moment;
    SHEAF_LANES(i, segments->count) {
        sheaf_pair turn = sheaf_random(segments->stream[i], segments->index[i], DRAW_TURN);
        sheaf_pair stop = sheaf_random(segments->stream[i], segments->index[i], DRAW_STOP);
        sheaf_vec3 direction = vec3_at(&segments->direction, i);
        float flown = sheaf_optical_depth(stop.x) / segments->extinction[i];
        distance[i] = flown;
        vec3_put(&rays->origin, i, vec3_step(vec3_at(&segments->origin, i), direction, flown));
        vec3_put(&phase.position, i, vec3_at(&rays->origin, i));
        rays->length[i] = flown < segments->length[i] ? SHEAF_FAR : 0;
        rays->medium[i] = segments->medium[i];
        vec3_put(&phase.back, i, vec3_neg(direction));
        phase.u[0][i] = turn.x;
        phase.u[1][i] = turn.y;
        phase.u[2][i] = stop.y;
        scatterer[i] = first_medium + segments->medium[i];
    }
    job->host->scatter(job, scatterer, &phase);
    rays->direction = phase.onward;
}

/* Completes a crossing for every lamp on each ray. Shadows are the host's, and the density knows none, so a
 * ray goes on through whatever it hits. */
static void find_lamps(sheaf_job *job, sheaf_rays *rays, const uint32_t *lane, sheaf_crossings *crossings) {
    const uint32_t count = crossings->count = rays->count;
    crossings->gives = SHEAF_GIVES_LIGHT | SHEAF_GIVES_POSITION;
    for (uint32_t crossed = 0, unfinished = 1; unfinished && crossed <= MOST_SURFACES; crossed++) {
        sheaf_vertices hits;
        job->host->intersect(job, rays, &hits);
        unfinished = 0;
        for (uint32_t i = 0; i < count; i++) {
            int32_t light =
                hits.shape[i] == SHEAF_NONE ? SHEAF_NONE : job->scene->shapes[hits.shape[i]]->light;
            crossings->light[i] = light;
            crossings->segment[i] = light == SHEAF_NONE ? SHEAF_NONE : (int32_t)(lane ? lane[i] : i);
            unfinished |= hits.shape[i] != SHEAF_NONE;
        }
        crossings->light_normal = hits.normal;
        SHEAF_LANES(i, count) {
            dvec3_put(&crossings->light_position, i, vec3_widen(vec3_at(&hits.position, i)));
            sheaf_ray_leave(rays, i, &hits, vec3_at(&rays->direction, i));
            rays->length[i] = hits.shape[i] != SHEAF_NONE ? SHEAF_FAR : 0;
        }
        job->host->cross(job, crossings);
    }
}

/* The try's own light plays no part, so it stands even if that is inside the ball. */
static void cross_by_balls(sheaf_job *job, const sheaf_segments *segments, uint32_t attempt,
                           const double *distance, const sheaf_rays *turned) {
    sheaf_ball_tries tries;
    sheaf_rays rays;
    SHEAF_ALIGNED float clearance[SHEAF_BATCH];
    sheaf_crossings *crossings = &tries.crossings;
    sheaf_try_balls(job, segments, attempt, &tries);
    rays.count = crossings->count;
    for (size_t k = 0; k < rays.count; k++) {
        size_t i = tries.lane[k];
        crossings->distance[k] = distance[i];
        sheaf_moment_copy(&rays.moment, k, &turned->moment, i);
        vec3_put(&rays.direction, k, vec3_at(&turned->direction, i));
        rays.length[k] = turned->length[i];
        rays.medium[k] = turned->medium[i];
        clearance[k] = sheaf_clearance(job->scene->shapes[job->scene->balls[segments->ball[i]].shape]);
    }
    SHEAF_LANES(k, rays.count) {
        sheaf_dvec3 point =
            dvec3_step(dvec3_at(&tries.origin, k), dvec3_at(&tries.direction, k), crossings->distance[k]);
        sheaf_passage back = sheaf_pass_ball(point, vec3_widen_unit(vec3_at(&rays.direction, k)),
                                             tries.radius[k], tries.eta[k], crossings->chords[k]);
        double length = rays.length[k];
        vec3_put(
            &rays.origin, k,
            dvec3_narrow(dvec3_step(dvec3_at(&tries.centre, k), back.exit, tries.radius[k] + clearance[k])));
        vec3_put(&rays.direction, k, dvec3_narrow(back.onward));
        rays.length[k] = (float)(sheaf_meets_ball(back, tries.radius[k]) ? length : 0);
        dvec3_put(&crossings->emitted, k, dvec3_neg(back.onward));
    }
    find_lamps(job, &rays, tries.lane, crossings);
    job->work += TRY_WORK * rays.count;
}

static void walk_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    sheaf_crossings crossings;
    sheaf_rays rays;
    stop_and_turn(job, segments, crossings.distance, &rays);
    if (segments->way == SHEAF_STRAIGHT)
        find_lamps(job, &rays, NULL, &crossings);
    for (uint32_t attempt = 0; segments->way == SHEAF_BY_BALL && attempt < SHEAF_BALL_TRIES; attempt++)
        cross_by_balls(job, segments, attempt, crossings.distance, &rays);
}

static void walk_density(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {
    (void)self;
    (void)job;
    const sheaf_segments *segment = &records->segment;
    const bool by_ball = segment->way == SHEAF_BY_BALL;
    const sheaf_dvec3s *emitted = by_ball ? &records->crossing.emitted : &records->arriving;
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_beam beam = sheaf_beam_at(segment, k);
        double extinction = segment->extinction[k];
        double stop = extinction * sheaf_exp((float)(-extinction * records->crossing.distance[k]));
        double own = stop * records->deflection[k] * fabs(dvec3_dot(beam.axis, dvec3_at(emitted, k))) *
                     records->spread[k];
        result[k] = beam.lobe < 0 ? own : 0; /* no other light can be hit */
    }
    SHEAF_LANES(k, by_ball ? records->crossing.count : 0)
        result[k] *= sheaf_chords_density(records->crossing.chords[k]) * segment->ball_chance[k];
}

static const sheaf_claim lamplight[] = {
    {"A V .* E", 15, "a lamp's direct light in fog, however it is seen"},
    {"A B V .* E", 12, "a lamp's caustic of a ball in fog"},
    {0},
};

SHEAF_MEMBER(walk, "walk", "a turn in the fog that happens to hit a lamp", SHEAF_STRAIGHT | SHEAF_BY_BALL,
             EXACT(SHEAF_NEEDS_LAMP | SHEAF_NEEDS_HOMOGENEOUS), .claims = lamplight,
             .sweeps = "Draws a point of the camera ray and a direction from there, and sweeps nothing",
             .use = "As a baseline, and in a mixture for the fog next to a large lamp");
