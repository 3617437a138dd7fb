/* Kernel members about one point of a light. Each draws a travel and one angle, and sweeps the other angle
 * into a circle. It lights the fog at every point within the radius where that circle's distance from a
 * camera ray is stationary. */
#include <sheaf/maths/circle.h>

#include "roster.h"

static const double CIRCLE_WORK = 10, TURNING_WORK = 40; /* nanoseconds */

/* A ring lies round the light's axis. An arc is the half of its circle on the side of `v`. */
SHEAF_INLINE void draw_circles(const sheaf_segments *segments, double radius, bool is_ring,
                               sheaf_circles *circles) {
    circles->count = segments->count;
    SHEAF_LANES(i, segments->count) {
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], 0);
        sheaf_dvec3 light = sheaf_light_at(segments, i);
        sheaf_beam beam = sheaf_beam_at(segments, i);
        sheaf_frame frame = sheaf_frame_about(vec3_at(&segments->axis, i));
        double travel = draw_travel(median_from(light, radius), u.x);
        sheaf_dpair polar = is_ring ? sheaf_draw_polar(beam.lobe, u.y) : (sheaf_dpair){0, 1};
        dvec3_put(&circles->direction, i, sheaf_direction_at(segments, i));
        dvec3_put(&circles->centre, i,
                  dvec3_step(dvec3_sub(light, sheaf_origin_at(segments, i)), beam.axis, travel * polar.x));
        dvec3_put(&circles->u, i, is_ring ? vec3_widen(frame.u) : beam.axis);
        dvec3_put(&circles->v, i, is_ring ? vec3_widen(frame.v) : sheaf_side_of(beam.axis, u.y));
        circles->radius[i] = travel * polar.y;
    }
}

SHEAF_INLINE void cross_circles(sheaf_job *job, const sheaf_segments *segments, bool is_ring) {
    sheaf_circles circles;
    draw_circles(segments, job->radius, is_ring, &circles);
    sheaf_view_circles(&circles, job->radius);
    job->work += CIRCLE_WORK * circles.count;
    for (uint32_t turning = 0; turning < SHEAF_TURNINGS; turning++) {
        sheaf_turnings found;
        sheaf_crossings crossings;
        sheaf_find_turnings(&circles, turning, &found);
        crossings.count = found.count;
        crossings.gives = SHEAF_GIVES_OFFSET;
        for (size_t k = 0; k < found.count; k++) {
            size_t i = (size_t)found.lane[k];
            sheaf_dvec3 point = dvec3_at(&found.point, k);
            double side = dvec3_dot(dvec3_sub(point, dvec3_at(&circles.centre, i)), dvec3_at(&circles.v, i));
            crossings.segment[k] = is_ring || side > 0 ? found.lane[k] : SHEAF_NONE;
            put_if_near(point, dvec3_at(&circles.direction, i), job->radius, &crossings, k);
        }
        job->host->cross(job, &crossings);
        job->work += TURNING_WORK * found.count;
    }
}

/* The density of the circles across their tangent, times the width of the kernel as the camera sees it. */
SHEAF_INLINE void circle_density(const sheaf_job *job, const sheaf_records *records, bool is_ring,
                                 double *result) {
    const double radius = job->radius;
    SHEAF_LANES(k, records->crossing.count) {
        sheaf_dvec3 light = dvec3_at(&records->crossing.light_position, k);
        sheaf_dvec3 heading = dvec3_at(&records->arriving, k);
        sheaf_beam beam = sheaf_beam_at(&records->segment, k);
        double travel = dvec3_dot(dvec3_sub(dvec3_at(&records->point, k), light), heading);
        sheaf_dvec3 round = dvec3_cross(beam.axis, heading);
        sheaf_dvec3 tangent = is_ring ? round : dvec3_cross(round, heading);
        double angle =
            is_ring ? sheaf_polar_density(beam, heading) : 1 / (2 * SHEAF_PI * dvec3_dot(round, round));
        double drawn =
            records->segment.light_density[k] * angle * travel_density(median_from(light, radius), travel);
        result[k] = drawn * records->spread[k] * travel * 2 * radius *
                    dvec3_length(dvec3_cross(tangent, sheaf_direction_at(&records->segment, k)));
    }
}

#define CURVE(symbol, is_ring, help, ...)                                                      \
    CROSS(symbol, cross_circles, is_ring)                                                      \
    DENSITY(symbol, circle_density, is_ring)                                                   \
    SHEAF_MEMBER(symbol, #symbol, help, SHEAF_STRAIGHT, BLURRED(0), .infinite_variance = true, \
                 .claims = direct_light, __VA_ARGS__)

CURVE(ring, true, "a point of a photon's flight, swept round the light's axis and blurred",
      .sweeps = "Draws a travel and an angle from the light's axis, and sweeps the azimuth",
      .singular = "lies in the ring's plane", .use = "In `curve-trio`; alone it is too bright edge on");
CURVE(arc, false, "a point of a photon's flight, swept from pole to pole and blurred",
      .sweeps = "Draws a travel and an azimuth, and sweeps the angle from the light's axis",
      .singular = "runs along the arc", .use = "In `curve-trio`, for rays that see a ring edge on");
