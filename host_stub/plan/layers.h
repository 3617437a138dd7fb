/* A plan's text, turned into layers and the claims that they make, in order of precedence. */
#ifndef PLAN_LAYERS_H
#define PLAN_LAYERS_H

#include "plan/pattern.h"
#include "plan/plan.h"

typedef struct {
    Layer *layer;
    const sheaf_claim *claim;
    uint32_t quality; /* of the claim, in this scene */
    Pattern pattern;
    bool automatic; /* `auto` ranked it, so its layer is dropped if it wins nothing */
    bool won;       /* some path */
} Bid;

/* Returns an array of Bid, and adds their layers to `layers`. If the media are `disputed`, `auto` leaves to
 * light walkers only what nothing else finds. */
GArray *layers_parse(const char *text, Scene *scene, const Registry *registry, bool disputed,
                     GPtrArray *layers, GError **error);
void layer_free(Layer *layer);

/* Appends the claims of the walkers in mixtures. Each owns only what it claims, also where a preset bids for
 * them all. */
void add_mixed_patterns(const GPtrArray *layers, GArray *patterns);

/* The first bid for a path of EVENT_LETTERS, or NULL. */
Bid *winning_bid(const GArray *bids, const char *path);

/* A strategy's best claim for a path, or NULL. */
const sheaf_claim *claim_for(const sheaf_plugin *strategy, const char *path);

static inline uint32_t claim_quality(const sheaf_scene *scene, const sheaf_plugin *strategy,
                                     const sheaf_claim *claim) {
    return strategy_of(strategy)->rate ? strategy_of(strategy)->rate(scene, claim) : claim->quality;
}

#endif
