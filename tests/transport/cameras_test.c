/* The thin lens and the orthographic camera: against closed forms, and light paths against camera walks. */
#include "transport/scenes.h"

#define LENS "camera.lens={'radius': 0.5, 'focus': 3.5, 'anamorphism': 2};"
#define ORTHOGRAPHIC                                                                       \
    "camera={'type': 'orthographic', 'from': [0.3, 0, -4.5], 'to': [0, -1, 0], 'size': 4," \
    "'window': [-0.8, 1, -0.7, 0.9]};"

static const struct { const char *name, *text; } CAMERAS[] = {{"lens", LENS}, {"orthographic", ORTHOGRAPHIC}};

/* A white square that faces the camera. */
#define LAMP_AT(corner, side)                                                                          \
    "shapes=[{'type': 'quad', 'corner': [" corner "], 'u': [" #side ", 0, 0], 'v': [0, " #side ", 0]," \
    "'material': " BLACK ", 'light': {'type': 'area', 'radiance': 1}}];"

enum { SIDE = 32 };

/* A patch of light, in pixels. */
typedef struct {
    double area, x, y, variance_x, variance_y;
} Spot;

static Spot spot_of(const float *image) {
    Spot sum = {0};
    for (size_t row = 0; row < SIDE; row++) {
        for (size_t column = 0; column < SIDE; column++) {
            double value = image[3 * (row * SIDE + column)];
            double x = (double)column + 0.5;
            double y = (double)row + 0.5;
            sum = (Spot){sum.area + value, sum.x + value * x, sum.y + value * y,
                         sum.variance_x + value * x * x, sum.variance_y + value * y * y};
        }
    }
    double x = sum.x / sum.area;
    double y = sum.y / sum.area;
    return (Spot){sum.area, x, y, sum.variance_x / sum.area - x * x, sum.variance_y / sum.area - y * y};
}

/* The square is 4 pixels wide around (18, 12), and is blurred by an ellipse with these half axes. Sorting
 * it into pixels adds a variance of 1/12, or takes as much if it is sharp. */
static void expect_spot(const char *scene, double across, double down) {
    static const char *const plans[] = {"path", "splat"};
    double square = (16 + (across > 0 ? 1 : -1)) / 12.0;
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++) {
        g_autoptr(Setup) setup = setup_new("film={'width': %d, 'height': %d, 'filter': {'type': 'box'}}; %s"
                                           "render.adaptive=false; strategies=%s",
                                           SIDE, SIDE, scene, plans[k]);
        g_autoptr(GBytes) picture = setup_picture(setup, 1, 1, 512 / THRIFT);
        if (SANITIZED)
            continue;
        Spot spot = spot_of(g_bytes_get_data(picture, NULL));
        assert_near(spot.area, 16, 0.15);
        assert_near(spot.x, 18, 0.05);
        assert_near(spot.y, 12, 0.05);
        assert_near(spot.variance_x / (square + across * across / 4), 1, 0.02);
        assert_near(spot.variance_y / (square + down * down / 4), 1, 0.02);
    }
}

/* With 16 pixels to the unit of slope, a radius r blurs to 16 r |1 / focus - 1 / depth|. */
static void circle_of_confusion(G_GNUC_UNUSED void **state) {
#define AHEAD LAMP_AT("0, 0.25, -2", 0.5) "camera.fov=90;"
    expect_spot(AHEAD "camera.lens={'radius': 0.5, 'focus': 2};", 0, 0);
    expect_spot(AHEAD "camera.to=[0, 0, -2]; camera.lens.radius=0.5;", 0, 0);
    expect_spot(AHEAD "camera.lens={'radius': 0.5, 'focus': 1};", 4, 4);
    expect_spot(AHEAD "camera.lens={'focal_length': 2000, 'f_number': 1, 'focus': 4, 'anamorphism': 4};", 2,
                8);
    expect_spot(AHEAD "camera.transform=[{'scale': [2, 2, -2]}]; camera.lens={'radius': 0.25, 'focus': 0.5};",
                4, 4);
}

static void parallel_rays_ignore_depth(G_GNUC_UNUSED void **state) {
    expect_spot(LAMP_AT("0, 0.25, -50", 0.5) "camera={'type': 'orthographic', 'size': 4};", 0, 0);
    expect_spot(LAMP_AT("2, 0.25, -0.1", 0.5) "camera={'type': 'orthographic', 'window': [0, 2, -1, 1],"
                                              "'transform': [{'scale': [2, 2, -7]}]};",
                0, 0);
}

static void flat_fields(G_GNUC_UNUSED void **state) {
    static const char *const cameras[] = {LENS, "camera={'type': 'orthographic', 'size': 3};"};
    const char *wall = LAMP_AT("-2, -2, -2", 4) "film={'width': 16, 'height': 16};";
    for (size_t k = 0; k < G_N_ELEMENTS(cameras); k++) {
        Estimate walked = estimate(1, "%s %s strategies=path", wall, cameras[k]);
        expect_mean(walked, 1, 1e-6, "%s, flat, path", CAMERAS[k].name);
        expect_same(estimate(8, "%s %s strategies=splat", wall, cameras[k]), walked, 0.005, "%s, flat, splat",
                    CAMERAS[k].name);
    }
}

#define WIRE "{'type': 'quad', 'corner': [0.2, -2.4, -3.5], 'u': [0.04, 0, 0], 'v': [0, 3, 0]}"
#define WIRED_ROOM ROOM "materials.it={'type': 'diffuse', 'reflectance': [0.8, 0.5, 0.2]}; shapes.4=" WIRE ";"

static void walkers_agree(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"path", "splat", "path+splat", "auto"};
    for (size_t k = 0; k < G_N_ELEMENTS(CAMERAS); k++) {
        Estimate oracle = estimate(12, WIRED_ROOM "%s strategies=naive", CAMERAS[k].text);
        for (size_t i = 0; i < G_N_ELEMENTS(plans); i++)
            expect_same(estimate(4, WIRED_ROOM "%s strategies=%s", CAMERAS[k].text, plans[i]), oracle, 0.015,
                        "%s, %s", CAMERAS[k].name, plans[i]);
    }
}

static void splat_against(const char *plan, unsigned passes, const char *name, const char *scene,
                          const char *camera) {
    expect_same(estimate(passes, "%s %s strategies=splat", scene, camera),
                estimate(passes, "%s %s strategies=%s", scene, camera, plan), 0.015, "%s, splat over %s",
                name, plan);
}

/* The wires hide a tenth of the light. Few rays of the depth buffer meet them, and none if it is sharp. */
static void wires_thinner_than_a_pixel(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) scene =
        g_string_new(GREY_FOG "shapes=[]; render.paths=L V E; film={'width': 8, 'height': 8};"
                              "lights=[{'type': 'point', 'position': [0, 5, -3], 'intensity': 1}];");
    for (int k = 0; k < 8; k++)
        g_string_append_printf(
            scene,
            "shapes.%d={'type': 'quad', 'corner': [%de-3, -2, -1], 'u': [0.025, 0, 0], 'v': [0, 4, 0]};", k,
            250 * k - 900);
    splat_against("path", 80, "wires, lens", scene->str,
                  "camera={'fov': 90, 'lens': {'radius': 0.2, 'focus': 1.5}};");
    splat_against("path", 80, "wires, orthographic", scene->str, "camera.type=orthographic;");
}

static void fog_behind_a_wall(G_GNUC_UNUSED void **state) {
    for (size_t k = 0; k < G_N_ELEMENTS(CAMERAS); k++) {
        g_autofree char *camera = g_strconcat(CAMERAS[k].text, "camera.medium=null;", NULL);
        splat_against("path", 8, CAMERAS[k].name,
                      WIRED_ROOM "shapes.3.radius=3; shapes.3.center.2=0; render.paths=L V E;", camera);
    }
}

/* Ink fills x < 0 in front of a lamp. The eye is outside it, and a third of the film within. */
static void a_camera_may_reach_into_a_medium(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"path", "splat"};
    const char *scene =
        LAMP_AT("-2, -2, -2", 4) "film={'width': 12, 'height': 12, 'filter': {'type': 'box'}};"
                                 "media.ink={'type': 'homogeneous', 'sigma_s': 0, 'sigma_a': 0.5};"
                                 "shapes.1={'type': 'quad', 'corner': [0, -9, -9], 'u': [0, 18, 0], 'v': [0, "
                                 "0, 18], 'material': " INTERFACE ", 'inside': 'ink'};"
                                 "camera={'type': 'orthographic', 'from': [0.5, 0, 0], 'size': 3};";
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_mean(estimate(8, "%s strategies=%s", scene, plans[k]), (2 + exp(-1)) / 3, 0.005,
                    "partly in ink, %s", plans[k]);
    const char *fog = GREY_FOG "medium=null; film={'width': 12, 'height': 12}; render.paths=L V E;"
                               "lights=[{'type': 'point', 'position': [3, 1, -2], 'intensity': 1}];"
                               "shapes=[" SPHERE("-2.1, 0, 0", 2, INTERFACE) "]; shapes.0.inside=fog;";
    splat_against("path", 24, "film partly in fog", fog, "camera={'type': 'orthographic', 'size': 4};");
    splat_against("path", 48, "lens partly in fog", fog,
                  "camera={'fov': 90, 'lens': {'radius': 1, 'focus': 2}};");
}

/* The lens is wider than the near fog is deep, so it matters where that is measured from. */
static void near_fog_begins_at_the_lens(G_GNUC_UNUSED void **state) {
    splat_against("path", 48, "near fog", GREY_FOG VIEW POINT_LIGHT "render.paths=L N E;",
                  "camera.lens={'radius': 1.5, 'focus': 4};");
}

static void a_ball_caustic(G_GNUC_UNUSED void **state) {
    for (size_t k = 0; k < G_N_ELEMENTS(CAMERAS); k++)
        splat_against("ball-caustic", 24, CAMERAS[k].name, BALL_SCENE "render.paths=L T T O E;",
                      CAMERAS[k].text);
}

#define WEDGE                                                                                         \
    "{'type': 'mesh', 'material': " GLASS ", 'positions': [-1, 1, -1, 1, 1, -1, 0, 1, 1, 0, 0.7, 0]," \
    "'indices': [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]}"

/* The map's camera rays know nothing of how `splat` projects. */
static void a_mesh_caustic(G_GNUC_UNUSED void **state) {
    const char *scene = VIEW POINT_LIGHT "shapes=[" WEDGE "," FLOOR(-1.5) "]; render.paths=L M M D E;";
    for (size_t k = 0; k < G_N_ELEMENTS(CAMERAS); k++) {
        g_autofree char *camera = g_strconcat(CAMERAS[k].text, "camera.from=[0, 0.5, -2];", NULL);
        expect_same_energy(
            estimate(24, "%s %s", scene, camera),
            estimate(24, "%s %s strategies=surface-photon-map; render.radius=0.2", scene, camera), 0.015,
            "%s, mesh, auto over the map", CAMERAS[k].name);
    }
}

/* Each beam's image is a point. The fog is a slab of depth 2 that scatters evenly. */
static void beams_seen_end_on(G_GNUC_UNUSED void **state) {
    static const char *const plans[] = {"splat", "path+splat"};
    const char *scene =
        "media.fog={'type': 'homogeneous', 'sigma_s': 0.5, 'sigma_a': 0, 'g': 0}; render.paths=L V E;"
        "camera.type=orthographic; film={'width': 12, 'height': 12};"
        "lights=[{'type': 'directional', 'direction': [0, 0, -1], 'irradiance': 1, 'angle': 0}];"
        "shapes=[{'type': 'quad', 'corner': [-2, -2, -1], 'u': [4, 0, 0], 'v': [0, 4, 0], "
        "'material': " INTERFACE ", 'inside': 'fog'},"
        "{'type': 'quad', 'corner': [-2, -2, -3], 'v': [4, 0, 0], 'u': [0, 4, 0], 'material': " INTERFACE
        ", 'inside': 'fog'}];";
    for (size_t k = 0; k < G_N_ELEMENTS(plans); k++)
        expect_mean(estimate(8, "%s strategies=%s", scene, plans[k]), (1 - exp(-2)) / (8 * SHEAF_PI), 0.01,
                    "end on, %s", plans[k]);
}

static void a_pinhole_strategy_is_refused(G_GNUC_UNUSED void **state) {
    for (size_t k = 0; k < G_N_ELEMENTS(CAMERAS); k++) {
        g_autoptr(Setup) setup = setup_new(BALL_ROOM "%s strategies=surface-sheet,auto", CAMERAS[k].text);
        assert_contains(setup->refusal, "'surface-sheet' needs a pinhole camera");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circle_of_confusion),
        cmocka_unit_test(parallel_rays_ignore_depth),
        statistical_test(flat_fields),
        statistical_test(walkers_agree),
        statistical_test(wires_thinner_than_a_pixel),
        statistical_test(fog_behind_a_wall),
        statistical_test(a_camera_may_reach_into_a_medium),
        statistical_test(near_fog_begins_at_the_lens),
        statistical_test(a_ball_caustic),
        statistical_test(a_mesh_caustic),
        statistical_test(beams_seen_end_on),
        cmocka_unit_test(a_pinhole_strategy_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
