/* Members that follow one photon, over any surfaces, and light the fog of each camera ray that passes within
 * the kernel's radius: of the photon's whole flight, or of one point on it. */
#include <sheaf/maths/ball.h>

#include "roster.h"

enum { DRAW_AROUND = SHEAF_BALL_TRIES }; /* and one more for each try */

static const double TRY_WORK = 25; /* nanoseconds */

typedef struct {
    sheaf_dvec3 origin, heading;
    double median; /* of the travel to a point */
} Flight;

/* Puts the crossing of a flight and a segment, both in one frame, given a uniform number. */
typedef void Meet(Flight flight, sheaf_dvec3 origin, sheaf_dvec3 direction, double radius, double u,
                  sheaf_crossings *crossings, size_t i);
/* Crossings per unit length for one photon per unit area. */
typedef double Kernel(Flight flight, sheaf_dvec3 point, sheaf_dvec3 direction, double radius);

SHEAF_INLINE void pass_by(Flight flight, double travel, sheaf_dvec3 origin, sheaf_dvec3 direction,
                          double radius, sheaf_crossings *crossings, size_t i) {
    sheaf_dvec3 point = dvec3_sub(dvec3_step(flight.origin, flight.heading, travel), origin);
    put_if_near(point, direction, travel > 0 ? radius : 0, crossings, i);
}

SHEAF_INLINE void beam_meet(Flight flight, sheaf_dvec3 origin, sheaf_dvec3 direction, double radius, double u,
                            sheaf_crossings *crossings, size_t i) {
    (void)u;
    sheaf_dvec3 across = dvec3_across(flight.heading, direction);
    double travel = dvec3_dot(dvec3_sub(origin, flight.origin), across) / dvec3_dot(across, across);
    pass_by(flight, travel, origin, direction, radius, crossings, i);
}

SHEAF_INLINE double beam_kernel(Flight flight, sheaf_dvec3 point, sheaf_dvec3 direction, double radius) {
    (void)point;
    return 2 * radius * dvec3_length(dvec3_cross(flight.heading, direction));
}

SHEAF_INLINE void point_meet(Flight flight, sheaf_dvec3 origin, sheaf_dvec3 direction, double radius,
                             double u, sheaf_crossings *crossings, size_t i) {
    pass_by(flight, draw_travel(flight.median, u), origin, direction, radius, crossings, i);
}

SHEAF_INLINE double point_kernel(Flight flight, sheaf_dvec3 point, sheaf_dvec3 direction, double radius) {
    (void)direction;
    return SHEAF_PI * radius * radius *
           travel_density(flight.median, dvec3_dot(dvec3_sub(point, flight.origin), flight.heading));
}

/* A traced photon's lobe is 0, so drawing from it gives its own direction. */
SHEAF_INLINE void cross_from_lights(sheaf_job *job, const sheaf_segments *segments, Meet *meet) {
    sheaf_crossings crossings;
    const double radius = job->radius;
    crossings.count = segments->count;
    crossings.gives = SHEAF_GIVES_OFFSET;
    SHEAF_LANES(i, segments->count) {
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], 0);
        sheaf_dvec3 light = sheaf_light_at(segments, i);
        Flight flight = {light, sheaf_draw_direction(sheaf_beam_at(segments, i), u),
                         median_from(light, radius)};
        crossings.segment[i] = (int32_t)i;
        meet(flight, sheaf_origin_at(segments, i), sheaf_direction_at(segments, i), radius,
             sheaf_random(segments->stream[i], segments->index[i], 1).x, &crossings, i);
    }
    job->host->cross(job, &crossings);
}

/* The flight is measured from where its line is nearest to the centre. */
SHEAF_INLINE void cross_from_balls(sheaf_job *job, const sheaf_segments *segments, uint32_t attempt,
                                   Meet *meet) {
    sheaf_ball_tries tries;
    SHEAF_ALIGNED uint32_t stream[SHEAF_BATCH];
    SHEAF_ALIGNED uint32_t index[SHEAF_BATCH];
    sheaf_crossings *crossings = &tries.crossings;
    const double radius = job->radius;
    sheaf_try_balls(job, segments, attempt, &tries);
    crossings->gives = SHEAF_GIVES_OFFSET;
    for (size_t i = 0; i < crossings->count; i++) {
        stream[i] = segments->stream[tries.lane[i]];
        index[i] = segments->index[tries.lane[i]];
    }
    SHEAF_LANES(i, crossings->count) {
        sheaf_pair u = sheaf_random(stream[i], index[i], DRAW_AROUND + attempt);
        sheaf_dvec3 axis = dvec3_at(&tries.axis, i);
        sheaf_dpair polar = sheaf_draw_at_ball(tries.radius[i], tries.separation[i], tries.u[i]);
        sheaf_dvec3 emitted = dvec3_blend(axis, polar.x, sheaf_side_of(axis, u.x), polar.y);
        sheaf_passage passage = sheaf_pass_ball(dvec3_scale(axis, -tries.separation[i]), emitted,
                                                tries.radius[i], tries.eta[i], crossings->chords[i]);
        Flight flight = {dvec3_scale(passage.aside, tries.radius[i] * passage.sine), passage.onward,
                         2 * tries.radius[i]};
        dvec3_put(&crossings->emitted, i, emitted);
        meet(flight, dvec3_at(&tries.origin, i), dvec3_at(&tries.direction, i), radius, u.y, crossings, i);
    }
    job->host->cross(job, crossings);
    job->work += TRY_WORK * crossings->count;
}

SHEAF_INLINE void cross_tracers(sheaf_job *job, const sheaf_segments *segments, Meet *meet) {
    if (segments->way != SHEAF_BY_BALL)
        cross_from_lights(job, segments, meet);
    for (uint32_t attempt = 0; segments->way == SHEAF_BY_BALL && attempt < SHEAF_BALL_TRIES; attempt++)
        cross_from_balls(job, segments, attempt, meet);
}

SHEAF_INLINE void tracer_density(const sheaf_job *job, const sheaf_records *records, Kernel *kernel,
                                 double *result) {
    const uint32_t count = records->crossing.count;
    const sheaf_segments *segment = &records->segment;
    const double radius = job->radius;
    SHEAF_LANES(k, segment->way == SHEAF_BY_BALL ? 0 : count) {
        sheaf_dvec3 light = dvec3_at(&records->crossing.light_position, k);
        Flight flight = {light, dvec3_at(&records->arriving, k), median_from(light, radius)};
        sheaf_beam beam = sheaf_beam_at(segment, k);
        double drawn = sheaf_direction_density(beam, flight.heading);
        result[k] = segment->light_density[k] * (beam.lobe == 0 ? 1 : drawn) * records->spread[k] *
                    kernel(flight, dvec3_at(&records->point, k), sheaf_direction_at(segment, k), radius);
    }
    SHEAF_LANES(k, segment->way == SHEAF_BY_BALL ? count : 0) {
        Flight flight = {dvec3_at(&records->centre, k), dvec3_at(&records->arriving, k),
                         2 * records->radius[k]};
        double separation =
            dvec3_length(dvec3_sub(flight.origin, dvec3_at(&records->crossing.light_position, k)));
        double drawn = sheaf_try_density(records, k) /
                       (2 * SHEAF_PI * sheaf_ball_opening(records->radius[k], separation));
        result[k] = drawn * records->spread[k] *
                    kernel(flight, dvec3_at(&records->point, k), sheaf_direction_at(segment, k), radius);
    }
}

static const sheaf_claim any_fog[] = {
    {"L V .* E", 12, "direct light in fog, however it is seen"},
    {"L [SD]+ V .* E", 12, "caustics and other light in fog, however they are seen"},
    {0},
};

#define TRACER(kind, name, help, ...)                                                                     \
    CROSS(tracer_##kind, cross_tracers, kind##_meet)                                                      \
    DENSITY(tracer_##kind, tracer_density, kind##_kernel)                                                 \
    SHEAF_MEMBER(tracer_##kind, name, help, SHEAF_STRAIGHT | SHEAF_BY_BALL | SHEAF_BY_PHOTON, BLURRED(0), \
                 .claims = any_fog, __VA_ARGS__)

TRACER(beam, "tracer-beam", "a photon's flight, blurred into a strip",
       .sweeps = "Draws a photon's whole path, and sweeps its last travel", .singular = "runs along the beam",
       .use = "For fog that nothing else reaches, as a point light's caustic of a mesh seen through glass");
TRACER(point, "tracer-point", "a point of a photon's flight, blurred into a disc",
       .sweeps = "Draws a photon's whole path and its travel, and sweeps nothing",
       .use = "As the baseline of photon mapping; the beam is always better");
