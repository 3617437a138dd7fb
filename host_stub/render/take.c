#include "render/take.h"

#include "formats/read.h"

bool take_build(Take *take, const Registry *registry, GError **error) {
    if (!tree_seek(take->tree, 1, error))
        return false;
    Scene *scene = take->lasting ? scene_rebuild(take->tree, registry, take->scene, error)
                                 : scene_build(take->tree, registry, error);
    if (!scene)
        return false;
    take->handover =
        (Handover){take->plan ? take->plan->stage : NULL, tree_frames(take->tree) > 1, take->threads};
    Plan *plan = plan_remake(scene, registry, &take->handover, error);
    take_strike(take);
    tree_sweep(take->tree);
    take->scene = scene;
    take->plan = plan;
    return plan != NULL;
}

void take_strike(Take *take) {
    g_clear_pointer(&take->plan, plan_free);
    g_clear_pointer(&take->scene, scene_free);
}
