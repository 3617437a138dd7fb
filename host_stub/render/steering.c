#include "render/steering.h"

#include <glib.h>
#include <math.h>

/* Light that was not seen may still be there, so some paths go as they would unsteered. Weights compound over
 * turns. */
static const double UNSTEERED_PLACES = 0.3, UNSTEERED_TURNS = 0.5;
static const double PLACE_TRUST = 0.85;
static const double TRUSTED_HITS = 48; /* on each side of a place's bin, to judge it by */
static const double TURN_DOUBT = 600;  /* the hits at which a turn's warp goes half the way that they say */

static void space_evenly(double *edges, size_t bins) {
    for (size_t k = 0; k <= bins; k++)
        edges[k] = (double)k / (double)bins;
}

Steering *steering_new(void) {
    Steering *steering = g_new0(Steering, 1);
    space_evenly(steering->course.places, PLACE_BINS);
    for (size_t k = 0; k < (size_t)REGIONS * STEERED_TURNS * 2; k++)
        space_evenly(steering->course.turns[k / 2 / STEERED_TURNS][k / 2 % STEERED_TURNS][k % 2], TURN_BINS);
    return steering;
}

void credits_move(Credits *to, Credits *from) {
    if (!from->all_hits)
        return;
    for (uint64_t *sum = (uint64_t *)to, *more = (uint64_t *)from; more < (uint64_t *)(from + 1);
         sum++, more++) {
        *sum = capped_sum(*sum, *more);
        *more = 0;
    }
}

/* Gives each bin a share of the paths by its merit, as far as that is trusted, and cuts new ones. */
static void recut(double *edges, size_t bins, const double *merits, double trust, double unsteered) {
    double old[PLACE_BINS + 1], total = 0;
    memcpy(old, edges, (bins + 1) * sizeof *old);
    for (size_t k = 0; k < bins; k++)
        total += merits[k];
    double before = 0;
    for (size_t k = 0, edge = 1; k < bins; k++) {
        const double width = old[k + 1] - old[k];
        const double chance =
            trust * ((1 - unsteered) * merits[k] / total + unsteered * width) + (1 - trust) / (double)bins;
        for (; edge < bins && (double)edge / (double)bins <= before + chance; edge++)
            edges[edge] = old[k] + width * ((double)edge / (double)bins - before) / chance;
        before += chance;
    }
}

/* The error is least with paths in proportion to the root of each bin's squares. */
static void learn_places(double *edges, const Credits *credits) {
    double merits[PLACE_BINS], bins_hit = 0;
    for (size_t k = 0; k < PLACE_BINS; k++)
        bins_hit += credits->hits[k] > 0;
    const int reach = 2 + (int)(TRUSTED_HITS * bins_hit / (double)credits->all_hits);
    for (int k = 0; k < PLACE_BINS; k++) {
        double sum = 0, weight = 0;
        for (int near = MAX(k - reach + 1, 0); near < MIN(k + reach, PLACE_BINS); near++) {
            sum += (double)credits->squares[near] * (reach - abs(near - k));
            weight += reach - abs(near - k);
        }
        merits[k] = sqrt(sum / weight);
    }
    recut(edges, PLACE_BINS, merits, PLACE_TRUST, UNSTEERED_PLACES);
}

/* These go by the light itself, whose sums are calmer than those of its squares. */
static void learn_turn(double *edges, const uint64_t *roots, double hits) {
    double merits[TURN_BINS];
    for (size_t k = 0; k < TURN_BINS; k++)
        merits[k] = (double)roots[k];
    if (hits > 0)
        recut(edges, TURN_BINS, merits, hits / (hits + TURN_DOUBT), UNSTEERED_TURNS);
}

void steering_learn(Steering *steering) {
    const Credits *credits = &steering->epoch;
    if (!credits->all_hits)
        return;
    learn_places(steering->course.places, credits);
    for (size_t region = 0; region < REGIONS; region++)
        for (size_t turn = 0; turn < STEERED_TURNS; turn++)
            for (size_t axis = 0; axis < 2; axis++)
                learn_turn(steering->course.turns[region][turn][axis], credits->roots[region][turn][axis],
                           (double)credits->turn_hits[region][turn]);
    steering->epoch = (Credits){0};
}
