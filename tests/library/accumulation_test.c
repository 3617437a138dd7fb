#include "formats/image/image.h"
#include "library/fixture.h"
#include "support/shell.h"

static bool note_first(const sheaf_progress *progress, void *first) {
    if (progress->passes)
        *(uint32_t *)first = MIN(*(uint32_t *)first, progress->passes);
    return true;
}

/* Renders up to so many passes, and returns how many it began with. Neither may be 1. */
static uint32_t passes_kept(sheaf_renderer *renderer, uint32_t passes) {
    g_autofree char *number = g_strdup_printf("%u", passes);
    assert_ok(sheaf_renderer_set(renderer, "render.spp", number));
    uint32_t first = passes;
    assert_ok(sheaf_renderer_render(renderer, note_first, &first));
    assert_string_equal(sheaf_renderer_attribute(renderer, "sheaf:samples"), number);
    return first == 1 ? 0 : first;
}

static void passes_add_up_to_the_same_bytes(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) r = loaded("1");
    assert_ok(sheaf_renderer_set(r, "strategies", "auto"));
    assert_ok(sheaf_renderer_set_threads(r, 1));
    assert_int_equal(passes_kept(r, 3), 0);
    assert_ok(sheaf_renderer_set(r, "film.exposure", "2"));
    assert_ok(sheaf_renderer_set(r, "strategies", "auto"));
    assert_ok(sheaf_renderer_set_threads(r, 3));
    assert_int_equal(passes_kept(r, 12), 3);
    assert_int_equal(passes_kept(r, 12), 12);
    assert_ok(sheaf_renderer_write(r, "library.exr"));
    assert_succeeds(RENDER "--strategy auto --spp 12 --set film.exposure=2 -o command.exr");
    assert_true(same_bytes("library.exr", "command.exr"));
    assert_int_equal(passes_kept(r, 2), 0);
    sheaf_renderer_restart(r);
    assert_int_equal(passes_kept(r, 3), 0);
}

static void it_restarts_just_when_the_signature_changes(void **state) {
    (void)state;
    static const struct {
        const char *key, *value;
        bool restarts;
    } edits[] = {
        {"film.file", "b.png"},
        {"render.max_work", "1e9"},
        {"camera", "{\"to\": [0.0, 0, 0], \"from\": [0, 0, 40e-1]}"},
        {"camera.from.0", "1e-9", true},
        {"camera.lens.radius", "0.1", true},
        {"film.width", "11", true},
        {"film.background", "[1, 0, 0, 1]", true},
        {"render.seed", "1", true},
        {"render.max_depth", "4", true},
        {"strategies", "path", true},
        {"lights.0.intensity", "2", true},
        {"media.fog.g", "0.1", true},
        {"shapes.0.material.eta", "1.4", true},
        {"shapes.1", "{\"type\": \"sphere\", \"radius\": 0.1}", true},
    };
    g_autoptr(sheaf_renderer) r = loaded("1");
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        passes_kept(r, 2);
        g_autofree char *before = g_strdup(sheaf_renderer_signature(r));
        assert_ok(sheaf_renderer_set(r, edits[i].key, edits[i].value));
        assert_int_equal(passes_kept(r, 2), edits[i].restarts ? 0 : 2);
        assert_int_equal(g_str_equal(before, sheaf_renderer_signature(r)), !edits[i].restarts);
    }
    assert_ok(sheaf_renderer_set(r, "film.exposure", "-1"));
    assert_refused(r, sheaf_renderer_render(r, NULL, NULL), "exposure");
}

static void files_count_by_their_contents(void **state) {
    (void)state;
    put_file("sky.json", "{\"version\": 1, \"film\": {\"width\": 4, \"height\": 4}, \"lights\": [{\"type\": "
                         "\"environment\", \"file\": \"sky.pfm\"}]}");
    put_file("sky.pfm", "Pf\n2 1\n-1\n@@@@@@@@");
    g_autoptr(sheaf_renderer) r = loaded("1");
    for (uint32_t loads = 0; loads < 3; loads++) {
        assert_ok(sheaf_renderer_load(r, "sky.json"));
        assert_int_equal(passes_kept(r, 2 * loads + 2), 2 * loads);
        put_file("sky.pfm", "Pf\n2 1\n-1\n@@@@@@@@");
    }
    put_file("sky.pfm", "Pf\n2 1\n-1\nAAAAAAAA");
    assert_int_equal(passes_kept(r, 6), 0);
    uint32_t side = 0;
    assert_near(*sheaf_renderer_film(r, &side, &side), 12.0784, 1e-3);
    copy_file("sky.json", "extra/sky.json");
    assert_ok(sheaf_renderer_load(r, "extra/sky.json"));
    assert_refused(r, sheaf_renderer_render(r, NULL, NULL), "extra/sky.pfm");
}

static void frames_and_captures_are_the_commands(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) r = loaded("2");
    assert_ok(sheaf_renderer_set(r, "frames", "[{\"camera.fov\": 30}, {\"lights.0.intensity\": 5}]"));
    assert_int_equal(sheaf_renderer_frames(r), 2);
    assert_ok(sheaf_renderer_advance(r, NULL));
    assert_int_equal(passes_kept(r, 2), 0);
    assert_ok(sheaf_renderer_advance(r, "{\"camera\": {\"from\": [1, 0, 4]}}"));
    assert_refused(r, sheaf_renderer_capture(r, "library.exr", NULL), "as it is now");
    assert_ok(sheaf_renderer_set(r, "film.exposure", "8"));
    assert_int_equal(passes_kept(r, 2), 0);
    assert_ok(sheaf_renderer_capture(r, "library.exr", "case"));
    assert_refused(r, sheaf_renderer_capture(r, "library.exr", NULL), "it exists");
    assert_succeeds("capture scene.json --set 'frames=[{\"camera.fov\": 30}, {\"lights.0.intensity\": 5}, "
                    "{\"camera.from.0\": 1}]' "
                    "--frames 3 --set render.adaptive=true -o command.exr --set film.file=x.png");
    assert_string_equal(must("grep -c %s library.exr.json", sheaf_renderer_signature(r)), "1\n");
    g_autoptr(Image) ours = image_read("library.exr", NULL);
    g_autoptr(Image) theirs = image_read("command.exr", NULL);
    assert_memory_equal(ours->pixels, theirs->pixels, sizeof(float[12][8][3]));
    assert_refused(r, sheaf_renderer_advance(r, "{\"film.width\": 3}"), "cannot change \"film\"");
    assert_refused(r, sheaf_renderer_advance(r, "{"), "sheaf_renderer_advance");
}

static void previews_leave_the_passes_raw(void **state) {
    (void)state;
    g_setenv("SHEAF_OIDN", BUILD_DIR "/test_plugins/mock_denoiser.so", true);
    g_autoptr(sheaf_renderer) r = loaded("2");
    passes_kept(r, 2);
    assert_refused(r, sheaf_renderer_denoise(r), "albedo.R");
    assert_refused(r, sheaf_renderer_filter(r, 8), "channel Z");
    assert_ok(sheaf_renderer_set(r, "film.aovs", "all"));
    passes_kept(r, 2);
    assert_ok(sheaf_renderer_write(r, "before.exr"));
    assert_ok(sheaf_renderer_denoise(r));
    assert_string_equal(sheaf_renderer_attribute(r, "sheaf:bias"), "preview");
    assert_refused(r, sheaf_renderer_filter(r, 8), "a preview already");
    assert_refused(r, sheaf_renderer_write(r, "a.pfm"), "PFM cannot say");
    assert_int_equal(passes_kept(r, 2), 2);
    assert_ok(sheaf_renderer_write(r, "after.exr"));
    assert_true(same_bytes("before.exr", "after.exr"));
    assert_ok(sheaf_renderer_filter(r, 8));
    assert_contains(sheaf_renderer_attribute(r, "sheaf:biasCause"), "temporal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(passes_add_up_to_the_same_bytes), scene_test(it_restarts_just_when_the_signature_changes),
        scene_test(files_count_by_their_contents),   scene_test(frames_and_captures_are_the_commands),
        scene_test(previews_leave_the_passes_raw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
