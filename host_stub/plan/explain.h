/* A plan in words. */
#ifndef PLAN_EXPLAIN_H
#define PLAN_EXPLAIN_H

#include "plan/automaton.h"
#include "plan/layers.h"
#include "plan/staging.h"

/* Fills the plan's summary, table and gaps. */
bool explain(Plan *plan, const GArray *bids, const Universe *universe, const Scene *scene,
             const Registry *registry, GError **error);

/* A warning if camera walks and light paths disagree about where the media are; else NULL. */
char *describe_dispute(const Scene *scene, const Probe *probe);

/* NULL unless the scene has a distant light that an endless medium keeps out. */
char *describe_smothering(const Scene *scene, const Probe *probe);

#endif
