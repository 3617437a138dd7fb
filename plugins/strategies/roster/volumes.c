/* Members for a glowing box. It is a stack of parallelograms in any of three ways, so a slice or a blade is a
 * photon plane of one layer. The solid moves the whole box. */
#include <sheaf/maths/box.h>

#include "planes.h"

#define EVEN_DENSITY (1 / (4 * SHEAF_PI))

static const sheaf_claim direct_glow[] = {
    {"G V .* E", 20, "a glowing volume's direct light in fog, however it is seen"}, {0}};

static sheaf_box box_of(const sheaf_object *light) {
    const sheaf_box *trait = sheaf_trait(light, SHEAF_TRAIT_BOX);
    return trait ? *trait : (sheaf_box){0};
}

/* With its edges in turn from `first` on. */
SHEAF_INLINE sheaf_box box_at(const Quads *boxes, size_t i, size_t first) {
    return (sheaf_box){vec3_at(&boxes->corner, i),
                       {vec3_at(&boxes->edges[first], i), vec3_at(&boxes->edges[(first + 1) % 3], i),
                        vec3_at(&boxes->edges[(first + 2) % 3], i)}};
}

SHEAF_INLINE sheaf_dvec3 draw_even(const sheaf_segments *segments, size_t i) {
    sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], 0);
    return vec3_widen_unit(sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
}

SHEAF_INLINE double median_travel(const sheaf_box *box) {
    return median_from(
        vec3_widen(sheaf_box_point(box, vec3_all(0.5F))),
        (vec3_length(box->edges[0]) + vec3_length(box->edges[1]) + vec3_length(box->edges[2])) / 6);
}

/* From the layer at a share of the third edge. */
SHEAF_INLINE Photon photon_from(const sheaf_box *box, double share, sheaf_dvec3 emitted,
                                sheaf_dvec3 direction) {
    sheaf_dvec3 corner = dvec3_step(vec3_widen(box->corner), vec3_widen(box->edges[2]), share);
    return (Photon){quad_from(corner, box->edges[0], box->edges[1]), emitted, direction, median_travel(box)};
}

SHEAF_INLINE void cross_layers(sheaf_job *job, const sheaf_segments *segments, size_t first, Sweep *sweep) {
    Quads boxes;
    sheaf_crossings crossings;
    const uint32_t count = crossings.count = segments->count;
    crossings.gives = SHEAF_GIVES_POSITION;
    find_frames(job->scene, segments, NULL, count, box_of, &boxes);
    SHEAF_LANES(i, count) {
        sheaf_box box = box_at(&boxes, i, first);
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], 1);
        Photon photon = photon_from(&box, u.y, draw_even(segments, i), sheaf_direction_at(segments, i));
        cross_plane(photon, sweep(photon, u), segments, &crossings, i);
    }
    job->host->cross(job, &crossings);
}

SHEAF_INLINE void layer_density(const sheaf_job *job, const sheaf_records *records, size_t first,
                                Jacobian *jacobian, double *result) {
    Quads boxes;
    const uint32_t count = records->crossing.count;
    find_frames(job->scene, &records->segment, NULL, count, box_of, &boxes);
    SHEAF_LANES(k, count) {
        sheaf_box box = box_at(&boxes, k, first);
        Photon photon =
            photon_from(&box, 0, dvec3_at(&records->arriving, k), sheaf_direction_at(&records->segment, k));
        double thickness = fabs(dvec3_dot(photon.quad.normal, vec3_widen(box.edges[2])));
        double own = plane_density(records, k, photon, jacobian) * EVEN_DENSITY / thickness;
        result[k] = photon.quad.area > 0 ? own : 0;
    }
}

#define LAYER(symbol, name, help, first, kind, ...)                                                        \
    CROSS(symbol, cross_layers, first, kind##_sweep)                                                       \
    DENSITY(symbol, layer_density, first, kind##_jacobian)                                                 \
    SHEAF_MEMBER(symbol, name, help, SHEAF_STRAIGHT, HEAVY_TAILED(SHEAF_NEEDS_BOX), .claims = direct_glow, \
                 __VA_ARGS__)

#define SLICE(edges, first)                                                                                 \
    LAYER(volume_slice_##edges, "volume-slice-" #edges, "a layer of a glowing box, moved along one photon", \
          first, uv, .sweeps = "Draws a direction, a travel and a layer, and sweeps the edges in its name", \
          .singular = "is parallel to the layer",                                                           \
          .use = "In a mixture, for rays that cross those layers squarely")
#define BLADE(edge, first)                                                                                 \
    LAYER(volume_blade_##edge, "volume-blade-" #edge,                                                      \
          "a line through a glowing box, swept along one photon", first, ut,                               \
          .sweeps =                                                                                        \
              "Draws a direction and a line along the edge " #edge ", and sweeps the line and the travel", \
          .singular = "lies in the plane", .use = "In a mixture, for a box that is long in that edge")

SLICE(uv, 0);
SLICE(vw, 1);
SLICE(wu, 2);
BLADE(u, 0);
BLADE(v, 1);
BLADE(w, 2);

/* Where the segment runs through the box, once that has moved by `shift`. */
SHEAF_INLINE sheaf_dpair within_moved(const sheaf_box *box, sheaf_dvec3 shift, const sheaf_segments *segments,
                                      size_t i) {
    sheaf_slabs slabs = sheaf_box_slabs(box);
    return sheaf_within_box(&slabs, dvec3_sub(sheaf_origin_at(segments, i), shift),
                            sheaf_direction_at(segments, i), segments->length[i]);
}

static void volume_solid_cross(const void *self, sheaf_job *job, const sheaf_segments *segments) {
    (void)self;
    Quads boxes;
    sheaf_crossings crossings;
    const uint32_t count = crossings.count = segments->count;
    crossings.gives = SHEAF_GIVES_POSITION;
    find_frames(job->scene, segments, NULL, count, box_of, &boxes);
    SHEAF_LANES(i, count) {
        sheaf_box box = box_at(&boxes, i, 0);
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], 1);
        sheaf_dvec3 shift = dvec3_scale(draw_even(segments, i), draw_travel(median_travel(&box), u.x));
        sheaf_dpair within = within_moved(&box, shift, segments, i);
        double distance = within.x + u.y * (within.y - within.x);
        sheaf_dvec3 point =
            dvec3_step(sheaf_origin_at(segments, i), sheaf_direction_at(segments, i), distance);
        crossings.segment[i] = (int32_t)i;
        crossings.distance[i] = (within.y > within.x) & (sheaf_box_volume(&box) != 0) ? distance : -1;
        dvec3_put(&crossings.light_position, i, dvec3_sub(point, shift));
    }
    job->host->cross(job, &crossings);
}

static void volume_solid_density(const void *self, sheaf_job *job, const sheaf_records *records,
                                 double *result) {
    (void)self;
    Quads boxes;
    const uint32_t count = records->crossing.count;
    find_frames(job->scene, &records->segment, NULL, count, box_of, &boxes);
    SHEAF_LANES(k, count) {
        sheaf_box box = box_at(&boxes, k, 0);
        sheaf_dvec3 shift =
            dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&records->crossing.light_position, k));
        sheaf_dpair within = within_moved(&box, shift, &records->segment, k);
        double own = records->segment.light_chance[k] * EVEN_DENSITY * records->spread[k] *
                     travel_density(median_travel(&box), dvec3_length(shift)) / (within.y - within.x);
        result[k] = (within.y > within.x) & (sheaf_box_volume(&box) != 0) ? own : 0;
    }
}

SHEAF_MEMBER(
    volume_solid, "volume-solid", "a whole glowing box, moved along one photon", SHEAF_STRAIGHT,
    EXACT(SHEAF_NEEDS_BOX), .claims = direct_glow,
    .sweeps = "Draws a direction, a travel and a point of the camera ray's chord, and sweeps the whole box",
    .use = "Alone, for a box that fills the view");
