#include "ruler.h"

#include <sheaf/maths/chain.h>

#include "common.h"

enum {
    STEPS = 12,
    PAIR = 2, /* of balls */
    REFINEMENTS = 40,
    FIRST_DIMENSION = 0x52554c,
    FROM_A_POINT = SHEAF_STRAIGHT | SHEAF_BY_SURFACE
};

static const double SAME_ROOT = 1e-3; /* in radii */

/* Of the search through a ball, by the number of chords. */
static const double CHORD_SHARES[] = {0.25, 0.625, 0.125};

/* Distances are uniform in t / (t + reach), which suits endless segments too. */
static double reach_of(sheaf_dvec3 origin, sheaf_dvec3 light) {
    return dvec3_length(dvec3_sub(light, origin));
}

/* A ball whose centre is on the axis. */
typedef struct {
    double centre, radius, eta;
    int32_t chords;
} Circle;

/* The plane of the light, one or two balls and the point to reach. The first ball is the unit circle. */
typedef struct {
    sheaf_dvec3 axis, side;
    double separation;
    sheaf_dvec3 target; /* along the axis and the side */
    Circle circles[2];
    int32_t count;
} Plane;

/* Of a chain, the ruler knows only the paths that meet each of the scene's two balls once. */
static Plane plane_of(const sheaf_scene *scene, const sheaf_segments *segments, size_t i, sheaf_dvec3 light,
                      sheaf_dvec3 point, int32_t chords) {
    const sheaf_ball *ball = &scene->balls[segments->ball[i]];
    sheaf_dvec3 centre = vec3_widen(ball->centre);
    double scale = 1.0 / ball->radius;
    sheaf_dvec3 toward = dvec3_scale(dvec3_sub(centre, light), scale);
    sheaf_dvec3 target = dvec3_scale(dvec3_sub(point, centre), scale);
    sheaf_dvec3 axis = dvec3_unit(toward);
    sheaf_dvec3 side = dvec3_unit(dvec3_across(target, axis));
    Plane plane = {axis,
                   side,
                   dvec3_length(toward),
                   {dvec3_dot(target, axis), dvec3_dot(target, side), 0},
                   {{0, 1, segments->eta[i], chords}},
                   1};
    if (segments->way == SHEAF_BY_CHAIN) {
        const sheaf_ball *other = &scene->balls[!segments->ball[i]];
        plane.circles[0].chords = sheaf_chain_chords(segments->shared[i], 0);
        plane.circles[plane.count++] =
            (Circle){scale * dvec3_dot(dvec3_sub(vec3_widen(other->centre), centre), axis),
                     scale * other->radius, sheaf_index_at(other->glass, segments->moment.wavelength[i]),
                     sheaf_chain_chords(segments->shared[i], 1)};
    }
    return plane;
}

/* Of the ray that passes the first centre at the signed distance `miss`. */
static sheaf_dvec3 emitted_at(const Plane *plane, double miss) {
    double sine = miss / plane->separation;
    return dvec3_of(sheaf_droot(1 - sine * sine), sine, 0);
}

/* A ray that misses counts as grazing, which keeps the search continuous. The host drops such roots. */
static void pass(const Circle *circle, sheaf_dvec3 *origin, sheaf_dvec3 *heading) {
    sheaf_dvec3 centre = {circle->centre, 0, 0};
    sheaf_dvec3 direction = *heading;
    double eta = circle->eta;
    double miss = dvec3_cross(direction, dvec3_sub(*origin, centre)).z / circle->radius;
    miss = sheaf_dmin(sheaf_dmax(miss, -1), 1);
    double outer = sqrt(1 - miss * miss);
    double inner = sqrt(1 - miss * miss / (eta * eta));
    sheaf_dvec3 at = dvec3_blend(dvec3_of(-direction.y, direction.x, 0), miss, direction, -outer);
    if (circle->chords)
        direction = dvec3_blend(direction, 1 / eta, at, outer / eta - inner);
    else
        direction = dvec3_step(direction, at, 2 * outer);
    for (int32_t left = circle->chords; left > 0; left--) {
        at = dvec3_step(at, direction, 2 * inner);
        direction = left > 1 ? dvec3_step(direction, at, -2 * inner)
                             : dvec3_blend(direction, eta, at, outer - eta * inner);
    }
    *origin = dvec3_step(centre, at, circle->radius);
    *heading = direction;
}

/* How far that ray passes beside the target, once it has left the last ball. */
static double overshoot(const Plane *plane, double miss) {
    sheaf_dvec3 origin = {-plane->separation, 0, 0};
    sheaf_dvec3 direction = emitted_at(plane, miss);
    for (int32_t k = 0; k < plane->count; k++)
        pass(&plane->circles[k], &origin, &direction);
    return dvec3_cross(direction, dvec3_sub(plane->target, origin)).z;
}

static double step_edge(int step) {
    return 2.0 * step / STEPS - 1;
}

/* False position, with the Illinois rule. */
static double root_between(const Plane *plane, double a, double at_a, double b, double at_b) {
    for (int k = 0; k < REFINEMENTS && fabs(at_b) > 1e-10; k++) {
        double c = (a * at_b - b * at_a) / (at_b - at_a);
        double at_c = overshoot(plane, c);
        bool crossed = (at_c < 0) != (at_b < 0);
        a = crossed ? b : a;
        at_a = crossed ? at_b : at_a / 2;
        b = c;
        at_b = at_c;
    }
    return b;
}

/* The crossings so far, and the point on a segment that is being searched for. */
typedef struct {
    sheaf_job *job;
    sheaf_crossings found;
    int32_t segment;
    double distance;
    sheaf_dvec3 light;
} Search;

static void add_crossing(Search *search, int32_t chords, sheaf_dvec3 emitted) {
    sheaf_crossings *found = &search->found;
    size_t k = found->count++;
    found->segment[k] = search->segment;
    found->chords[k] = chords;
    found->distance[k] = search->distance;
    dvec3_put(&found->emitted, k, emitted);
    if (found->count == SHEAF_BATCH) {
        search->job->host->cross(search->job, found);
        found->count = 0;
    }
}

static bool searches(const sheaf_scene *scene, uint32_t way) {
    return way == SHEAF_BY_BALL || (way == SHEAF_BY_CHAIN && scene->ball_count == PAIR);
}

static void search_balls(Search *search, const sheaf_segments *segments, size_t i) {
    float u = sheaf_random(segments->stream[i], segments->index[i], FIRST_DIMENSION + 1).y;
    int32_t chords = segments->way == SHEAF_BY_CHAIN
                         ? PAIR
                         : (u > CHORD_SHARES[0]) + (u > CHORD_SHARES[0] + CHORD_SHARES[1]);
    sheaf_dvec3 point =
        dvec3_step(sheaf_origin_at(segments, i), sheaf_direction_at(segments, i), search->distance);
    Plane plane = plane_of(search->job->scene, segments, i, search->light, point, chords);
    double before = overshoot(&plane, -1);
    for (int step = 0; step < STEPS && plane.separation > 1; step++) {
        double after = overshoot(&plane, step_edge(step + 1));
        if (before * after < 0) {
            sheaf_dvec3 ray =
                emitted_at(&plane, root_between(&plane, step_edge(step), before, step_edge(step + 1), after));
            add_crossing(search, chords, dvec3_blend(plane.axis, ray.x, plane.side, ray.y));
        }
        before = after;
    }
}

void ruler_cross(sheaf_job *job, const sheaf_segments *segments, double rate) {
    Search search = {job};
    for (size_t i = 0; i < segments->count; i++) {
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], FIRST_DIMENSION);
        if (u.y >= rate)
            continue;
        sheaf_dvec3 origin = sheaf_origin_at(segments, i);
        search.segment = (int32_t)i;
        search.light = sheaf_light_at(segments, i);
        double reach = reach_of(origin, search.light);
        double place = u.x * segments->length[i] / (segments->length[i] + reach);
        search.distance = reach * place / (1 - place);
        if (segments->way & FROM_A_POINT)
            add_crossing(&search, 0, dvec3_all(0));
        if (searches(job->scene, segments->way))
            search_balls(&search, segments, i);
    }
    job->host->cross(job, &search.found);
}

/* The area across the ray at the target, per solid angle at the light: what a chain's records leave out. */
static double footprint(const Plane *plane, double miss) {
    const double nudge = 1e-6;
    double slope = (overshoot(plane, miss + nudge) - overshoot(plane, miss - nudge)) / (2 * nudge);
    sheaf_dvec3 ray = emitted_at(plane, miss);
    return fabs(plane->target.y * slope * plane->separation * ray.x / ray.y);
}

/* The search misses two roots within one step, and two of a chain's three, so its density there is zero. */
static double chance_of_balls(const sheaf_job *job, const sheaf_records *records, size_t k) {
    const sheaf_segments *segment = &records->segment;
    bool chain = segment->way == SHEAF_BY_CHAIN;
    int32_t chords = records->crossing.chords[k];
    if (!(records->spread[k] > 0) || (chain ? chords != PAIR : (uint32_t)chords >= COUNT(CHORD_SHARES)))
        return 0;
    Plane plane = plane_of(job->scene, segment, k, dvec3_at(&records->crossing.light_position, k),
                           dvec3_at(&records->point, k), chords);
    double miss = dvec3_dot(dvec3_at(&records->crossing.emitted, k), plane.side) * plane.separation;
    int step = (int)fmin(fmax((miss + 1) * STEPS / 2, 0), STEPS - 1);
    double before = overshoot(&plane, step_edge(step));
    double after = overshoot(&plane, step_edge(step + 1));
    if (!(before * after < 0))
        return 0;
    if (!chain)
        return CHORD_SHARES[chords] * segment->ball_chance[k];
    double root = root_between(&plane, step_edge(step), before, step_edge(step + 1), after);
    double radius = job->scene->balls[segment->ball[k]].radius;
    return fabs(root - miss) < SAME_ROOT ? segment->ball_chance[k] * radius * radius * footprint(&plane, root)
                                         : 0;
}

static double reach_at(const sheaf_records *records, size_t k) {
    return reach_of(sheaf_origin_at(&records->segment, k), dvec3_at(&records->crossing.light_position, k));
}

double ruler_place(const sheaf_records *records, size_t k) {
    double reach = reach_at(records, k);
    return (1 + reach / records->segment.length[k]) / (1 + reach / records->crossing.distance[k]);
}

/* Of the light's point and the distance. */
static double plain_density(const sheaf_records *records, size_t k) {
    double reach = reach_at(records, k);
    double far = reach + records->crossing.distance[k];
    return records->segment.light_density[k] * (1 + reach / records->segment.length[k]) * reach / (far * far);
}

double ruler_plain_weight(const sheaf_records *records, size_t k) {
    sheaf_dvec3 span =
        dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&records->crossing.light_position, k));
    return 1 / (dvec3_dot(span, span) * plain_density(records, k));
}

double ruler_density(const sheaf_job *job, const sheaf_records *records, size_t k, double rate) {
    uint32_t way = records->segment.way;
    return rate * plain_density(records, k) *
           (searches(job->scene, way) ? chance_of_balls(job, records, k) : (way & FROM_A_POINT) != 0);
}
