#include "render/take.h"

#include "formats/read.h"

bool take_build(Take *take, const Registry *registry, GError **error) {
    take_strike(take);
    if (!tree_seek(take->tree, 1, error))
        return false;
    tree_sweep(take->tree);
    take->scene = scene_build(take->tree, registry, error);
    take->plan = take->scene ? plan_make(take->scene, registry, error) : NULL;
    return take->plan != NULL;
}

void take_strike(Take *take) {
    g_clear_pointer(&take->plan, plan_free);
    g_clear_pointer(&take->scene, scene_free);
}
