/* Every route from the eye, by a ball, to a point.
 *
 * The angle that a route covers about the centre is chords * pi plus its sweep, which is convex in the angle
 * of incidence. So each value is taken once at most on the way down, and once on the way up. Newton's method
 * closes in on either from its end of the range and never overshoots; if it passes the lowest point, there is
 * no solution. */
#include "images.h"

enum { MOST_STEPS = 48 }; /* next to the fold, each only halves the distance */

static const double TOLERANCE = 1e-9;               /* radians of the sweep */
static const double POSE_WORK = 60, STEP_WORK = 12; /* nanoseconds */

SHEAF_INLINE double lesser_angle(sheaf_dpair incidence, double ratio) {
    return sheaf_dangle(ratio * incidence.y, lesser_cosine(incidence, ratio));
}

/* Returns whether any is still open. */
static bool improve(Equations *equations) {
    SHEAF_ALIGNED double open[SHEAF_BATCH];
    SHEAF_LANES(i, equations->count) {
        const double eye = equations->eye[i], lamp = equations->lamp[i], glass = equations->glass[i];
        const double angle = equations->angle[i], chords = equations->chords[i];
        const double branch = equations->branch[i];
        sheaf_dpair incidence = sheaf_dcircle(angle);
        double miss = 2 * angle - lesser_angle(incidence, eye) - lesser_angle(incidence, lamp) -
                      2 * chords * lesser_angle(incidence, glass) - equations->target[i];
        double slope = sweep_slope(incidence, eye, lamp, glass, chords);
        double next = angle - miss / slope;
        double alive = sheaf_dmin(branch * slope, next * (SHEAF_PI / 2 - next));
        equations->branch[i] = alive > 0 ? branch : 0;
        equations->angle[i] = alive > 0 ? next : 0;
        open[i] = alive > 0 ? miss : 0;
    }
    equations->images->job->work += STEP_WORK * equations->count;
    for (size_t i = 0; i < equations->count; i++)
        if (open[i] > TOLERANCE)
            return true;
    return false;
}

void solve_equations(Equations *equations) {
    for (int step = 0; step < MOST_STEPS && improve(equations);)
        step++;
    for (size_t i = 0; i < equations->count; i++) {
        if (equations->branch[i] == 0)
            continue;
        equations->route[i].incidence = sheaf_dcircle(equations->angle[i]);
        add_image(equations->images, &equations->route[i], equations->source[i]);
    }
    equations->count = 0;
}

static void pose(Equations *equations, const Route *route, const Lamp *lamp, double target, double branch) {
    size_t i = equations->count++;
    equations->eye[i] = route->view->nearness;
    equations->lamp[i] = lamp->nearness;
    equations->glass[i] = 1 / route->view->eta;
    equations->chords[i] = route->chords;
    equations->target[i] = target;
    equations->branch[i] = branch;
    equations->angle[i] = branch > 0 ? SHEAF_PI / 2 : 0;
    equations->route[i] = *route;
    equations->source[i] = lamp;
    if (equations->count == SHEAF_BATCH)
        solve_equations(equations);
}

void pose_equations(Equations *equations, Route route, const Lamp *lamp) {
    const View *view = route.view;
    const sheaf_dvec3 across = dvec3_across(lamp->toward, view->axis);
    const double sine = dvec3_length(across);
    if (!(sine > 0 && lamp->nearness < 1))
        return;
    const sheaf_dpair grazing = {0, 1};
    const double apart = sheaf_dangle(sine, dvec3_dot(lamp->toward, view->axis));
    const double least = -2 * route.chords * lesser_angle(grazing, 1 / view->eta); /* under the sweep */
    const double last =
        least + SHEAF_PI - lesser_angle(grazing, view->nearness) - lesser_angle(grazing, lamp->nearness);
    for (int sign = -1; sign <= 1; sign += 2) {
        route.side = dvec3_scale(across, sign / sine);
        const double wanted = sign * apart - route.chords * SHEAF_PI;
        for (int turns = (int)ceil((least - wanted) / (2 * SHEAF_PI));; turns++) {
            double target = wanted + 2 * SHEAF_PI * turns;
            if (target < 0)
                pose(equations, &route, lamp, target, -1);
            if (target < last)
                pose(equations, &route, lamp, target, 1);
            if (target >= sheaf_dmax(last, 0))
                break;
        }
    }
    equations->images->job->work += POSE_WORK;
}
