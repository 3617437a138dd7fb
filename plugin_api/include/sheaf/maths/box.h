/* Parallelepipeds, such as that of SHEAF_TRAIT_BOX. In double, so that no size of scene overflows. */
#ifndef SHEAF_MATHS_BOX_H
#define SHEAF_MATHS_BOX_H

#include <sheaf/maths/vec3.h>
#include <sheaf/traits.h>

/* The point at these shares of the three edges. */
SHEAF_INLINE sheaf_vec3 sheaf_box_point(const sheaf_box *box, sheaf_vec3 shares) {
    sheaf_vec3 base = vec3_blend(box->edges[0], shares.x, box->edges[1], shares.y);
    return vec3_add(box->corner, vec3_step(base, box->edges[2], shares.z));
}

/* Across the two faces that edge k joins, and as long as the area of one. */
SHEAF_INLINE sheaf_dvec3 sheaf_box_face(const sheaf_box *box, size_t k) {
    return dvec3_cross(vec3_widen(box->edges[(k + 1) % 3]), vec3_widen(box->edges[(k + 2) % 3]));
}

/* Negative if the edges are left-handed. */
SHEAF_INLINE double sheaf_box_volume(const sheaf_box *box) {
    return dvec3_dot(vec3_widen(box->edges[0]), sheaf_box_face(box, 0));
}

/* The box as three slabs: the share of edge k at a point p is (p - corner) . across[k]. */
typedef struct sheaf_slabs {
    sheaf_dvec3 corner, across[3];
} sheaf_slabs;

SHEAF_INLINE sheaf_slabs sheaf_box_slabs(const sheaf_box *box) {
    double inverse = 1 / sheaf_box_volume(box);
    sheaf_slabs slabs = {vec3_widen(box->corner),
                         {dvec3_scale(sheaf_box_face(box, 0), inverse),
                          dvec3_scale(sheaf_box_face(box, 1), inverse),
                          dvec3_scale(sheaf_box_face(box, 2), inverse)}};
    return slabs;
}

SHEAF_INLINE sheaf_dpair sheaf_within_slab(sheaf_dvec3 across, sheaf_dvec3 start, sheaf_dvec3 direction,
                                           sheaf_dpair range) {
    double share = dvec3_dot(across, start);
    double pace = 1 / dvec3_dot(across, direction);
    double first = -share * pace;
    double second = (1 - share) * pace;
    sheaf_dpair within = {sheaf_dmax(sheaf_dmin(first, second), range.x),
                          sheaf_dmin(sheaf_dmax(first, second), range.y)};
    return within;
}

/* The distances below `length` at which a ray is in the box. There are none if y <= x. */
SHEAF_INLINE sheaf_dpair sheaf_within_box(const sheaf_slabs *box, sheaf_dvec3 origin, sheaf_dvec3 direction,
                                          double length) {
    sheaf_dvec3 start = dvec3_sub(origin, box->corner);
    sheaf_dpair range = {0, length};
    range = sheaf_within_slab(box->across[0], start, direction, range);
    range = sheaf_within_slab(box->across[1], start, direction, range);
    return sheaf_within_slab(box->across[2], start, direction, range);
}

#endif
