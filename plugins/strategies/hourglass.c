/* hourglass: a member for the caustic of a glass ball.
 *
 * It draws one ray from the light into the ball, and sweeps the ray that comes out round the ball's axis into
 * a double cone. Its density vanishes where a camera segment touches that cone, so alone its variance is
 * infinite. Mix it with `meridian`, which is at its best there. */
#include <sheaf/maths/ball.h>
#include <sheaf/maths/revolve.h>

static const double TRY_WORK = 35; /* nanoseconds */

/* 1 - cos of the half angle that the ball fills, seen from the light. */
SHEAF_INLINE double opening_of(double radius, double separation) {
    double sine2 = radius * radius / (separation * separation);
    return sine2 / (1 + sheaf_droot(1 - sine2));
}

static void sweep(const sheaf_ball_tries *tries, sheaf_crossings *roots) {
    roots[0] = roots[1] = tries->crossings;
    SHEAF_LANES(i, tries->crossings.count) {
        sheaf_dvec3 axis = dvec3_at(&tries->axis, i);
        sheaf_dvec3 origin = dvec3_at(&tries->origin, i);
        sheaf_dvec3 direction = dvec3_at(&tries->direction, i);
        double drop = tries->u[i] * opening_of(tries->radius[i], tries->separation[i]);
        sheaf_dpair emitted = {1 - drop, sqrt(drop * (2 - drop))};
        double miss = tries->separation[i] * emitted.y;
        double sine = miss / tries->radius[i];
        double cosine = sheaf_droot(1 - sine * sine);
        sheaf_dpair turn = sheaf_ball_deviation(sine, cosine, tries->eta[i], tries->crossings.chords[i]);
        sheaf_revolution leaving = {axis, sheaf_dturn(emitted, turn), miss};
#pragma GCC unroll 2
        for (int root = 0; root < 2; root++) {
            sheaf_meeting meeting =
                sheaf_revolve(leaving, origin, direction, root ? -1 : 1, tries->radius[i] * cosine);
            roots[root].distance[i] = meeting.distance;
            dvec3_put(&roots[root].emitted, i, dvec3_blend(axis, emitted.x, meeting.side, emitted.y));
        }
    }
}

static void cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    for (uint32_t attempt = 0; attempt < SHEAF_BALL_TRIES; attempt++) {
        sheaf_ball_tries tries;
        sheaf_crossings roots[2];
        sheaf_try_balls(job->scene, segments, attempt, &tries);
        sweep(&tries, roots);
        job->host->cross(job, &roots[0]);
        job->host->cross(job, &roots[1]);
        job->work += TRY_WORK * tries.crossings.count;
    }
}

static void density(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {
    (void)self;
    (void)job;
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 centre = dvec3_at(&records->centre, k);
        sheaf_dvec3 axis = dvec3_sub(centre, dvec3_at(&records->crossing.light_position, k));
        double separation = dvec3_length(axis);
        double off_axis =
            dvec3_length(dvec3_cross(dvec3_sub(dvec3_at(&records->point, k), centre), axis)) / separation;
        double facing =
            fabs(dvec3_dot(dvec3_at(&records->segment.direction, k), dvec3_at(&records->sheet_normal, k)));
        double own = records->spread[k] * off_axis * facing / opening_of(records->radius[k], separation);
        result[k] = records->radius[k] > 0 ? sheaf_try_density(records, k) * own : 0;
    }
}

static const sheaf_plugin hourglass = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "hourglass",
    .help = "a ray through a glass ball, swept round its axis",
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_FOG | SHEAF_NEEDS_BALL,
            .infinite_variance = true,
            .claims =
                (const sheaf_claim[]){{"L B V .* E", 20, "a ball's caustic in fog, however it is seen"}, {0}},
            .member =
                &(const sheaf_member){sizeof(sheaf_member), SHEAF_MEASURE_SEGMENT_LIGHT, cross, density},
        },
};

SHEAF_PLUGINS(&hourglass);
