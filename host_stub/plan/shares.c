#include "plan/shares.h"

#include <sheaf/walker.h>

enum {
    MOST_OUTLETS = 128, /* each costs a share's memory and time */
    WIDEST_GRID = 64,
};

/* An automaton with the winner and the outlets of each of its states. */
typedef struct {
    Automaton *automaton;
    Bid **winner;
    Outlets *outlets;
} Verdict;

static bool judge(Plan *plan, const Universe *universe, const Sorter *sorter, GArray *bids, bool from_light,
                  Verdict *verdict, GError **error) {
    g_autoptr(GArray) patterns = g_array_copy(sorter->patterns);
    for (unsigned k = 0; k < bids->len; k++)
        g_array_append_val(patterns, g_array_index(bids, Bid, k).pattern);
    add_mixed_patterns(plan->candidates, patterns);
    Automaton *automaton = automaton_new(universe, patterns, from_light, error);
    if (!automaton)
        return false;
    *verdict = (Verdict){automaton, g_new0(Bid *, automaton->count), g_new0(Outlets, automaton->count)};
    g_ptr_array_add(plan->automata, automaton);
    g_ptr_array_add(plan->owned, verdict->winner);
    g_ptr_array_add(plan->owned, verdict->outlets);
    for (unsigned state = 0; state < automaton->count; state++) {
        Bid *winner = automaton->example[state] ? winning_bid(bids, automaton->example[state]) : NULL;
        verdict->winner[state] = winner;
        if (!winner)
            continue;
        winner->won = true;
        verdict->outlets[state] = outlets_of(sorter, automaton->example[state]);
    }
    return true;
}

/* The share owns what `bid` won or, without one, what its walker can find of all that its layer won. */
static bool *states_owned(const Verdict *verdict, const Share *share, const Bid *bid) {
    bool *owned = g_new0(bool, verdict->automaton->count);
    for (unsigned state = 0; state < verdict->automaton->count; state++) {
        const Bid *winner = verdict->winner[state];
        owned[state] = bid ? winner == bid
                           : winner && winner->layer == share->layer && share->walker &&
                                 claim_for(share->walker->plugin, verdict->automaton->example[state]);
        owned[state] &= outlets_equal(verdict->outlets[state], share->outlets);
    }
    return owned;
}

uint32_t grid_of(const sheaf_object *part) {
    const sheaf_walker *walker = part ? walker_of(part) : NULL;
    const uint32_t side = walker && walker->grid ? walker->grid(part->self) : 0;
    return MIN(side, WIDEST_GRID);
}

static void add_share(Plan *plan, const Verdict verdicts[2], Share share, const Bid *bid) {
    share.from_light = share.walker && walker_of(share.walker)->shoot;
    share.grid = grid_of(share.walker);
    const Verdict *verdict = &verdicts[share.from_light];
    g_autofree bool *owned = states_owned(verdict, &share, bid);
    if (!memchr(owned, true, verdict->automaton->count))
        return;
    share.own = automaton_ownership(verdict->automaton, owned);
    g_ptr_array_add(plan->owned, (void *)share.own.ahead);
    if (share.walker && walker_of(share.walker)->prepare) {
        g_autofree bool *lit = states_owned(&verdicts[1], &share, bid);
        share.join = join_new(verdicts[0].automaton, verdicts[1].automaton, lit, plan->owned);
    }
    g_array_append_val(plan->shares, share);
}

static void add_shares(Plan *plan, const Verdict verdicts[2], const Layer *layer, const GArray *bids,
                       Outlets outlets) {
    const sheaf_object *walker =
        strategy_of(layer_part(layer, 0)->plugin)->walker ? layer_part(layer, 0) : NULL;
    if (walker && layer->parts->len > 1) {
        for (unsigned k = 0; k < layer->parts->len; k++)
            add_share(plan, verdicts, (Share){layer, layer_part(layer, k), NULL, outlets}, NULL);
        return;
    }
    for (unsigned k = 0; k < bids->len; k++) {
        const Bid *bid = &g_array_index(bids, Bid, k);
        if (bid->layer == layer && bid->won)
            add_share(plan, verdicts, (Share){layer, walker, bid->claim, outlets}, bid);
    }
}

/* Of Outlets: each that some path has, once. */
static GArray *list_outlets(const Verdict *verdict) {
    GArray *list = g_array_new(false, false, sizeof(Outlets));
    for (unsigned state = 0; state < verdict->automaton->count; state++) {
        bool fresh = verdict->winner[state];
        for (unsigned k = 0; fresh && k < list->len; k++)
            fresh = !outlets_equal(g_array_index(list, Outlets, k), verdict->outlets[state]);
        if (fresh)
            g_array_append_val(list, verdict->outlets[state]);
    }
    return list;
}

static bool is_idle_candidate(const Layer *layer, const GArray *bids) {
    for (unsigned k = 0; k < bids->len; k++) {
        const Bid *bid = &g_array_index(bids, Bid, k);
        if (bid->layer == layer && (bid->won || !bid->automatic))
            return false;
    }
    return true;
}

static bool mixes_kernels(const Layer *layer) {
    return layer->kernel && layer_part(layer, 0)->plugin != layer_part(layer, layer->parts->len - 1)->plugin;
}

/* Layers promise to add up to the whole transport. At any radius the weights of a mixture with a kernel do
 * not sum to 1, so it may not take a class from a later layer that has that exactly. */
static bool check_complement(const Verdict *verdict, const GArray *bids, GError **error) {
    for (unsigned state = 0; state < verdict->automaton->count; state++) {
        const Bid *winner = verdict->winner[state];
        for (unsigned k = 0; winner && mixes_kernels(winner->layer) && k < bids->len; k++) {
            const Bid *bid = &g_array_index(bids, Bid, k);
            if (bid->layer->bias == SHEAF_UNBIASED && bid->quality > SHEAF_BY_CHANCE &&
                pattern_matches(&bid->pattern, verdict->automaton->example[state]))
                return refuse(error,
                              "the mixture \"%s\" has a kernel, so it cannot claim \"%s\", which \"%s\" "
                              "finds without bias; run it alone, or make it the last layer",
                              winner->layer->name, winner->claim->pattern, bid->layer->name);
        }
    }
    return true;
}

bool share_out(Plan *plan, const Universe *universe, const Sorter *sorter, GArray *bids, GError **error) {
    Verdict verdicts[2];
    if (!judge(plan, universe, sorter, bids, false, &verdicts[0], error) ||
        !check_complement(&verdicts[0], bids, error) ||
        !judge(plan, universe, sorter, bids, true, &verdicts[1], error))
        return false;
    g_autoptr(GArray) outlets = list_outlets(&verdicts[0]);
    if (outlets->len > MOST_OUTLETS)
        return refuse(error, "the AOVs overlap in %u ways, and the limit is %d", outlets->len, MOST_OUTLETS);
    plan->clears = !universe->min_depth && pattern_matches(&universe->filter, "KE");
    plan->cleared = plan->clears ? outlets_of(sorter, "KE").of[LIGHT_WHOLE] : 0;
    for (unsigned k = 0; k < plan->candidates->len; k++) {
        Layer *layer = plan->candidates->pdata[k];
        if (is_idle_candidate(layer, bids))
            continue;
        g_ptr_array_add(plan->layers, layer);
        plan->bias = MAX(plan->bias, layer->bias);
        for (unsigned n = 0; n < outlets->len; n++)
            add_shares(plan, verdicts, layer, bids, g_array_index(outlets, Outlets, n));
    }
    return true;
}
