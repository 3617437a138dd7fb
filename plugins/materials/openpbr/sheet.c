/* The clear base of a thin wall: a sheet of glass, with all the bounces between its faces. What passes
 * spreads as the reflection does, about the way straight on. */
#include "facets.h"

#define TYPICAL_COSINE 0.6F /* of the facets that later bounces meet */

typedef struct {
    sheaf_vec3s reflected, passed;
} Split;

static void split_at(const Spot *spot, const float *cosine, Split *split) {
    dielectric_fresnel(spot, cosine, &split->reflected);
    SHEAF_LANES(i, spot->count) {
        float path = sheaf_ratio(1, sheaf_refracted_cosine(cosine[i], spot->index[i]));
        sheaf_vec3 face = vec3_at(&split->reflected, i), entering = vec3_rest(face);
        sheaf_vec3 bulk = vec3_power(vec3_at(&spot->clear_color, i), path), trip = vec3_mul(face, bulk);
        sheaf_vec3 passed =
            vec3_ratio(vec3_mul(vec3_mul(entering, entering), bulk), vec3_rest(vec3_mul(trip, trip)));
        sheaf_vec3 reflected =
            vec3_add(vec3_mul(face, vec3_at(&spot->specular_color, i)), vec3_mul(passed, trip));
        vec3_put(&split->reflected, i, vec3_scale(reflected, spot->clear[i]));
        vec3_put(&split->passed, i, vec3_scale(passed, spot->clear[i]));
    }
}

SHEAF_INLINE float chance_to_reflect(const Split *split, size_t i) {
    float reflected = vec3_sum(vec3_at(&split->reflected, i));
    return favoured(sheaf_ratio(reflected, reflected + vec3_sum(vec3_at(&split->passed, i))));
}

static void prepare(Spot *spot, const sheaf_scatter *batch) {
    sheaf_map_colors(&spot->surface->transmission_color, spot->count, &batch->uv, &spot->clear_color);
}

static void weigh(const Spot *spot, View *view) {
    SHEAF_LANES(i, spot->count) {
        float reach = view->reach[i] * spot->clear[i], loss = view->facet_loss.extra[i];
        view->chance[CLEAR][i] = reach * (1 - loss);
        view->chance[HAZE][i] += reach * loss * 0.25F;
        view->chance[HAZE_ACROSS][i] += reach * loss * 0.75F;
    }
}

static void draw_sheet(const Spot *spot, const View *back, Draw *draw) {
    const sheaf_vec3s *from = back->base;
    const bool smooth = spot->surface->smooth_base;
    const float *u = smooth ? draw->u : draw->w;
    sheaf_vec3s facet;
    Row cosine;
    Split split;
    facets_draw(spot, smooth, from, draw, &facet, cosine);
    split_at(spot, cosine, &split);
    SHEAF_LANES(i, spot->count) {
        float chance = chance_to_reflect(&split, i), side = copysignf(1, from->z[i]);
        bool reflects = u[i] < chance;
        sheaf_vec3 onward = sheaf_reflect(upward(vec3_at(from, i)), vec3_at(&facet, i));
        sheaf_vec3 returned = vec3_choose(reflects, vec3_at(&split.reflected, i), vec3_at(&split.passed, i));
        draw_put_facet(draw, i, (float)smooth,
                       vec3_if(onward.z > 0, times_z(onward, reflects ? side : -side)),
                       vec3_scale(returned, 1 / (reflects ? chance : 1 - chance)));
    }
}

static void add(const Spot *spot, const View *back, const View *onward, Sum *sum) {
    if (spot->surface->smooth_base)
        return;
    const sheaf_vec3s *from = back->base, *to = onward->base;
    Glints glints;
    Split first, later;
    Row typical;
    glints_between(spot->count, &spot->base, from, to, &glints);
    split_at(spot, glints.cosine, &first);
    fill(spot->count, typical, TYPICAL_COSINE);
    split_at(spot, typical, &later);
    SHEAF_LANES(i, spot->count) {
        bool same = same_side(from, to, i);
        float chance = chance_to_reflect(&first, i);
        float lost = haze(back->facet_loss.extra[i], onward->facet_loss.extra[i], spot->facet_mean.extra[i]);
        glints_add(sum, i, &glints,
                   vec3_choose(same, vec3_at(&first.reflected, i), vec3_at(&first.passed, i)),
                   same ? chance : 1 - chance, back->chance[CLEAR][i], onward->chance[CLEAR][i]);
        vec3_gain(
            &sum->value, i,
            vec3_scale(vec3_choose(same, vec3_at(&later.reflected, i), vec3_at(&later.passed, i)), lost));
    }
}

const Layer sheet_layer = {1U << CLEAR, NULL, prepare, weigh, draw_sheet, add, .glossy = true};
