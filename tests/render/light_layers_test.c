#include <math.h>

#include "developed.h"

/* Glass, a glossy floor, a lamp in view, and a ball of fog round it all, under a sky. */
#define EVERYTHING                                                                                   \
    TINTED_FOG VIEW POINT_LIGHT                                                                      \
        "lights.1={'type': 'environment', 'radiance': 0.02}; camera.fov=90;"                         \
        "shapes=[" BALL "," FLOOR(-2.5) "," PANEL "," SPHERE(                                        \
            "0, 0, 0", 9,                                                                            \
            INTERFACE) "];"                                                                          \
                       "shapes.1.material.type=openpbr; shapes.3.inside=fog; shapes.3.outside=null;" \
                       "film.aovs=['all']; film.exposure=2;"

/* The eye sees only a flat floor, which two lights and a matte wall light. */
#define GLOSSY_FLOOR                                                                                        \
    "camera={'from': [0, 0, -2], 'to': [0, -2.5, 0], 'fov': 30}; film={'width': 8, 'height': 8};"           \
    "lights=[{'type': 'point', 'position': [-1, -1, 0], 'intensity': 1}]; render.max_depth=2;"              \
    "shapes=[" FLOOR(-2.5) "," PANEL                                                                        \
                           ", {'type': 'quad', 'corner': [-5, -2.5, 2], 'u': [10, 0, 0], 'v': [0, 5, 0]}];" \
                           "shapes.0.material={'type': 'openpbr', 'base_color': [0.6, 0.3, 0.1], "          \
                           "'specular_roughness': 0.6, 'specular_ior': 2.5};"                               \
                           "shapes.1.corner.1=0.5; render.adaptive=false; render.radius=0.3;"

static const char *const LAYERS[] = {"emission",        "background",       "diffuse_direct",
                                     "specular_direct", "diffuse_indirect", "specular_indirect",
                                     "volume",          "caustics"};

static const float *colour_of(const Image *image, const char *layer, size_t colour) {
    g_autofree char *name = g_strdup_printf("%s.%c", layer, "RGB"[colour]);
    assert_non_null(image_channel(image, name));
    return image_channel(image, name);
}

static double mean_of(const Image *image, const char *layer) {
    double sum = 0;
    for (size_t colour = 0; colour < 3; colour++)
        for (size_t k = 0; k < (size_t)image->width * image->height; k++)
            sum += colour_of(image, layer, colour)[k];
    return sum / 3 / image->width / image->height;
}

static void assert_layers_sum(const Image *image) {
    for (size_t colour = 0; colour < 3; colour++) {
        for (size_t k = 0; k < (size_t)image->width * image->height; k++) {
            double sum = 0;
            double size = 0;
            for (size_t layer = 0; layer < G_N_ELEMENTS(LAYERS); layer++) {
                sum += colour_of(image, LAYERS[layer], colour)[k];
                size += fabsf(colour_of(image, LAYERS[layer], colour)[k]);
            }
            assert_near(sum, image->pixels[3 * k + colour], 1e-6 * size);
        }
    }
}

static void the_layers_sum_to_the_image_under_any_plan(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"auto",
                                        "path+splat",
                                        "naive",
                                        "ball-caustic,path",
                                        "surface-sheet,auto",
                                        "surface-photon-map,auto",
                                        "residual,auto"};
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++) {
        g_autoptr(Setup) setup = setup_new(EVERYTHING "strategies=%s", plans[k]);
        g_autoptr(Image) image = developed(setup, 1, 2, 3);
        assert_layers_sum(image);
        for (size_t layer = 0; layer < G_N_ELEMENTS(LAYERS) && k == 0; layer++)
            assert_true(mean_of(image, LAYERS[layer]) > 0);
    }
    g_autoptr(Image) cleared = rendered(1, VIEW POINT_LIGHT "film.aovs=all; film.background=[1, 2, 3, 0];");
    assert_layers_sum(cleared);
    assert_near(mean_of(cleared, "background"), 2, 1e-6);
}

static bool stop_late(double done, G_GNUC_UNUSED void *data) {
    return done < 0.7;
}

static void an_abandoned_pass_leaves_no_trace(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup = setup_new(EVERYTHING);
    g_autoptr(Render) render = setup_start(setup, 1, 1);
    while (render_passes(render) < 3) {
        assert_false(render_pass(render, stop_late, NULL));
        render_pass(render, NULL, NULL);
    }
    g_autoptr(Image) disturbed = render_develop(render);
    g_autoptr(Image) plain = developed(setup, 1, 3, 3);
    g_autoptr(GBytes) first = image_encode(disturbed, "a.exr", NULL);
    g_autoptr(GBytes) second = image_encode(plain, "a.exr", NULL);
    assert_true(g_bytes_equal(first, second));
}

static void estimate_layers(const Setup *setup, unsigned passes, const char *const *layers, Estimate *found) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Image) image = developed(setup, seed, 1, MAX(passes / THRIFT, 1));
        for (size_t k = 0; layers[k]; k++)
            found[k].mean[0][seed] = mean_of(image, layers[k]);
    }
}

/* With a black base, the floor's specular lobe is all that is left of it. */
static void specular_layers_are_what_a_black_base_leaves(G_GNUC_UNUSED void **state) {
    static const char *const layers[] = {"specular_direct", "specular_indirect", NULL};
    static const struct {
        const char *plan;
        unsigned passes;
    } cases[] = {
        {"path", 16},        {"splat", 128}, {"path+splat", 16}, {"naive", 16}, {"surface-photon-map", 128},
        {"residual,path", 4}};
    const char *const black = GLOSSY_FLOOR "shapes.0.material.base_color=0; strategies=path; render.paths=";
    const Estimate references[] = {estimate(32, "%sLDE", black), estimate(32, "%sLDDE", black)};
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Setup) setup = setup_new(
            GLOSSY_FLOOR "film.aovs=specular_direct,specular_indirect; strategies=%s", cases[k].plan);
        Estimate found[2] = {0};
        estimate_layers(setup, cases[k].passes, layers, found);
        for (size_t n = 0; n < 2; n++)
            expect_same_energy(found[n], references[n], 0.04, "%s, %s", cases[k].plan, layers[n]);
    }
}

static void a_class_is_what_it_renders_alone(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup =
        setup_new(EVERYTHING "film.aovs=['lens = L T T [DV] E', 'lamp=A .* E', 'volume'];"
                             "film.width=8; film.height=8; render.max_depth=3; render.adaptive=false");
    static const char *const layers[] = {"lens", "lamp", "volume", NULL};
    static const char *const patterns[] = {"L T T [DV] E", "A .* E", "L V E | L .* [DV] .* V E"};
    Estimate found[3] = {0};
    estimate_layers(setup, 16, layers, found);
    for (size_t k = 0; k < 3; k++)
        expect_same_energy(
            found[k],
            estimate(16,
                     EVERYTHING
                     "film={'width': 8, 'height': 8, 'exposure': 2}; render.max_depth=3; render.paths=%s",
                     patterns[k]),
            0.08, "%s", layers[k]);
}

#define STRANGER "render a.json --spp 1 --plugins . --strategy speckle --aov all "

static void a_strangers_strategy_has_layers_and_mistakes_are_named(G_GNUC_UNUSED void **state) {
    copy_file(BUILD_DIR "/test_plugins/speckle.so", "speckle.so");
    put_file(
        "a.json",
        "{\"version\": 1, \"film\": {\"width\": 8, \"height\": 8}, \"lights\": [{\"type\": \"point\"}],\n"
        "\"shapes\": [{\"type\": \"sphere\", \"material\": {\"type\": \"diffuse\"}}]}");
    g_autoptr(Process) matte = sheaf(STRANGER "--aov 'mine=diffuse: L D E'");
    assert_null(strstr(matte->err->str, "does not tell"));
    g_autoptr(Image) image = image_read_layers("a.exr", NULL);
    assert_layers_sum(image);
    assert_true(mean_of(image, "mine") > 0.5 && mean_of(image, "mine") == mean_of(image, "diffuse_direct"));
    g_autoptr(Process) mixed = sheaf(STRANGER "--set shapes.0.material.type=openpbr");
    assert_contains(mixed->err->str, "\"speckle\" does not tell diffuse light from the rest");

    assert_refuses("render a.json --aov 'x=L Q E'", "--aov: the AOV \"x\": ");
    assert_refuses("render a.json --aov 'a.b=L E'", "an AOV's name is a letter");
    assert_refuses("render a.json --aov 'volume=L E'", "already an AOV named \"volume\"");
    assert_refuses("render a.json --aov x=LE,x=LDE", "already an AOV named \"x\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layers_sum_to_the_image_under_any_plan),
        cmocka_unit_test(an_abandoned_pass_leaves_no_trace),
        statistical_test(specular_layers_are_what_a_black_base_leaves),
        statistical_test(a_class_is_what_it_renders_alone),
        scratch_test(a_strangers_strategy_has_layers_and_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
