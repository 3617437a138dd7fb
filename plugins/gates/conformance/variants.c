#include "variants.h"

static const double VAST = 1e6; /* in place of an infinite bound */

static double value_of(const sheaf_param *param, size_t component, Setting setting, Dice *dice) {
    double usual = param->fallback[component];
    double span = fmax(fabs(usual) / 2, 0.8);
    double low = fmax(param->minimum, usual - span);
    double high = fmin(param->maximum, usual + span);
    double values[] = {usual, low + (high - low) * (0.1 + 0.8 * roll(dice)),
                       isinf(param->minimum) ? -VAST : param->minimum,
                       isinf(param->maximum) ? VAST : param->maximum};
    return param->type <= SHEAF_PARAM_INT ? round(values[setting]) : values[setting];
}

/* A few voxels round the origin, in which some values are 0. */
static void append_voxels(Text *text, Setting setting, bool coloured, Dice *dice) {
    append(text, "{'size':[3,2,2],'low':[-2,-1.5,-1.5],'high':[2,1.5,1.5],'fade':%s,'values':[",
           coloured ? "true" : "false");
    for (int k = 0; k < (coloured ? 36 : 12); k++)
        append(text, "%s%.2g", k ? "," : "",
               setting == LEAST ? 0 : fmax(3 * roll(dice) - 0.5, 0) * (setting == MOST ? VAST : 1));
    append(text, "]}");
}

Text parameters_of(const sheaf_plugin *subject, Setting (*setting)(size_t param, uint32_t key), uint32_t key,
                   Dice *dice) {
    Text text = {"{"};
    for (const sheaf_param *param = subject->params; param && param->name; param++) {
        Setting chosen = setting((size_t)(param - subject->params), key);
        if (chosen == DEFAULT || !(sheaf_param_numbers(param) || param->type == SHEAF_PARAM_VOXELS))
            continue;
        int digits = chosen == MODERATE && param->maximum - param->minimum > 0.5 ? 3 : 15;
        double first = value_of(param, 0, chosen, dice);
        append(&text, "%s'%s':", text.at[1] ? "," : "", param->name);
        if (param->type == SHEAF_PARAM_VOXELS) {
            append_voxels(&text, chosen, roll(dice) < 0.25F, dice);
        } else if (param->type == SHEAF_PARAM_BOOL) {
            append(&text, chosen == MOST || (chosen == MODERATE && key % 2) ? "true" : "false");
        } else if (sheaf_param_numbers(param) == 1) {
            append(&text, "%.*g", digits, first);
        } else {
            double second = value_of(param, 1, chosen, dice);
            append(&text, "[%.*g,%.*g,%.*g]", digits, first, digits, second, digits,
                   value_of(param, 2, chosen, dice));
        }
    }
    append(&text, "}");
    return text;
}

bool instance_make(sheaf_trial *trial, const char *parameters, bool round, Instance *instance) {
    static const char *const shapes[] = {
        [ON_QUAD] = "{\"type\": \"quad\", \"corner\": [1, 2, 3], \"u\": [2, 0, 0], \"v\": [0, 3, 0]}",
        [ON_SPHERE] = "{\"type\": \"sphere\", \"center\": [1, 2, 3], \"radius\": 2}",
    };
    const Carrier order[] = {NO_SHAPE, round ? ON_SPHERE : ON_QUAD, round ? ON_QUAD : ON_SPHERE};
    for (size_t k = 0; k < COUNT(order); k++) {
        const sheaf_object *object = trial->make(trial, parameters, shapes[order[k]]);
        if (object) {
            *instance = (Instance){object->plugin, object->self, order[k], {sheaf_hash(trial->seed)}};
            return true;
        }
    }
    return false;
}

/* The key is the variant, plus VARIANTS times the number of parameters to vary. */
static Setting moderate(size_t param, uint32_t key) {
    return key % VARIANTS && param < key / VARIANTS ? MODERATE : DEFAULT;
}

/* Parameters may exclude each other, so after a refusal ever fewer of them are varied. */
static bool make_variant(sheaf_trial *trial, const sheaf_plugin *subject, uint32_t variant, Text *parameters,
                         Instance *instance) {
    uint32_t varied = 0;
    while (!trial->tuned && subject->params && subject->params[varied].name)
        varied++;
    for (;; varied--) {
        *parameters = parameters_of(subject, moderate, varied * VARIANTS + variant, &(Dice){variant});
        bool made = instance_make(trial, parameters->at, variant >= VARIANTS / 2, instance);
        if (made || varied <= 1)
            return made;
    }
}

sheaf_verdict on_variants(sheaf_trial *trial, const sheaf_plugin *subject, Inspect *inspect) {
    sheaf_verdict whole = {SHEAF_SKIP};
    for (uint32_t variant = 0; variant < (trial->tuned && subject->kind != SHEAF_LIGHT ? 1 : VARIANTS);
         variant++) {
        Text parameters;
        Instance instance;
        bool made = make_variant(trial, subject, variant, &parameters, &instance);
        if (made && trial->tuned && variant && (!instance.carrier || variant != VARIANTS / 2))
            continue;
        instance.dice.stream = sheaf_branch(sheaf_hash(trial->seed), variant);
        sheaf_verdict verdict = made ? inspect(trial, &instance) : SKIPPED("%s", trial->error);
        if (verdict.outcome == SHEAF_FAIL)
            return parameters.at[2] ? FAILED("%s, with %s", verdict.cause, parameters.at) : verdict;
        if (verdict.outcome != SHEAF_SKIP || whole.outcome == SHEAF_SKIP)
            whole = verdict;
    }
    return whole;
}

void scatter(const Instance *instance, sheaf_scatter *batch, bool draw) {
    const sheaf_medium *medium = instance->plugin->table;
    const sheaf_material *material = instance->plugin->table;
    if (instance->plugin->kind == SHEAF_MEDIUM)
        (draw ? medium->sample : medium->evaluate)(instance->self, batch);
    else
        (draw ? material->sample : material->evaluate)(instance->self, batch);
}

uint32_t lobes_of(const Instance *instance) {
    const sheaf_material *material = instance->plugin->table;
    return instance->plugin->kind == SHEAF_MEDIUM ? SHEAF_LOBE_ROUGH : material->lobes(instance->self);
}

void arrive(sheaf_scatter *batch, size_t incidence, bool from_light) {
    static const float cosines[INCIDENCES] = {0.95F, 0.5F, 0.08F, -0.7F};
    sheaf_vec3 normal = vec3_of(2 / 7.0F, -3 / 7.0F, 6 / 7.0F);
    float cosine = cosines[incidence];
    *batch = (sheaf_scatter){SHEAF_BATCH, from_light};
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        vec3_put(&batch->normal, i, normal);
        vec3_put(&batch->tangent, i, sheaf_frame_about(normal).u);
        vec3_put(&batch->plane, i, normal);
        vec3_put(&batch->back, i, sheaf_around(normal, cosine, sqrtf(1 - cosine * cosine), 0.1F));
    }
}
