/* hourglass: a member for the caustic of a glass ball.
 *
 * It draws one ray from the light into the ball, and sweeps the ray that comes out round the ball's axis into
 * a double cone. Its density vanishes where a camera segment touches that cone, so alone its variance is
 * infinite. Mix it with `meridian`, which is at its best there. */
#include "sheet.h"

static const double TRY_WORK = 35; /* nanoseconds */

static void sweep(const sheaf_ball_tries *tries, sheaf_crossings *roots) {
    roots[0].count = roots[1].count = tries->crossings.count;
    roots[0].gives = roots[1].gives = 0;
    SHEAF_LANES(i, tries->crossings.count)
        meet_sheet(sheet_of(tries, i), tries->crossings.chords[i], tries->crossings.segment[i],
                   dvec3_at(&tries->origin, i), dvec3_at(&tries->direction, i), roots, i);
}

static void hourglass_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    for (uint32_t attempt = 0; attempt < SHEAF_BALL_TRIES; attempt++) {
        sheaf_ball_tries tries;
        sheaf_crossings roots[2];
        sheaf_try_balls(job, segments, attempt, &tries);
        sweep(&tries, roots);
        job->host->cross(job, &roots[0]);
        job->host->cross(job, &roots[1]);
        job->work += TRY_WORK * tries.crossings.count;
    }
}

void hourglass_density(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {
    (void)self;
    (void)job;
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 centre = dvec3_at(&records->centre, k);
        sheaf_dvec3 axis = dvec3_sub(centre, dvec3_at(&records->crossing.light_position, k));
        double separation = dvec3_length(axis);
        double off_axis =
            dvec3_length(dvec3_cross(dvec3_sub(dvec3_at(&records->point, k), centre), axis)) / separation;
        double facing =
            fabs(dvec3_dot(sheaf_direction_at(&records->segment, k), dvec3_at(&records->sheet_normal, k)));
        double own =
            records->spread[k] * off_axis * facing / sheaf_ball_opening(records->radius[k], separation);
        result[k] = sheaf_try_density(records, k) * own;
    }
}

const sheaf_claim ball_caustics[] = {{"L B V .* E", 20, "a ball's caustic in fog, however it is seen"}, {0}};

SHEAF_MEMBER(hourglass, "hourglass", "a ray through a glass ball, swept round its axis",
             SHEAF_BY_BALL | SHEAF_MIRRORED, .bias = SHEAF_UNBIASED,
             .needs = SHEAF_NEEDS_FOG | SHEAF_NEEDS_BALL, .infinite_variance = true, .claims = ball_caustics,
             .sweeps = "Draws an angle from the axis through the light and the centre, and sweeps the "
                       "azimuth and the travel",
             .singular = "touches the surface, or meets the axis",
             .use = "With `meridian`, for any ball's caustic");
