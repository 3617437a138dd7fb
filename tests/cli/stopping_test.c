#include <signal.h>
#include <string.h>

#include "cli/fixture.h"
#include "formats/image/image.h"

#define ENDLESS "--time 1000 -o a.exr "
#define START(arguments, on_terminal) process_start("exec \"$SHEAF\" " arguments, on_terminal)

static guint64 recorded_passes(void) {
    g_autoptr(Image) image = image_read_exr("a.exr", NULL);
    assert_non_null(image);
    return g_ascii_strtoull(image_attribute(image, "sheaf:samples"), NULL, 10);
}

static guint64 passes_of(const char *arguments) {
    assert_succeeds(arguments);
    return recorded_passes();
}

static void assert_replays(void) {
    g_autofree char *replay = g_strdup_printf(RENDER "-o b.exr --spp %" G_GUINT64_FORMAT, recorded_passes());
    assert_succeeds(replay);
    assert_true(same_bytes("a.exr", "b.exr"));
}

static void a_timed_render_replays_by_its_count(void **state) {
    (void)state;
    assert_succeeds(RENDER "-o a.exr --time .4");
    assert_replays();
}

static void an_option_replaces_both_limits_of_the_scene(void **state) {
    (void)state;
    put_file("hasty.json",
             "{\"version\": 1, \"render\": {\"time\": 0.001}, \"film\": {\"width\": 4, \"height\": 4},"
             " \"camera\": {\"from\": [0, 0, 4], \"to\": [0, 0, 0]},"
             " \"lights\": [{\"type\": \"point\", \"position\": [0, 2, 0]}], \"shapes\": [{\"type\": "
             "\"sphere\"}]}");
    assert_int_equal(passes_of("render hasty.json --strategy naive -o a.exr --spp 500"), 500);
    g_autoptr(Process) run = START(DAWDLE ENDLESS "--set parameters.dawdle.seconds=0.15", true);
    process_await(run, "pass 3"); /* the scene asks for two */
    kill(run->pid, SIGINT);
    assert_int_equal(process_finish(run)->status, 0);
}

static void the_first_limit_stops_but_never_before_one_pass(void **state) {
    (void)state;
    assert_int_equal(passes_of(RENDER "-o a.exr --spp 3 --time 1000"), 3);
    assert_int_equal(passes_of(DAWDLE "-o a.exr --spp 1000 --time 0.001"), 1);
}

static void a_signal_keeps_the_finished_passes(void **state) {
    (void)state;
    for (const int *number = (const int[]){SIGINT, SIGTERM, 0}; *number; number++) {
        g_autoptr(Process) run = START(RENDER ENDLESS, true);
        while (!g_regex_match_simple("pass ([2-9]|\\d\\d)", run->err->str, 0, 0)) {
            g_string_truncate(run->err, 0);
            process_await(run, "left");
        }
        kill(run->pid, *number);
        assert_int_equal(process_finish(run)->status, 0);
        assert_contains(run->err->str, "interrupted");
        assert_replays();
    }
}

/* The second pass would take most of a minute. */
static void a_signal_abandons_the_current_pass(void **state) {
    (void)state;
    g_autoptr(Process) run =
        START(DAWDLE ENDLESS "--threads 1 --resolution 512x512 --set parameters.dawdle.from_pass=1 "
                             "--set parameters.dawdle.seconds=0.02",
              true);
    process_await(run, "pass 2");
    kill(run->pid, SIGINT);
    assert_int_equal(process_finish(run)->status, 0);
    assert_int_equal(recorded_passes(), 1);
}

/* It would take most of a minute. */
static void a_signal_in_the_first_pass_leaves_no_file(void **state) {
    (void)state;
    g_autoptr(Process) run = START(DAWDLE ENDLESS "--threads 1 --resolution 512x512", false);
    process_await(run, "plan: ");
    kill(run->pid, SIGINT);
    assert_int_equal(process_finish(run)->status, -SIGINT);
    assert_contains(run->err->str, "no image");
    assert_folder_holds(".", "extra scene.json");
}

static void a_second_signal_quits_without_a_file(void **state) {
    (void)state;
    g_autoptr(Process) run = START(DAWDLE ENDLESS "--set parameters.dawdle.seconds=100", false);
    process_await(run, "plan: ");
    for (int i = 0; i < 3; i++) {
        kill(run->pid, SIGINT);
        g_usleep(G_USEC_PER_SEC / 3);
    }
    assert_int_equal(process_finish(run)->status, -SIGINT);
    assert_folder_holds(".", "extra scene.json");
}

static void a_terminal_gets_a_bar_unless_quiet(void **state) {
    (void)state;
    g_autoptr(Process) run = process_finish(START(DAWDLE "-o a.exr --spp 40", true));
    assert_true(
        g_regex_match_simple("\\r\\[#+ *\\] +\\d+%  pass \\d+  \\d+:\\d\\d left", run->err->str, 0, 0));
    assert_contains(run->err->str, " \rsheaf: rendered 40 passes");
    g_autoptr(Process) quiet = process_finish(START(DAWDLE "-o a.exr --quiet", true));
    assert_null(strchr(quiet->err->str, '%'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_timed_render_replays_by_its_count),
        scene_test(an_option_replaces_both_limits_of_the_scene),
        scene_test(the_first_limit_stops_but_never_before_one_pass),
        scene_test(a_signal_keeps_the_finished_passes),
        scene_test(a_signal_abandons_the_current_pass),
        scene_test(a_signal_in_the_first_pass_leaves_no_file),
        scene_test(a_second_signal_quits_without_a_file),
        scene_test(a_terminal_gets_a_bar_unless_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
