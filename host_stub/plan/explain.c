#include "plan/explain.h"

#include <string.h>

#include "plan/survey.h"

/* Kinds of light as people think of them. A path belongs to the first that fits. */
static const struct {
    const char *pattern, *name;
} KINDS[] = {
    {"[AG] S* E", "views of the lamps"},
    {"K E | H S+ E", "views of the sky"},
    {"L V E", "direct light in fog"},
    {"L D E", "direct light on surfaces"},
    {"L S+ V E", "caustics in fog"},
    {"L S+ D E", "caustics on surfaces"},
    {"L S+ V S+ E", "caustics in fog, seen through glass or in a mirror"},
    {"L S+ D S+ E", "caustics on surfaces, seen through glass or in a mirror"},
    {"L S+ [DV] .* S E", "light scattered on from caustics, seen through glass or in a mirror"},
    {"L S+ [DV] .* E", "light scattered on from caustics"},
    {"L [DV] .* S E", "fog and surfaces, seen through glass or in a mirror"},
    {"L [DV] .* E", "indirect light"},
};

typedef struct {
    const GArray *bids;
    const Automaton *automaton;
    const GArray *patterns; /* the kinds, then the usual paths, then the bids */
    const Scene *scene;
    const Registry *registry;
} Inquiry;

static bool is_of_kind(const Inquiry *inquiry, const char *path, size_t kind) {
    const Pattern *patterns = &g_array_index(inquiry->patterns, Pattern, 0);
    for (size_t k = 0; k <= kind; k++)
        if (pattern_matches(&patterns[k], path) != (k == kind))
            return false;
    return pattern_matches(&patterns[G_N_ELEMENTS(KINDS)], path);
}

/* How well the layer that owns a path finds it: 0 if none does. */
static uint32_t quality_for(const GArray *bids, const char *path) {
    const Bid *winner = winning_bid(bids, path);
    uint32_t quality = 0;
    for (unsigned k = 0; winner && k < bids->len; k++) {
        const Bid *bid = &g_array_index(bids, Bid, k);
        if (bid->layer == winner->layer && pattern_matches(&bid->pattern, path))
            quality = MAX(quality, bid->quality);
    }
    return quality;
}

/* Short paths make the best examples, and near fog is a special case. */
static size_t clumsiness(const char *path) {
    return strlen(path) + (strchr(path, 'N') ? 8 : 0);
}

/* The shortest path of a kind that is found with a quality between the two bounds. */
static const char *shortest(const Inquiry *inquiry, size_t kind, uint32_t least, uint32_t most) {
    const char *best = NULL;
    for (unsigned state = 0; state < inquiry->automaton->count; state++) {
        const char *path = inquiry->automaton->example[state];
        if (!path || (best && clumsiness(path) >= clumsiness(best)) || !is_of_kind(inquiry, path, kind))
            continue;
        uint32_t quality = quality_for(inquiry->bids, path);
        if (quality >= least && quality <= most)
            best = path;
    }
    return best;
}

/* The loaded strategy that finds a path best, if that is better than `quality`. */
static const char *remedy(const Inquiry *inquiry, const char *path, uint32_t quality) {
    const char *name = NULL;
    for (unsigned k = 0; k < inquiry->registry->plugins->len; k++) {
        const sheaf_plugin *plugin = ((const Registered *)inquiry->registry->plugins->pdata[k])->plugin;
        if (plugin->kind != SHEAF_STRATEGY || !survey_suits(&inquiry->scene->view, plugin, NULL))
            continue;
        const sheaf_claim *claim = claim_for(plugin, path);
        if (claim && claim_quality(&inquiry->scene->view, plugin, claim) > quality) {
            quality = claim_quality(&inquiry->scene->view, plugin, claim);
            name = strategy_of(plugin)->preset ? strategy_of(plugin)->preset : plugin->name;
        }
    }
    return name;
}

static char *describe_gap(const Inquiry *inquiry, size_t kind, const char *path, uint32_t quality) {
    GString *line = g_string_new(quality ? "found only by chance, so noisy: " : "missing light: ");
    bool partly = shortest(inquiry, kind, quality + 1, UINT32_MAX);
    g_string_append_printf(line, "%s%s (paths such as", partly ? "some " : "", KINDS[kind].name);
    for (const char *letter = path; *letter; letter++)
        g_string_append_printf(line, " %c", *letter);
    const char *better = remedy(inquiry, path, quality);
    if (better)
        g_string_append_printf(line, "); \"%s\" would find them%s", better, quality ? " well" : "");
    else
        g_string_append(line, quality ? "); no strategy does better yet" : "); no strategy reaches them yet");
    return g_string_free(line, false);
}

static bool find_gaps(Plan *plan, Inquiry *inquiry, const Universe *universe, GError **error) {
    g_autoptr(GArray) patterns = g_array_new(false, false, sizeof(Pattern));
    for (size_t k = 0; k <= G_N_ELEMENTS(KINDS); k++) {
        Pattern pattern;
        pattern_compile(k < G_N_ELEMENTS(KINDS) ? KINDS[k].pattern
                                                : survey_usual_paths(&inquiry->scene->view),
                        &pattern, NULL);
        g_array_append_val(patterns, pattern);
    }
    for (unsigned k = 0; k < inquiry->bids->len; k++)
        g_array_append_val(patterns, g_array_index(inquiry->bids, Bid, k).pattern);
    g_autoptr(Automaton) automaton = automaton_new(universe, patterns, true, error);
    inquiry->automaton = automaton;
    inquiry->patterns = patterns;
    for (size_t kind = 0; automaton && kind < G_N_ELEMENTS(KINDS); kind++) {
        const char *missing = shortest(inquiry, kind, 0, 0);
        const char *rare = shortest(inquiry, kind, 1, SHEAF_BY_CHANCE);
        if (missing)
            g_ptr_array_add(plan->gaps, describe_gap(inquiry, kind, missing, 0));
        if (rare)
            g_ptr_array_add(plan->gaps, describe_gap(inquiry, kind, rare, SHEAF_BY_CHANCE));
    }
    return automaton;
}

static char *medium_name(const sheaf_scene *scene, int32_t medium) {
    return medium == SHEAF_NONE ? g_strdup("vacuum") : g_strdup_printf("\"%s\"", scene->media[medium].name);
}

char *describe_dispute(const Scene *scene, const Probe *probe) {
    if (probe->disputed < MAX(0.02 * probe->seen, 1.5)) /* less may be a leak at the edge of a scene */
        return NULL;
    g_autofree char *from_eye = medium_name(&scene->view, probe->from_eye);
    g_autofree char *from_light = medium_name(&scene->view, probe->from_light);
    sheaf_dvec3 place = dvec3_add(scene->eye, vec3_widen(probe->place));
    return g_strdup_printf(
        "the media contradict each other: at (%.3g, %.3g, %.3g) the camera finds %s, but light arrives in "
        "%s. "
        "auto follows the camera where it can. Check the camera's medium, that each volume is closed, "
        "and which side of each shape is its inside",
        place.x, place.y, place.z, from_eye, from_light);
}

char *describe_smothering(const Scene *scene, const Probe *probe) {
    if (probe->smothering == SHEAF_NONE)
        return NULL;
    return g_strdup_printf(
        "no light arrives from infinity, because the medium \"%s\" has no end: put it inside "
        "a closed shape of the material \"interface\", with vacuum outside",
        scene->view.media[probe->smothering].name);
}

static void describe_layer(GString *table, const Plan *plan, const Layer *layer, const GArray *bids) {
    bool solo_tail = layer->parts->len == 1 && strategy_of(layer_part(layer, 0)->plugin)->infinite_variance;
    g_string_append_printf(table, "%s: %s%s%s\n", layer->name, bias_name(layer->bias),
                           layer->kernel ? ", blurred by a kernel" : "",
                           solo_tail ? ", but of infinite variance unless it is mixed" : "");
    size_t bare = table->len;
    for (unsigned k = 0; k < bids->len; k++) {
        const Bid *bid = &g_array_index(bids, Bid, k);
        if (bid->layer == layer && bid->won)
            g_string_append_printf(table, "  %3u  %-26s %s\n", bid->quality, bid->claim->pattern,
                                   bid->claim->help ? bid->claim->help : "");
    }
    if (table->len == bare)
        g_string_append(table,
                        plan->shares->len ? "  nothing: no path that it covers is left\n" : "  nothing\n");
}

bool explain(Plan *plan, const GArray *bids, const Universe *universe, const Scene *scene,
             const Registry *registry, GError **error) {
    GString *summary = g_string_new(NULL);
    GString *table = g_string_new(NULL);
    bool ranked = false;
    for (unsigned k = 0; k < plan->layers->len; k++) {
        const Layer *layer = plan->layers->pdata[k];
        g_string_append_printf(summary, "%s%s", k ? "," : "", layer->name);
        describe_layer(table, plan, layer, bids);
        const char *omits = strategy_of(layer_part(layer, 0)->plugin)->omits;
        if (omits && plan->shares->len)
            g_ptr_array_add(plan->gaps,
                            g_strdup_printf("missing light: \"%s\" leaves out %s", layer->name, omits));
    }
    for (unsigned k = 0; k < bids->len; k++)
        ranked |= g_array_index(bids, Bid, k).automatic;
    g_string_append(table,
                    ranked ? "Where classes overlap, auto gives a path to the one with the highest number.\n"
                           : "Where classes overlap, a path goes to the first.\n");
    plan->summary = g_string_free(summary, false);
    plan->table = g_string_free(table, false);
    Inquiry inquiry = {.bids = bids, .scene = scene, .registry = registry};
    return find_gaps(plan, &inquiry, universe, error);
}
