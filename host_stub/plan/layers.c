#include "plan/layers.h"

#include <sheaf/member.h>
#include <sheaf/walker.h>
#include <string.h>

#include "plan/survey.h"

enum { MOST_LAYERS = 64, MOST_PARTS = 64, DEEPEST_PRESET = 8 };

typedef struct {
    Scene *scene;
    const Registry *registry;
    GPtrArray *layers;
    GArray *bids;
    bool disputed;
} Auction;

void layer_free(Layer *layer) {
    g_array_unref(layer->parts);
    g_free(layer->name);
    g_free(layer);
}

static bool compile_claim(const sheaf_plugin *strategy, const sheaf_claim *claim, Pattern *pattern,
                          GError **error) {
    bool compiled = pattern_compile(claim->pattern, pattern, error);
    for (unsigned k = 0; !strategy_of(strategy)->distant && k < pattern->count; k++)
        pattern->events[k] &= ~SHEAF_ANY_DISTANT;
    return compiled;
}

static bool add_bids(Auction *auction, Layer *layer, const sheaf_plugin *strategy, GError **error) {
    for (const sheaf_claim *claim = strategy_of(strategy)->claims; claim && claim->pattern; claim++) {
        Bid bid = {layer, claim, claim_quality(&auction->scene->view, strategy, claim)};
        if (!compile_claim(strategy, claim, &bid.pattern, error)) {
            g_prefix_error(error, "strategy \"%s\": ", strategy->name);
            return false;
        }
        if (bid.quality)
            g_array_append_val(auction->bids, bid);
    }
    return true;
}

static bool can_mix(const sheaf_plugin *first, const sheaf_plugin *second, GError **error) {
    const sheaf_strategy *a = strategy_of(first);
    const sheaf_strategy *b = strategy_of(second);
    const char *cause = NULL;
    if (!a->member != !b->member)
        cause = "one is a member and the other a walker";
    else if (a->member && strcmp(a->member->measure, b->member->measure) != 0)
        cause = "they have no common measure";
    else if (a->walker && !(a->walker->density && b->walker->density))
        cause = "a walker mixes only if it reports its densities";
    return !cause || refuse(error, "\"%s\" and \"%s\" do not mix: %s; layer them instead, as in \"%s,%s\"",
                            first->name, second->name, cause, first->name, second->name);
}

static bool add_part(Auction *auction, Layer *layer, const sheaf_plugin *strategy, GError **error) {
    const sheaf_member *member = strategy_of(strategy)->member;
    sheaf_object part;
    if (layer->parts->len == MOST_PARTS)
        return refuse(error, "a mixture has at most %d parts", MOST_PARTS);
    if (layer->parts->len && !can_mix(layer_part(layer, 0)->plugin, strategy, error))
        return false;
    if (member && strcmp(member->measure, SHEAF_MEASURE_SEGMENT_LIGHT) != 0 &&
        strcmp(member->measure, SHEAF_MEASURE_SEGMENT_SURFACE) != 0)
        return refuse(error, "strategy \"%s\" has the unknown measure \"%s\"", strategy->name,
                      member->measure);
    if (!scene_instantiate(auction->scene, strategy, &part, error))
        return false;
    g_array_append_val(layer->parts, part);
    const Settings *settings = &auction->scene->settings;
    bool kernel = strategy_of(strategy)->kernel;
    bool stuck = (kernel && settings->shrink == 0) || (member && settings->frozen);
    layer->kernel |= kernel;
    layer->bias = MAX(layer->bias, stuck ? SHEAF_BIASED : strategy_of(strategy)->bias);
    return true;
}

static bool add_mixture(Auction *auction, Layer *layer, const char *text, unsigned nesting, GError **error);

static bool add_named(Auction *auction, Layer *layer, const char *name, unsigned count, unsigned nesting,
                      GError **error) {
    if (!strcmp(name, "auto"))
        return refuse(error, "\"auto\" does not mix; make it a layer of its own, after a comma");
    const Registered *found = registry_find(auction->registry, SHEAF_STRATEGY, name, error);
    if (!found || !survey_suits(&auction->scene->view, found->plugin, error) ||
        !add_bids(auction, layer, found->plugin, error))
        return false;
    const char *preset = strategy_of(found->plugin)->preset;
    if (preset && nesting == DEEPEST_PRESET)
        return refuse(error, "the preset \"%s\" stands for itself", name);
    bool added = true;
    unsigned bids = auction->bids->len;
    for (unsigned k = 0; added && k < count; k++)
        added = preset ? add_mixture(auction, layer, preset, nesting + 1, error)
                       : add_part(auction, layer, found->plugin, error);
    if (strategy_of(found->plugin)->claims) /* a preset with claims of its own makes no others */
        g_array_set_size(auction->bids, bids);
    return added;
}

/* Each term is a name, or a count and a name: "2*hourglass". */
static bool add_mixture(Auction *auction, Layer *layer, const char *text, unsigned nesting, GError **error) {
    g_auto(GStrv) terms = g_strsplit(text, "+", MOST_PARTS + 1);
    for (char **term = terms; *term; term++) {
        char *star = strchr(*term, '*');
        char *name = g_strstrip(star ? star + 1 : *term);
        guint64 count = 1;
        if (star)
            *star = 0;
        if (star && !g_ascii_string_to_unsigned(g_strstrip(*term), 10, 1, MOST_PARTS, &count, NULL))
            return refuse(error, "in \"%s\", a count from 1 to %d must stand before the \"*\"", text,
                          MOST_PARTS);
        if (!*name)
            return refuse(error, "a name is missing in \"%s\"", text);
        if (!add_named(auction, layer, name, (unsigned)count, nesting, error))
            return false;
    }
    return true;
}

static char *name_of(const Layer *layer) {
    GString *name = g_string_new(NULL);
    for (unsigned first = 0, end = 0; first < layer->parts->len; first = end) {
        const sheaf_plugin *plugin = layer_part(layer, first)->plugin;
        while (end < layer->parts->len && layer_part(layer, end)->plugin == plugin)
            end++;
        g_string_append(name, first ? "+" : "");
        if (end - first > 1)
            g_string_append_printf(name, "%u*", end - first);
        g_string_append(name, plugin->name);
    }
    return g_string_free(name, false);
}

static bool add_layer(Auction *auction, const char *text, GError **error) {
    Layer *layer = g_new0(Layer, 1);
    layer->parts = g_array_new(false, false, sizeof(sheaf_object));
    g_ptr_array_add(auction->layers, layer);
    bool added = add_mixture(auction, layer, text, 0, error);
    layer->name = name_of(layer);
    return added;
}

/* An unbiased strategy goes first, unless it would find the class only by chance. */
static int rank(const Bid *bid) {
    bool sound = bid->quality > SHEAF_BY_CHANCE;
    return (int)bid->quality + 1000 * (sound ? 1 + (bid->layer->bias == SHEAF_UNBIASED) : 0);
}

static int by_rank(const void *a, const void *b) {
    return rank(b) - rank(a);
}

static bool walks_from_lights(const Layer *layer, bool into_map) {
    for (unsigned k = 0; k < layer->parts->len; k++) {
        const sheaf_walker *walker = strategy_of(layer_part(layer, k)->plugin)->walker;
        if (walker && (walker->shoot || (into_map && walker->prepare)))
            return true;
    }
    return false;
}

static bool add_automatic(Auction *auction, GError **error) {
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(Bid));
    Auction open = {auction->scene, auction->registry, auction->layers, ranked};
    for (unsigned k = 0; k < auction->registry->plugins->len; k++) {
        const Registered *candidate = auction->registry->plugins->pdata[k];
        const sheaf_plugin *plugin = candidate->plugin;
        if (plugin->kind == SHEAF_STRATEGY && candidate->installed && strategy_of(plugin)->automatic &&
            strategy_of(plugin)->bias != SHEAF_BIASED && survey_suits(&auction->scene->view, plugin, NULL) &&
            !add_layer(&open, plugin->name, error))
            return false;
    }
    for (unsigned k = 0; k < ranked->len; k++) {
        Bid *bid = &g_array_index(ranked, Bid, k);
        bid->automatic = true;
        if (auction->disputed && walks_from_lights(bid->layer, false))
            bid->quality = MIN(bid->quality, SHEAF_BY_CHANCE + 1);
    }
    g_array_sort(ranked, by_rank);
    g_array_append_vals(auction->bids, ranked->data, ranked->len);
    return true;
}

GArray *layers_parse(const char *text, Scene *scene, const Registry *registry, bool disputed,
                     GPtrArray *layers, GError **error) {
    g_autoptr(GArray) bids = g_array_new(false, false, sizeof(Bid));
    Auction auction = {scene, registry, layers, bids, disputed};
    g_auto(GStrv) names = g_strsplit(text, ",", MOST_LAYERS + 1);
    bool parsed = names[0] || refuse(error, "the plan is empty; leave it out, or write \"auto\"");
    for (unsigned k = 0; parsed && names[k]; k++) {
        if (k == MOST_LAYERS)
            parsed = refuse(error, "a plan has at most %d layers", MOST_LAYERS);
        else if (!*g_strstrip(names[k]))
            parsed = refuse(error, "a name is missing in \"%s\"", text);
        else
            parsed = strcmp(names[k], "auto") ? add_layer(&auction, names[k], error)
                                              : add_automatic(&auction, error);
    }
    for (unsigned k = 0; parsed && scene->view.ground && k < bids->len; k++)
        if (walks_from_lights(g_array_index(bids, Bid, k).layer, true))
            pattern_narrow(&g_array_index(bids, Bid, k).pattern, SHEAF_ANY_DISTANT, SHEAF_ANY_SPECULAR);
    return parsed ? g_steal_pointer(&bids) : NULL;
}

void add_mixed_patterns(const GPtrArray *layers, GArray *patterns) {
    for (unsigned n = 0; n < layers->len; n++) {
        const Layer *layer = layers->pdata[n];
        for (unsigned k = 0;
             layer->parts->len > 1 && k < layer->parts->len && walker_of(layer_part(layer, k)); k++) {
            const sheaf_plugin *part = layer_part(layer, k)->plugin;
            Pattern pattern;
            for (const sheaf_claim *claim = strategy_of(part)->claims; claim->pattern; claim++)
                if (compile_claim(part, claim, &pattern, NULL))
                    g_array_append_val(patterns, pattern);
        }
    }
}

Bid *winning_bid(const GArray *bids, const char *path) {
    for (unsigned k = 0; k < bids->len; k++)
        if (pattern_matches(&g_array_index(bids, Bid, k).pattern, path))
            return &g_array_index(bids, Bid, k);
    return NULL;
}

const sheaf_claim *claim_for(const sheaf_plugin *strategy, const char *path) {
    for (const sheaf_claim *claim = strategy_of(strategy)->claims; claim && claim->pattern; claim++) {
        Pattern pattern;
        if (compile_claim(strategy, claim, &pattern, NULL) && pattern_matches(&pattern, path))
            return claim;
    }
    return NULL;
}
