#include "ruler.h"

#include <sheaf/maths/chain.h>

#include "common.h"

enum {
    STEPS = 12,
    MOST_CHORDS = 2,
    PAIR = 2, /* of balls */
    REFINEMENTS = 40,
    FIRST_DIMENSION = 0x52554c,
    FROM_A_POINT = SHEAF_STRAIGHT | SHEAF_BY_SURFACE
};

static const double SAME_ROOT = 1e-3; /* in radii */

/* Of the search through a ball, by the number of chords. */
static const double CHORD_SHARES[MOST_CHORDS + 1] = {0.25, 0.625, 0.125};

/* Distances are uniform in t / (t + reach), which suits endless segments too. */
SHEAF_INLINE double reach_of(sheaf_dvec3 origin, sheaf_dvec3 light) {
    return dvec3_length(dvec3_sub(light, origin));
}

/* A ball whose centre is on the axis. */
typedef struct {
    double centre, radius, eta;
    double chords; /* at most MOST_CHORDS */
} Circle;

/* The plane of the light, one or two balls and the point to reach. The first ball is the unit circle. */
typedef struct {
    sheaf_dvec3 axis, side;
    double separation;
    sheaf_dvec3 target; /* along the axis and the side */
    Circle first, second;
    bool chained;
} Plane;

/* The light and the point are measured from the centre. */
SHEAF_INLINE Plane plane_of(sheaf_dvec3 light, sheaf_dvec3 point, double radius, double eta, double chords) {
    double scale = 1 / radius;
    sheaf_dvec3 axis = dvec3_neg(dvec3_unit(light));
    sheaf_dvec3 side = dvec3_unit(dvec3_across(point, axis));
    sheaf_dvec3 target = {scale * dvec3_dot(point, axis), scale * dvec3_dot(point, side), 0};
    return (Plane){axis, side, scale * dvec3_length(light), target, {0, 1, eta, chords}};
}

/* Of a chain, the ruler knows only the paths that meet each of the scene's two balls once. */
static Plane plane_at(const sheaf_scene *scene, const sheaf_segments *segments, size_t i, sheaf_dvec3 light,
                      sheaf_dvec3 point, int32_t chords) {
    const sheaf_ball *ball = &scene->balls[segments->ball[i]];
    sheaf_dvec3 centre = vec3_widen(ball->centre);
    Plane plane =
        plane_of(dvec3_sub(light, centre), dvec3_sub(point, centre), ball->radius, segments->eta[i], chords);
    plane.chained = segments->way == SHEAF_BY_CHAIN;
    if (plane.chained) {
        const sheaf_ball *other = &scene->balls[!segments->ball[i]];
        plane.first.chords = sheaf_chain_chords(segments->shared[i], 0);
        plane.second =
            (Circle){dvec3_dot(dvec3_sub(vec3_widen(other->centre), centre), plane.axis) / ball->radius,
                     (double)other->radius / ball->radius,
                     sheaf_index_at(other->glass, segments->moment.wavelength[i]),
                     sheaf_chain_chords(segments->shared[i], 1)};
    }
    return plane;
}

static bool is_searchable(const Plane *plane) {
    return plane->separation > 1 && fmax(plane->first.chords, plane->second.chords) <= MOST_CHORDS;
}

/* These choose by arithmetic, since gcc would turn a comparison with a constant into a branch. */
SHEAF_INLINE double clamped(double x) {
    return (fabs(x + 1) - fabs(x - 1)) / 2;
}

SHEAF_INLINE double is_two(double chords) {
    return chords * (chords - 1) / 2;
}

/* Of the ray that passes the first centre at the signed distance `miss`. */
SHEAF_INLINE sheaf_dvec3 emitted_at(Plane plane, double miss) {
    double sine = miss / plane.separation;
    return dvec3_of(sqrt(1 - sine * sine), sine, 0);
}

typedef struct {
    sheaf_dvec3 origin, heading;
} Ray;

/* A ray that misses counts as grazing, which keeps the search continuous. The host drops such roots. */
SHEAF_INLINE Ray pass(Circle circle, Ray ray) {
    sheaf_dvec3 centre = {circle.centre, 0, 0};
    double inverse = 1 / circle.eta;
    double miss = clamped(dvec3_cross(ray.heading, dvec3_sub(ray.origin, centre)).z / circle.radius);
    double outer = sqrt(fabs(1 - miss * miss));
    double inner = sqrt(1 - miss * miss * inverse * inverse);
    sheaf_dvec3 entry = dvec3_blend(dvec3_of(-ray.heading.y, ray.heading.x, 0), miss, ray.heading, -outer);
    sheaf_dvec3 chord = dvec3_blend(ray.heading, inverse, entry, outer * inverse - inner);
    sheaf_dvec3 exit = dvec3_step(entry, chord, 2 * inner);
    double again = 2 * inner * is_two(circle.chords);
    chord = dvec3_step(chord, exit, -again);
    exit = dvec3_step(exit, chord, again);
    double enters = circle.chords - is_two(circle.chords);
    sheaf_dvec3 through = dvec3_blend(chord, circle.eta, exit, outer - circle.eta * inner);
    return (Ray){dvec3_step(centre, dvec3_blend(exit, enters, entry, 1 - enters), circle.radius),
                 dvec3_blend(through, enters, dvec3_step(ray.heading, entry, 2 * outer), 1 - enters)};
}

/* How far that ray passes beside the target, once it has left the last ball. */
SHEAF_INLINE double overshoot(Plane plane, double miss) {
    Ray ray = pass(plane.first, (Ray){{-plane.separation, 0, 0}, emitted_at(plane, miss)});
    if (plane.chained)
        ray = pass(plane.second, ray);
    return dvec3_cross(ray.heading, dvec3_sub(plane.target, ray.origin)).z;
}

SHEAF_INLINE double step_edge(double step) {
    return step * (2.0 / STEPS) - 1;
}

/* False position, with the Illinois rule. */
static double root_between(const Plane *plane, double a, double at_a, double b, double at_b) {
    for (int k = 0; k < REFINEMENTS && fabs(at_b) > 1e-10; k++) {
        double c = (a * at_b - b * at_a) / (at_b - at_a);
        double at_c = overshoot(*plane, c);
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
    Plane plane = plane_at(search->job->scene, segments, i, search->light, point, chords);
    if (!is_searchable(&plane))
        return;
    double beside[STEPS + 1];
    for (int32_t step = 0; step <= STEPS; step++)
        beside[step] = overshoot(plane, step_edge(step));
    for (int32_t step = 0; step < STEPS; step++) {
        if (beside[step] * beside[step + 1] < 0) {
            sheaf_dvec3 ray = emitted_at(plane, root_between(&plane, step_edge(step), beside[step],
                                                             step_edge(step + 1), beside[step + 1]));
            add_crossing(search, chords, dvec3_blend(plane.axis, ray.x, plane.side, ray.y));
        }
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

/* The step of the search that holds a light path. Two roots within one step are missed. */
typedef struct {
    double miss; /* of the path */
    double from, to, before, after;
} Bracket;

SHEAF_INLINE Bracket bracket_of(Plane plane, sheaf_dvec3 emitted) {
    double miss = dvec3_dot(emitted, plane.side) * plane.separation;
    double step = floor((miss + 1) * (STEPS / 2.0));
    return (Bracket){miss, step_edge(step), step_edge(step + 1), overshoot(plane, step_edge(step)),
                     overshoot(plane, step_edge(step + 1))};
}

static void chances_by_ball(const sheaf_records *records, double *chance) {
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 centre = dvec3_at(&records->centre, k);
        double chords = records->crossing.chords[k];
        Plane plane = plane_of(dvec3_sub(dvec3_at(&records->crossing.light_position, k), centre),
                               dvec3_sub(dvec3_at(&records->point, k), centre), records->radius[k],
                               records->segment.eta[k], chords);
        Bracket bracket = bracket_of(plane, dvec3_at(&records->crossing.emitted, k));
        double share = CHORD_SHARES[0] + (CHORD_SHARES[1] - CHORD_SHARES[0]) * (chords - is_two(chords)) +
                       (CHORD_SHARES[2] - CHORD_SHARES[1]) * is_two(chords);
        double drawn = share * records->segment.ball_chance[k];
        chance[k] = (bracket.before * bracket.after < 0) & (chords <= MOST_CHORDS) & (fabs(bracket.miss) < 1)
                        ? drawn
                        : 0;
    }
}

/* The area across the ray at the target, per solid angle at the light: what a chain's records leave out. */
static double footprint(const Plane *plane, double miss) {
    const double nudge = 1e-6;
    double slope = (overshoot(*plane, miss + nudge) - overshoot(*plane, miss - nudge)) / (2 * nudge);
    sheaf_dvec3 ray = emitted_at(*plane, miss);
    return fabs(plane->target.y * slope * plane->separation * ray.x / ray.y);
}

/* A chain may have three roots in one step, of which the search finds one. */
static double chance_by_chain(const sheaf_scene *scene, const sheaf_records *records, size_t k) {
    if (!(records->spread[k] > 0) || records->crossing.chords[k] != PAIR)
        return 0;
    Plane plane = plane_at(scene, &records->segment, k, dvec3_at(&records->crossing.light_position, k),
                           dvec3_at(&records->point, k), 0);
    Bracket bracket = bracket_of(plane, dvec3_at(&records->crossing.emitted, k));
    if (!is_searchable(&plane) || !(bracket.before * bracket.after < 0))
        return 0;
    double root = root_between(&plane, bracket.from, bracket.before, bracket.to, bracket.after);
    double radius = scene->balls[records->segment.ball[k]].radius;
    return fabs(root - bracket.miss) < SAME_ROOT
               ? records->segment.ball_chance[k] * radius * radius * footprint(&plane, root)
               : 0;
}

SHEAF_INLINE double reach_at(const sheaf_records *records, size_t k) {
    return reach_of(sheaf_origin_at(&records->segment, k), dvec3_at(&records->crossing.light_position, k));
}

double ruler_place(const sheaf_records *records, size_t k) {
    double reach = reach_at(records, k);
    return (1 + reach / records->segment.length[k]) / (1 + reach / records->crossing.distance[k]);
}

/* Of the light's point and the distance. */
SHEAF_INLINE double plain_density(const sheaf_records *records, size_t k) {
    double reach = reach_at(records, k);
    double far = reach + records->crossing.distance[k];
    return records->segment.light_density[k] * (1 + reach / records->segment.length[k]) * reach / (far * far);
}

double ruler_plain_weight(const sheaf_records *records, size_t k) {
    sheaf_dvec3 span =
        dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&records->crossing.light_position, k));
    return 1 / (dvec3_dot(span, span) * plain_density(records, k));
}

void ruler_density(const sheaf_job *job, const sheaf_records *records, double rate, double *density) {
    const uint32_t way = records->segment.way;
    if (way == SHEAF_BY_BALL)
        chances_by_ball(records, density);
    for (size_t k = 0; way != SHEAF_BY_BALL && k < records->crossing.count; k++)
        density[k] =
            searches(job->scene, way) ? chance_by_chain(job->scene, records, k) : (way & FROM_A_POINT) != 0;
    SHEAF_LANES(k, records->crossing.count)
        density[k] *= rate * plain_density(records, k);
}
