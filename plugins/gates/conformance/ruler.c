#include "ruler.h"

#include "common.h"

enum {
    STEPS = 12,
    REFINEMENTS = 40,
    FIRST_DIMENSION = 0x52554c,
    FROM_A_POINT = SHEAF_STRAIGHT | SHEAF_BY_SURFACE
};

/* Of the search through a ball, by the number of chords. */
static const double CHORD_SHARES[] = {0.25, 0.625, 0.125};

/* Distances are uniform in t / (t + reach), which suits endless segments too. */
static double reach_of(sheaf_dvec3 origin, sheaf_dvec3 light) {
    return dvec3_length(dvec3_sub(light, origin));
}

/* The plane of the light, a ball of radius 1 at the origin, and the point to reach. */
typedef struct {
    sheaf_dvec3 axis, side;
    double separation, eta;
    sheaf_dvec3 target; /* along the axis and the side */
    int32_t chords;
} Plane;

static Plane plane_of(const sheaf_ball *ball, double eta, sheaf_dvec3 light, sheaf_dvec3 point,
                      int32_t chords) {
    sheaf_dvec3 toward = dvec3_scale(dvec3_sub(vec3_widen(ball->centre), light), 1.0 / ball->radius);
    sheaf_dvec3 target = dvec3_scale(dvec3_sub(point, vec3_widen(ball->centre)), 1.0 / ball->radius);
    sheaf_dvec3 axis = dvec3_unit(toward);
    sheaf_dvec3 side = dvec3_unit(dvec3_across(target, axis));
    return (Plane){
        axis, side, dvec3_length(toward), eta, {dvec3_dot(target, axis), dvec3_dot(target, side), 0}, chords};
}

/* Of the ray that passes the centre at the signed distance `miss`. */
static sheaf_dvec3 emitted_at(const Plane *plane, double miss) {
    double sine = miss / plane->separation;
    return dvec3_of(sheaf_droot(1 - sine * sine), sine, 0);
}

/* How far that ray passes beside the target, once it has left the ball. */
static double overshoot(const Plane *plane, double miss) {
    sheaf_dvec3 direction = emitted_at(plane, miss);
    double outer = sheaf_droot(1 - miss * miss);
    double inner = sqrt(1 - miss * miss / (plane->eta * plane->eta));
    sheaf_dvec3 at =
        dvec3_step(dvec3_of(-plane->separation, 0, 0), direction, plane->separation * direction.x - outer);
    if (plane->chords)
        direction = dvec3_blend(direction, 1 / plane->eta, at, outer / plane->eta - inner);
    else
        direction = dvec3_step(direction, at, 2 * outer);
    for (int32_t left = plane->chords; left > 0; left--) {
        at = dvec3_step(at, direction, 2 * inner);
        direction = left > 1 ? dvec3_step(direction, at, -2 * inner)
                             : dvec3_blend(direction, plane->eta, at, outer - plane->eta * inner);
    }
    return dvec3_cross(direction, dvec3_sub(plane->target, at)).z;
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

static void search_ball(Search *search, int32_t ball, double eta, sheaf_dvec3 point, sheaf_pair u) {
    const sheaf_scene *scene = search->job->scene;
    int32_t chords = (u.y > CHORD_SHARES[0]) + (u.y > CHORD_SHARES[0] + CHORD_SHARES[1]);
    Plane plane = plane_of(&scene->balls[ball], eta, search->light, point, chords);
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
        if (segments->way == SHEAF_BY_BALL)
            search_ball(&search, segments->ball[i], segments->eta[i],
                        dvec3_step(origin, sheaf_direction_at(segments, i), search.distance),
                        sheaf_random(segments->stream[i], segments->index[i], FIRST_DIMENSION + 1));
    }
    job->host->cross(job, &search.found);
}

/* The search misses two roots within one step, so its density there is zero. */
static double chance_of_ball(const sheaf_job *job, const sheaf_records *records, size_t k) {
    int32_t chords = records->crossing.chords[k];
    if (chords < 0 || chords >= (int32_t)COUNT(CHORD_SHARES) || !(records->spread[k] > 0))
        return 0;
    Plane plane =
        plane_of(&job->scene->balls[records->segment.ball[k]], records->segment.eta[k],
                 dvec3_at(&records->crossing.light_position, k), dvec3_at(&records->point, k), chords);
    double miss = dvec3_dot(dvec3_at(&records->crossing.emitted, k), plane.side) * plane.separation;
    int step = (int)fmin(fmax((miss + 1) * STEPS / 2, 0), STEPS - 1);
    bool found = overshoot(&plane, step_edge(step)) * overshoot(&plane, step_edge(step + 1)) < 0;
    return found ? CHORD_SHARES[chords] * records->segment.ball_chance[k] : 0;
}

static double reach_at(const sheaf_records *records, size_t k) {
    return reach_of(sheaf_origin_at(&records->segment, k), dvec3_at(&records->crossing.light_position, k));
}

double ruler_place(const sheaf_records *records, size_t k) {
    double reach = reach_at(records, k);
    return (1 + reach / records->segment.length[k]) / (1 + reach / records->crossing.distance[k]);
}

double ruler_density(const sheaf_job *job, const sheaf_records *records, size_t k, double rate) {
    double reach = reach_at(records, k);
    double far = reach + records->crossing.distance[k];
    double along = (1 + reach / records->segment.length[k]) * reach / (far * far);
    double way = records->segment.way == SHEAF_BY_BALL ? chance_of_ball(job, records, k)
                                                       : (records->segment.way & FROM_A_POINT) != 0;
    return rate * records->segment.light_density[k] * along * way;
}
