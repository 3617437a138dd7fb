#include <math.h>

#include "developed.h"

/* A wall at z = 1, which fills the left half of the image, with its outside turned away. */
#define WALL                                                                                                 \
    "camera={'from': [10, 0, 5], 'to': [10, 0, 0], 'fov': 60}; film={'width': 8, 'height': 4};"              \
    "film.filter.type=box; lights=[{'type': 'point', 'position': [10, 0, 4]}];"                              \
    "shapes=[{'type': 'quad', 'corner': [0, -5, 1], 'u': [0, 10, 0], 'v': [10, 0, 0], 'material': {'type': " \
    "'diffuse', 'reflectance': [0.25, 0.5, 0.75]}}];"
#define LIT_ROOM BALL_ROOM "shapes.1.material={'type': 'openpbr'};"

enum { ON_WALL = 1, IN_VOID = 6 }; /* pixels */

static void guides_describe_the_first_surface(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *channel;
        float value;
    } expected[] = {{"A", 1},
                    {"Z", 4},
                    {"albedo.R", 0.25F},
                    {"albedo.B", 0.75F},
                    {"normal.Z", 1},
                    {"normal.X", 0},
                    {"facing.R", 1},
                    {"geometric_normal.Z", -1},
                    {"facing.G", 0},
                    {"invalid.Y", 0},
                    {"diffuse_albedo.G", 0.5F},
                    {"id.shape", 1},
                    {"id.material", 1}};
    g_autoptr(Image) image =
        rendered(3, WALL "film.aovs=['all', 'debug']; render.adaptive=false; shapes.1=" SPHERE(
                        "10, 0, 3", 1.5, INTERFACE));
    for (size_t k = 0; k < G_N_ELEMENTS(expected); k++) {
        assert_near(at(image, expected[k].channel, ON_WALL), expected[k].value, 1e-5);
        assert_near(at(image, expected[k].channel, IN_VOID), 0, 0);
    }
    assert_near(at(image, "sample_count.Y", IN_VOID), 3, 0);
    g_autoptr(Image) glass = rendered(256, WALL "film.aovs=albedo,diffuse_albedo; shapes.0.material=" GLASS);
    assert_near(at(glass, "albedo.G", ON_WALL), 1, 0.01);
    assert_near(at(glass, "diffuse_albedo.G", ON_WALL), 0, 0);
    g_autoptr(Image) textured =
        rendered(1, WALL "film.aovs=uv; shapes.0.material.reflectance={'checker': {}};");
    assert_near(at(textured, "uv.U", ON_WALL), 0.5 + 0.3 * tan(SHEAF_PI / 6), 1e-5);
}

static void alpha_counts_fog_holes_the_sky_and_the_clear_colour(G_GNUC_UNUSED void **state) {
    g_autoptr(Image) clear = rendered(1, WALL "film.aovs=A; film.background=[0.1, 0.2, 0.3, 0.5];"
                                              "shapes.0.opacity=0.25; film.exposure=2;");
    assert_near(at(clear, "A", IN_VOID), 0.5, 1e-6);
    assert_near(at(clear, "A", ON_WALL), 0.25 + 0.75 * 0.5, 1e-6);
    assert_near(clear->pixels[3 * IN_VOID + 2], 0.6, 1e-6);

    g_autoptr(Image) sky =
        rendered(1, WALL "film.aovs=A; film.background=[9, 9, 9, 0]; lights.1.type=environment;");
    assert_near(at(sky, "A", IN_VOID), 1, 0);
    assert_near(sky->pixels[(size_t)3 * IN_VOID], 1, 1e-5);

    g_autoptr(Image) sun = rendered(
        1,
        WALL "film.aovs=A; lights.1={'type': 'directional', 'direction': [-0.72, -0.43, 1], 'angle': 30};");
    assert_near(at(sun, "A", IN_VOID), 1, 0);
    assert_near(at(sun, "A", 3 * 8 + 4), 0, 0);

    g_autoptr(Image) fog =
        rendered(1, WALL GREY_FOG "film.aovs=A; shapes.1=" SPHERE(
                        "10, 0, 5", 2, INTERFACE) ";"
                                                  "shapes.1.inside=fog; shapes.1.outside=null;");
    assert_near(at(fog, "A", IN_VOID), 1 - exp(-0.125 * 2), 1e-5);
}

static void guides_leave_the_colours_alone_on_any_number_of_threads(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) setup =
        setup_new(LIT_ROOM "film.aovs=A,Z,albedo,diffuse_albedo,normal,sample_count,uv,invalid");
    g_autoptr(Image) plain = rendered(3, LIT_ROOM);
    g_autoptr(Image) one = developed(setup, 1, 1, 3);
    g_autoptr(Image) three = developed(setup, 1, 3, 3);
    assert_memory_equal(plain->pixels, one->pixels, sizeof(float[16][16][3]));
    g_autoptr(GBytes) first = image_encode(one, "a.exr", NULL);
    g_autoptr(GBytes) second = image_encode(three, "a.exr", NULL);
    assert_true(g_bytes_equal(first, second));
}

/* Over the whole image, in direct light, where stratification matters most. */
static void variance_is_that_of_repeated_renders(G_GNUC_UNUSED void **state) {
    enum { PIXELS = 16 * 16 };
    for (int adaptive = 0; adaptive < 2; adaptive++) {
        g_autoptr(Setup) setup =
            setup_new(VIEW "shapes=[" FLOOR(-2.5) "," PANEL "]; film.aovs=variance;"
                                                  "film.exposure=3; render.paths=LDE; render.adaptive=%s",
                      adaptive ? "true" : "false");
        double sums[PIXELS] = {0};
        double squares = 0;
        double claimed = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            g_autoptr(Image) image = developed(setup, seed, 1, adaptive ? 10 : 23);
            for (size_t k = 0; k < PIXELS; k++) {
                sums[k] += image->pixels[3 * k];
                squares += (double)image->pixels[3 * k] * image->pixels[3 * k];
                claimed += at(image, "variance.R", k) / SEEDS;
            }
        }
        for (size_t k = 0; k < PIXELS; k++)
            squares -= sums[k] * sums[k] / SEEDS;
        print_message("claimed over measured variance: %.3f\n", claimed * (SEEDS - 1) / squares);
        assert_of_estimates(fabs(claimed * (SEEDS - 1) / squares - 1) <= 0.2);
    }
}

static sheaf_dvec3 transformed(const float matrix[4][4], sheaf_dvec3 point) {
    double h[4];
    for (size_t k = 0; k < 4; k++)
        h[k] = point.x * matrix[0][k] + point.y * matrix[1][k] + point.z * matrix[2][k] + matrix[3][k];
    return dvec3_scale(dvec3_of(h[0], h[1], h[2]), 1 / h[3]);
}

static void the_command_writes_layers_and_the_viewpoint(G_GNUC_UNUSED void **state) {
    put_file("a.json", "{\"version\": 1, \"film\": {\"width\": 8, \"height\": 4}, \"render\": {\"spp\": 1},"
                       "\"camera\": {\"from\": [10, 0, 5], \"to\": [10, 0, 0]}}");
    const char *const commands[] = {
        "render a.json --aov Z --aov albedo,A --set camera.fov=90",
        "render a.json --aov Z,albedo,A --set camera.type=orthographic --set camera.size=8"};
    for (size_t k = 0; k < G_N_ELEMENTS(commands); k++) {
        assert_succeeds(commands[k]);
        g_autoptr(Image) image = image_read_layers("a.exr", NULL);
        assert_int_equal(image->channels->len, 5);
        const Viewpoint *view = image->viewpoint;
        sheaf_dvec3 seen = transformed(view->world_to_camera, dvec3_of(12, 2, 1));
        assert_near(dvec3_length(dvec3_sub(seen, dvec3_of(2, 2, 4))), 0, 1e-5);
        sheaf_dvec3 ndc = transformed(view->world_to_ndc, dvec3_of(12, 2, 1));
        assert_near(dvec3_length(dvec3_sub(ndc, dvec3_of(0.625, 0.25, k ? 4 : 0.25))), 0, 1e-5);
    }
    assert_refuses("render a.json --aov albeedo", "--aov: unknown AOV \"albeedo\"; did you mean \"albedo\"?");
    assert_refuses("render a.json --aov Z -o a.png", "only an .exr file holds layers");
    assert_refuses("render a.json --set film.aovs=[1]", "a name or a list of names");
    assert_refuses("render a.json --set film.background=[0,0,0,2]", "above 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(guides_describe_the_first_surface),
        cmocka_unit_test(alpha_counts_fog_holes_the_sky_and_the_clear_colour),
        cmocka_unit_test(guides_leave_the_colours_alone_on_any_number_of_threads),
        cmocka_unit_test(variance_is_that_of_repeated_renders),
        scratch_test(the_command_writes_layers_and_the_viewpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
