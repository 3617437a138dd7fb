/* collinear-chain: the hourglass, pushed through one ball after another. With every centre on one line
 * through a point light, turning a ray about that line moves its whole path rigidly, so what leaves each ball
 * still sweeps a double cone. */
#include <sheaf/maths/chain.h>
#include <sheaf/maths/revolve.h>

#include "roster.h"

static const double LINK_WORK = 40; /* nanoseconds */

/* Rays from the lights, each in a plane with its axis, and the segments that they are swept against. */
typedef struct {
    sheaf_chain chain;
    sheaf_dvec3s axis, side, polar; /* the last is (cos, sin, unused) of the ray as it was emitted */
    sheaf_dvec3s origin, direction;
} Rays;

static void aim(const sheaf_segments *segments, Rays *rays) {
    sheaf_chain *chain = &rays->chain;
    SHEAF_LANES(i, segments->count) {
        sheaf_dvec3 light = sheaf_light_at(segments, i);
        sheaf_dvec3 span = dvec3_sub(dvec3_at(&chain->centre, i), light);
        sheaf_dvec3 axis = dvec3_unit(span);
        sheaf_dvec3 side = sheaf_side_of(axis, 0);
        sheaf_dpair polar = sheaf_draw_at_ball(chain->radius[i], dvec3_length(span),
                                               sheaf_random(segments->stream[i], segments->index[i], 0).x);
        dvec3_put(&rays->axis, i, axis);
        dvec3_put(&rays->side, i, side);
        dvec3_put(&rays->polar, i, dvec3_of(polar.x, polar.y, 0));
        dvec3_put(&rays->origin, i, sheaf_origin_at(segments, i));
        dvec3_put(&rays->direction, i, sheaf_direction_at(segments, i));
        dvec3_put(&chain->origin, i, light);
        dvec3_put(&chain->heading, i, dvec3_blend(axis, polar.x, side, polar.y));
    }
}

static void drop_finished(Rays *rays) {
    sheaf_chain *chain = &rays->chain;
    sheaf_dvec3s *rows[] = {&chain->origin, &chain->heading, &rays->axis,     &rays->side,
                            &rays->polar,   &rays->origin,   &rays->direction};
    size_t lanes[SHEAF_BATCH];
    uint32_t count = 0;
    for (size_t i = 0; i < chain->count; i++) {
        lanes[count] = i;
        chain->segment[count] = chain->segment[i];
        chain->ball[count] = chain->ball[i];
        count += chain->ball[i] != SHEAF_NONE;
    }
    chain->count = count;
    for (size_t row = 0; row < sizeof rows / sizeof rows[0]; row++)
        for (size_t k = 0; k < count; k++)
            dvec3_put(rows[row], k, dvec3_at(rows[row], lanes[k]));
}

/* Sweeps the rays that have just left a ball. */
static void sweep(const Rays *rays, int32_t balls, double sign, sheaf_crossings *crossings) {
    const sheaf_chain *chain = &rays->chain;
    crossings->count = chain->count;
    crossings->gives = 0;
    SHEAF_LANES(i, chain->count) {
        sheaf_dvec3 axis = dvec3_at(&rays->axis, i);
        sheaf_dvec3 side = dvec3_at(&rays->side, i);
        sheaf_dvec3 centre = dvec3_at(&chain->centre, i);
        sheaf_dvec3 exit = dvec3_sub(dvec3_at(&chain->origin, i), centre);
        sheaf_dvec3 heading = dvec3_at(&chain->heading, i);
        sheaf_revolution line = {axis, {dvec3_dot(heading, axis), dvec3_dot(heading, side)}};
        line.miss = dvec3_dot(exit, dvec3_blend(side, line.heading.x, axis, -line.heading.y));
        sheaf_meeting meeting = sheaf_revolve(line, dvec3_sub(dvec3_at(&rays->origin, i), centre),
                                              dvec3_at(&rays->direction, i), sign, dvec3_dot(exit, heading));
        crossings->segment[i] = chain->segment[i];
        crossings->chords[i] = balls;
        crossings->distance[i] = meeting.distance;
        dvec3_put(&crossings->emitted, i,
                  dvec3_blend(axis, rays->polar.x[i], meeting.side, rays->polar.y[i]));
    }
}

static void collinear_chain_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    Rays rays;
    sheaf_chain *chain = &rays.chain;
    sheaf_crossings crossings;
    sheaf_chain_begin(segments, chain);
    for (uint32_t link = 0;
         link + 1 < job->scene->max_depth && sheaf_chain_enter(job->scene, segments, link, chain); link++) {
        if (!link)
            aim(segments, &rays);
        SHEAF_LANES(i, chain->count)
            sheaf_chain_leave(chain, i, sheaf_chain_passage(chain, i));
        for (int sign = -1; link && sign <= 1; sign += 2) {
            sweep(&rays, (int32_t)link + 1, sign, &crossings);
            job->host->cross(job, &crossings);
        }
        job->work += LINK_WORK * chain->count;
        sheaf_chain_aim(job->scene, chain);
        drop_finished(&rays);
    }
}

static void collinear_chain_density(const void *self, sheaf_job *job, const sheaf_records *records,
                                    double *result) {
    (void)self;
    sheaf_chain first;
    sheaf_chain_begin(&records->segment, &first);
    sheaf_chain_enter(job->scene, &records->segment, 0, &first);
    SHEAF_LANES(k, first.count) {
        sheaf_dvec3 light = dvec3_at(&records->crossing.light_position, k);
        sheaf_dvec3 span = dvec3_sub(dvec3_at(&first.centre, k), light);
        double swept =
            sheaf_swept_area(dvec3_unit(span), dvec3_sub(dvec3_at(&records->point, k), light),
                             dvec3_at(&records->arriving, k), sheaf_direction_at(&records->segment, k));
        result[k] = swept * records->segment.light_density[k] * records->segment.ball_chance[k] /
                    sheaf_ball_opening(first.radius[k], dvec3_length(span));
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
