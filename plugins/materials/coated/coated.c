/* coated-diffuse and coated-conductor: a matte or metal base under a clear coat, as in pbrt. Both sides are
 * alike.
 *     {"type": "coated-diffuse", "reflectance": [0.7, 0.1, 0.1], "alpha": 0.1}
 *     {"type": "coated-conductor", "metal_alpha": 0.2} */
#include "coated.h"

#include <sheaf/traits.h>
#include <stdlib.h>

static bool init(void *self, const sheaf_setup *setup) {
    Coated *coated = self;
    const float alpha = sheaf_map_most(&coated->alpha).x;
    const sheaf_pair gloss = gloss_widths(coated, alpha, sheaf_map_most(&coated->metal_alpha).x);
    coated->smooth_top = alpha < SHEAF_SMOOTH_ALPHA;
    coated->smooth_gloss = sheaf_max(gloss.x, gloss.y) < SHEAF_SMOOTH_ALPHA;
    return tabulate(coated) || setup->refuse(setup, "out of memory");
}

static bool init_metal(void *self, const sheaf_setup *setup) {
    ((Coated *)self)->metal = true;
    return init(self, setup);
}

static void destroy(void *self) {
    free(((Coated *)self)->slices);
}

static const void *trait(const void *self, const char *id) {
    const Coated *coated = self;
    const bool brushed = coated->alpha_ratio != 1 || (coated->metal && coated->metal_alpha_ratio != 1);
    return brushed && strcmp(id, SHEAF_TRAIT_TANGENT) == 0 ? self : NULL;
}

#define COAT_PARAMS                                                                                          \
    SHEAF_PARAM(Coated, eta, FLOAT, 1, 10, "the coat's index over that of the outside", 1.5),                \
        SHEAF_PARAM(Coated, alpha, FLOAT_MAP, 0, 10, "the coat's GGX roughness; smooth below 0.001", 0),     \
        SHEAF_PARAM(Coated, alpha_ratio, FLOAT, 1e-4, 1e4, "a factor on it across the tangent", 1),          \
        SHEAF_PARAM(Coated, thickness, FLOAT_MAP, 0, 1e6, "the coat's optical depth", 0.01),                 \
        SHEAF_PARAM(Coated, albedo, COLOR, 0, 1, "of what the coat stops, the share that it scatters", 0, 0, \
                    0),                                                                                      \
        SHEAF_PARAM(Coated, g, FLOAT, -0.999, 0.999, "the mean cosine of that scattering", 0),               \
        SHEAF_PARAM(Coated, bounces, INT, 1, 64, "how often light may meet the base", 5)

static const sheaf_param diffuse_params[] = {
    SHEAF_PARAM(Coated, reflectance, COLOR_MAP, 0, 1, "the share of light that the base returns", 0.5, 0.5,
                0.5),
    COAT_PARAMS,
    {0},
};

static const sheaf_param metal_params[] = {
    SHEAF_PARAM(Coated, metal_eta, COLOR, 0, 1e6, "the metal's index of refraction", 0.2004, 0.9240, 1.1022),
    SHEAF_PARAM(Coated, metal_k, COLOR, 0, 1e6, "that index's imaginary part", 3.9129, 2.4528, 2.1421),
    SHEAF_PARAM(Coated, metal_alpha, FLOAT_MAP, 0, 10, "the metal's GGX roughness", 0),
    SHEAF_PARAM(Coated, metal_alpha_ratio, FLOAT, 1e-4, 1e4, "a factor on it across the tangent", 1),
    SHEAF_PARAM(Coated, reflectance, COLOR_MAP, 0, 1, "a tint on the metal", 1, 1, 1),
    COAT_PARAMS,
    {0},
};

static const sheaf_plugin coated_diffuse = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "coated-diffuse",
    .help = "plastic or paint: a matte base under a clear coat",
    .params = diffuse_params,
    .instance_size = sizeof(Coated),
    .init = init,
    .destroy = destroy,
    .trait = trait,
    .table = &coated_material,
};

static const sheaf_plugin coated_conductor = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_MATERIAL,
    .name = "coated-conductor",
    .help = "a metal under a clear coat",
    .params = metal_params,
    .instance_size = sizeof(Coated),
    .init = init_metal,
    .destroy = destroy,
    .trait = trait,
    .table = &coated_material,
};

SHEAF_PLUGINS(&coated_diffuse, &coated_conductor);
