#include "cli/roster.h"

#include <math.h>

#include "plan/plan.h"
#include "registry/descriptor.h"

/* JSON must be UTF-8, which neither a plugin's text nor a path need be. */
static void add_text(cJSON *object, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    cJSON_AddItemToObject(object, key, valid ? cJSON_CreateString(valid) : cJSON_CreateNull());
}

static cJSON *append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static cJSON *bound(double value) {
    return isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull();
}

static cJSON *default_of(const sheaf_param *param) {
    if (param->type == SHEAF_PARAM_BOOL)
        return cJSON_CreateBool(param->fallback[0] != 0);
    switch (sheaf_param_numbers(param)) {
    case 1:
        return cJSON_CreateNumber(param->fallback[0]);
    case 0:
        return cJSON_CreateNull();
    default:
        return cJSON_CreateDoubleArray(param->fallback, 3);
    }
}

static void add_parameters(cJSON *entry, const sheaf_param *params) {
    cJSON *list = cJSON_AddArrayToObject(entry, "parameters");
    for (const sheaf_param *param = params; param && param->name; param++) {
        cJSON *item = append_object(list);
        bool ranged = param->type != SHEAF_PARAM_BOOL && sheaf_param_numbers(param);
        add_text(item, "name", param->name);
        add_text(item, "type", param_type_name(param->type));
        cJSON_AddItemToObject(item, "minimum", bound(ranged ? param->minimum : NAN));
        cJSON_AddItemToObject(item, "maximum", bound(ranged ? param->maximum : NAN));
        cJSON_AddItemToObject(item, "default", default_of(param));
        add_text(item, "help", param->help);
    }
}

static const char *shape_of(const sheaf_strategy *strategy) {
    if (strategy->preset)
        return "preset";
    return strategy->member ? "member" : "walker";
}

static void add_strategy(cJSON *entry, const sheaf_strategy *strategy, bool installed) {
    add_text(entry, "shape", shape_of(strategy));
    add_text(entry, "preset", strategy->preset);
    cJSON_AddBoolToObject(entry, "infinite_variance", strategy->infinite_variance);
    cJSON_AddBoolToObject(entry, "kernel", strategy->kernel);
    add_text(entry, "sweeps", strategy->sweeps);
    add_text(entry, "singular", strategy->singular);
    add_text(entry, "use", strategy->use);
    cJSON_AddBoolToObject(entry, "automatic", strategy->automatic && installed);
    cJSON *claims = cJSON_AddArrayToObject(entry, "claims");
    for (const sheaf_claim *claim = strategy->claims; claim && claim->pattern; claim++) {
        cJSON *item = append_object(claims);
        add_text(item, "pattern", claim->pattern);
        cJSON_AddNumberToObject(item, "quality", claim->quality);
        add_text(item, "help", claim->help);
    }
}

static void add_plugin(cJSON *entry, const Registered *registered) {
    const sheaf_plugin *plugin = registered->plugin;
    const sheaf_strategy *strategy = plugin->kind == SHEAF_STRATEGY ? plugin->table : NULL;
    add_text(entry, "name", plugin->name);
    add_text(entry, "kind", kind_name(plugin->kind));
    add_text(entry, "bias", strategy ? bias_name(strategy->bias) : NULL);
    cJSON *needs = cJSON_AddArrayToObject(entry, "needs");
    for (uint32_t need = 1; strategy && need_name(need); need <<= 1)
        if (strategy->needs & need)
            cJSON_AddItemToArray(needs, cJSON_CreateString(need_name(need)));
    add_text(entry, "help", plugin->help);
    add_text(entry, "file", registered->file);
    cJSON_AddBoolToObject(entry, "installed", registered->installed);
    add_parameters(entry, plugin->params);
    if (strategy)
        add_strategy(entry, strategy, registered->installed);
}

cJSON *roster_of(const Registry *registry) {
    cJSON *roster = cJSON_CreateArray();
    for (guint i = 0; i < registry->plugins->len; i++)
        add_plugin(append_object(roster), registry->plugins->pdata[i]);
    return roster;
}
