#include "plan/plan.h"

#include "plan/explain.h"
#include "plan/shares.h"
#include "plan/survey.h"
#include "registry/module.h"

const char *bias_name(uint32_t bias) {
    return bias == SHEAF_BIASED ? "biased" : (bias == SHEAF_CONSISTENT ? "consistent" : "unbiased");
}

static void find_grid(Plan *plan, const Scene *scene) {
    plan->adaptive = scene->settings.adaptive;
    for (unsigned k = 0; k < plan->layers->len; k++) {
        const uint32_t grid = grid_of(layer_part(plan->layers->pdata[k], 0));
        plan->adaptive &= !grid;
        plan->grid = k && grid ? plan->grid : grid;
    }
}

static void label_plan(Plan *plan, const Scene *scene, float view_distance) {
    const Settings *settings = &scene->settings;
    GString *label = g_string_new(NULL);
    for (const sheaf_object *medium = scene->view.media;
         medium < scene->view.media + scene->view.medium_count; medium++) {
        const char *how = sheaf_trait(medium, SHEAF_TRAIT_BIASED);
        if (how)
            g_string_append_printf(label, "; the medium \"%s\" is %s", medium->name, how);
    }
    plan->bias = label->len ? SHEAF_BIASED : plan->bias;
    g_string_prepend(label, bias_name(plan->bias));
    for (unsigned k = 0; k < plan->layers->len; k++)
        if (((const Layer *)plan->layers->pdata[k])->kernel)
            plan->radius =
                settings->radius > 0 ? settings->radius : survey_radius(&scene->view, view_distance);
    if (plan->radius > 0)
        g_string_append_printf(label, "; a kernel of radius %.3g", plan->radius);
    if (plan->radius > 0 && settings->shrink > 0)
        g_string_append_printf(label, " * pass^-%.3g", settings->shrink);
    if (settings->frozen)
        g_string_append_printf(label, "; a frozen batch of %u", settings->frozen);
    if (plan->grid)
        g_string_append_printf(label, "; one pass, with %u x %u rays a pixel", plan->grid, plan->grid);
    plan->label = g_string_free(label, false);
}

static bool has_members(const Plan *plan) {
    for (unsigned k = 0; k < plan->shares->len; k++)
        if (!g_array_index(plan->shares, Share, k).walker)
            return true;
    return false;
}

/* Gives an error the place of the setting that caused it, unless it already names a place. */
static Plan *blame(const Scene *scene, const cJSON *setting, const GError *cause, GError **error) {
    if (g_str_has_prefix(cause->message, scene->tree->file))
        refuse(error, "%s", cause->message);
    else
        tree_refuse(scene->tree, setting, error, "%s", cause->message);
    return NULL;
}

static const Staging *staging_of(const Plan *plan) {
    return (const Staging *)plan->transport;
}

static bool stage_scene(Plan *plan, const Scene *scene, Handover *handover, GError **error) {
    g_autofree char *folder = g_build_filename(module_home(), "host", NULL);
    plan->transport = module_load(folder, "transport.so", "sheaf_transport", error);
    plan->stage = plan->transport ? staging_of(plan)->stage_new(&scene->view, handover, error) : NULL;
    return plan->stage;
}

Plan *plan_make(Scene *scene, const Registry *registry, GError **error) {
    return plan_remake(scene, registry, &(Handover){0}, error);
}

Plan *plan_remake(Scene *scene, const Registry *registry, Handover *handover, GError **error) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){
        .layers = g_ptr_array_new(),
        .shares = g_array_new(false, false, sizeof(Share)),
        .bias = SHEAF_UNBIASED,
        .gaps = g_ptr_array_new_with_free_func(g_free),
        .candidates = g_ptr_array_new_with_free_func((GDestroyNotify)layer_free),
        .automata = g_ptr_array_new_with_free_func((GDestroyNotify)automaton_free),
        .owned = g_ptr_array_new_with_free_func(g_free),
    };
    const cJSON *root = scene->tree->root;
    const cJSON *strategies = cJSON_GetObjectItemCaseSensitive(root, "strategies");
    const cJSON *paths =
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(root, "render"), "paths");
    if (!stage_scene(plan, scene, handover, error))
        return NULL;
    Probe probe = staging_of(plan)->probe(plan->stage);
    scene->view.near_distance = survey_near_distance(&scene->view, probe.view_distance);
    scene->view.light_in_view = probe.rays > 0 ? (float)(probe.seen_in_fog / probe.rays) : 0;
    scene->view.outdoors = probe.open_sky >= 0.2F;
    scene->view.extent = probe.extent;
    g_autofree char *smothering = describe_smothering(scene, &probe);
    if (smothering) {
        tree_refuse(scene->tree, cJSON_GetObjectItemCaseSensitive(root, "lights"), error, "%s", smothering);
        return NULL;
    }
    g_autofree char *dispute = describe_dispute(scene, &probe);

    g_autoptr(GError) cause = NULL;
    Universe universe = {survey_events(&scene->view), scene->view.min_depth, scene->view.max_depth,
                         survey_fog_is_lit(&scene->view)};
    if (!pattern_compile(scene->settings.paths ? scene->settings.paths : "L .* E", &universe.filter, &cause))
        return blame(scene, paths, cause, error);
    g_autoptr(Sorter) sorter = sorter_new(scene, error);
    if (!sorter)
        return NULL;
    g_autoptr(GArray) bids =
        layers_parse(scene->settings.strategies, scene, registry, dispute, plan->candidates, &cause);
    if (!bids || !share_out(plan, &universe, sorter, bids, &cause) ||
        !explain(plan, bids, &universe, scene, registry, &cause))
        return blame(scene, strategies, cause, error);
    if (!plan->shares->len && plan->gaps->len) {
        refuse(&cause, "\"%s\" would render a black image; %s", scene->settings.strategies,
               (const char *)plan->gaps->pdata[0]);
        return blame(scene, strategies, cause, error);
    }
    if (scene->settings.frozen && !has_members(plan)) {
        refuse(&cause,
               "a frozen batch shows the primitives of members, and \"%s\" has none; `sheaf list` names them",
               plan->summary);
        return blame(scene, strategies, cause, error);
    }
    find_grid(plan, scene);
    label_plan(plan, scene, probe.view_distance);
    if (dispute)
        g_ptr_array_add(plan->gaps, g_steal_pointer(&dispute));
    if (!scene->view.light_count && !scene->view.backdrop_count)
        g_ptr_array_add(plan->gaps, g_strdup("the scene has no light, so the image is black"));
    return g_steal_pointer(&plan);
}

void plan_free(Plan *plan) {
    if (plan->stage)
        staging_of(plan)->stage_free(plan->stage);
    g_ptr_array_unref(plan->layers);
    g_array_unref(plan->shares);
    g_ptr_array_unref(plan->gaps);
    g_ptr_array_unref(plan->candidates);
    g_ptr_array_unref(plan->automata);
    g_ptr_array_unref(plan->owned);
    g_free(plan->label);
    g_free(plan->summary);
    g_free(plan->table);
    g_free(plan);
}
