/* Photon planes. Each draws the direction in which a photon leaves a flat lamp, and sweeps two of the rest
 * into a plane: a line across the lamp along the photon's travel, or the whole lamp at one travel. A camera
 * ray that grazes the plane has no density, so none of them is bounded alone. */
#include "planes.h"

SHEAF_INLINE double median_travel(Quad quad) {
    return dvec3_length(quad.corner) + sqrt(quad.area);
}

SHEAF_INLINE void cross_planes(sheaf_job *job, const sheaf_segments *segments, Sweep *sweep) {
    Quads quads;
    sheaf_crossings crossings;
    const uint32_t count = crossings.count = segments->count;
    crossings.gives = SHEAF_GIVES_POSITION;
    find_quads(job->scene, segments, NULL, count, &quads);
    SHEAF_LANES(i, count) {
        Quad quad = quad_at(&quads, i);
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], 0);
        Photon photon = {quad, sheaf_draw_direction((sheaf_beam){quad.normal, SHEAF_LAMBERTIAN}, u),
                         sheaf_direction_at(segments, i), median_travel(quad), segments->shared[i]};
        Plane plane = sweep(photon, sheaf_random(segments->stream[i], segments->index[i], 1));
        cross_plane(photon, plane, segments, &crossings, i);
    }
    job->host->cross(job, &crossings);
}

SHEAF_INLINE void lamp_density(const sheaf_job *job, const sheaf_records *records, Jacobian *jacobian,
                               double *result) {
    Quads quads;
    const uint32_t count = records->crossing.count;
    find_quads(job->scene, &records->segment, NULL, count, &quads);
    SHEAF_LANES(k, count) {
        Quad quad = quad_at(&quads, k);
        Photon photon = {quad, dvec3_at(&records->arriving, k), sheaf_direction_at(&records->segment, k),
                         median_travel(quad), records->segment.shared[k]};
        double drawn =
            sheaf_direction_density((sheaf_beam){photon.quad.normal, SHEAF_LAMBERTIAN}, photon.emitted);
        double own = drawn * plane_density(records, k, photon, jacobian);
        result[k] = photon.quad.area > 0 ? own : 0;
    }
}

SHEAF_INLINE Plane vt_sweep(Photon photon, sheaf_pair u) {
    return along(photon, dvec3_step(photon.quad.corner, photon.quad.edge_u, u.x), photon.quad.edge_v);
}

SHEAF_INLINE double vt_jacobian(Photon photon, double travel) {
    (void)travel;
    return facing(photon, photon.quad.edge_v) / photon.quad.area;
}

/* A unit vector in the lamp, at an angle (cos, sin) from an edge. */
SHEAF_INLINE sheaf_dvec3 turned_from(Quad quad, sheaf_dvec3 edge, sheaf_dpair angle) {
    edge = dvec3_unit(edge);
    return dvec3_blend(edge, angle.x, dvec3_cross(quad.normal, edge), angle.y);
}

/* Lines of one direction, which the density must know too, and the diagonal that spans all of them. */
typedef struct {
    sheaf_dvec3 line, start, diagonal;
    double width;
} Chords;

SHEAF_INLINE Chords shared_chords(Photon photon) {
    Quad quad = photon.quad;
    sheaf_dvec3 line = turned_from(quad, quad.edge_u, sheaf_dcircle(SHEAF_PI * photon.shared));
    sheaf_dvec3 across = dvec3_cross(quad.normal, line);
    double sign = copysign(1, dvec3_dot(across, quad.edge_u) * dvec3_dot(across, quad.edge_v));
    sheaf_dvec3 diagonal = dvec3_step(quad.edge_u, quad.edge_v, sign);
    return (Chords){line, dvec3_step(quad.corner, quad.edge_v, (1 - sign) / 2), diagonal,
                    fabs(dvec3_dot(across, diagonal))};
}

SHEAF_INLINE Plane random_sweep(Photon photon, sheaf_pair u) {
    Chords chords = shared_chords(photon);
    return along(photon, dvec3_step(chords.start, chords.diagonal, u.x), chords.line);
}

SHEAF_INLINE double random_jacobian(Photon photon, double travel) {
    (void)travel;
    Chords chords = shared_chords(photon);
    return facing(photon, chords.line) / chords.width;
}

SHEAF_INLINE double perimeter(Quad quad) {
    return 2 * (dvec3_length(quad.edge_u) + dvec3_length(quad.edge_v));
}

/* A uniform point of the rim, and a uniform sine to its normal, draw every line across the lamp equally. */
SHEAF_INLINE Plane continuous_sweep(Photon photon, sheaf_pair u) {
    Quad quad = photon.quad;
    double opposite = u.x < 0.5F ? 0 : 1;
    double place = (2.0 * u.x - opposite) * perimeter(quad) / 2 - dvec3_length(quad.edge_u);
    sheaf_dvec3 edge = dvec3_choose(place < 0, quad.edge_u, quad.edge_v);
    sheaf_dvec3 start = dvec3_step(quad.corner, dvec3_choose(place < 0, quad.edge_v, quad.edge_u), opposite);
    double sine = 2.0 * u.y - 1;
    return along(photon, dvec3_step(start, dvec3_unit(edge), fabs(place)),
                 turned_from(quad, edge, (sheaf_dpair){sine, sheaf_droot(1 - sine * sine)}));
}

SHEAF_INLINE double continuous_jacobian(Photon photon, double travel) {
    (void)travel;
    return 2 * dvec3_length(dvec3_cross(photon.quad.normal, dvec3_cross(photon.emitted, photon.direction))) /
           perimeter(photon.quad);
}

#define PLANE(kind, name, help, ...)                                                        \
    CROSS(plane_##kind, cross_planes, kind##_sweep)                                         \
    DENSITY(plane_##kind, lamp_density, kind##_jacobian)                                    \
    SHEAF_MEMBER(plane_##kind, name, help, SHEAF_STRAIGHT, HEAVY_TAILED(SHEAF_NEEDS_QUADS), \
                 .claims = direct_lamplight, __VA_ARGS__)

PLANE(uv, "plane-uv", "the whole lamp, moved along one photon",
      .sweeps = "Draws a direction and a travel, and sweeps the whole lamp",
      .singular = "is parallel to the lamp", .use = "In a mixture, for a large lamp seen face on");
PLANE(ut, "plane-ut", "a line along the lamp's first edge, swept along one photon",
      .sweeps = "Draws a direction and a line along the first edge, and sweeps the line and the travel",
      .singular = "lies in the plane", .use = "In a mixture, for a lamp that is long in that edge");
PLANE(vt, "plane-vt", "a line along the lamp's second edge, swept along one photon",
      .sweeps = "Draws a direction and a line along the second edge, and sweeps the line and the travel",
      .singular = "lies in the plane", .use = "In a mixture, for a lamp that is long in that edge");
PLANE(random, "plane-random", "a line across the lamp at a random angle, swept along one photon",
      .sweeps = "Draws a direction and a line at any angle, and sweeps the line and the travel",
      .singular = "lies in the plane", .use = "For study: `plane-continuous` is always better");
PLANE(continuous, "plane-continuous",
      "any line across the lamp, swept along one photon and weighed over all angles",
      .sweeps = "Draws a direction and a line at any angle, and sweeps the line and the travel",
      .singular = "runs along the photon, or both are parallel to the lamp",
      .use = "As the best single plane");
