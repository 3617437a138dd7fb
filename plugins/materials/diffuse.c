/* diffuse: a matte surface, which looks equally bright from every direction. Both sides are alike.
 *     {"type": "diffuse", "reflectance": [0.7, 0.2, 0.2]} */
#include <sheaf/maths/lambert.h>
#include <sheaf/traits.h>
#include <string.h>

struct diffuse {
    sheaf_map reflectance;
};

static uint32_t lobes(const void *self) {
    const struct diffuse *diffuse = self;
    return vec3_is_zero(sheaf_map_most(&diffuse->reflectance)) ? 0 : SHEAF_LOBE_ROUGH;
}

SHEAF_EVALUATE(evaluate_plain, sheaf_vec3, sheaf_lambert_evaluate)
SHEAF_SAMPLE(sample_plain, sheaf_vec3, sheaf_lambert_sample)

static void paint(const sheaf_texture *texture, sheaf_scatter *batch) {
    sheaf_vec3s colours;
    texture->look_up(texture, batch->count, &batch->uv, &colours);
    SHEAF_LANES(i, batch->count)
        vec3_put(&batch->value, i, vec3_mul(vec3_at(&batch->value, i), vec3_at(&colours, i)));
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    const struct diffuse *diffuse = self;
    evaluate_plain(&diffuse->reflectance.constant, batch);
    if (diffuse->reflectance.texture)
        paint(diffuse->reflectance.texture, batch);
}

static void sample(const void *self, sheaf_scatter *batch) {
    const struct diffuse *diffuse = self;
    sample_plain(&diffuse->reflectance.constant, batch);
    if (diffuse->reflectance.texture)
        paint(diffuse->reflectance.texture, batch);
}

static const void *trait(const void *self, const char *id) {
    const sheaf_map *reflectance = &((const struct diffuse *)self)->reflectance;
    if (strcmp(id, SHEAF_TRAIT_LAMBERT) == 0)
        return reflectance->texture ? NULL : &reflectance->constant;
    return strcmp(id, SHEAF_TRAIT_MATTE) == 0 ? self : NULL;
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct diffuse, reflectance, COLOR_MAP, 0, 1, "the share of light that it returns", 0.5, 0.5,
                0.5),
    {0},
};

static const sheaf_plugin diffuse = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "diffuse",
    .help = "a matte surface",
    .params = params,
    .instance_size = sizeof(struct diffuse),
    .trait = trait,
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, evaluate, sample, .diffuse = evaluate},
};

SHEAF_PLUGINS(&diffuse);
