#include <math.h>

#include "cli/fixture.h"
#include "formats/image/image.h"

#define MOCK BUILD_DIR "/test_plugins/mock_denoiser.so"
#define MATTE \
    RENDER "--threads 1 --strategy path --set shapes.0.material.type=diffuse --set lights.0.position.2=3 "
#define PAN(x) "{\"camera.from.0\": " #x "},"
#define MOVING                                                                                        \
    MATTE "--resolution 32x24 --spp 1 --set 'frames=[" PAN(0) PAN(0.02) PAN(0.04) PAN(0.06) PAN(0.08) \
        PAN(0.1) PAN(0.12) "{\"camera.from.0\": 0.14}, {\"lights.0.intensity\": 0.001}]' "

static int enter(void **state) {
    g_setenv("SHEAF_OIDN", MOCK, true);
    g_unsetenv("MOCK_FAULT");
    return scene_enter(state);
}

static void the_denoiser_gets_the_colours_and_guides(void **state) {
    (void)state;
    assert_succeeds(MATTE "--denoise -o a.exr --raw raw.exr --set 'film.aovs=[\"Z\"]'");
    assert_succeeds(MATTE "--aov Z,albedo,normal -o plain.exr");
    assert_true(same_bytes("raw.exr", "plain.exr"));
    g_autoptr(Image) raw = image_read_layers("raw.exr", NULL);
    g_autoptr(Image) preview = image_read_layers("a.exr", NULL);
    const float *albedo = image_channel(raw, "albedo.G");
    const float *normal = image_channel(raw, "normal.Z");
    for (size_t i = 0; i < (size_t)12 * 8; i++)
        assert_memory_equal(&preview->pixels[3 * i],
                            ((float[]){2 * raw->pixels[3 * i], albedo[i], normal[i]}), sizeof(float[3]));
    assert_true(albedo[12 * 4 + 6] > 0.4F && normal[12 * 4 + 6] > 0.9F);
}

static void a_preview_never_passes_for_a_reference(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(MATTE "--resolution 32x32 --denoise -o a.exr -o a.png --raw raw.exr");
    assert_contains(run->err->str, "wrote raw.exr\n");
    assert_contains(run->err->str, "wrote a.png: a preview, not a reference");
    assert_refuses("diff raw.exr a.exr", "a preview cannot be the reference");
    assert_refuses("diff raw.exr a.png", "a preview cannot be the reference");
    assert_refuses("compare scene.json --resolution 32x32 --strategy path --reference a.exr",
                   "a preview cannot be a reference");
    assert_refuses(MATTE "--denoise -o a.pfm", "PFM cannot say that it holds a preview");
    assert_refuses(MATTE "--denoise -o b.exr --raw ./b.exr", "both the raw image and the preview");
    assert_refuses(MATTE "--denoise --temporal", "do not go together");
    assert_refuses("capture scene.json --denoise -o b.exr", "--denoise");
}

static void a_failed_denoiser_loses_no_render(void **state) {
    (void)state;
    const char *const faults[][2] = {{"fail", "the mock gave up"}, {"nan", "not finite"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_setenv("MOCK_FAULT", faults[i][0], true);
        g_autoptr(Process) run = sheaf(MATTE "--denoise -o a.exr --raw raw.exr");
        assert_int_equal(run->status, 2);
        assert_contains(run->err->str, faults[i][1]);
        assert_true(same_bytes("a.exr", "raw.exr"));
    }
    g_setenv("SHEAF_OIDN", "absent.so", true);
    assert_refuses(MATTE "--denoise -o b.exr", "SHEAF_OIDN");
}

static double squared_error(const char *file, const Image *truth) {
    g_autoptr(Image) image = image_read_exr(file, NULL);
    double sum = 0;
    for (size_t i = 0; i < (size_t)3 * truth->width * truth->height; i++)
        sum += pow(image->pixels[i] - truth->pixels[i], 2);
    return sum;
}

static void the_temporal_filter_follows_the_camera_and_forgets_old_light(void **state) {
    (void)state;
    assert_succeeds(MOVING "--temporal -o a.exr --raw raw.exr --set film.exposure=3");
    assert_succeeds(MOVING "--frames 8 --spp 128 -o truth.exr --set film.exposure=3");
    g_autoptr(Image) truth = image_read_exr("truth.exr", NULL);
    assert_true(squared_error("a.0008.exr", truth) < squared_error("raw.0008.exr", truth) / 12);
    assert_succeeds(MOVING "--temporal --frames 9 -o alone.exr --set film.exposure=3");
    assert_true(same_bytes("a.0009.exr", "alone.exr"));
    g_autoptr(Image) alone = image_read_layers("alone.exr", NULL);
    assert_int_equal(alone->channels->len, 0); /* since none were asked for */
}

static void depth_of_field_stays_raw(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(MATTE "--temporal --set camera.lens.radius=0.1 -o a.exr --raw raw.exr");
    assert_contains(run->err->str, "depth of field");
    assert_true(same_bytes("a.exr", "raw.exr"));
}

#define preview_test(test) cmocka_unit_test_setup_teardown(test, enter, scratch_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        preview_test(the_denoiser_gets_the_colours_and_guides),
        preview_test(a_preview_never_passes_for_a_reference),
        preview_test(a_failed_denoiser_loses_no_render),
        preview_test(the_temporal_filter_follows_the_camera_and_forgets_old_light),
        preview_test(depth_of_field_stays_raw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
