/* The residual contract: an unbiased sum of dear terms f, from a cheap prediction h of each.
 *
 *     estimate = (the exact sum of h) + (the sum over draws of (f - h) / (draws * q))
 *
 * q is the chance that one draw takes a term. However wrong h is, the mean is the sum of f, provided that:
 *
 * - h and q are frozen before the draws, and the sum is that of the very same h;
 * - q is the true chance, and is positive wherever f - h may not be zero;
 * - the number of draws is fixed beforehand;
 * - their random numbers are independent of all that h and q were learnt from. Later indices of one
 *   sheaf_random stream are not: learn after correcting, and then branch the stream;
 * - nothing clamps the result, which may be negative.
 *
 * The first part serves any proposal, lane by lane. The second holds a finite problem in the caller's
 * arrays. Nothing allocates. docs/residual.md has an example. */
#ifndef SHEAF_MATHS_RESIDUAL_H
#define SHEAF_MATHS_RESIDUAL_H

#include <sheaf/maths/vec3.h>

/* What one drawn term adds to the control's sum. `rate` is draws * q: how often the term is expected to be
 * drawn, and so 1 for a term that is always checked. A lane whose rate is not positive adds nothing. */
SHEAF_INLINE float sheaf_correction(float f, float h, float rate) {
    return sheaf_ratio(f - h, rate);
}

SHEAF_INLINE sheaf_vec3 sheaf_correction3(sheaf_vec3 f, sheaf_vec3 h, float rate) {
    return vec3_if(rate > 0, vec3_scale(vec3_sub(f, h), 1 / rate));
}

/* A uniform proposal without a table, for terms in a row: it takes every `period`th, each at the rate
 * 1 / period. `period` is a power of two, and `phase` random bits that are drawn once for the row. This is
 * how many terms lie before the next one taken, from `term` on; 0 if that one is. */
SHEAF_INLINE uint32_t sheaf_comb_gap(uint32_t phase, uint32_t term, uint32_t period) {
    return (phase - term) & (period - 1);
}

/* A tabled proposal deals out the values that sheaf_uniform can take, so its chances are exact. */
#define SHEAF_TICKETS (1 << 23)
#define SHEAF_MOST_TERMS (1 << 16)

typedef struct sheaf_proposal {
    uint32_t count;
    const int32_t *dealt; /* tickets of the terms up to and including each */
} sheaf_proposal;

typedef struct sheaf_draw {
    uint32_t term;
    float chance;
} sheaf_draw;

/* In proportion to `count` weights that add up to `total`. Every term gets a ticket, even if its weight is
 * zero or not a number. Fills `dealt`. */
SHEAF_INLINE sheaf_proposal sheaf_propose(uint32_t count, const float *weights, float total, int32_t *dealt) {
    const int32_t spare = SHEAF_TICKETS - (int32_t)count;
    const float scale = sheaf_ratio((float)spare, total);
    SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++) dealt[k] =
        (int32_t)sheaf_clamp(weights[k] * scale, 0, (float)spare);
    int64_t sum = 0;
    for (size_t k = 0; k < count; k++) {
        sum += dealt[k];
        dealt[k] = (int32_t)(sum < spare ? sum : spare) + (int32_t)k + 1;
    }
    dealt[count - 1] = SHEAF_TICKETS;
    sheaf_proposal proposal = {count, dealt};
    return proposal;
}

SHEAF_INLINE float sheaf_proposal_chance(sheaf_proposal proposal, uint32_t term) {
    return (float)(proposal.dealt[term] - (term ? proposal.dealt[term - 1] : 0)) / SHEAF_TICKETS;
}

/* `u` is uniform in [0, 1). */
SHEAF_INLINE sheaf_draw sheaf_proposal_draw(sheaf_proposal proposal, float u) {
    const int32_t ticket = (int32_t)(u * SHEAF_TICKETS);
    uint32_t term = 0;
    for (uint32_t count = proposal.count, half; (half = count / 2) != 0; count -= half)
        term += half & -(uint32_t)(proposal.dealt[term + half - 1] <= ticket);
    sheaf_draw draw = {term, sheaf_proposal_chance(proposal, term)};
    return draw;
}

/* One receiver's frozen control and proposal. The caller points the two arrays at room for every term. */
typedef struct sheaf_snapshot {
    sheaf_vec3 *control;
    int32_t *dealt;
    uint32_t count;
    sheaf_dvec3 sum; /* of the control */
} sheaf_snapshot;

SHEAF_INLINE sheaf_proposal sheaf_snapshot_proposal(const sheaf_snapshot *snapshot) {
    sheaf_proposal proposal = {snapshot->count, snapshot->dealt};
    return proposal;
}

/* Copies h and q, which are then free to change. Returns NULL, or why it refuses them. */
SHEAF_INLINE const char *sheaf_freeze(sheaf_snapshot *snapshot, uint32_t count, const sheaf_vec3 *h,
                                      const float *q) {
    if (count < 1 || count > SHEAF_MOST_TERMS)
        return "there must be from 1 to 65536 terms";
    double total = 0;
    for (size_t k = 0; k < count; k++) {
        if (!(q[k] > 0))
            return "the proposal lacks support: every term needs a chance above 0";
        if (!vec3_is_finite(h[k]))
            return "the control is not finite";
        total += q[k];
    }
    if (!(fabs(total - 1) <= 1e-5))
        return "the proposal does not sum to 1";
    snapshot->count = count;
    snapshot->sum = dvec3_all(0);
    for (size_t k = 0; k < count; k++) {
        snapshot->control[k] = h[k];
        snapshot->sum = dvec3_add(snapshot->sum, vec3_widen(h[k]));
    }
    sheaf_propose(count, q, (float)total, snapshot->dealt);
    return NULL;
}

SHEAF_INLINE uint32_t sheaf_sample(const sheaf_snapshot *snapshot, float u) {
    return sheaf_proposal_draw(sheaf_snapshot_proposal(snapshot), u).term;
}

/* The control's sum alone. It has no noise, and is BIASED by all that the control has wrong. */
SHEAF_INLINE sheaf_vec3 sheaf_biased_preview(const sheaf_snapshot *snapshot) {
    return dvec3_narrow(snapshot->sum);
}

/* The unbiased estimate, from the terms that sheaf_sample drew and the true value of each. */
SHEAF_INLINE sheaf_vec3 sheaf_correct(const sheaf_snapshot *snapshot, uint32_t draws, const uint32_t *terms,
                                      const sheaf_vec3 *f) {
    sheaf_dvec3 estimate = snapshot->sum;
    for (size_t k = 0; k < draws; k++) {
        float rate = (float)draws * sheaf_proposal_chance(sheaf_snapshot_proposal(snapshot), terms[k]);
        estimate =
            dvec3_add(estimate, vec3_widen(sheaf_correction3(f[k], snapshot->control[terms[k]], rate)));
    }
    return dvec3_narrow(estimate);
}

/* The mean squared error of so many independent draws, in each colour. It needs every f, so it is for audits
 * and never for deciding what to draw. */
SHEAF_INLINE sheaf_dvec3 sheaf_exact_mse(const sheaf_snapshot *snapshot, const sheaf_vec3 *f,
                                         uint32_t draws) {
    sheaf_dvec3 mean = dvec3_all(0);
    for (size_t k = 0; k < snapshot->count; k++)
        mean = dvec3_add(mean, dvec3_sub(vec3_widen(f[k]), vec3_widen(snapshot->control[k])));
    sheaf_dvec3 variance = dvec3_all(0);
    for (uint32_t k = 0; k < snapshot->count; k++) {
        double chance = sheaf_proposal_chance(sheaf_snapshot_proposal(snapshot), k);
        sheaf_dvec3 residual = dvec3_sub(vec3_widen(f[k]), vec3_widen(snapshot->control[k]));
        sheaf_dvec3 miss = dvec3_sub(dvec3_scale(residual, 1 / chance), mean);
        variance = dvec3_step(variance, dvec3_mul(miss, miss), chance);
    }
    return dvec3_scale(variance, 1.0 / draws);
}

/* If each f lies between its `low` and `high`, the estimate from so many independent draws is within this of
 * the truth, in all three colours at once, but for a chance of `failure`. For a whole frame, divide `failure`
 * by the number of receivers. */
SHEAF_INLINE sheaf_vec3 sheaf_hoeffding_radius(const sheaf_snapshot *snapshot, const sheaf_vec3 *low,
                                               const sheaf_vec3 *high, uint32_t draws, double failure) {
    sheaf_vec3 least = vec3_all(INFINITY);
    sheaf_vec3 most = vec3_all(-INFINITY);
    for (uint32_t k = 0; k < snapshot->count; k++) {
        float chance = sheaf_proposal_chance(sheaf_snapshot_proposal(snapshot), k);
        sheaf_vec3 down = sheaf_correction3(low[k], snapshot->control[k], chance);
        sheaf_vec3 up = sheaf_correction3(high[k], snapshot->control[k], chance);
        least = vec3_of(sheaf_min(least.x, down.x), sheaf_min(least.y, down.y), sheaf_min(least.z, down.z));
        most = vec3_of(sheaf_max(most.x, up.x), sheaf_max(most.y, up.y), sheaf_max(most.z, up.z));
    }
    return vec3_scale(vec3_sub(most, least), (float)sqrt(log(6 / failure) / (2.0 * draws)));
}

#endif
