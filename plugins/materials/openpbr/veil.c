/* Layering that is reciprocal and loses no energy, whatever lies beneath.
 *
 * A layer passes T(cos) of the light from each direction. Tilting directions so that the measure T cos
 * becomes mean(T) cos turns any BSDF f beneath into T(i) T(o) / mean(T) f(tilted i, tilted o). That is
 * symmetric if f is, and its albedo is T(i) times that of f. A mirror stays a mirror, and a Lambertian base
 * takes Kelemen's form. From inside a solid, a direction is tilted as its refraction is, so that Snell's law
 * stays too.
 *
 * It is all in the square of the cosine, and in double precision, which a narrow lobe needs near the normal.
 */
#include "facets.h"

typedef struct {
    const Table *table;
    const Corners *corners;
    size_t lane;
    double weight;
} Veil;

/* T at a node, and its integral up to there. */
SHEAF_INLINE Level passing(const Veil *veil, int32_t node) {
    Level passed = {1, node_square(node)};
    for (size_t k = 0; k < veil->corners->count; k++) {
        Level level = veil->table->levels[veil->corners->cell[k][veil->lane] * NODES + node];
        double weight = veil->weight * veil->corners->weight[k][veil->lane];
        passed.albedo -= weight * level.albedo;
        passed.integral -= weight * level.integral;
    }
    return passed;
}

SHEAF_INLINE double slope_after(const Veil *veil, int32_t node, Level low) {
    return (passing(veil, node + 1).albedo - low.albedo) / (node_square(node + 1) - node_square(node));
}

SHEAF_INLINE Level passing_at(const Veil *veil, double square) {
    int32_t node = (int32_t)sheaf_min(STEPS * sqrtf(sqrtf((float)square)), STEPS - 1);
    Level low = passing(veil, node);
    double beyond = square - node_square(node), through = low.albedo + beyond * slope_after(veil, node, low);
    return (Level){through, low.integral + beyond * (low.albedo + through) / 2};
}

SHEAF_INLINE double square_where(const Veil *veil, double integral) {
    int32_t node = 0;
    for (int32_t step = STEPS / 2; step; step /= 2)
        node += step * (passing(veil, node + step).integral <= integral);
    Level low = passing(veil, node);
    double rest = integral - low.integral;
    double sum = low.albedo + sheaf_droot(low.albedo * low.albedo + 2 * slope_after(veil, node, low) * rest);
    return node_square(node) + (sum > 0 ? 2 * rest / sum : 0);
}

/* Directions by the square of their cosine outside, which is negative if they do not get there. */
typedef struct SHEAF_ALIGNED {
    double index2[SHEAF_BATCH], square[SHEAF_BATCH], tilted[SHEAF_BATCH];
} Slants;

static void find_slants(const Spot *spot, float horizon, const sheaf_vec3s *direction, Slants *slants) {
    SHEAF_LANES(i, spot->count) {
        sheaf_dvec3 wide = vec3_widen(vec3_at(direction, i));
        float inner = sheaf_max(spot->index[i], 1);
        double index = direction->z[i] < horizon ? inner : 1;
        slants->index2[i] = index * index;
        slants->square[i] = index * index * (wide.z * wide.z / dvec3_dot(wide, wide)) - (index * index - 1);
        slants->tilted[i] = slants->square[i];
    }
}

SHEAF_INLINE sheaf_vec3 tilt(const Slants *slants, size_t i, sheaf_vec3 direction) {
    float spread = sheaf_ratio((float)(1 - slants->tilted[i]), (float)(1 - slants->square[i]));
    float height =
        sheaf_root((float)(slants->tilted[i] + (slants->index2[i] - 1)) / (float)slants->index2[i]);
    spread = sheaf_root(spread);
    return vec3_of(direction.x * spread, direction.y * spread, copysignf(height, direction.z));
}

void veil_descend(const Table *table, const Spot *spot, const float *weight, bool two_sided,
                  const sheaf_vec3s *above, Veiled *veiled) {
    Corners corners;
    Slants slants;
    table_corners(table, spot, &corners);
    find_slants(spot, two_sided ? -2 : 0, above, &slants);
    for (size_t i = 0; i < SHEAF_PADDED(spot->count); i++) {
        const Veil veil = {table, &corners, i, weight ? weight[i] : 1};
        double mean = passing(&veil, STEPS).integral;
        veiled->through[i] = veiled->mean[i] = (float)mean;
        if (slants.square[i] > 0 && mean > 0) {
            Level passed = passing_at(&veil, slants.square[i]);
            veiled->through[i] = sheaf_clamp((float)passed.albedo, 0, 1);
            slants.tilted[i] = passed.integral / mean;
        }
    }
    SHEAF_LANES(i, spot->count)
        vec3_put(&veiled->below, i, tilt(&slants, i, vec3_at(above, i)));
    veiled->above = above;
}

/* What a cover does not pass from inside a solid, it mirrors. */
void cover_weigh(const Table *table, const Spot *spot, const float *weight, int32_t mirror, Veiled *veiled,
                 View *view) {
    const float horizon = horizon_of(spot);
    const sheaf_vec3s *above = view->base;
    veil_descend(table, spot, weight, !spot->surface->solid, above, veiled);
    SHEAF_LANES(i, spot->count) {
        float chance = view->reach[i] * favoured(1 - veiled->through[i]);
        view->chance[mirror][i] = above->z[i] < horizon ? chance : 0;
        view->chance[mirror + 1][i] = above->z[i] < horizon ? 0 : chance;
        view->reach[i] *= veiled->through[i];
    }
    view->base = &veiled->below;
}

void cover_draw(const Table *table, const Spot *spot, const float *weight, int32_t mirror, const Veiled *back,
                Draw *draw) {
    Corners corners;
    Slants slants;
    table_corners(table, spot, &corners);
    find_slants(spot, horizon_of(spot), &draw->onward, &slants);
    for (size_t i = 0; i < spot->count; i++) {
        const Veil veil = {table, &corners, i, weight[i]};
        if (slants.square[i] > 0)
            slants.tilted[i] = square_where(&veil, slants.square[i] * passing(&veil, STEPS).integral);
    }
    const sheaf_vec3s *above = back->above;
    SHEAF_LANES(i, spot->count) {
        vec3_put(&draw->onward, i, tilt(&slants, i, vec3_at(&draw->onward, i)));
        draw_put_sharp(draw, i, mirror, mirrored(vec3_at(above, i)), vec3_all(1 - back->through[i]));
    }
}

void cover_lift(const Spot *spot, int32_t mirror, const Veiled *back, const Veiled *onward,
                const sheaf_vec3s *tint, Sum *sum) {
    SHEAF_LANES(i, spot->count) {
        float leaving = onward->through[i] / back->mean[i];
        vec3_put(&sum->value, i,
                 vec3_scale(vec3_mul(vec3_at(&sum->value, i), vec3_at(tint, i)), back->through[i] * leaving));
        sum->forward[i] *= leaving;
        sum->reverse[i] *= back->through[i] / back->mean[i];
    }
    Draw *draw = sum->draw;
    SHEAF_LANES(i, draw ? spot->count : 0) {
        sheaf_vec3 passed = vec3_choose(draw->lobe[i] > mirror + 1,
                                        vec3_scale(vec3_at(tint, i), back->through[i]), vec3_all(1));
        vec3_put(&draw->returned, i, vec3_mul(vec3_at(&draw->returned, i), passed));
    }
}
