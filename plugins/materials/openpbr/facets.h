/* The anisotropic GGX surface, with Smith's height-correlated masking. Both of its sides are alike. */
#ifndef OPENPBR_FACETS_H
#define OPENPBR_FACETS_H

#include <sheaf/maths/microfacet.h>

#include "layers.h"

/* What facets do between two directions, but for their reflectance. In the units of a Sum. */
typedef struct {
    Row cosine; /* of the first direction with the facet */
    Row value, forward, reverse;
} Glints;

/* The directions may lie on either side, and count as if they were on the same one. */
void glints_between(uint32_t count, const Widths *widths, const sheaf_vec3s *back, const sheaf_vec3s *onward,
                    Glints *glints);
/* Reflects the lanes that took a lobe. */
void facets_reflect(const Spot *spot, const Widths *widths, int32_t lobe, const sheaf_vec3s *back,
                    Draw *draw);
void mirror_reflect(const Spot *spot, int32_t lobe, const sheaf_vec3s *back, const sheaf_vec3s *returned,
                    Draw *draw);
/* For the clear lobe: a facet above the surface, and its cosine with the direction turned upward. */
void facets_draw(const Spot *spot, bool smooth, const sheaf_vec3s *back, const Draw *draw, sheaf_vec3s *facet,
                 float *cosine);

/* The points of the tables' quadrature come in several batches, and their weights sum to 1. */
enum { ROUNDS = 8, POINTS = ROUNDS * SHEAF_BATCH };
typedef struct {
    sheaf_vec3s facet;
    Row weight;
} Quadrature;
void facets_in_view(const Widths *widths, sheaf_vec3 back, int32_t round, Quadrature *points);
Entry entries_sum(const Entries *entries);
/* What one reflection returns, and what it would lose even if facets reflected everything. */
Entry measure_reflection(const Spot *spot, const Widths *widths, bool smooth, Fresnel *fresnel,
                         sheaf_vec3 back);

/* A point of the unit square, and its weight. The lattice is near to Fibonacci's, and crowds towards both
 * ends of x, where the steepest facets are. */
SHEAF_INLINE sheaf_vec3 lattice_point(int32_t point) {
    float rest = ((float)point + 0.5F) / POINTS,
          turn = ((float)(point * 275 & (POINTS - 1)) + 0.25F) / POINTS;
    return vec3_of(1 - rest * rest * (3 - 2 * rest), turn, 6 * rest * (1 - rest) / (POINTS + 0.5F / POINTS));
}

SHEAF_INLINE sheaf_pair widths_at(const Widths *widths, size_t i) {
    return (sheaf_pair){widths->along[i], widths->across[i]};
}

SHEAF_INLINE sheaf_vec3 times_z(sheaf_vec3 direction, float factor) {
    return vec3_of(direction.x, direction.y, direction.z * factor);
}

SHEAF_INLINE sheaf_vec3 upward(sheaf_vec3 direction) {
    return vec3_of(direction.x, direction.y, fabsf(direction.z));
}

SHEAF_INLINE sheaf_vec3 mirrored(sheaf_vec3 direction) {
    return vec3_of(-direction.x, -direction.y, direction.z);
}

/* A direction, once the surface is stretched to an alpha of 1. Its length is cos (1 + 2 Lambda). */
SHEAF_INLINE sheaf_vec3 stretched(sheaf_pair alpha, sheaf_vec3 direction) {
    return vec3_of(alpha.x * direction.x, alpha.y * direction.y, direction.z);
}

/* Draws a facet as a direction from above sees them. */
SHEAF_INLINE sheaf_vec3 facet_seen(sheaf_pair alpha, sheaf_vec3 back, float u, float v) {
    sheaf_vec3 view = vec3_unit(stretched(alpha, back));
    float drop = u * (1 + view.z), sine = sheaf_root(drop * (2 - drop));
    sheaf_pair turn = sheaf_circle(2 * SHEAF_PI_F * v);
    sheaf_vec3 half = {view.x + sine * turn.x, view.y + sine * turn.y, (1 - u) * (1 + view.z)};
    return vec3_unit(stretched(alpha, half));
}

/* G2 / G1. */
SHEAF_INLINE float unshadowed(sheaf_pair alpha, sheaf_vec3 back, sheaf_vec3 onward) {
    float from = vec3_length(stretched(alpha, back)), to = vec3_length(stretched(alpha, onward));
    float leaving = fabsf(onward.z);
    return sheaf_min(sheaf_ratio(leaving * (back.z + from), from * leaving + to * back.z), 1);
}

/* For a facet whose normal is along `between`, times `scale`. */
SHEAF_INLINE void glints_put(Glints *glints, size_t i, sheaf_pair alpha, sheaf_vec3 back, sheaf_vec3 onward,
                             sheaf_vec3 between, float scale) {
    sheaf_vec3 slope = {between.x / alpha.x, between.y / alpha.y, between.z};
    float root = sheaf_ratio(vec3_dot(between, between), vec3_dot(slope, slope));
    float facets = scale * root * root / (2 * SHEAF_PI_F * alpha.x * alpha.y);
    float from = vec3_length(stretched(alpha, back)), to = vec3_length(stretched(alpha, onward));
    float arriving = fabsf(back.z), leaving = fabsf(onward.z);
    glints->value[i] = facets / (from * leaving + to * arriving);
    glints->forward[i] = facets / ((arriving + from) * leaving);
    glints->reverse[i] = facets / ((leaving + to) * arriving);
}

/* `chance` is that of the lobe, and `taking` that of the way which the light takes at the facet. */
SHEAF_INLINE void glints_add(Sum *sum, size_t i, const Glints *glints, sheaf_vec3 colour, float taking,
                             float back_chance, float onward_chance) {
    vec3_gain(&sum->value, i, vec3_scale(colour, glints->value[i]));
    sum->forward[i] += taking * back_chance * glints->forward[i];
    sum->reverse[i] += taking * onward_chance * glints->reverse[i];
}

SHEAF_INLINE void draw_put(Draw *draw, size_t i, int32_t lobe, sheaf_vec3 onward) {
    vec3_put(&draw->onward, i, vec3_choose(draw->lobe[i] == lobe, onward, vec3_at(&draw->onward, i)));
}

SHEAF_INLINE void draw_put_sharp(Draw *draw, size_t i, int32_t lobe, sheaf_vec3 onward, sheaf_vec3 returned) {
    bool taken = draw->lobe[i] == lobe;
    float sharp = draw->sharp[i];
    draw_put(draw, i, lobe, onward);
    draw->sharp[i] = taken ? 1 : sharp;
    vec3_put(&draw->returned, i, vec3_choose(taken, returned, vec3_at(&draw->returned, i)));
}

SHEAF_INLINE void draw_put_facet(Draw *draw, size_t i, float sharp, sheaf_vec3 onward, sheaf_vec3 returned) {
    draw_put_sharp(draw, i, CLEAR, onward, returned);
    draw->sharp[i] *= draw->lobe[i] == CLEAR ? sharp : 1;
}

SHEAF_INLINE bool is_taken(const Draw *draw, int32_t lobe) {
    return draw->taken >> (uint32_t)lobe & 1U;
}

/* A faint, sharp reflection is taken more often than its share: at full weight it would be a firefly. */
SHEAF_INLINE float favoured(float share) {
    return sheaf_max(share, sheaf_min(4 * share, 0.25F));
}

#endif
