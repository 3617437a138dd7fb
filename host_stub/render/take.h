/* A tree, with the scene and the plan that were last made from it. */
#ifndef RENDER_TAKE_H
#define RENDER_TAKE_H

#include "plan/plan.h"

typedef struct {
    Tree *tree;
    Scene *scene;
    Plan *plan;
} Take;

/* Makes them for the tree as it is now, and at its first frame at least. After a refusal there is no plan. */
bool take_build(Take *take, const Registry *registry, GError **error);

/* Leaves only the tree. */
void take_strike(Take *take);

#endif
