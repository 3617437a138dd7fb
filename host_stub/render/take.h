/* A tree, with the scene and the plan that were last made from it. */
#ifndef RENDER_TAKE_H
#define RENDER_TAKE_H

#include "plan/plan.h"

typedef struct {
    Tree *tree;
    Scene *scene;
    Plan *plan;
    bool lasting;      /* it may be built again, and then keeps what has not changed */
    unsigned threads;  /* for building; 0 is one for each core */
    Handover handover; /* of the last build */
} Take;

/* Makes them for the tree as it is now, and at its first frame at least. After a refusal they are not to be
 * rendered. */
bool take_build(Take *take, const Registry *registry, GError **error);

/* Leaves only the tree. */
void take_strike(Take *take);

#endif
