/* translucent: a sheet, such as a leaf or a lampshade, that is matte on both sides and passes light
 * diffusely.
 *     {"type": "translucent", "reflectance": [0.1, 0.3, 0.05], "transmittance": [0.2, 0.4, 0]}
 *
 * Where the two add up to more than 1, both are scaled down. */
#include <sheaf/material.h>
#include <sheaf/maths/sampling.h>

struct translucent {
    sheaf_map reflectance, transmittance;
};

static uint32_t lobes(const void *self) {
    const struct translucent *sheet = self;
    return vec3_is_zero(vec3_add(sheaf_map_most(&sheet->reflectance), sheaf_map_most(&sheet->transmittance)))
               ? 0
               : SHEAF_LOBE_ROUGH;
}

SHEAF_INLINE void scatter(const struct translucent *sheet, sheaf_scatter *batch, bool drawn) {
    const uint32_t count = batch->count;
    sheaf_vec3s reflectances, transmittances;
    sheaf_map_colors(&sheet->reflectance, count, &batch->uv, &reflectances);
    sheaf_map_colors(&sheet->transmittance, count, &batch->uv, &transmittances);
    SHEAF_LANES(i, count) {
        const sheaf_vertex vertex = sheaf_vertex_at(batch, i, false);
        const sheaf_vec3 sum =
            vec3_max(vec3_add(vec3_at(&reflectances, i), vec3_at(&transmittances, i)), vec3_all(1));
        const sheaf_vec3 fit = {1 / sum.x, 1 / sum.y, 1 / sum.z};
        const sheaf_vec3 reflected = vec3_mul(vec3_at(&reflectances, i), fit),
                         passed = vec3_mul(vec3_at(&transmittances, i), fit);
        const float total = vec3_sum(reflected) + vec3_sum(passed);
        const sheaf_vec3 normal = sheaf_facing(vertex);
        if (drawn) {
            const float side = batch->u[2][i] * total < vec3_sum(reflected) ? 1.0F : -1.0F;
            vec3_put(&batch->onward, i,
                     sheaf_cosine_weighted(vec3_scale(normal, side), batch->u[0][i], batch->u[1][i]));
        }
        const float cosine = vec3_dot(normal, vec3_at(&batch->onward, i));
        const sheaf_vec3 colour = vec3_choose(cosine > 0, reflected, passed);
        const float chance = sheaf_ratio(vec3_sum(colour), total);
        sheaf_scattered out = {
            .value = vec3_scale(colour, drawn ? 1 / chance : fabsf(cosine) * (1 / SHEAF_PI_F)),
            .density = chance * fabsf(cosine) * (1 / SHEAF_PI_F),
            .reverse = chance * fabsf(vec3_dot(normal, vertex.back)) * (1 / SHEAF_PI_F),
            .lobe = SHEAF_LOBE_ROUGH,
        };
        out = sheaf_scattered_if(out.density > 0, out);
        sheaf_scattered_put(batch, i, out);
        if (drawn)
            batch->lobe[i] = out.lobe;
    }
}

static void evaluate(const void *self, sheaf_scatter *batch) {
    scatter(self, batch, false);
}

static void sample(const void *self, sheaf_scatter *batch) {
    scatter(self, batch, true);
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct translucent, reflectance, COLOR_MAP, 0, 1, "the share that it returns", 0.25, 0.25,
                0.25),
    SHEAF_PARAM(struct translucent, transmittance, COLOR_MAP, 0, 1, "the share that it passes", 0.25, 0.25,
                0.25),
    {0},
};

static const sheaf_plugin translucent = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "translucent",
    .help = "a matte sheet that also passes light diffusely",
    .params = params,
    .instance_size = sizeof(struct translucent),
    .table = &(const sheaf_material){sizeof(sheaf_material), lobes, evaluate, sample, .diffuse = evaluate},
};

SHEAF_PLUGINS(&translucent);
