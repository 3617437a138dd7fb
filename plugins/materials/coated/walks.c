/* One slice of the tables, from stratified walks. Between the base at height 0 and the top at `thickness`,
 * the coat has an extinction of 1. */
#include <sheaf/maths/random.h>

#include "coated.h"

enum { WALKS = 256, INNER_WALKS = 2048, BALANCINGS = 24 };

static const float GRAZING = 0.005F;     /* the first entry's cosine */
static const float GLOSSY_SPREAD = 0.2F; /* bounces that blur light more than this make it matte */
static const sheaf_vec3 UP = {0, 0, 1}, TANGENT = {1, 0, 0};

typedef struct {
    uint32_t index, dimension;
    sheaf_vec3 direction, weight;
    float height;
    int32_t bounces;
    bool hazed;
} Walk;

typedef struct {
    sheaf_vec3 base, gloss, rest;
    float top;
} Tally;

static sheaf_pair draw(Walk *walk) {
    return sheaf_random(0, walk->index, walk->dimension++);
}

/* The surface that a walk meets, and a facet of it. */
static sheaf_vec3 meet(Walk *walk, float alpha, float ratio, sheaf_ggx *ggx) {
    const sheaf_pair u = draw(walk);
    *ggx = sheaf_ggx_of(vec3_scale(UP, -copysignf(1, walk->direction.z)), TANGENT, alpha, ratio);
    return alpha < SHEAF_SMOOTH_ALPHA ? ggx->normal
                                      : sheaf_ggx_sample(*ggx, vec3_neg(walk->direction), u.x, u.y);
}

static float unshadowed(sheaf_ggx ggx, sheaf_vec3 back, sheaf_vec3 onward, float side) {
    return side * vec3_dot(onward, ggx.normal) > 0
               ? sheaf_ggx_unshadowed(sheaf_ggx_from(ggx, back), sheaf_ggx_from(ggx, onward))
               : 0;
}

/* The walk goes on downward. Returns the share that goes up instead. */
static float meet_top(const Stack *stack, Walk *walk) {
    const bool outside = walk->direction.z < 0;
    const float eta = outside ? stack->coated->eta : 1 / stack->coated->eta;
    const sheaf_vec3 back = vec3_neg(walk->direction);
    sheaf_ggx ggx;
    const sheaf_vec3 facet = meet(walk, stack->top_alpha, stack->coated->alpha_ratio, &ggx);
    const float fresnel = sheaf_fresnel(sheaf_max(vec3_dot(back, facet), 0), eta);
    const sheaf_vec3 reflected = sheaf_reflect(back, facet), refracted = sheaf_refract(back, facet, eta);
    const float kept = fresnel * unshadowed(ggx, back, reflected, 1);
    const float passed = fresnel < 1 ? (1 - fresnel) * unshadowed(ggx, back, refracted, -1) : 0;
    walk->direction = outside ? refracted : reflected;
    walk->weight = vec3_scale(walk->weight, outside ? passed : kept);
    return outside ? kept : passed;
}

static void meet_metal(const Stack *stack, Walk *walk) {
    const Coated *coated = stack->coated;
    const sheaf_vec3 back = vec3_neg(walk->direction);
    const sheaf_vec3 eta = vec3_scale(coated->metal_eta, 1 / coated->eta);
    const sheaf_vec3 k = vec3_scale(coated->metal_k, 1 / coated->eta);
    sheaf_ggx ggx;
    const sheaf_vec3 facet = meet(walk, stack->metal_alpha, coated->metal_alpha_ratio, &ggx);
    const float cosine = sheaf_max(vec3_dot(back, facet), 0);
    walk->direction = sheaf_reflect(back, facet);
    walk->weight = vec3_mul(vec3_scale(walk->weight, unshadowed(ggx, back, walk->direction, 1)),
                            sheaf_fresnel_metal(cosine, eta, k));
    walk->bounces++;
}

static sheaf_vec3 deflect(sheaf_vec3 direction, float g, sheaf_pair u) {
    const float root = (1 - g * g) / (1 + g - 2 * g * u.x);
    const float cosine =
        fabsf(g) < 1e-3F ? 1 - 2 * u.x : sheaf_clamp((1 + g * g - root * root) / (2 * g), -1, 1);
    return sheaf_around(direction, cosine, sheaf_root(1 - cosine * cosine), u.y);
}

/* Returns whether it has reached a surface. */
static bool fly(const Stack *stack, Walk *walk) {
    const Coated *coated = stack->coated;
    const float goal = walk->direction.z > 0 ? stack->thickness : 0;
    const float way = fabsf(goal - walk->height) / sheaf_max(fabsf(walk->direction.z), 1e-6F);
    const bool clear = vec3_is_zero(coated->albedo);
    const float flight = clear ? INFINITY : -log1pf(-draw(walk).x);
    if (flight >= way) {
        walk->weight = vec3_scale(walk->weight, clear ? expf(-way) : 1);
        walk->height = goal;
        return true;
    }
    walk->height += flight * walk->direction.z;
    walk->weight = vec3_mul(walk->weight, coated->albedo);
    walk->direction = deflect(walk->direction, coated->g, draw(walk));
    walk->hazed = true;
    return false;
}

/* Until it has left or is spent; or, unless it `reflects`, until it comes to the base. */
static void follow(const Stack *stack, Walk *walk, bool reflects, Tally *tally) {
    for (int32_t leg = 0; leg < 2 * stack->coated->bounces && vec3_largest(walk->weight) > 1e-7F; leg++) {
        if (!fly(stack, walk))
            continue;
        if (walk->direction.z > 0) {
            const float spread = (float)(walk->bounces - 1) * sheaf_max(stack->gloss.x, stack->gloss.y);
            sheaf_vec3 *sum = walk->hazed || spread > GLOSSY_SPREAD ? &tally->rest : &tally->gloss;
            const sheaf_vec3 weight = walk->weight;
            *sum = vec3_step(*sum, weight, meet_top(stack, walk));
        } else if (reflects) {
            meet_metal(stack, walk);
        } else {
            tally->base = vec3_add(tally->base, walk->weight);
            return;
        }
    }
}

/* Its azimuth is random, so the tables hold the mean over an anisotropic surface. */
static sheaf_vec3 view_of(size_t entry, Walk *walk) {
    const float cosine = sheaf_max((float)entry / (COSINES - 1), GRAZING);
    return sheaf_around(UP, cosine, sheaf_root(1 - cosine * cosine), draw(walk).x);
}

static Tally enter(const Stack *stack, size_t entry) {
    const Coated *coated = stack->coated;
    const bool certain =
        coated->smooth_top && vec3_is_zero(coated->albedo) && (!coated->metal || coated->smooth_gloss);
    const uint32_t walks = certain ? 1 : WALKS;
    Tally tally = {0};
    for (uint32_t index = 0; index < walks; index++) {
        Walk walk = {index, .weight = vec3_all(1.0F / (float)walks), .height = stack->thickness};
        walk.direction = vec3_neg(view_of(entry, &walk));
        tally.top += meet_top(stack, &walk) / (float)walks;
        follow(stack, &walk, coated->metal, &tally);
    }
    return tally;
}

/* What becomes of light that leaves the base diffusely. */
static Tally rise(const Stack *stack) {
    Tally tally = {0};
    for (uint32_t index = 0; index < INNER_WALKS; index++) {
        Walk walk = {index, .weight = vec3_all(1.0F / INNER_WALKS)};
        const float square = ((float)index + 0.5F) / INNER_WALKS;
        walk.direction = sheaf_around(UP, sqrtf(square), sqrtf(1 - square), draw(&walk).x);
        follow(stack, &walk, false, &tally);
    }
    return tally;
}

static sheaf_vec3 root_of_ratio(sheaf_vec3 a, sheaf_vec3 b) {
    return vec3_of(sqrtf(sheaf_ratio(a.x, b.x)), sqrtf(sheaf_ratio(a.y, b.y)), sqrtf(sheaf_ratio(a.z, b.z)));
}

/* How much of a white glossy lobe goes from one entry to each. */
static void find_spread(const Stack *stack, size_t entry, float *shares) {
    const sheaf_ggx ggx = gloss_of(UP, TANGENT, stack->gloss);
    for (uint32_t index = 0; index < WALKS; index++) {
        Walk walk = {index};
        const sheaf_vec3 back = across_top(view_of(entry, &walk), UP, stack->coated->eta);
        const sheaf_pair u = draw(&walk);
        const sheaf_vec3 onward = sheaf_reflect(back, sheaf_ggx_sample(ggx, back, u.x, u.y));
        const float place =
            sheaf_min(across_top(onward, UP, 1 / stack->coated->eta).z, 0.9999F) * (COSINES - 1);
        const float weight = place > 0 ? unshadowed(ggx, back, onward, 1) / WALKS : 0;
        shares[(size_t)place] += weight * (1 - (place - floorf(place)));
        shares[(size_t)place + 1] += weight * (place - floorf(place));
    }
}

/* Finds factors for the two directions with which the glossy lobe returns what the walks did. */
static void balance_gloss(const Stack *stack, const Tally *tallies, Entry *entries) {
    float spread[COSINES][COSINES] = {0};
    for (size_t i = 0; i < COSINES; i++) {
        entries[i].base = root_of_ratio(tallies[i].gloss, vec3_all(1));
        if (!stack->coated->smooth_gloss)
            find_spread(stack, i, spread[i]);
    }
    for (size_t round = 0; round < BALANCINGS && !stack->coated->smooth_gloss; round++) {
        for (size_t i = 0; i < COSINES; i++) {
            sheaf_vec3 met = vec3_all(0);
            for (size_t j = 0; j < COSINES; j++)
                met = vec3_step(met, entries[j].base, spread[i][j]);
            entries[i].base = root_of_ratio(vec3_mul(entries[i].base, tallies[i].gloss), met);
        }
    }
}

/* An entry's share in the cosine-weighted mean of a table that is linear between its entries. */
static float share_of(size_t entry) {
    const float steps = COSINES - 1, inner = entry ? 2 * (float)entry : 1 / 3.0F;
    return (entry + 1 < COSINES ? inner : steps - 1 / 3.0F) / (steps * steps);
}

/* Each lobe is scaled to return exactly what the walks did, so their noise makes no energy. */
void fill_slice(const Stack *stack, Slice *slice) {
    Tally tallies[COSINES], mean = {0};
    for (size_t i = 0; i < COSINES; i++) {
        tallies[i] = enter(stack, i);
        mean.base = vec3_step(mean.base, tallies[i].base, share_of(i));
        mean.rest = vec3_step(mean.rest, tallies[i].rest, share_of(i));
    }
    const Tally risen = rise(stack);
    const sheaf_vec3 base = root_of_ratio(vec3_add(risen.gloss, risen.rest), mean.base);
    const sheaf_vec3 rest = root_of_ratio(vec3_all(1), mean.rest);
    for (size_t i = 0; i < COSINES; i++)
        slice->entries[i] = (Entry){vec3_mul(tallies[i].base, base), vec3_mul(tallies[i].rest, rest),
                                    tallies[i].top, vec3_mean(tallies[i].rest)};
    slice->returned = risen.base;
    if (stack->coated->metal)
        balance_gloss(stack, tallies, slice->entries);
}
