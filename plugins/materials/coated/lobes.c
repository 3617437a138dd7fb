#include "coated.h"

static const float LEAST_TOP_SHARE = 0.1F; /* a highlight is worth more samples than its energy says */
static const float BASE_ESCAPE = 0.6F;     /* roughly, the mean of a diffuse base's entries */

typedef float Row[SHEAF_BATCH];

/* What does not depend on a direction. */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s normal;     /* on the side of `back` */
    sheaf_vec3s base, rest; /* factors on those two lobes */
    Row alpha, metal_alpha, slice;
} Spot;

typedef struct SHEAF_ALIGNED {
    sheaf_vec3s base, rest;
    Row top, gloss, matte; /* the chances of the lobes */
} Side;

SHEAF_INLINE Entry between(const Entry *a, const Entry *b, float share) {
    return (Entry){vec3_blend(a->base, 1 - share, b->base, share),
                   vec3_blend(a->rest, 1 - share, b->rest, share), a->top + (b->top - a->top) * share,
                   a->rest_albedo + (b->rest_albedo - a->rest_albedo) * share};
}

/* A diffuse base sends light up again and again, and the coat returns a share of it each time. */
static void sum_bounces(const Coated *coated, uint32_t count, const sheaf_vec3s *colours, Spot *spot) {
    sheaf_vec3s kept = {0};
    for (size_t i = 0; i < count; i++) {
        const Slice *slice = &coated->slices[(size_t)spot->slice[i]];
        const float share = spot->slice[i] - floorf(spot->slice[i]);
        vec3_put(&kept, i, vec3_blend(slice->returned, 1 - share, slice[share > 0].returned, share));
    }
    SHEAF_LANES(i, count) {
        vec3_put(&kept, i, vec3_mul(vec3_at(&kept, i), vec3_at(colours, i)));
        vec3_put(&spot->base, i, vec3_at(colours, i));
        vec3_put(&spot->rest, i, vec3_all(1));
    }
    const sheaf_vec3s first = spot->base;
    for (int32_t bounce = 1; bounce < coated->bounces; bounce++)
        SHEAF_LANES(i, count)
            vec3_put(&spot->base, i,
                     vec3_add(vec3_at(&first, i), vec3_mul(vec3_at(&kept, i), vec3_at(&spot->base, i))));
}

static void find_spot(const Coated *coated, const sheaf_scatter *batch, uint32_t count, Spot *spot) {
    const bool by_thickness = coated->knob == &coated->thickness;
    const float *knob =
        by_thickness ? spot->slice : (coated->knob == &coated->alpha ? spot->alpha : spot->metal_alpha);
    const float least = coated->knob_least, pace = sheaf_ratio(1, coated->knob_step);
    sheaf_vec3s colours;
    sheaf_map_floats(&coated->alpha, count, &batch->uv, spot->alpha);
    sheaf_map_floats(&coated->metal_alpha, count, &batch->uv, spot->metal_alpha);
    if (by_thickness)
        sheaf_map_floats(&coated->thickness, count, &batch->uv, spot->slice);
    sheaf_map_colors(&coated->reflectance, count, &batch->uv, &colours);
    SHEAF_LANES(i, count) {
        vec3_put(&spot->normal, i, sheaf_facing(sheaf_vertex_at(batch, i, false)));
        spot->slice[i] = sheaf_clamp((sqrtf(knob[i]) - least) * pace, 0, MOST_SLICES - 1.001F);
    }
    if (!coated->metal)
        sum_bounces(coated, count, &colours, spot);
    SHEAF_LANES(i, coated->metal ? count : 0) {
        vec3_put(&spot->base, i, vec3_at(&colours, i));
        vec3_put(&spot->rest, i, vec3_mul(vec3_at(&colours, i), vec3_at(&colours, i)));
    }
}

static void find_side(const Coated *coated, const Spot *spot, uint32_t count, const sheaf_vec3s *directions,
                      Side *side) {
    SHEAF_ALIGNED Row place;
    SHEAF_LANES(i, count) {
        const float cosine = vec3_dot(vec3_at(directions, i), vec3_at(&spot->normal, i));
        place[i] = (cosine > 0 ? sheaf_min(cosine, 0.99999F) : 0) * (COSINES - 1);
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t below = (int32_t)place[i], slice = (int32_t)spot->slice[i];
        const Entry *near = &coated->slices[slice].entries[below];
        Entry entry = between(near, near + 1, place[i] - (float)below);
        if (coated->slice_count > 1) {
            const Entry *far = &coated->slices[slice + 1].entries[below];
            const Entry next = between(far, far + 1, place[i] - (float)below);
            entry = between(&entry, &next, spot->slice[i] - (float)slice);
        }
        vec3_put(&side->base, i, entry.base);
        vec3_put(&side->rest, i, entry.rest);
        side->top[i] = entry.top;
        side->matte[i] = entry.rest_albedo;
    }
    const float metal = coated->metal;
    SHEAF_LANES(i, count) {
        const sheaf_vec3 base = vec3_mul(vec3_at(&spot->base, i), vec3_at(&side->base, i));
        const float gloss = metal * vec3_dot(base, vec3_at(&side->base, i)) / 3;
        const float matte =
            side->matte[i] * vec3_mean(vec3_at(&spot->rest, i)) + (1 - metal) * BASE_ESCAPE * vec3_mean(base);
        const float top = side->top[i] + LEAST_TOP_SHARE * (gloss + matte) + 1e-9F;
        const float each = 1 / (top + gloss + matte);
        side->top[i] = top * each;
        side->gloss[i] = gloss * each;
        side->matte[i] = matte * each;
    }
}

SHEAF_INLINE sheaf_ggx top_at(const Coated *coated, const Spot *spot, const sheaf_scatter *batch, size_t i) {
    return sheaf_ggx_of(vec3_at(&spot->normal, i), vec3_at(&batch->tangent, i), spot->alpha[i],
                        coated->alpha_ratio);
}

SHEAF_INLINE sheaf_ggx gloss_at(const Coated *coated, const Spot *spot, const sheaf_scatter *batch,
                                size_t i) {
    return gloss_of(vec3_at(&spot->normal, i), vec3_at(&batch->tangent, i),
                    gloss_widths(coated, spot->alpha[i], spot->metal_alpha[i]));
}

SHEAF_INLINE sheaf_vec3 through_base(const Spot *spot, const Side *in, const Side *out, size_t i) {
    return vec3_mul(vec3_at(&spot->base, i), vec3_mul(vec3_at(&in->base, i), vec3_at(&out->base, i)));
}

static void put_matte(const Coated *coated, const Spot *spot, const Side *in, const Side *out,
                      sheaf_scatter *batch) {
    const float diffuse = coated->metal ? 0 : 1;
    SHEAF_LANES(i, batch->count) {
        const sheaf_vec3 normal = vec3_at(&spot->normal, i);
        const float onward = vec3_dot(normal, vec3_at(&batch->onward, i)) * (1 / SHEAF_PI_F);
        const float back = fabsf(vec3_dot(normal, vec3_at(&batch->back, i))) * (1 / SHEAF_PI_F);
        const sheaf_vec3 rest =
            vec3_mul(vec3_at(&spot->rest, i), vec3_mul(vec3_at(&in->rest, i), vec3_at(&out->rest, i)));
        const sheaf_scattered matte = {
            .value = vec3_blend(rest, onward, through_base(spot, in, out, i), diffuse * onward),
            .density = in->matte[i] * onward,
            .reverse = out->matte[i] * back};
        sheaf_scattered_put(batch, i, sheaf_scattered_if(onward > 0, matte));
    }
}

SHEAF_INLINE void add_glint(sheaf_scatter *batch, size_t i, sheaf_glint glint, sheaf_vec3 colour,
                            float chance, float reverse_chance) {
    vec3_put(&batch->value, i, vec3_step(vec3_at(&batch->value, i), colour, glint.weight * glint.density));
    batch->density[i] += chance * glint.density;
    batch->reverse[i] += reverse_chance * glint.reverse;
}

static void add_glints(const Coated *coated, const Spot *spot, const Side *in, const Side *out,
                       sheaf_scatter *batch) {
    const Coated local = *coated;
    SHEAF_LANES(i, local.smooth_top ? 0 : batch->count) {
        const sheaf_vec3 back = vec3_at(&batch->back, i), onward = vec3_at(&batch->onward, i);
        const sheaf_vec3 facet = vec3_unit(vec3_add(back, onward));
        const float cosine = vec3_dot(facet, back);
        add_glint(batch, i, sheaf_ggx_glint(top_at(&local, spot, batch, i), back, facet, onward),
                  vec3_all(sheaf_fresnel(cosine > 0 ? cosine : 1, local.eta)), in->top[i], out->top[i]);
    }
    SHEAF_LANES(i, local.metal && !local.smooth_gloss ? batch->count : 0) {
        const sheaf_vec3 normal = vec3_at(&spot->normal, i);
        const sheaf_vec3 outer[] = {vec3_at(&batch->back, i), vec3_at(&batch->onward, i)};
        const sheaf_vec3 back = across_top(outer[0], normal, local.eta),
                         onward = across_top(outer[1], normal, local.eta);
        sheaf_glint glint = sheaf_ggx_glint(gloss_at(&local, spot, batch, i), back,
                                            vec3_unit(vec3_add(back, onward)), onward);
        const float squeeze = vec3_dot(outer[1], normal) > 0 ? 1 / (local.eta * local.eta) : 0;
        glint.density *= squeeze * sheaf_ratio(fabsf(vec3_dot(outer[1], normal)), vec3_dot(onward, normal));
        glint.reverse *= squeeze * sheaf_ratio(fabsf(vec3_dot(outer[0], normal)), vec3_dot(back, normal));
        add_glint(batch, i, glint, through_base(spot, in, out, i), in->gloss[i], out->gloss[i]);
    }
}

static void evaluate_lobes(const Coated *coated, sheaf_scatter *batch, bool glints) {
    Spot spot = {0};
    Side in = {0}, out = {0};
    const uint32_t count = batch->count;
    find_spot(coated, batch, count, &spot);
    find_side(coated, &spot, count, &batch->back, &in);
    find_side(coated, &spot, count, &batch->onward, &out);
    put_matte(coated, &spot, &in, &out, batch);
    if (glints)
        add_glints(coated, &spot, &in, &out, batch);
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    evaluate_lobes(self, batch, true);
}

static void diffuse(const void *self, sheaf_scatter *batch) {
    evaluate_lobes(self, batch, false);
}

/* A lane whose direction cannot leave gets the lobe 0. */
static void draw_directions(const Coated *coated, const Spot *spot, const Side *in, sheaf_scatter *batch) {
    const Coated local = *coated;
    const uint32_t top_lobe = local.smooth_top ? SHEAF_LOBE_SPECULAR : SHEAF_LOBE_ROUGH;
    const uint32_t gloss_lobe = local.smooth_gloss ? SHEAF_LOBE_SPECULAR : SHEAF_LOBE_ROUGH;
    SHEAF_LANES(i, batch->count) {
        const sheaf_vec3 normal = vec3_at(&spot->normal, i), back = vec3_at(&batch->back, i);
        const sheaf_vec3 facet =
            sheaf_ggx_sample(top_at(&local, spot, batch, i), back, batch->u[0][i], batch->u[1][i]);
        const bool top = batch->u[2][i] < in->top[i];
        vec3_put(&batch->onward, i,
                 vec3_choose(top, sheaf_reflect(back, facet),
                             sheaf_cosine_weighted(normal, batch->u[0][i], batch->u[1][i])));
        batch->lobe[i] = top ? top_lobe : SHEAF_LOBE_ROUGH;
    }
    SHEAF_LANES(i, local.metal ? batch->count : 0) {
        const sheaf_vec3 normal = vec3_at(&spot->normal, i);
        const sheaf_vec3 back = across_top(vec3_at(&batch->back, i), normal, local.eta);
        const sheaf_vec3 inner = sheaf_reflect(
            back, sheaf_ggx_sample(gloss_at(&local, spot, batch, i), back, batch->u[0][i], batch->u[1][i]));
        const sheaf_vec3 onward = across_top(inner, normal, 1 / local.eta);
        const bool gloss = (batch->u[2][i] >= in->top[i]) & (batch->u[2][i] >= 1 - in->gloss[i]);
        const bool leaves = sheaf_min(vec3_dot(inner, normal), vec3_dot(onward, normal)) > 0;
        vec3_put(&batch->onward, i,
                 vec3_choose(gloss & leaves, vec3_unit(onward), vec3_at(&batch->onward, i)));
        batch->lobe[i] = gloss ? gloss_lobe & -(uint32_t)(leaves | local.smooth_gloss) : batch->lobe[i];
    }
}

static void sample(const void *self, sheaf_scatter *batch) {
    const Coated *coated = self;
    Spot spot = {0};
    Side in = {0}, out = {0};
    const uint32_t count = batch->count;
    find_spot(coated, batch, count, &spot);
    find_side(coated, &spot, count, &batch->back, &in);
    draw_directions(coated, &spot, &in, batch);
    find_side(coated, &spot, count, &batch->onward, &out);
    put_matte(coated, &spot, &in, &out, batch);
    add_glints(coated, &spot, &in, &out, batch);
    const float top = coated->smooth_top, gloss = coated->metal && coated->smooth_gloss ? 1 : 0,
                eta = coated->eta;
    SHEAF_LANES(i, batch->count) {
        const sheaf_vec3 normal = vec3_at(&spot.normal, i), back = vec3_at(&batch->back, i);
        const sheaf_vec3 mirrored =
            vec3_step(vec3_all(top * sheaf_fresnel(fabsf(vec3_dot(back, normal)), eta)),
                      through_base(&spot, &in, &in, i), gloss);
        const bool specular = batch->lobe[i] == SHEAF_LOBE_SPECULAR;
        const float chance = specular ? top * in.top[i] + gloss * in.gloss[i] : batch->density[i];
        sheaf_scattered drawn = {
            vec3_choose(specular, sheaf_reflect(back, normal), vec3_at(&batch->onward, i)),
            vec3_scale(vec3_choose(specular, mirrored, vec3_at(&batch->value, i)), 1 / chance),
            specular ? 0 : chance, specular ? 0 : batch->reverse[i], batch->lobe[i]};
        drawn = sheaf_scattered_if((chance > 0) & (drawn.lobe != 0), drawn);
        sheaf_scattered_put(batch, i, drawn);
        vec3_put(&batch->onward, i, drawn.onward);
        batch->lobe[i] = drawn.lobe;
    }
}

static uint32_t lobes(const void *self) {
    const Coated *coated = self;
    const bool mirror = coated->metal && coated->smooth_gloss;
    return (coated->smooth_top || mirror ? SHEAF_LOBE_SPECULAR : 0) |
           (coated->smooth_top && mirror && vec3_is_zero(coated->albedo) ? 0 : SHEAF_LOBE_ROUGH);
}

const sheaf_material coated_material = {sizeof(sheaf_material), lobes, evaluate, sample, diffuse};
