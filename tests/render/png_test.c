#include "cli/fixture.h"
#include "render/shown.h"

enum { EDGE = 2, VOID = 3, PIXELS = 16 };

/* Fog fills the left half, with a lamp in it. */
#define THIN_FOG                                                                             \
    SQUARES "media.fog={'type': 'homogeneous', 'sigma_s': 0.01}; render.spp=4; film.aovs=A;" \
            "lights=[{'type': 'point', 'position': [-2.5, 0, 0], 'intensity': 600}];"        \
            "shapes=[" SPHERE("-2.5, 0, 0", 2.4, INTERFACE) "]; shapes.0.inside=fog;"

static void a_bright_edge_is_smooth_under_any_plan(G_GNUC_UNUSED void **state) {
    for (const char *const *plan = (const char *[]){"auto", "naive", NULL}; *plan; plan++) {
        g_autoptr(Shown) shown = show(SQUARES SHEET(-3, 3.5, 40) "strategies=%s; render.spp=16;", *plan);
        assert_over_background(shown, EDGE, 0.5, 0.5);
        assert_memory_equal(shown->levels[VOID], BACKGROUND, 3);
    }
}

static void every_level_of_a_background_is_kept(G_GNUC_UNUSED void **state) {
    for (unsigned level = 0; level < 256; level++) {
        const float linear = srgb_decode((float)level / 255);
        const sheaf_vec3 added = vec3_all(3 * linear);
        Look look = {TONE_ACES, false, vec3_all(linear), added, &(Cover){vec3_all(1), 1}};
        guint8 row[3];
        look_row(&look, &added.x, 1, 0, row);
        assert_int_equal(row[1], level);
    }
    g_autoptr(Shown) shown = show(SQUARES SHEET(9, 1, 1) "film.filter.type=sinc; render.spp=1");
    for (size_t pixel = 0; pixel < PIXELS; pixel++)
        assert_memory_equal(shown->levels[pixel], BACKGROUND, 3);
}

/* Over black, clipping changes nothing below white. */
static void assert_keeps_light(const char *scene) {
    g_autoptr(Shown) opaque = show("%s film.background=[0, 0, 0, 0]; film.aovs=A", scene);
    g_autoptr(Shown) straight = show("%s film.transparent=true", scene);
    double most = 0;
    for (size_t pixel = 0; pixel < PIXELS; pixel++) {
        const double light = CLAMP(opaque->image->pixels[3 * pixel], 0, 1);
        assert_near(opaque->levels[pixel][0], level_of(light), 1);
        const double laid =
            srgb_decode((float)straight->levels[pixel][0] / 255) * (double)straight->levels[pixel][3] / 255;
        assert_near(laid, light, 0.01 * light + 1e-5);
        most = MAX(most, light - at(opaque->image, "A", pixel));
    }
    assert_true(most > 0.2);
}

static void light_outshines_its_coverage_in_fog_and_glow(G_GNUC_UNUSED void **state) {
    assert_keeps_light(THIN_FOG);
    assert_keeps_light(THIN_FOG "strategies=splat;");
    assert_keeps_light(SQUARES
                       "render.spp=4; lights=[{'type': 'volume', 'corner': [-3, -3, 0], 'u': [3, 0, 0],"
                       "'v': [0, 6, 0], 'w': [0, 0, 1], 'radiance': 0.5}];");
}

static void dim_fog_covers_by_its_opacity(G_GNUC_UNUSED void **state) {
    g_autoptr(Shown) shown =
        show(THIN_FOG
             "media.fog.sigma_s=0.2; lights.0.intensity=5; film.tone=reinhard; film.background=[0, 0, 0, 0]");
    g_autoptr(Shown) blue = show(THIN_FOG "media.fog.sigma_s=0.2; lights.0.intensity=5; film.tone=reinhard");
    const size_t pixel = 4;
    const double coverage = at(shown->image, "A", pixel), light = shown->image->pixels[3 * pixel];
    assert_near(coverage, 1 - exp(-0.2 * 2 * sqrt(2.4 * 2.4 - 1.25)), 0.03);
    assert_true(light > 0.02 && light < coverage);
    assert_over_background(blue, pixel, coverage * light / (coverage + light), coverage);
}

static void a_sky_covers_all(G_GNUC_UNUSED void **state) {
    g_autoptr(Shown) shown =
        show(SQUARES "lights=[{'type': 'environment', 'radiance': 3}]; render.spp=1;"
                     "film.tone=reinhard; film.transparent=true; film.background=[0, 0, 0, 0]");
    assert_near(shown->levels[VOID][0], level_of(0.75), 1);
    assert_int_equal(shown->levels[VOID][3], 255);
}

static double toned(Tone tone, float light) {
    guint8 row[3];
    look_row(&(Look){tone}, (float[]){light, light, light}, 1, 0, row);
    return row[0];
}

static void curves_rise_from_black_to_white(G_GNUC_UNUSED void **state) {
    static const double at_one[] = {1, 0.5, 0.6733, 0.8691};
    for (Tone tone = 0; TONE_NAMES[tone]; tone++) {
        assert_near(toned(tone, 1), level_of(at_one[tone]), 1);
        assert_near(toned(tone, -1) + toned(tone, 0) + toned(tone, NAN), 0, 0);
        assert_near(toned(tone, 3e38F), 255, 1);
        for (int step = -60; step < 40; step++)
            assert_true(toned(tone, exp2f((float)step / 4)) <= toned(tone, exp2f((float)(step + 1) / 4)));
    }
}

static void the_command_has_options_for_it(G_GNUC_UNUSED void **state) {
    assert_succeeds(RENDER
                    "-o a.png -o a.pfm --tone neutral --exposure 2.5 --transparent --background '#A0b0C0'");
    assert_succeeds(RENDER "-o b.png --set film.tone=neutral --set film.exposure=2.5 --set "
                           "film.transparent=true --set 'film.background=#a0b0c0'");
    assert_succeeds(RENDER "-o b.pfm --exposure 2.5 --background '#a0b0c0'");
    assert_true(same_bytes("a.png", "b.png") && same_bytes("a.pfm", "b.pfm"));
    assert_refuses(RENDER "--tone reinhart", "did you mean \"reinhard\"");
    assert_refuses(RENDER "--background '#12345'", "#3366cc");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bright_edge_is_smooth_under_any_plan),
        cmocka_unit_test(every_level_of_a_background_is_kept),
        cmocka_unit_test(light_outshines_its_coverage_in_fog_and_glow),
        cmocka_unit_test(dim_fog_covers_by_its_opacity),
        cmocka_unit_test(a_sky_covers_all),
        cmocka_unit_test(curves_rise_from_black_to_white),
        scene_test(the_command_has_options_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
