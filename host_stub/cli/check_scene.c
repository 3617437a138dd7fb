/* Gates on a user's scene. */
#include <signal.h>

#include "capture/signature.h"
#include "cli/check.h"
#include "plan/layers.h"

static bool has_infinite_variance(const Plan *plan) {
    for (guint i = 0; i < plan->layers->len; i++) {
        const Layer *layer = plan->layers->pdata[i];
        if (layer->parts->len == 1 && strategy_of(layer_part(layer, 0)->plugin)->infinite_variance)
            return true;
    }
    return false;
}

Status check_scene(Suite *suite, const Arguments *arguments, const Input *input, GError **error) {
    const Settings *settings = &input->scene->settings;
    const sheaf_claim claims[] = {{settings->paths ? settings->paths : "L .* E", 1, "the scene's light"},
                                  {0}};
    sheaf_strategy preset = {sizeof preset, input->plan->bias,
                             .infinite_variance = has_infinite_variance(input->plan), .claims = claims,
                             .preset = settings->strategies};
    g_autofree char *name = g_path_get_basename(input->tree->file);
    sheaf_plugin plan = {sizeof plan, SHEAF_STRATEGY, name, "the plan of a scene", .table = &preset};
    g_autofree char *signature = signature_of(input->scene, suite->terms.registry, NULL, error);
    if (!signature)
        return STATUS_REFUSED;
    suite->terms.signature = signature;
    g_ptr_array_add(suite->subjects, &plan);
    suite->operand = input->tree->file;
    suite->terms.scene = input->tree;
    suite->terms.seed = (uint32_t)settings->seed;
    return check_choose_gates(suite, settings->gates, error) ? check_conclude(suite, arguments, error)
                                                             : STATUS_REFUSED;
}

Status check_rendered(const Arguments *arguments, const Registry *registry, const Input *input,
                      GError **error) {
    if (!input->scene->settings.gates)
        return STATUS_DONE;
    /* The image is safe, so one Ctrl-C is now enough. */
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
    g_autoptr(Suite) suite = check_open(arguments, true, error);
    if (!suite)
        return STATUS_REFUSED;
    suite->terms.registry = registry;
    suite->stream = stderr;
    return check_scene(suite, arguments, input, error);
}
