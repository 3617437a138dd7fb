/* meridian: a member for the caustic of a glass ball, and the presets that mix it with `hourglass`.
 *
 * It draws a half-plane through the ball's axis, which cuts the camera segment in one point, and finds every
 * ray from the light through the ball to that point. Its density vanishes on the caustic's envelope, so alone
 * its variance is infinite; the hourglass is at its best there. */
#include <sheaf/maths/ball.h>

enum { MOST_ITERATIONS = 60 };

static const double TOLERANCE = 1e-8;                   /* radians of incidence */
static const double TRY_WORK = 70, ITERATION_WORK = 14; /* nanoseconds */

/* A segment as seen along the axis. */
typedef struct {
    double square, along; /* of its origin: origin . origin and origin . direction */
    double moment;        /* about the axis */
    double sweep; /* the azimuth that it spans; 0 if it meets the axis, where the hourglass takes over */
} Shadow;

SHEAF_INLINE Shadow shadow_of(sheaf_dvec3 origin, sheaf_dvec3 direction, double length, sheaf_dvec3 axis) {
    origin = dvec3_across(origin, axis);
    direction = dvec3_across(direction, axis);
    Shadow shadow = {dvec3_dot(origin, origin), dvec3_dot(origin, direction),
                     fabs(dvec3_dot(axis, dvec3_cross(origin, direction)))};
    double sweep = sheaf_dangle(shadow.moment * length, shadow.square + length * shadow.along);
    shadow.sweep =
        shadow.moment * shadow.moment > 1e-18 * shadow.square * dvec3_dot(direction, direction) ? sweep : 0;
    return shadow;
}

/* A ray that meets the ball at an angle of incidence reaches a point's distance from the centre at some polar
 * angle. That angle, plus (chords - 1) pi, is 0 head on and concave in the incidence. */
typedef struct {
    double light, point; /* their distances from the centre, in radii */
    double eta, chords;
} Chain;

/* (The angle, its slope.) */
SHEAF_INLINE sheaf_dpair polar_angle(Chain chain, double incidence, sheaf_dpair circle) {
    double square = circle.y * circle.y;
    double approach = sheaf_droot(chain.light * chain.light - square);
    double departure = sheaf_droot(chain.point * chain.point - square);
    double inside = sheaf_droot(chain.eta * chain.eta - square);
    double outside = sheaf_dangle(circle.y * (approach + departure), approach * departure - square);
    double rate = ((approach + departure) * inside + 2 * chain.chords * approach * departure) /
                  (approach * departure * inside);
    return (sheaf_dpair){outside + 2 * chain.chords * sheaf_dangle(circle.y, inside) - 2 * incidence,
                         rate * circle.x - 2};
}

/* The drawn point of each try. */
typedef struct SHEAF_ALIGNED {
    double distance[SHEAF_BATCH]; /* along the segment; 0 if there is none */
    double light[SHEAF_BATCH], point[SHEAF_BATCH];
    double polar[SHEAF_BATCH];   /* its angle from the axis */
    double grazing[SHEAF_BATCH]; /* polar_angle at grazing incidence */
    double slope[SHEAF_BATCH];   /* of polar_angle head on */
    sheaf_dvec3s side;           /* unit, from the axis to the point */
} Points;

static void draw_points(const sheaf_ball_tries *tries, Points *points) {
    SHEAF_LANES(i, tries->crossings.count) {
        sheaf_dvec3 axis = dvec3_at(&tries->axis, i);
        sheaf_dvec3 origin = dvec3_at(&tries->origin, i);
        sheaf_dvec3 direction = dvec3_at(&tries->direction, i);
        Shadow shadow = shadow_of(origin, direction, tries->length[i], axis);
        sheaf_dpair azimuth = sheaf_dcircle(tries->u[i] * shadow.sweep);
        double distance = shadow.square * azimuth.y / (shadow.moment * azimuth.x - shadow.along * azimuth.y);
        sheaf_dvec3 point = dvec3_step(origin, direction, distance);
        sheaf_dvec3 side = dvec3_across(point, axis);
        Chain chain = {tries->separation[i] / tries->radius[i], dvec3_length(point) / tries->radius[i],
                       tries->eta[i], tries->crossings.chords[i]};
        points->distance[i] = (chain.point > 1) & (chain.point < INFINITY) ? distance : 0;
        points->light[i] = chain.light;
        points->point[i] = chain.point;
        points->polar[i] = sheaf_dangle(dvec3_length(side), dvec3_dot(point, axis));
        points->grazing[i] = polar_angle(chain, SHEAF_PI / 2, (sheaf_dpair){0, 1}).x;
        points->slope[i] = 1 / chain.light + 1 / chain.point + 2 * chain.chords / chain.eta - 2;
        dvec3_put(&points->side, i, dvec3_unit(side));
    }
}

/* Searches for an incidence, by Newton's method from one end of its range. On a concave function that never
 * overshoots, so a search that passes the top or the other end has no root. */
typedef struct SHEAF_ALIGNED {
    uint32_t count;
    SHEAF_ALIGNED double light[SHEAF_BATCH];
    double point[SHEAF_BATCH], eta[SHEAF_BATCH], chords[SHEAF_BATCH];
    double target[SHEAF_BATCH], incidence[SHEAF_BATCH];
    double heading[SHEAF_BATCH]; /* 1 from head on, -1 from grazing */
    double step[SHEAF_BATCH];    /* the last one, along the heading; -1 if there is no root */
    double sine[SHEAF_BATCH];
    int32_t owner[SHEAF_BATCH]; /* the try, or its complement if the ray enters on the far side of the axis */
} Searches;

typedef struct {
    sheaf_job *job;
    sheaf_ball_tries tries;
    Points points;
    Searches searches;
    sheaf_crossings found;
} Solver;

static void iterate(Searches *searches) {
    SHEAF_LANES(k, searches->count) {
        Chain chain = {searches->light[k], searches->point[k], searches->eta[k], searches->chords[k]};
        sheaf_dpair circle = sheaf_dcircle(searches->incidence[k]);
        sheaf_dpair polar = polar_angle(chain, searches->incidence[k], circle);
        double step = (searches->target[k] - polar.x) / polar.y;
        double incidence = searches->incidence[k] += step;
        bool sound = (polar.y * searches->heading[k] > 0) & (incidence > 0) & (incidence < SHEAF_PI / 2);
        searches->step[k] = sound ? fabs(step) : -1;
        searches->sine[k] = circle.y + step * circle.x;
    }
}

static void report(Solver *solver, size_t k) {
    const sheaf_ball_tries *tries = &solver->tries;
    sheaf_crossings *found = &solver->found;
    int32_t owner = solver->searches.owner[k];
    size_t i = (size_t)(owner < 0 ? ~owner : owner);
    size_t n = found->count++;
    double sine = solver->searches.sine[k] / solver->searches.light[k];
    found->segment[n] = tries->crossings.segment[i];
    found->chords[n] = tries->crossings.chords[i];
    found->distance[n] = solver->points.distance[i];
    dvec3_put(&found->emitted, n,
              dvec3_blend(dvec3_at(&tries->axis, i), sheaf_droot(1 - sine * sine),
                          dvec3_at(&solver->points.side, i), owner < 0 ? -sine : sine));
}

static void move_search(Searches *searches, size_t to, size_t from) {
    searches->light[to] = searches->light[from];
    searches->point[to] = searches->point[from];
    searches->eta[to] = searches->eta[from];
    searches->chords[to] = searches->chords[from];
    searches->target[to] = searches->target[from];
    searches->incidence[to] = searches->incidence[from];
    searches->heading[to] = searches->heading[from];
    searches->owner[to] = searches->owner[from];
}

static void solve(Solver *solver) {
    Searches *searches = &solver->searches;
    solver->found.count = solver->found.gives = 0;
    for (int iteration = 0; searches->count && iteration < MOST_ITERATIONS; iteration++) {
        iterate(searches);
        solver->job->work += ITERATION_WORK * searches->count;
        for (size_t k = searches->count; k--;) {
            if (searches->step[k] > TOLERANCE)
                continue;
            if (searches->step[k] >= 0)
                report(solver, k);
            move_search(searches, k, --searches->count);
        }
    }
    searches->count = 0;
    solver->job->host->cross(solver->job, &solver->found);
}

static void search(Solver *solver, int32_t owner, double target, double incidence, double heading) {
    Searches *searches = &solver->searches;
    size_t i = (size_t)(owner < 0 ? ~owner : owner);
    if (!(incidence > 0 && incidence < SHEAF_PI / 2))
        return;
    size_t k = searches->count++;
    searches->light[k] = solver->points.light[i];
    searches->point[k] = solver->points.point[i];
    searches->eta[k] = solver->tries.eta[i];
    searches->chords[k] = solver->tries.crossings.chords[i];
    searches->target[k] = target;
    searches->incidence[k] = incidence;
    searches->heading[k] = heading;
    searches->owner[k] = owner;
    if (searches->count == SHEAF_BATCH)
        solve(solver);
}

/* Every winding of the point's polar angle that lies under the tangents at both ends may have a root from
 * each. The first step, along the tangent, is taken here. */
static void search_windings(Solver *solver, int32_t i) {
    double grazing = solver->points.grazing[i];
    double slope = solver->points.slope[i];
    double lowest = sheaf_dmin(grazing, 0);
    double highest = slope > 0 ? slope * (grazing + SHEAF_PI) / (slope + 2) : 0;
    for (int far_side = 0; far_side < 2; far_side++) {
        double base = (far_side ? -1 : 1) * solver->points.polar[i] +
                      (solver->tries.crossings.chords[i] - 1) * SHEAF_PI;
        for (int winding = (int)ceil((lowest - base) / (2 * SHEAF_PI));
             base + 2 * SHEAF_PI * winding < highest; winding++) {
            double target = base + 2 * SHEAF_PI * winding;
            if (target > 0)
                search(solver, far_side ? ~i : i, target, target / slope, 1);
            if (target > grazing)
                search(solver, far_side ? ~i : i, target, (SHEAF_PI + grazing - target) / 2, -1);
        }
    }
}

static void meridian_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    Solver solver;
    solver.job = job;
    solver.searches.count = 0;
    for (uint32_t attempt = 0; attempt < SHEAF_BALL_TRIES; attempt++) {
        sheaf_try_balls(job, segments, attempt, &solver.tries);
        draw_points(&solver.tries, &solver.points);
        for (int32_t i = 0; i < (int32_t)solver.tries.crossings.count; i++)
            if (solver.points.distance[i] > 0 && solver.tries.crossings.segment[i] != SHEAF_NONE)
                search_windings(&solver, i);
        solve(&solver);
        job->work += TRY_WORK * solver.tries.crossings.count;
    }
}

static void meridian_density(const void *self, sheaf_job *job, const sheaf_records *records, double *result) {
    (void)self;
    (void)job;
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 centre = dvec3_at(&records->centre, k);
        sheaf_dvec3 axis = dvec3_unit(dvec3_sub(centre, dvec3_at(&records->crossing.light_position, k)));
        sheaf_dvec3 side = dvec3_across(dvec3_sub(dvec3_at(&records->point, k), centre), axis);
        Shadow shadow = shadow_of(dvec3_sub(sheaf_origin_at(&records->segment, k), centre),
                                  sheaf_direction_at(&records->segment, k), records->segment.length[k], axis);
        double own = shadow.moment / (shadow.sweep * dvec3_dot(side, side));
        result[k] = shadow.sweep > 0 ? sheaf_try_density(records, k) * own : 0;
    }
}

static const sheaf_claim claims[] = {{"L B V .* E", 20, "a ball's caustic in fog, however it is seen"}, {0}};

SHEAF_MEMBER(meridian, "meridian", "every ray through a glass ball, within one half-plane about its axis",
             SHEAF_BY_BALL | SHEAF_MIRRORED, .bias = SHEAF_UNBIASED,
             .needs = SHEAF_NEEDS_FOG | SHEAF_NEEDS_BALL, .infinite_variance = true, .claims = claims,
             .sweeps = "Draws an azimuth about the axis, and sweeps the angle from it and the travel",
             .singular = "crosses the caustic's envelope", .use = "With `hourglass`, for any ball's caustic");

static const sheaf_claim mixture_claims[] = {
    {"L B V S+ E", 80, "a ball's caustic in fog, seen through glass or in a mirror"},
    {"L B N E", 70, "a ball's caustic in near fog"},
    {"L B V .* E", 25, "a ball's caustic in fog, however it is seen"},
    {0},
};

static const sheaf_plugin ball_caustic = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "ball-caustic",
    .help = "the caustic of a glass ball in fog, with bounded weights",
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_FOG | SHEAF_NEEDS_BALL,
            .automatic = true,
            .claims = mixture_claims,
            .preset = "hourglass+meridian",
            .singular = "touches the envelope, or meets the axis",
            .use = "For a ball's caustic behind glass or near the eye, as `auto` does",
        },
};

static const sheaf_claim relay_claims[] = {
    {"L (W B W? | B W) V S+ E", 75,
     "a ball's caustic by way of flat mirrors, seen through glass or in a mirror"},
    {"L W? B W? V .* E", 24, "a ball's caustic in fog, with or without flat mirrors on the way"},
    {0},
};

static const sheaf_plugin mirror_relay = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "mirror-relay",
    .help = "the caustic of a glass ball, with a flat mirror before it, after it or both",
    .table =
        &(const sheaf_strategy){
            .size = sizeof(sheaf_strategy),
            .bias = SHEAF_UNBIASED,
            .needs = SHEAF_NEEDS_FOG | SHEAF_NEEDS_BALL | SHEAF_NEEDS_MIRROR,
            .automatic = true,
            .claims = relay_claims,
            .preset = "hourglass+meridian",
            .singular = "touches the envelope, or meets the axis",
            .use = "For a ball among flat mirrors; `auto` takes it for what is seen in them",
        },
};

SHEAF_PLUGINS(&meridian, &ball_caustic, &mirror_relay);
