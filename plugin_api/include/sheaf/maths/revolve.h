/* A line swept round an axis, against a camera segment: a cone, or the hyperboloid of a ball's caustic. */
#ifndef SHEAF_MATHS_REVOLVE_H
#define SHEAF_MATHS_REVOLVE_H

#include <sheaf/maths/vec3.h>

/* The line lies in a plane with the axis. With `side` the unit vector across the axis in that plane, it runs
 * along axis cos + side sin, and passes the origin at the distance `miss` along side cos - axis sin. */
typedef struct sheaf_revolution {
    sheaf_dvec3 axis;
    sheaf_dpair heading; /* (cos, sin): give the sine precisely, never from a rounded cosine */
    double miss;
} sheaf_revolution;

typedef struct sheaf_meeting {
    double distance; /* along the segment; -1 if there is none */
    sheaf_dvec3 side;
} sheaf_meeting;

/* One of the two meetings, by `sign`, that lie further than `beyond` along the line. It solves for the
 * azimuth, not for the distance: there is then no leading coefficient to cancel, however narrow the cone. */
SHEAF_INLINE sheaf_meeting sheaf_revolve(sheaf_revolution line, sheaf_dvec3 origin, sheaf_dvec3 direction,
                                         double sign, double beyond) {
    sheaf_dvec3 axis = line.axis;
    sheaf_dvec3 v =
        dvec3_blend(dvec3_across(direction, axis), line.miss + dvec3_dot(origin, axis) * line.heading.y,
                    dvec3_across(origin, axis), -dvec3_dot(direction, axis) * line.heading.y);
    double k = line.heading.x * dvec3_dot(axis, dvec3_cross(origin, direction));
    double size = dvec3_length(v);
    double room = (size - k) * (size + k);
    double scale = 1 / (size * size);
    sheaf_dvec3 side = dvec3_blend(v, sign * sheaf_droot(room) * scale, dvec3_cross(axis, v), -k * scale);

    sheaf_dvec3 normal = dvec3_blend(side, line.heading.x, axis, -line.heading.y);
    sheaf_dvec3 round = dvec3_cross(axis, side);
    sheaf_dpair rate = {dvec3_dot(normal, direction), dvec3_dot(round, direction)};
    double distance = ((line.miss - dvec3_dot(normal, origin)) * rate.x - dvec3_dot(round, origin) * rate.y) /
                      (rate.x * rate.x + rate.y * rate.y);
    double along = dvec3_dot(dvec3_step(origin, direction, distance),
                             dvec3_blend(axis, line.heading.x, side, line.heading.y));
    sheaf_meeting meeting = {(room > 0) & (along > beyond) ? distance : -1, side};
    return meeting;
}

/* The area that the line sweeps per radian and unit length at a point, as a camera direction sees it. It is 0
 * where the camera only touches the surface. */
SHEAF_INLINE double sheaf_swept_area(sheaf_dvec3 axis, sheaf_dvec3 point, sheaf_dvec3 heading,
                                     sheaf_dvec3 direction) {
    return fabs(dvec3_dot(dvec3_cross(heading, dvec3_cross(axis, point)), direction));
}

#endif
