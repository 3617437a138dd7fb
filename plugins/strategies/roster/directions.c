/* Members about one point of a light. A photon has a travel, a polar angle from the light's normal and an
 * azimuth: each member draws one of them and sweeps the other two. */
#include <sheaf/direct.h>
#include <sheaf/maths/revolve.h>
#include <sheaf/maths/sampling.h>

#include "roster.h"

SHEAF_INLINE sheaf_dvec3 point_at(sheaf_sightline line, double distance) {
    return dvec3_step(line.origin, line.direction, distance);
}

/* A point light has no normal, and any axis serves. */
SHEAF_INLINE sheaf_dvec3 axis_of(sheaf_sightline line) {
    sheaf_dvec3 normal = line.light_normal;
    return dvec3_unit(dvec3_of(normal.x, normal.y + (dvec3_dot(normal, normal) > 0 ? 0 : 1), normal.z));
}

/* The baseline: no primitive, only the point where a walk would stop. */
SHEAF_INLINE sheaf_roots free_flight_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    return (sheaf_roots){sheaf_optical_depth(u.x) / line.extinction, SHEAF_NO_ROOT};
}

SHEAF_INLINE double free_flight_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    return line.extinction * sheaf_exp((float)(-line.extinction * distance));
}

SHEAF_INLINE sheaf_roots sphere_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    double radius = draw_travel(line.light_distance, u.x);
    double half_chord = sheaf_droot((radius - line.miss) * (radius + line.miss));
    return (sheaf_roots){half_chord > 0 ? line.foot - half_chord : SHEAF_NO_ROOT,
                         half_chord > 0 ? line.foot + half_chord : SHEAF_NO_ROOT};
}

SHEAF_INLINE double sphere_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    double radius = dvec3_length(point_at(line, distance));
    return travel_density(line.light_distance, radius) * fabs(distance - line.foot) / radius;
}

SHEAF_INLINE sheaf_roots cone_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    double of_lamp = draw_lamp_cosine(u.x);
    double cosine = dvec3_dot(line.light_normal, line.light_normal) > 0 ? of_lamp : 2.0 * u.x - 1;
    sheaf_revolution swept = {axis_of(line), {cosine, sheaf_droot((1 - cosine) * (1 + cosine))}, 0};
    return (sheaf_roots){sheaf_revolve(swept, line.origin, line.direction, 1, 0).distance,
                         sheaf_revolve(swept, line.origin, line.direction, -1, 0).distance};
}

SHEAF_INLINE double cone_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    sheaf_dvec3 point = point_at(line, distance);
    sheaf_dvec3 heading = dvec3_unit(point);
    double of_lamp = lamp_cosine_density(dvec3_dot(heading, line.light_normal));
    double drawn = dvec3_dot(line.light_normal, line.light_normal) > 0 ? of_lamp : 0.5;
    return drawn * sheaf_swept_area(axis_of(line), point, heading, line.direction) / dvec3_dot(point, point);
}

SHEAF_INLINE sheaf_roots disk_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    sheaf_dvec3 axis = axis_of(line);
    sheaf_dvec3 side = dvec3_across(vec3_widen(sheaf_around(dvec3_narrow(axis), 0, 1, u.x)), axis);
    sheaf_dvec3 normal = dvec3_cross(axis, side);
    double distance = -dvec3_dot(line.origin, normal) / dvec3_dot(line.direction, normal);
    return (sheaf_roots){dvec3_dot(point_at(line, distance), side) > 0 ? distance : SHEAF_NO_ROOT,
                         SHEAF_NO_ROOT};
}

SHEAF_INLINE double disk_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    sheaf_dvec3 round = dvec3_cross(axis_of(line), point_at(line, distance));
    return fabs(dvec3_dot(line.direction, round)) / (2 * SHEAF_PI * dvec3_dot(round, round));
}

SHEAF_DIRECT_CROSS(nee_free_flight_cross, void, free_flight_cross_one)
SHEAF_DIRECT_DENSITY(nee_free_flight_density, void, free_flight_density_one)
SHEAF_DIRECT_CROSS(sphere_cross, void, sphere_cross_one)
SHEAF_DIRECT_DENSITY(sphere_density, void, sphere_density_one)
SHEAF_DIRECT_CROSS(cone_cross, void, cone_cross_one)
SHEAF_DIRECT_DENSITY(cone_density, void, cone_density_one)
SHEAF_DIRECT_CROSS(disk_cross, void, disk_cross_one)
SHEAF_DIRECT_DENSITY(disk_density, void, disk_density_one)

MEMBER(nee_free_flight, "nee-free-flight", "a point of the fog, drawn as a walk would stop", 0, true,
       direct_light);
MEMBER(sphere, "sphere", "a travel from the light, swept over all directions", 0, true, direct_light);
MEMBER(cone, "cone", "a ray from the light, swept round its normal", 0, true, direct_light);
MEMBER(disk, "disk", "a half-plane of rays through the light's normal", 0, true, direct_light);
