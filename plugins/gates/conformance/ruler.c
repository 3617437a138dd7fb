#include "ruler.h"

#include "common.h"
#include "plane.h"

enum {
    STEPS = 12,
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
