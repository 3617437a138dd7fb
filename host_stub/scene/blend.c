/* The material "mix": the weighted mean of two others. It is the host's, since no plugin can make instances.
 */
#include <sheaf/traits.h>

#include "scene/fields.h"

enum { DEEPEST_BLEND = 8 };

typedef struct {
    sheaf_object parts[2];
    sheaf_map amount; /* of the second */
    unsigned depth;
} Blend;

static const sheaf_material *table_of(const sheaf_object *part) {
    return part->plugin->table;
}

static void call_both(const Blend *blend, sheaf_scatter_call *const calls[2], sheaf_scatter *batch) {
    const uint32_t count = batch->count;
    SHEAF_ALIGNED float amount[SHEAF_BATCH];
    sheaf_vec3s value, densities;
    sheaf_map_floats(&blend->amount, count, &batch->uv, amount);
    calls[0](blend->parts[0].self, batch);
    SHEAF_LANES(i, count) {
        vec3_put(&value, i, vec3_scale(vec3_at(&batch->value, i), 1 - amount[i]));
        vec3_put(&densities, i, vec3_scale(vec3_of(batch->density[i], batch->reverse[i], 0), 1 - amount[i]));
    }
    calls[1](blend->parts[1].self, batch);
    SHEAF_LANES(i, count) {
        vec3_put(&batch->value, i, vec3_step(vec3_at(&value, i), vec3_at(&batch->value, i), amount[i]));
        batch->density[i] = densities.x[i] + amount[i] * batch->density[i];
        batch->reverse[i] = densities.y[i] + amount[i] * batch->reverse[i];
    }
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    const Blend *blend = self;
    call_both(
        blend,
        (sheaf_scatter_call *[]){table_of(&blend->parts[0])->evaluate, table_of(&blend->parts[1])->evaluate},
        batch);
}

static void diffuse(const void *self, sheaf_scatter *batch) {
    const Blend *blend = self;
    sheaf_scatter_call *calls[2];
    for (size_t k = 0; k < 2; k++)
        calls[k] = table_of(&blend->parts[k])->diffuse ? table_of(&blend->parts[k])->diffuse
                                                       : sheaf_evaluate_nothing;
    call_both(blend, calls, batch);
}

typedef struct SHEAF_ALIGNED {
    sheaf_vec3s onward, value;
    uint32_t lobe[SHEAF_BATCH];
} Drawn;

/* Each lane keeps what one of the parts drew, by chance. */
static void draw_either(const Blend *blend, sheaf_scatter *batch, Drawn *drawn) {
    SHEAF_ALIGNED float amount[SHEAF_BATCH] = {0}, choice[SHEAF_BATCH] = {0};
    sheaf_map_floats(&blend->amount, batch->count, &batch->uv, amount);
    SHEAF_LANES(i, batch->count) {
        const float u = choice[i] = batch->u[2][i];
        batch->u[2][i] =
            sheaf_min(u < amount[i] ? u / amount[i] : (u - amount[i]) / (1 - amount[i]), SHEAF_BELOW_ONE);
    }
    for (size_t k = 0; k < 2; k++) {
        table_of(&blend->parts[k])->sample(blend->parts[k].self, batch);
        for (size_t i = 0; i < batch->count; i++) {
            if (k && choice[i] >= amount[i])
                continue;
            vec3_put(&drawn->onward, i, vec3_at(&batch->onward, i));
            vec3_put(&drawn->value, i, vec3_at(&batch->value, i));
            drawn->lobe[i] = batch->lobe[i];
        }
    }
    SHEAF_LANES(i, batch->count)
        batch->u[2][i] = choice[i];
}

static void sample(const void *self, sheaf_scatter *batch) {
    Drawn drawn = {0};
    draw_either(self, batch, &drawn);
    batch->onward = drawn.onward;
    evaluate(self, batch);
    SHEAF_LANES(i, batch->count) {
        const bool rough = (drawn.lobe[i] == SHEAF_LOBE_ROUGH) & (batch->density[i] > 0);
        const bool specular = drawn.lobe[i] == SHEAF_LOBE_SPECULAR;
        const sheaf_scattered both = {.value = vec3_scale(vec3_at(&batch->value, i), 1 / batch->density[i]),
                                      .density = batch->density[i],
                                      .reverse = batch->reverse[i]};
        sheaf_scattered out = sheaf_scattered_if(rough, both);
        out.value = vec3_choose(specular, vec3_at(&drawn.value, i), out.value);
        sheaf_scattered_put(batch, i, out);
        batch->lobe[i] = rough | specular ? drawn.lobe[i] : 0;
    }
}

static uint32_t lobes(const void *self) {
    const sheaf_object *parts = ((const Blend *)self)->parts;
    return table_of(&parts[0])->lobes(parts[0].self) | table_of(&parts[1])->lobes(parts[1].self);
}

/* It needs whatever its parts need to know of a hit, and claims nothing else. */
static const void *trait(const void *self, const char *id) {
    const sheaf_object *parts = ((const Blend *)self)->parts;
    if (!g_str_equal(id, SHEAF_TRAIT_TANGENT) && !g_str_equal(id, SHEAF_TRAIT_THICKNESS))
        return NULL;
    const void *first = sheaf_trait(&parts[0], id);
    return first ? first : sheaf_trait(&parts[1], id);
}

static const sheaf_plugin blend_plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = BLEND_TYPE,
    .trait = trait,
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, evaluate, sample, diffuse},
};

static void check_part(Builder *builder, const cJSON *node, const Definition *part) {
    if (part->normal_map || part->coverage)
        fault(builder, node, "a part of a mix takes no \"normal\" or \"opacity\"; give them to the mix");
    if (part->glow || part->interior || only_bounds_media(&part->object))
        fault(builder, node, "a part of a mix cannot glow, fill its shape with a medium, or only bound one");
}

sheaf_object read_blend(Builder *builder, const cJSON *object) {
    static const sheaf_param amount = {"amount", SHEAF_PARAM_FLOAT_MAP, .maximum = 1, .fallback = {0.5}};
    if (builder->error)
        return (sheaf_object){0};
    allow_keys(builder, object, "mix material",
               NAMES("type", "materials", "amount", "normal", "opacity", "cutoff"));
    const cJSON *node = read_items(builder, object, "materials");
    if (!node || !node->next || node->next->next)
        fault(builder, object, "a mix needs \"materials\": a list of two");
    Blend *blend = keep(builder, g_new0(Blend, 1));
    unsigned textured = 0;
    for (size_t k = 0; k < 2 && node && !builder->error; k++, node = node->next) {
        const Definition *part = read_definition(builder, node, SHEAF_MATERIAL);
        if (!part)
            break;
        check_part(builder, node, part);
        blend->parts[k] = part->object;
        textured |= part->textured;
        if (part->object.plugin == &blend_plugin)
            blend->depth = MAX(blend->depth, ((const Blend *)part->object.self)->depth + 1);
    }
    if (blend->depth == DEEPEST_BLEND)
        fault(builder, object, "mixes nest more than %d deep", DEEPEST_BLEND);
    builder->textured = textured;
    blend->amount = read_map(builder, object, &amount);
    return (sheaf_object){&blend_plugin, blend, blend_plugin.name};
}
