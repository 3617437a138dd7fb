/* @NAME@: cloth like velvet, with one colour face on and another at grazing angles.
 *     {"type": "@NAME@", "base": [0.2, 0.01, 0.03], "sheen": [1, 0.5, 0.6]}
 *
 * It is a matte surface whose colour moves from `base` to `sheen` by (1 - cos(in) cos(out))^4. That is the
 * same both ways, and no colour exceeds 1, so it is reciprocal and gains no energy.
 *
 * A material evaluates a given direction and samples one. This is the scalar form of sheaf/material.h. */
#include <sheaf/material.h>
#include <sheaf/maths/sampling.h>

struct velvet {
    sheaf_vec3 base, sheen;
};

static uint32_t lobes(const void *self) {
    (void)self;
    return SHEAF_LOBE_ROUGH;
}

/* The value is f cos. Directions are drawn by their cosine. */
SHEAF_INLINE sheaf_scattered evaluate_one(const struct velvet *velvet, sheaf_vertex vertex,
                                          sheaf_vec3 onward) {
    sheaf_vec3 normal = sheaf_facing(vertex);
    float from = vec3_dot(normal, vertex.back);
    float to = vec3_dot(normal, onward);
    float grazing = (1 - from * to) * (1 - from * to);
    sheaf_vec3 colour = vec3_blend(velvet->base, 1 - grazing * grazing, velvet->sheen, grazing * grazing);
    sheaf_scattered out = {onward, vec3_scale(colour, to / SHEAF_PI_F), .density = to / SHEAF_PI_F,
                           .reverse = from / SHEAF_PI_F, .lobe = SHEAF_LOBE_ROUGH};
    return sheaf_scattered_if(to > 0, out);
}

/* Here the value is over the density. */
SHEAF_INLINE sheaf_scattered sample_one(const struct velvet *velvet, sheaf_vertex vertex, sheaf_vec3 u) {
    sheaf_scattered out = evaluate_one(velvet, vertex, sheaf_cosine_weighted(sheaf_facing(vertex), u.x, u.y));
    out.value = vec3_scale(out.value, sheaf_ratio(1, out.density));
    return out;
}

SHEAF_EVALUATE(evaluate, struct velvet, evaluate_one)
SHEAF_SAMPLE(sample, struct velvet, sample_one)

static const sheaf_param params[] = {
    SHEAF_PARAM(struct velvet, base, COLOR, 0, 1, "the colour face on", 0.2, 0.01, 0.03),
    SHEAF_PARAM(struct velvet, sheen, COLOR, 0, 1, "the colour at grazing angles", 1, 0.5, 0.6),
    {0},
};

static const sheaf_plugin plugin = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "@NAME@",
    .help = "cloth with a sheen at grazing angles",
    .params = params,
    .instance_size = sizeof(struct velvet),
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, evaluate, sample, .diffuse = evaluate},
};

SHEAF_PLUGINS(&plugin);
