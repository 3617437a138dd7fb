/* The ruler's optics: a ray's way by one or two balls, in the plane of its path. */
#ifndef GATES_PLANE_H
#define GATES_PLANE_H

#include <sheaf/maths/chain.h>
#include <sheaf/member.h>

enum { MOST_CHORDS = 2, PAIR = 2 /* of balls */ };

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
static inline Plane plane_at(const sheaf_scene *scene, const sheaf_segments *segments, size_t i,
                             sheaf_dvec3 light, sheaf_dvec3 point, int32_t chords) {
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

static inline bool is_searchable(const Plane *plane) {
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

#endif
