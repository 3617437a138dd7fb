#include "plan/plan.h"

#include <sheaf/walker.h>

#include "plan/explain.h"
#include "plan/survey.h"
#include "registry/module.h"
#include "transport/transport.h"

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

const char *bias_name(uint32_t bias) {
    return bias == SHEAF_BIASED ? "biased" : (bias == SHEAF_CONSISTENT ? "consistent" : "unbiased");
}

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

static uint32_t grid_of(const sheaf_object *part) {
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

static bool share_out(Plan *plan, const Universe *universe, const Sorter *sorter, GArray *bids,
                      GError **error) {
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

static void find_grid(Plan *plan, const Scene *scene) {
    plan->adaptive = scene->settings.adaptive;
    for (unsigned k = 0; k < plan->layers->len; k++) {
        const uint32_t grid = grid_of(layer_part(plan->layers->pdata[k], 0));
        plan->adaptive &= !grid;
        plan->grid = k && grid ? plan->grid : grid;
    }
}

static void label_plan(Plan *plan, const Scene *scene, float view_distance) {
    const Settings *settings = &scene->settings;
    GString *label = g_string_new(NULL);
    for (const sheaf_object *medium = scene->view.media;
         medium < scene->view.media + scene->view.medium_count; medium++) {
        const char *how = sheaf_trait(medium, SHEAF_TRAIT_BIASED);
        if (how)
            g_string_append_printf(label, "; the medium \"%s\" is %s", medium->name, how);
    }
    plan->bias = label->len ? SHEAF_BIASED : plan->bias;
    g_string_prepend(label, bias_name(plan->bias));
    for (unsigned k = 0; k < plan->layers->len; k++)
        if (((const Layer *)plan->layers->pdata[k])->kernel)
            plan->radius =
                settings->radius > 0 ? settings->radius : survey_radius(&scene->view, view_distance);
    if (plan->radius > 0)
        g_string_append_printf(label, "; a kernel of radius %.3g", plan->radius);
    if (plan->radius > 0 && settings->shrink > 0)
        g_string_append_printf(label, " * pass^-%.3g", settings->shrink);
    if (settings->frozen)
        g_string_append_printf(label, "; a frozen batch of %u", settings->frozen);
    if (plan->grid)
        g_string_append_printf(label, "; one pass, with %u x %u rays a pixel", plan->grid, plan->grid);
    plan->label = g_string_free(label, false);
}

static bool has_members(const Plan *plan) {
    for (unsigned k = 0; k < plan->shares->len; k++)
        if (!g_array_index(plan->shares, Share, k).walker)
            return true;
    return false;
}

/* Gives an error the place of the setting that caused it, unless it already names a place. */
static Plan *blame(const Scene *scene, const cJSON *setting, const GError *cause, GError **error) {
    if (g_str_has_prefix(cause->message, scene->tree->file))
        refuse(error, "%s", cause->message);
    else
        tree_refuse(scene->tree, setting, error, "%s", cause->message);
    return NULL;
}

static bool stage_scene(Plan *plan, const Scene *scene, Handover *handover, GError **error) {
    g_autofree char *folder = g_build_filename(module_home(), "host", NULL);
    plan->transport = module_load(folder, "transport.so", "sheaf_transport", error);
    plan->stage = plan->transport ? plan->transport->stage_new(&scene->view, handover, error) : NULL;
    return plan->stage;
}

Plan *plan_make(Scene *scene, const Registry *registry, GError **error) {
    return plan_remake(scene, registry, &(Handover){0}, error);
}

Plan *plan_remake(Scene *scene, const Registry *registry, Handover *handover, GError **error) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){
        .layers = g_ptr_array_new(),
        .shares = g_array_new(false, false, sizeof(Share)),
        .bias = SHEAF_UNBIASED,
        .gaps = g_ptr_array_new_with_free_func(g_free),
        .candidates = g_ptr_array_new_with_free_func((GDestroyNotify)layer_free),
        .automata = g_ptr_array_new_with_free_func((GDestroyNotify)automaton_free),
        .owned = g_ptr_array_new_with_free_func(g_free),
    };
    const cJSON *root = scene->tree->root;
    const cJSON *strategies = cJSON_GetObjectItemCaseSensitive(root, "strategies");
    const cJSON *paths =
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(root, "render"), "paths");
    if (!stage_scene(plan, scene, handover, error))
        return NULL;
    Probe probe = plan->transport->probe(plan->stage);
    scene->view.near_distance = survey_near_distance(&scene->view, probe.view_distance);
    scene->view.light_in_view = probe.rays > 0 ? (float)(probe.seen_in_fog / probe.rays) : 0;
    scene->view.outdoors = probe.open_sky >= 0.2F;
    scene->view.extent = probe.extent;
    g_autofree char *smothering = describe_smothering(scene, &probe);
    if (smothering) {
        tree_refuse(scene->tree, cJSON_GetObjectItemCaseSensitive(root, "lights"), error, "%s", smothering);
        return NULL;
    }
    g_autofree char *dispute = describe_dispute(scene, &probe);

    g_autoptr(GError) cause = NULL;
    Universe universe = {survey_events(&scene->view), scene->view.min_depth, scene->view.max_depth,
                         survey_fog_is_lit(&scene->view)};
    if (!pattern_compile(scene->settings.paths ? scene->settings.paths : "L .* E", &universe.filter, &cause))
        return blame(scene, paths, cause, error);
    g_autoptr(Sorter) sorter = sorter_new(scene, error);
    if (!sorter)
        return NULL;
    g_autoptr(GArray) bids =
        layers_parse(scene->settings.strategies, scene, registry, dispute, plan->candidates, &cause);
    if (!bids || !share_out(plan, &universe, sorter, bids, &cause) ||
        !explain(plan, bids, &universe, scene, registry, &cause))
        return blame(scene, strategies, cause, error);
    if (!plan->shares->len && plan->gaps->len) {
        refuse(&cause, "\"%s\" would render a black image; %s", scene->settings.strategies,
               (const char *)plan->gaps->pdata[0]);
        return blame(scene, strategies, cause, error);
    }
    if (scene->settings.frozen && !has_members(plan)) {
        refuse(&cause, "a frozen batch shows the primitives of members, and \"%s\" has none; try \"cone\"",
               plan->summary);
        return blame(scene, strategies, cause, error);
    }
    find_grid(plan, scene);
    label_plan(plan, scene, probe.view_distance);
    if (dispute)
        g_ptr_array_add(plan->gaps, g_steal_pointer(&dispute));
    if (!scene->view.light_count && !scene->view.backdrop_count)
        g_ptr_array_add(plan->gaps, g_strdup("the scene has no light, so the image is black"));
    return g_steal_pointer(&plan);
}

void plan_free(Plan *plan) {
    if (plan->stage)
        plan->transport->stage_free(plan->stage);
    g_ptr_array_unref(plan->layers);
    g_array_unref(plan->shares);
    g_ptr_array_unref(plan->gaps);
    g_ptr_array_unref(plan->candidates);
    g_ptr_array_unref(plan->automata);
    g_ptr_array_unref(plan->owned);
    g_free(plan->label);
    g_free(plan->summary);
    g_free(plan->table);
    g_free(plan);
}
