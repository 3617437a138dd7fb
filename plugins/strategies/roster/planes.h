/* The plane solve, and the two planes that a flat lamp and each layer of a glowing box have in common. */
#ifndef ROSTER_PLANES_H
#define ROSTER_PLANES_H

#include "quads.h"

typedef struct {
    sheaf_dvec3 point, normal;
} Plane;

/* What a plane is drawn from, and what its density is asked about. */
typedef struct {
    Quad quad;
    sheaf_dvec3 emitted;
    sheaf_dvec3 direction; /* of the camera's segment */
    double median;         /* of the travel, where that is drawn */
    double shared;         /* a uniform number that is the same for every member */
} Photon;

/* Returns a plane, given two uniform numbers. */
typedef Plane Sweep(Photon photon, sheaf_pair u);
/* Its density over that of the photon's direction, times the square of the travel. */
typedef double Jacobian(Photon photon, double travel);

/* Makes crossing i that of segment i with the photon's plane. */
SHEAF_INLINE void cross_plane(Photon photon, Plane plane, const sheaf_segments *segments,
                              sheaf_crossings *crossings, size_t i) {
    sheaf_dvec3 origin = sheaf_origin_at(segments, i);
    double distance =
        dvec3_dot(dvec3_sub(plane.point, origin), plane.normal) / dvec3_dot(photon.direction, plane.normal);
    trace_back(photon.quad, dvec3_step(origin, photon.direction, distance), photon.emitted, distance,
               crossings, i);
    crossings->segment[i] = (int32_t)i;
}

/* At record k, per area of the photon's quad, over the density of its direction. */
SHEAF_INLINE double plane_density(const sheaf_records *records, size_t k, Photon photon, Jacobian *jacobian) {
    return records->segment.light_chance[k] * records->spread[k] *
           jacobian(photon, 1 / sqrt(records->spread[k]));
}

SHEAF_INLINE Plane uv_sweep(Photon photon, sheaf_pair u) {
    return (Plane){dvec3_step(photon.quad.corner, photon.emitted, draw_travel(photon.median, u.x)),
                   photon.quad.normal};
}

SHEAF_INLINE double uv_jacobian(Photon photon, double travel) {
    return travel_density(photon.median, travel) * fabs(dvec3_dot(photon.direction, photon.quad.normal));
}

/* The plane of the photons from a line on the lamp. */
SHEAF_INLINE Plane along(Photon photon, sheaf_dvec3 point, sheaf_dvec3 line) {
    return (Plane){point, dvec3_cross(line, photon.emitted)};
}

SHEAF_INLINE double facing(Photon photon, sheaf_dvec3 line) {
    return fabs(dvec3_dot(line, dvec3_cross(photon.emitted, photon.direction)));
}

SHEAF_INLINE Plane ut_sweep(Photon photon, sheaf_pair u) {
    return along(photon, dvec3_step(photon.quad.corner, photon.quad.edge_v, u.x), photon.quad.edge_u);
}

SHEAF_INLINE double ut_jacobian(Photon photon, double travel) {
    (void)travel;
    return facing(photon, photon.quad.edge_u) / photon.quad.area;
}

#endif
