/* A plan: which strategy owns which paths of a scene. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include <sheaf/paths.h>
#include <sheaf/strategy.h>

#include "plan/handover.h"
#include "plan/join.h"
#include "plan/outlets.h"

enum { WIDEST_KERNEL = 5 }; /* times the default radius, for a claim that is smooth */

/* One strategy or one mixture. */
typedef struct {
    char *name;    /* presets expanded: "hourglass+meridian" */
    GArray *parts; /* of sheaf_object */
    uint32_t bias; /* the worst of its parts, as the scene has them run */
    bool kernel;   /* in any of them */
} Layer;

/* What gets its own part of each pass's work: one claim of a layer, or one walker of a mixture; of that, the
 * paths that go to the same AOVs. */
typedef struct {
    const Layer *layer;
    const sheaf_object *walker; /* NULL if the layer's parts are members */
    const sheaf_claim *claim;   /* NULL in a mixture of walkers */
    Outlets outlets;
    bool from_light;
    uint32_t grid; /* the walker's, or 0 */
    sheaf_ownership own;
    const Join *join; /* NULL unless the walker prepares a map */
} Share;

typedef struct {
    GPtrArray *layers; /* of Layer */
    GArray *shares;    /* of Share, those of a layer together */
    uint32_t bias;     /* the worst of its layers */
    float radius;      /* of kernels in the first pass; 0 if no layer has one */
    char *label;       /* its bias, and what causes that */
    char *summary;     /* one line: the layers, as a plan's text */
    char *table;       /* for people: who owns which class, and why */
    bool adaptive;     /* as the scene wishes, unless a share has a grid */
    uint32_t grid;     /* if every layer has one: the first's. There is one pass then. */
    bool clears;       /* the clear colour shows, as a backdrop would, */
    uint64_t cleared;  /* and in these AOVs */
    /* Of strings, one line each: light that no layer finds, or finds only by chance, and what would. */
    GPtrArray *gaps;
    const struct Transport *transport;
    struct Stage *stage;                      /* the scene, ready for rays */
    GPtrArray *candidates, *automata, *owned; /* what the fields above point into */
} Plan;

static inline const sheaf_strategy *strategy_of(const sheaf_plugin *plugin) {
    return plugin->table;
}

static inline const sheaf_object *layer_part(const Layer *layer, unsigned k) {
    return &g_array_index(layer->parts, sheaf_object, k);
}

static inline const sheaf_walker *walker_of(const sheaf_object *part) {
    return strategy_of(part->plugin)->walker;
}

/* Follows scene->settings. The scene must outlive the plan. */
Plan *plan_make(Scene *scene, const Registry *registry, GError **error);
Plan *plan_remake(Scene *scene, const Registry *registry, Handover *handover, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* "unbiased", "consistent" or "biased". */
const char *bias_name(uint32_t bias);

/* A short name for one sheaf_need, such as "ball"; NULL past the last. */
const char *need_name(uint32_t need);

#endif
