/* The scenes that gates ask for. */
#ifndef CHECK_RIG_H
#define CHECK_RIG_H

#include "check/trial.h"
#include "formats/image/image.h"
#include "plan/plan.h"

typedef struct {
    Registry registry; /* the gate's own plugins, then the loaded ones */
    GPtrArray *extras; /* of Registered: the former */
    Tree *tree;
    Scene *scene;
    Plan *plan; /* once it has been rendered */
} Rig;

/* The order's scene, with its changes and the subject's parameters. */
Rig *rig_new(const Terms *terms, const sheaf_plugin *subject, const sheaf_order *order, GError **error);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* A scene that holds little but the subject. `parameters` and `shape` may be NULL. */
Rig *rig_around(const Terms *terms, const sheaf_plugin *subject, const char *parameters, const char *shape,
                GError **error);

/* The first instance of the plugin, or NULL. */
const sheaf_object *rig_instance(const Rig *rig, const sheaf_plugin *plugin);

Image *rig_render(Rig *rig, uint32_t seed, unsigned threads, GError **error);

#endif
