/* Members about one point of a light. A photon has a travel, a polar angle from the light's axis and an
 * azimuth: each member draws one of them and sweeps the other two. */
#include <sheaf/direct.h>
#include <sheaf/maths/revolve.h>

#include "roster.h"

SHEAF_INLINE sheaf_dvec3 point_at(sheaf_sightline line, double distance) {
    return dvec3_step(line.origin, line.direction, distance);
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

/* A light may stand at the very eye, and then only the fog gives a length. */
SHEAF_INLINE double median_of(sheaf_sightline line) {
    return line.light_distance > 0 ? line.light_distance : 1 / (float)line.extinction;
}

SHEAF_INLINE sheaf_roots sphere_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    double radius = draw_travel(median_of(line), u.x);
    double half_chord = sheaf_droot((radius - line.miss) * (radius + line.miss));
    return (sheaf_roots){half_chord > 0 ? line.foot - half_chord : SHEAF_NO_ROOT,
                         half_chord > 0 ? line.foot + half_chord : SHEAF_NO_ROOT};
}

SHEAF_INLINE double sphere_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    double radius = dvec3_length(point_at(line, distance));
    return travel_density(median_of(line), radius) * fabs(distance - line.foot) / radius;
}

SHEAF_INLINE sheaf_roots cone_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    sheaf_revolution swept = {line.beam.axis, sheaf_draw_polar(line.beam.lobe, u.x), 0};
    return (sheaf_roots){sheaf_revolve(swept, line.origin, line.direction, 1, 0).distance,
                         sheaf_revolve(swept, line.origin, line.direction, -1, 0).distance};
}

SHEAF_INLINE double cone_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    sheaf_dvec3 point = point_at(line, distance);
    double inverse = 1 / dvec3_length(point);
    sheaf_dvec3 heading = dvec3_scale(point, inverse);
    return sheaf_polar_density(line.beam, heading) *
           sheaf_swept_area(line.beam.axis, heading, heading, line.direction) * inverse;
}

SHEAF_INLINE sheaf_roots disk_cross_one(const void *self, sheaf_sightline line, sheaf_pair u) {
    (void)self;
    sheaf_dvec3 axis = line.beam.axis;
    sheaf_dvec3 side = sheaf_side_of(axis, u.x);
    sheaf_dvec3 normal = dvec3_cross(axis, side);
    double distance = -dvec3_dot(line.origin, normal) / dvec3_dot(line.direction, normal);
    return (sheaf_roots){dvec3_dot(point_at(line, distance), side) > 0 ? distance : SHEAF_NO_ROOT,
                         SHEAF_NO_ROOT};
}

SHEAF_INLINE double disk_density_one(const void *self, sheaf_sightline line, double distance) {
    (void)self;
    sheaf_dvec3 round = dvec3_cross(line.beam.axis, point_at(line, distance));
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

SHEAF_MEMBER(nee_free_flight, "nee-free-flight", "a point of the fog, drawn as a walk would stop",
             SHEAF_STRAIGHT, HEAVY_TAILED(SHEAF_NEEDS_HOMOGENEOUS), .claims = direct_light,
             .sweeps = "Draws a point of the camera ray by its transmittance, and sweeps nothing",
             .singular = "passes through the light", .use = "As a baseline, in thick fog far from the light");
SHEAF_MEMBER(sphere, "sphere", "a travel from the light, swept over all directions", SHEAF_STRAIGHT,
             HEAVY_TAILED(0), .claims = direct_light, .sweeps = "Draws a travel, and sweeps both angles",
             .singular = "touches the sphere", .use = "In a mixture, for rays that look toward the light");
SHEAF_MEMBER(cone, "cone", "a ray from the light, swept round its axis", SHEAF_STRAIGHT, HEAVY_TAILED(0),
             .claims = direct_light,
             .sweeps = "Draws an angle from the light's axis, and sweeps the azimuth and the travel",
             .singular = "touches the cone", .use = "In a mixture, for spots and other narrow lobes");
SHEAF_MEMBER(disk, "disk", "a half-plane of rays through the light's axis", SHEAF_STRAIGHT, HEAVY_TAILED(0),
             .claims = direct_light,
             .sweeps = "Draws an azimuth, and sweeps the angle from the axis and the travel",
             .singular = "meets the axis", .use = "In a mixture, for the folds of `sphere` and `cone`");

/* The host lights a point of a rough surface, and gives its mirror direction as the axis. */
#define glossy_ring_cross cone_cross
#define glossy_ring_density cone_density
static const sheaf_claim off_surfaces[] = {
    {"L D V .* E", 20, "a rough surface's light in fog, however it is seen"}, {0}};
SHEAF_MEMBER(glossy_ring, "glossy-ring", "a ray off a rough surface, swept round its mirror direction",
             SHEAF_BY_SURFACE, HEAVY_TAILED(0), .claims = off_surfaces,
             .sweeps = "Draws a lit point of a surface and an angle from its mirror direction, and sweeps "
                       "the azimuth and the travel",
             .singular = "touches the cone", .use = "For the shafts that glossy surfaces throw into fog");
