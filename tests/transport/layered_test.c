/* OpenPBR in whole scenes: the strategies agree, and the media and lights that it implies are there. */
#include "transport/scenes.h"

#define PBR(keys) "{'type': 'openpbr', " keys "}"
#define LAMP_ROOM VIEW "shapes=[" SPHERE("0, -1, 0", 1.3, "'it'") "," FLOOR(-2.5) "," PANEL "];"
/* The eye looks straight at the ball "it", within a sphere that glows with a radiance of 1. */
#define FURNACE                                                                                  \
    "camera={'from': [0, 0, -3], 'to': [0, 0, 0], 'fov': 0.01}; film={'width': 8, 'height': 8};" \
    "shapes=[" SPHERE("0, 0, 0", 1, "'it'") "," SPHERE(                                          \
        "0, 0, 0", 5, BLACK) "]; strategies=path;"                                               \
                             "shapes.1.flip=true; shapes.1.light={'type': 'area'};"

static void strategies_agree(void **state) {
    (void)state;
    static const char *const materials[] = {
        PBR("'base_color': [0.8, 0.4, 0.2], 'base_metalness': 0.4, 'base_diffuse_roughness': 0.7, "
            "'specular_roughness': 0.5, 'specular_roughness_anisotropy': 0.6, 'coat_weight': 1, "
            "'fuzz_weight': 0.5, 'emission_luminance': 0.02"),
        PBR("'transmission_weight': 0.9, 'specular_roughness': 0.8, 'transmission_depth': 2, "
            "'transmission_color': [0.5, 0.7, 0.9], 'emission_luminance': 0.02"),
    };
    for (size_t k = 0; k < G_N_ELEMENTS(materials); k++) {
        Estimate naive = estimate(24, LAMP_ROOM "materials.it=%s; strategies=naive;", materials[k]);
        for (const char *const *plan = (const char *const[]){"path", "splat, path", "auto", NULL}; *plan;
             plan++)
            expect_same(estimate(12, LAMP_ROOM "materials.it=%s; strategies=%s;", materials[k], *plan), naive,
                        0.02, "%s on material %zu", *plan, k);
    }
}

static void the_medium_inside_has_its_colour(void **state) {
    (void)state;
    expect_mean(
        estimate(2, FURNACE "materials.it=" PBR("'transmission_weight': 1, 'specular_weight': 0, "
                                                "'transmission_depth': 4, 'transmission_color': 0.36") ";"),
        0.6, 0.003, "half the depth");
    /* The surface reflects 0.04, and the colour is the share of the rest that returns. */
    expect_mean(estimate(16, FURNACE "materials.it=" PBR(
                                 "'subsurface_weight': 1, 'subsurface_color': 0.25, "
                                 "'specular_roughness': 0, 'subsurface_radius_scale': 0.002") ";"),
                0.04 + 0.96 * 0.25, 0.02, "subsurface");
}

static void emission_is_tinted_by_the_coat(void **state) {
    (void)state;
    expect_mean(
        estimate(
            2,
            FURNACE "shapes.1.light.radiance=0; materials.it=" PBR(
                "'emission_luminance': 3, 'emission_color': 2, 'coat_weight': 0.5, 'coat_color': 0.5") ";"),
        4.5, 0.001, "emission");
    expect_mean(estimate(2, FURNACE "materials.it={'type': 'unlit', 'color': 0.25}; shapes.0.flip=true;"),
                0.25, 0.001, "unlit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        statistical_test(strategies_agree),
        statistical_test(the_medium_inside_has_its_colour),
        statistical_test(emission_is_tinted_by_the_coat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
