/* A plan in words. */
#ifndef PLAN_EXPLAIN_H
#define PLAN_EXPLAIN_H

#include "plan/automaton.h"
#include "plan/layers.h"

/* Fills the plan's summary, table and gaps. */
bool explain(Plan *plan, const GArray *bids, const Universe *universe, const Scene *scene,
             const Registry *registry, GError **error);

#endif
