/* diffuse: a matte surface, which looks equally bright from every direction. Both sides are alike.
 *     {"type": "diffuse", "reflectance": [0.7, 0.2, 0.2]} */
#include <sheaf/material.h>
#include <sheaf/maths/sampling.h>
#include <sheaf/traits.h>

struct diffuse {
    sheaf_map reflectance;
};

static uint32_t lobes(const void *self) {
    const struct diffuse *diffuse = self;
    return vec3_is_zero(sheaf_map_most(&diffuse->reflectance)) ? 0 : SHEAF_LOBE_ROUGH;
}

/* Directions are drawn by their cosine, so the value over the density is the reflectance. */
SHEAF_INLINE sheaf_scattered bounce(const sheaf_vec3 *reflectance, sheaf_vertex vertex, sheaf_vec3 onward) {
    sheaf_vec3 normal = sheaf_facing(vertex);
    sheaf_scattered out = {
        .onward = onward,
        .value = *reflectance,
        .density = vec3_dot(normal, onward) * (1 / SHEAF_PI_F),
        .reverse = vec3_dot(normal, vertex.back) * (1 / SHEAF_PI_F),
        .lobe = SHEAF_LOBE_ROUGH,
    };
    return sheaf_scattered_if(sheaf_min(out.density, vec3_sum(out.value)) > 0, out);
}

SHEAF_INLINE sheaf_scattered evaluate_one(const sheaf_vec3 *reflectance, sheaf_vertex vertex,
                                          sheaf_vec3 onward) {
    sheaf_scattered out = bounce(reflectance, vertex, onward);
    out.value = vec3_scale(out.value, out.density);
    return out;
}

SHEAF_INLINE sheaf_scattered sample_one(const sheaf_vec3 *reflectance, sheaf_vertex vertex, sheaf_vec3 u) {
    return bounce(reflectance, vertex, sheaf_cosine_weighted(sheaf_facing(vertex), u.x, u.y));
}

SHEAF_EVALUATE(evaluate_plain, sheaf_vec3, evaluate_one)
SHEAF_SAMPLE(sample_plain, sheaf_vec3, sample_one)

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
