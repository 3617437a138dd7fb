#include <locale.h>
#include <string.h>
#include <unistd.h>

#include "formats/image/image.h"
#include "library/fixture.h"
#include "support/shell.h"

static void it_renders_what_the_command_does(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) renderer = loaded("3");
    assert_ok(sheaf_renderer_set(renderer, "strategies", "path"));
    assert_ok(sheaf_renderer_set_threads(renderer, 3));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
    assert_ok(sheaf_renderer_write(renderer, "library.exr"));
    assert_succeeds(RENDER "--spp 3 --strategy path -o command.exr");
    assert_true(same_bytes("library.exr", "command.exr"));

    uint32_t width = 0;
    uint32_t height = 0;
    const float *film = sheaf_renderer_film(renderer, &width, &height);
    g_autoptr(Image) image = image_read_exr("command.exr", NULL);
    assert_true(width == 12 && height == 8 && film[0] > 0);
    assert_memory_equal(film, image->pixels, sizeof *film * 3 * width * height);
    assert_string_equal(sheaf_renderer_attribute(renderer, "sheaf:samples"), "3");
    assert_string_equal(sheaf_renderer_attribute(renderer, "sheaf:version"), sheaf_version());
}

/* OpenPBR hands the host its glow and its medium as text. */
static void a_decimal_comma_changes_nothing(void **state) {
    static const char MATERIAL[] =
        "{\"type\": \"openpbr\", \"emission_luminance\": 0.5, \"subsurface_weight\": 0.5}";
    put_file("numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    put_file("letters", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    must("localedef -c -f ./letters -i ./numbers ./comma || test -f comma/LC_NUMERIC");
    g_setenv("LOCPATH", *state, true);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    g_autoptr(sheaf_renderer) renderer = loaded("2");
    assert_ok(sheaf_renderer_set(renderer, "shapes.0.material", MATERIAL));
    assert_ok(sheaf_renderer_set(renderer, "strategies", "tracer-beam"));
    assert_ok(sheaf_renderer_set(renderer, "render.adaptive", "false"));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
    assert_ok(sheaf_renderer_write(renderer, "library.exr"));
    assert_ok(sheaf_renderer_capture(renderer, "capture.exr", NULL));
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    must("export LC_ALL= LC_NUMERIC=comma; set -- scene.json --spp 2 --strategy tracer-beam --set "
         "'shapes.0.material=%s'\n"
         "$SHEAF render \"$@\" --set render.adaptive=false -o command.exr; $SHEAF capture \"$@\" --verify "
         "capture.exr",
         MATERIAL);
    g_unsetenv("LOCPATH");
    assert_true(same_bytes("library.exr", "command.exr"));
}

static void text_needs_no_terminator(void **state) {
    (void)state;
    static const char text[] = "Film \"rgb\" \"integer xresolution\" 5 \"integer yresolution\" 4\n"
                               "WorldBegin LightSource \"point\"#";
    g_autofree char *exact = g_memdup2(text, sizeof text - 2);
    g_autoptr(sheaf_renderer) renderer = loaded("1");
    assert_ok(sheaf_renderer_load_text(renderer, exact, sizeof text - 2, "memory.pbrt"));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
    uint32_t size[2];
    assert_non_null(sheaf_renderer_film(renderer, &size[0], &size[1]));
    assert_true(size[0] == 5 && size[1] == 4);
}

static void bad_input_is_a_status_and_a_message(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) r = loaded("1");
    assert_refused(r, sheaf_renderer_write(r, "a.exr"), "nothing has been rendered");
    assert_refused(r, sheaf_renderer_add_plugins(r, "absent"), "absent");
    assert_refused(r, sheaf_renderer_set_threads(r, 5000), "1024");
    assert_refused(r, sheaf_renderer_set(r, "lights.7.type", "spot"), "not an index");
    assert_ok(sheaf_renderer_render(r, NULL, NULL));
    assert_string_equal(sheaf_renderer_error(r), "");
    assert_refused(r, sheaf_renderer_write(r, "a.gif"), ".exr");
    assert_refused(r, sheaf_renderer_write(r, "absent/a.exr"), "folder does not exist");

    assert_ok(sheaf_renderer_set(r, "strategies", "pth"));
    assert_refused(r, sheaf_renderer_render(r, NULL, NULL), "did you mean \"path\"");
    uint32_t size[2] = {1, 1};
    assert_null(sheaf_renderer_film(r, &size[0], &size[1]));
    assert_true(size[0] == 0 && size[1] == 0);
    assert_null(sheaf_renderer_attribute(r, "sheaf:samples"));

    assert_refused(r, sheaf_renderer_load(r, "absent\033.json"), "absent\\x1b.json");
    assert_refused(r, sheaf_renderer_load_text(r, "{\n,", 3, "a.json"), "a.json:2");
    assert_refused(r, sheaf_renderer_load_text(r, "{}", 2, "a"), ".json or .pbrt");
    assert_refused(r, sheaf_renderer_set(r, "render.spp", "1"), "no scene");
    assert_refused(r, sheaf_renderer_render(r, NULL, NULL), "no scene");
}

static void warnings_go_to_their_own_renderer(void **state) {
    (void)state;
    g_autoptr(GString) heard = g_string_new(NULL);
    g_autoptr(sheaf_renderer) renderer = loaded("1");
    g_autoptr(sheaf_renderer) other = loaded("1");
    sheaf_renderer_on_warning(renderer, collect, heard);
    put_file("extra/stray.txt", "");
    assert_ok(sheaf_renderer_add_plugins(other, "extra"));
    assert_string_equal(heard->str, "");
    assert_ok(sheaf_renderer_add_plugins(renderer, "extra"));
    assert_contains(heard->str, "stray.txt");
    assert_ok(sheaf_renderer_set(renderer, "strategies", "path"));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
    assert_contains(heard->str, "missing light");
    assert_ok(sheaf_renderer_set(renderer, "strategies", "dawdle"));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
}

static bool stop_after_two(const sheaf_progress *progress, void *done) {
    *(double *)done = progress->done;
    return progress->passes < 2;
}

static void the_callback_cancels(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) renderer = loaded("8");
    double done = 0;
    assert_int_equal(sheaf_renderer_render(renderer, stop_after_two, &done), SHEAF_CANCELLED);
    assert_refused(renderer, sheaf_renderer_write(renderer, "a.png"), "nothing has been rendered");
    assert_near(done, 0.25, 1e-6);
}

static void *cancel(void *renderer) {
    sheaf_renderer_cancel(renderer);
    return NULL;
}

static bool cancel_from_afar(const sheaf_progress *progress, void *renderer) {
    if (progress->passes == 3)
        g_thread_join(g_thread_new(NULL, cancel, renderer));
    return true;
}

static void a_cancel_from_any_thread_stops_one_render(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) renderer = loaded("5");
    assert_int_equal(sheaf_renderer_render(renderer, cancel_from_afar, renderer), SHEAF_CANCELLED);
    assert_null(sheaf_renderer_attribute(renderer, "sheaf:samples"));
    sheaf_renderer_cancel(renderer);
    assert_int_equal(sheaf_renderer_render(renderer, NULL, NULL), SHEAF_CANCELLED);
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
    assert_string_equal(sheaf_renderer_attribute(renderer, "sheaf:samples"), "5");
}

static bool stop_at_three(const sheaf_progress *progress, void *renderer) {
    if (progress->passes == 3)
        sheaf_renderer_stop(renderer);
    return true;
}

static void a_stop_keeps_the_finished_passes(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) renderer = loaded("5");
    assert_int_equal(sheaf_renderer_render(renderer, stop_at_three, renderer), SHEAF_STOPPED);
    assert_string_equal(sheaf_renderer_attribute(renderer, "sheaf:samples"), "3");
    sheaf_renderer_restart(renderer);
    sheaf_renderer_stop(renderer);
    assert_int_equal(sheaf_renderer_render(renderer, NULL, NULL), SHEAF_CANCELLED);
}

static void a_render_over_its_budget_has_no_film(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) renderer = loaded("5");
    assert_ok(sheaf_renderer_set(renderer, "render.max_work", "100"));
    assert_refused(renderer, sheaf_renderer_render(renderer, NULL, NULL), "render.max_work");
    assert_refused(renderer, sheaf_renderer_write(renderer, "a.png"), "nothing has been rendered");
    assert_ok(sheaf_renderer_set(renderer, "render.max_work", "0"));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
    assert_string_equal(sheaf_renderer_attribute(renderer, "sheaf:samples"), "5");
}

static void a_cancelled_load_leaves_no_scene(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) renderer = loaded("1");
    sheaf_renderer_cancel(renderer);
    assert_int_equal(sheaf_renderer_load(renderer, "scene.json"), SHEAF_CANCELLED);
    assert_refused(renderer, sheaf_renderer_render(renderer, NULL, NULL), "no scene");
    assert_ok(sheaf_renderer_load(renderer, "scene.json"));
    assert_ok(sheaf_renderer_render(renderer, NULL, NULL));
}

#ifdef __SANITIZE_THREAD__
enum { SANITIZER_THREADS = 1 };
#else
enum { SANITIZER_THREADS = 0 };
#endif

static bool count_after_a_pass(const sheaf_progress *progress, void *threads) {
    *(unsigned *)threads = count_threads(getpid());
    return !progress->passes;
}

static void one_thread_is_one_for_embree_too(void **state) {
    (void)state;
    g_autoptr(GString) balls = g_string_new("[{\"type\": \"sphere\"}");
    for (int k = 0; k < 5000; k++)
        g_string_append_printf(balls, ", {\"type\": \"sphere\", \"center\": [%d, 0, 0]}", 3 * k + 3);
    g_autoptr(sheaf_renderer) renderer = loaded("100");
    assert_ok(sheaf_renderer_set(renderer, "shapes", g_string_append_c(balls, ']')->str));
    assert_ok(sheaf_renderer_set_threads(renderer, 1));
    unsigned threads = 0;
    assert_int_equal(sheaf_renderer_render(renderer, count_after_a_pass, &threads), SHEAF_CANCELLED);
    assert_int_equal(threads, 2 + SANITIZER_THREADS); /* the caller only waits */
}

static void *render(void *renderer) {
    return GINT_TO_POINTER(sheaf_renderer_render(renderer, NULL, NULL));
}

static void renderers_work_side_by_side(void **state) {
    (void)state;
    g_autoptr(sheaf_renderer) first = loaded("20");
    g_autoptr(sheaf_renderer) second = loaded("20");
    GThread *thread = g_thread_new(NULL, render, first);
    assert_null(render(second));
    assert_null(g_thread_join(thread));
    assert_ok(sheaf_renderer_write(first, "first.pfm"));
    assert_ok(sheaf_renderer_write(second, "second.pfm"));
    assert_true(same_bytes("first.pfm", "second.pfm"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_renders_what_the_command_does),
        scene_test(a_decimal_comma_changes_nothing),
        scene_test(text_needs_no_terminator),
        scene_test(bad_input_is_a_status_and_a_message),
        scene_test(warnings_go_to_their_own_renderer),
        scene_test(the_callback_cancels),
        scene_test(a_cancel_from_any_thread_stops_one_render),
        scene_test(a_stop_keeps_the_finished_passes),
        scene_test(a_render_over_its_budget_has_no_film),
        scene_test(a_cancelled_load_leaves_no_scene),
        scene_test(one_thread_is_one_for_embree_too),
        scene_test(renderers_work_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
