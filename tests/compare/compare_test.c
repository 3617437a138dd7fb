#include <math.h>
#include <signal.h>
#include <string.h>

#include "cli/fixture.h"

/* With one sample a pixel and pass, 4 runs of 4 passes have this relative MSE. */
#define SPECKLE_MSE (0.25 / 3 / 16 / 1.01)
#define SPECKLED                                                                       \
    "scene.json --plugins extra --resolution 64x64 --set render.adaptive=false --set " \
    "'film.filter={\"type\": \"box\"}' "
#define COMPARE "compare scene.json --threads 1 "

typedef struct {
    double ratio, ratio_error, mse, mse_error, worst, passes, pass_time, cpu_seconds, cost, speed_up;
    char notes[200];
} Row;

static Row row_of(const Process *run, unsigned index) {
    assert_int_equal(run->status, 0);
    g_auto(GStrv) lines = g_strsplit(run->out, "\n", -1);
    char *at = strchr(lines[index + 1], ' ');
    Row row;
    double *const cells[] = {&row.ratio,  &row.ratio_error, &row.mse,         &row.mse_error, &row.worst,
                             &row.passes, &row.pass_time,   &row.cpu_seconds, &row.cost,      &row.speed_up};
    for (size_t k = 0; k < G_N_ELEMENTS(cells); k++)
        *cells[k] = g_ascii_strtod(at + strspn(at, " ±"), &at);
    g_strlcpy(row.notes, at + strspn(at, " ×"), sizeof row.notes);
    return row;
}

/* The reference is as noisy as the first plan, and is what that plan's own seed would give. */
static Process *against_noisy_reference(const char *options) {
    copy_file(BUILD_DIR "/test_plugins/speckle.so", "extra/speckle.so");
    assert_succeeds("render " SPECKLED "--strategy speckle --spp 16 -o ref.exr");
    return sheaf("compare " SPECKLED "--reference ref.exr --spp 4 %s", options);
}

static void known_noise_is_measured_through_a_noisy_reference(void **state) {
    (void)state;
    g_autoptr(Process) run =
        against_noisy_reference("--strategy speckle freckle --set parameters.freckle.spread=1");
    Row first = row_of(run, 0), second = row_of(run, 1);
    assert_near(first.mse / SPECKLE_MSE, 1, 0.05);
    assert_near(second.mse / SPECKLE_MSE, 4, 0.2);
    assert_near(first.ratio, 1, 4 * first.ratio_error);
    assert_near(first.ratio_error, 0.004, 0.003);
    assert_near(first.passes, 16, 0);
    assert_near(second.cost / (second.mse * second.cpu_seconds), 1, 0.02);
    assert_near(second.speed_up * second.cost / first.cost, 1, 0.02);
    assert_string_equal(second.notes, "");
    const char *noise = strstr(run->out, "a relative MSE of ");
    assert_near(g_ascii_strtod(noise + strlen("a relative MSE of "), NULL) / SPECKLE_MSE, 1, 0.15);
}

static void a_plan_that_is_too_bright_pays_for_it(void **state) {
    (void)state;
    g_autoptr(Process) run =
        against_noisy_reference("--strategy freckle --strategy speckle --set parameters.freckle.mean=1.1 "
                                "--set parameters.freckle.spread=0");
    Row wrong = row_of(run, 0);
    assert_near(wrong.ratio, 1.1, 0.005);
    assert_near(wrong.mse, 0.01 / 1.01, 0.001);
    assert_contains(wrong.notes, "differs from the reference");
    assert_near(row_of(run, 1).mse / SPECKLE_MSE, 1, 0.05);
}

static void no_plan_shares_samples(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf("compare --spp 2 --reference-effort 1 --strategy auto auto scene.json");
    Row first = row_of(run, 0), second = row_of(run, 1);
    assert_true(first.worst != 0 && second.worst != 0 && first.worst != second.worst);
    assert_near(first.ratio, 1, 6 * first.ratio_error);
    assert_contains(run->out, "separate render of \"auto\"");
}

static char *text_of(const char *file) {
    char *text = NULL;
    assert_true(g_file_get_contents(file, &text, NULL, NULL));
    return text;
}

static void unequal_plans_are_labelled(void **state) {
    (void)state;
    g_autoptr(Process) run = sheaf(COMPARE "--plugins extra --set parameters.dawdle.seconds=0 --time 0.02 "
                                           "--strategy hourglass dawdle -o a.html");
    g_autofree char *page = text_of("a.html");
    const char *labels[][2] = {{"covers different light", "infinite variance"},
                               {"biased", "differs from the reference"}};
    for (unsigned k = 0; k < 4; k++) {
        Row row = row_of(run, k / 2);
        assert_contains(row.notes, labels[k / 2][k % 2]);
        assert_contains(page, row.notes);
    }
    assert_contains(run->out, "missing light: ");
    assert_contains(page, "missing light: ");
}

static void the_page_stands_alone_and_names_stay_text(void **state) {
    (void)state;
    copy_file("scene.json", "private/<i>{{script}}'&\x1b\xff.json");
    assert_succeeds("compare private/*.json --strategy naive -o private/a.HTML");
    g_autofree char *page = text_of("private/a.HTML");
    assert_true(g_utf8_validate(page, -1, NULL));
    assert_contains(page, "<h1>&lt;i&gt;{{script}}&apos;&amp;");
    assert_contains(page, "src='data:image/png;base64,iVBOR");
    assert_contains(page, "<polyline");
    assert_false(g_regex_match_simple(
        "private|\\x1b|&#x1b|https?:|href=|url\\(|src=.(?!data:)|[ ,']-?(nan|inf)\\b", page, 0, 0));
}

static void mistakes_are_refused_before_any_render(void **state) {
    (void)state;
    assert_succeeds(RENDER "-o small.exr --resolution 8x8");
    assert_succeeds(RENDER "-o ref.png");
    assert_succeeds(DAWDLE "-o black.exr --set parameters.dawdle.radiance=0");
    const char *cases[][2] = {
        {"", "plans"},
        {"--strategy naive nave path", "nave"},
        {"--strategy naive -o absent/a.html", "its folder does not exist"},
        {"--strategy naive -o a.exr", "must end in .html"},
        {"--strategy naive --runs 2", "from 3 to 32"},
        {"--strategy naive --resolution 4x4", "at least 8x8"},
        {"--strategy naive --reference small.exr", "the sizes differ"},
        {"--strategy naive --reference ref.png", "clipped"},
        {"--strategy naive --reference black.exr", "is black"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autofree char *arguments = g_strconcat(COMPARE "--time 1000 ", cases[k][0], NULL);
        assert_refuses(arguments, cases[k][1]);
    }
}

static void an_interrupt_leaves_the_old_page(void **state) {
    (void)state;
    put_file("a.html", "old");
    g_autoptr(Process) run =
        process_start("exec \"$SHEAF\" " COMPARE "--strategy naive --time 1000 -o a.html", false);
    process_await(run, "rendering");
    kill(run->pid, SIGINT);
    assert_int_equal(process_finish(run)->status, 2);
    assert_contains(run->err->str, "interrupted");
    g_autofree char *page = text_of("a.html");
    assert_string_equal(page, "old");
    assert_folder_holds(".", "a.html extra scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(known_noise_is_measured_through_a_noisy_reference),
        scene_test(a_plan_that_is_too_bright_pays_for_it),
        scene_test(no_plan_shares_samples),
        scene_test(unequal_plans_are_labelled),
        scene_test(the_page_stands_alone_and_names_stay_text),
        scene_test(mistakes_are_refused_before_any_render),
        scene_test(an_interrupt_leaves_the_old_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
