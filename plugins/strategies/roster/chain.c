/* collinear-chain: the hourglass, pushed through one ball after another. With every centre on one line
 * through a point light, turning a ray about that line moves its whole path rigidly, so what leaves each ball
 * still sweeps a double cone. */
#include <sheaf/maths/chain.h>
#include <sheaf/maths/revolve.h>

#include "roster.h"

static const double LINK_WORK = 40; /* nanoseconds */

/* One ray from each segment's light, in a plane with the axis. */
typedef struct {
    sheaf_dvec3s axis, side;
    SHEAF_ALIGNED double cosine[SHEAF_BATCH], sine[SHEAF_BATCH];
} Rays;

static void aim(const sheaf_segments *segments, sheaf_chain *chain, Rays *rays) {
    SHEAF_LANES(i, segments->count) {
        sheaf_dvec3 light = sheaf_light_at(segments, i);
        sheaf_dvec3 span = dvec3_sub(dvec3_at(&chain->centre, i), light);
        sheaf_dvec3 axis = dvec3_unit(span);
        sheaf_dvec3 side = sheaf_side_of(axis, 0);
        sheaf_dpair polar = sheaf_draw_at_ball(chain->radius[i], dvec3_length(span),
                                               sheaf_random(segments->stream[i], segments->index[i], 0).x);
        dvec3_put(&rays->axis, i, axis);
        dvec3_put(&rays->side, i, side);
        rays->cosine[i] = polar.x;
        rays->sine[i] = polar.y;
        dvec3_put(&chain->origin, i, light);
        dvec3_put(&chain->heading, i, dvec3_blend(axis, polar.x, side, polar.y));
    }
}

/* Sweeps the rays that have just left a ball. */
static void sweep(const sheaf_segments *segments, const sheaf_chain *chain, const Rays *rays, int32_t balls,
                  double sign, sheaf_crossings *crossings) {
    crossings->count = segments->count;
    crossings->gives = 0;
    SHEAF_LANES(i, segments->count) {
        sheaf_dvec3 axis = dvec3_at(&rays->axis, i);
        sheaf_dvec3 side = dvec3_at(&rays->side, i);
        sheaf_dvec3 exit = dvec3_sub(dvec3_at(&chain->origin, i), dvec3_at(&chain->centre, i));
        sheaf_dvec3 heading = dvec3_at(&chain->heading, i);
        sheaf_revolution line = {axis, {dvec3_dot(heading, axis), dvec3_dot(heading, side)}};
        line.miss = dvec3_dot(exit, dvec3_blend(side, line.heading.x, axis, -line.heading.y));
        sheaf_meeting meeting =
            sheaf_revolve(line, dvec3_sub(sheaf_origin_at(segments, i), dvec3_at(&chain->centre, i)),
                          sheaf_direction_at(segments, i), sign, dvec3_dot(exit, heading));
        crossings->segment[i] = (int32_t)i | (chain->ball[i] >> 31);
        crossings->chords[i] = balls;
        crossings->distance[i] = meeting.distance;
        dvec3_put(&crossings->emitted, i, dvec3_blend(axis, rays->cosine[i], meeting.side, rays->sine[i]));
    }
}

static void collinear_chain_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    sheaf_chain chain;
    Rays rays;
    sheaf_crossings crossings;
    memcpy(chain.ball, segments->ball, sizeof chain.ball);
    for (uint32_t link = 0;
         link + 1 < job->scene->max_depth && sheaf_chain_enter(job->scene, segments, link, &chain); link++) {
        if (!link)
            aim(segments, &chain, &rays);
        SHEAF_LANES(i, segments->count)
            sheaf_chain_leave(&chain, i, sheaf_chain_passage(&chain, i));
        for (int sign = -1; link && sign <= 1; sign += 2) {
            sweep(segments, &chain, &rays, (int32_t)link + 1, sign, &crossings);
            job->host->cross(job, &crossings);
        }
        sheaf_chain_aim(job->scene, segments->count, &chain);
        job->work += LINK_WORK * segments->count;
    }
}

static void collinear_chain_density(const void *self, sheaf_job *job, const sheaf_records *records,
                                    double *result) {
    (void)self;
    for (size_t k = 0; k < records->crossing.count; k++) {
        const sheaf_ball *ball = &job->scene->balls[records->segment.ball[k]];
        sheaf_dvec3 light = dvec3_at(&records->crossing.light_position, k);
        sheaf_dvec3 span = dvec3_sub(vec3_widen(ball->centre), light);
        double swept =
            sheaf_swept_area(dvec3_unit(span), dvec3_sub(dvec3_at(&records->point, k), light),
                             dvec3_at(&records->arriving, k), sheaf_direction_at(&records->segment, k));
        result[k] = swept * records->segment.light_density[k] * records->segment.ball_chance[k] /
                    sheaf_ball_opening(ball->radius, dvec3_length(span));
    }
}

static const sheaf_claim claims[] = {
    {"[PF] B B+ W? V .* E", 20, "a point light's caustic of a row of balls, in fog"}, {0}};

SHEAF_MEMBER(collinear_chain, "collinear-chain", "a ray through a row of glass balls, swept round their axis",
             SHEAF_BY_CHAIN | SHEAF_MIRRORED, HEAVY_TAILED(SHEAF_NEEDS_BALL | SHEAF_NEEDS_CHAIN),
             .claims = claims,
             .sweeps = "Draws an angle from the axis, and sweeps the azimuth and the travel after each ball",
             .singular = "touches the surface, or meets the axis",
             .use = "For balls on one line with a point light, seen through glass");
