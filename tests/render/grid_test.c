#include "cli/fixture.h"
#include "render/shown.h"

#define GRID "strategies=grid; parameters.grid={'primary_samples': %d, 'reflection_attempts': %d};"
#define MIRROR "{'type': 'conductor'}"
#define STILL_LIFE                                                                              \
    VIEW "film={'width': 70, 'height': 6, 'aovs': 'A', 'background': '#3366cc'}; camera.fov=8;" \
         "shapes=[" SPHERE("-1, -1, 0", 1, GLASS) "," SPHERE(                                   \
             "1.5, -1, 0", 1, "{'type': 'conductor', 'alpha': 0.2}") "," FLOOR(-1.2) "," PANEL "];"

enum { EDGE = 2 /* the pixel from x = 0 to 1 */, PIXELS = 16 };

static const int SAMPLES[] = {1, 4, 16};

static void options_are_strict_and_defaults_unwritten(G_GNUC_UNUSED void **state) {
    static const char *const refused[][2] = {
        {"primary_samples=9", "1, 4 or 16"},       {"primary_samples=2", "1, 4 or 16"},
        {"primary_samples=0", "primary_samples"},  {"primary_samples=64", "primary_samples"},
        {"primary_samples=4.5", "whole"},          {"primary_sample=4", "did you mean"},
        {"reflection_attempts=0", "from 1 to 64"}, {"reflection_attempts=65", "from 1 to 64"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(refused); k++) {
        g_autofree char *line =
            g_strconcat(RENDER "--strategy grid --set parameters.grid.", refused[k][0], NULL);
        assert_refuses(line, refused[k][1]);
    }
    assert_folder_holds(".", "extra scene.json");
    for (size_t k = 0; k < G_N_ELEMENTS(SAMPLES); k++) {
        g_autofree char *line = g_strdup_printf(
            "convert scene.json -o a.json --strategy grid --set parameters.grid.primary_samples=%d",
            SAMPLES[k]);
        assert_succeeds(line);
        g_autofree char *text = NULL;
        assert_true(g_file_get_contents("a.json", &text, NULL, NULL));
        assert_int_equal(strstr(text, "primary_samples") != NULL, SAMPLES[k] != 1);
    }
}

/* The lamp covers what lies left of x = 0.3 and, in the second image, below y = 1.6 too. */
static void coverage_counts_the_centres_of_cells(G_GNUC_UNUSED void **state) {
    static const double columns[] = {0, 0.5, 0.25}, rows[] = {1, 0.5, 0.5};
    for (size_t k = 0; k < G_N_ELEMENTS(SAMPLES); k++) {
        g_autoptr(Shown) shown =
            show(SQUARES SHEET(-3, 3.3, 1) GRID "film.aovs=A,sample_count; shapes.0.v.1=4.6;"
                                                "film.background=[0, 0, 0, 0]; film.filter.type=gaussian;",
                 SAMPLES[k], 4);
        assert_near(at(shown->image, "A", 4 + EDGE), columns[k], 0);
        assert_near(at(shown->image, "A", 0), rows[k], 0);
        assert_near(at(shown->image, "A", EDGE), columns[k] * rows[k], 0);
        assert_near(shown->image->pixels[(size_t)3 * EDGE], columns[k] * rows[k], 1e-6);
        assert_near(at(shown->image, "sample_count.Y", EDGE), SAMPLES[k], 0);
    }
}

static void light_is_mapped_once_and_laid_over_in_linear_light(G_GNUC_UNUSED void **state) {
    const char *scene = SQUARES SHEET(-3, 3.3, 2) "film.tone=reinhard; film.exposure=1.5;";
    g_autoptr(Shown) opaque = show("%s" GRID, scene, 16, 1);
    assert_over_background(opaque, EDGE, 0.25 * 3 / (1 + 3), 0.25);
    g_autoptr(Shown) straight = show("%s film.transparent=true;" GRID, scene, 16, 1);
    assert_near(straight->levels[EDGE][0], level_of(0.75), 1);
    assert_int_equal(straight->levels[EDGE][3], 64);
    assert_int_equal(straight->levels[0][3], 255);
    assert_int_equal(straight->levels[3][3], 0);
}

/* The mirror glows, and reflects nothing at all. */
static void null_reflections_count_and_keep_their_coverage(G_GNUC_UNUSED void **state) {
    static const char *const halves[] = {SHEET(-3, 3.5, 0.5), SHEET(0.5, 3, 0.5)};
    for (size_t k = 0; k < G_N_ELEMENTS(halves); k++) {
        for (int attempts = 1; attempts <= 64; attempts *= 4) {
            g_autoptr(Shown) shown = show(SQUARES "%s shapes.0.material=" MIRROR ";" GRID, halves[k],
                                          attempts > 4 ? 16 : 4, attempts);
            assert_over_background(shown, EDGE, 0.25, 0.5);
        }
    }
    g_autoptr(Shown) dark = show(SQUARES SHEET(-3, 3.5, 0) "shapes.0.material=" MIRROR ";" GRID, 4, 16);
    assert_over_background(dark, EDGE, 0, 0.5);
}

static bool count_down(G_GNUC_UNUSED double done, void *left) {
    return (*(int *)left)-- > 0;
}

static void misses_keep_their_bytes_however_the_work_is_cut(G_GNUC_UNUSED void **state) {
    g_autoptr(Shown) empty = show(SQUARES SHEET(3, 1, 9) "film.tone=reinhard; film.exposure=7;" GRID, 16, 4);
    for (size_t pixel = 0; pixel < PIXELS; pixel++)
        assert_memory_equal(empty->levels[pixel], BACKGROUND, 3);

    g_autoptr(Shown) plain = show(STILL_LIFE GRID, 4, 2);
    g_autoptr(Setup) setup = setup_new(STILL_LIFE GRID, 4, 2);
    g_autoptr(Render) render = start_shown(setup, 3);
    g_autoptr(Render) disturbed = start_shown(setup, 1);
    assert_false(render_pass(disturbed, count_down, &(int){1}));
    g_autoptr(Shown) threaded = finish_shown(setup, render);
    g_autoptr(Shown) resumed = finish_shown(setup, disturbed);
    assert_true(g_bytes_equal(plain->file, threaded->file) && g_bytes_equal(plain->file, resumed->file));
    assert_near(threaded->usage.work, plain->usage.work, 0);
}

static void full_coverage_owes_nothing_to_the_background(G_GNUC_UNUSED void **state) {
    const char *scene = SQUARES SHEET(-3, 6, 0.4) "film.tone=reinhard;";
    g_autoptr(Shown) blue = show("%s" GRID, scene, 16, 4);
    g_autoptr(Shown) glaring = show("%s film.background=[1e9, 0, 3, 1];" GRID, scene, 16, 4);
    assert_true(g_bytes_equal(blue->file, glaring->file));
    assert_over_background(blue, EDGE, 0.4 / 1.4, 1);
}

typedef struct {
    double work; /* from which on it wishes that */
    SessionState wish;
} Trap;

static SessionState spring(const Progress *progress, void *data) {
    const Trap *trap = data;
    return progress->work >= trap->work ? trap->wish : SESSION_GOOD;
}

/* The light takes the first nine tenths of the work or more. Then it goes onto the film, and coverage is
 * found. */
static void a_late_end_leaves_no_image(G_GNUC_UNUSED void **state) {
    g_autoptr(Shown) whole = show(STILL_LIFE GRID, 4, 2);
    g_autoptr(Setup) setup = setup_new(STILL_LIFE GRID, 4, 2);
    Settings *settings = &setup->scene->settings;
    for (const double *share = (const double[]){0.3, 0.9, 0.99, 0.999999, 0}; *share; share++) {
        for (SessionState wish = SESSION_CANCELLED; wish <= SESSION_REFUSED; wish++) {
            Trap trap = {*share * whole->usage.work, wish == SESSION_REFUSED ? SESSION_GOOD : wish};
            settings->max_work = wish == SESSION_REFUSED ? trap.work : 0;
            g_autoptr(Render) render = start_shown(setup, 1);
            assert_int_equal(session_run(render, settings, 0, spring, &trap, NULL),
                             wish == SESSION_STOPPED ? SESSION_CANCELLED : wish);
            assert_int_equal(render_passes(render), wish == SESSION_GOOD);
        }
    }
    settings->max_work = whole->usage.work + 0.01;
    g_autoptr(Render) render = start_shown(setup, 2);
    g_autoptr(Shown) just = finish_shown(setup, render);
    assert_true(g_bytes_equal(just->file, whole->file));
}

static void one_sample_is_the_default_under_the_same_limits(G_GNUC_UNUSED void **state) {
    g_autoptr(Shown) unsaid = show(STILL_LIFE "strategies=grid; render={'spp': 9, 'time': 1e-3}");
    g_autoptr(Shown) said = show(STILL_LIFE GRID, 1, 4);
    g_autoptr(Shown) finest = show(STILL_LIFE GRID, 16, 4);
    assert_true(g_bytes_equal(unsaid->file, said->file));
    assert_near(unsaid->usage.work, said->usage.work, 0);
    assert_near(finest->usage.mebibytes, said->usage.mebibytes, 1e-3);
    assert_false(g_bytes_equal(finest->file, said->file));
    assert_refuses(RENDER "-q --strategy grid --resolution 4096x4096", "its limit is 384 MiB");
    g_autoptr(Setup) setup = setup_new(STILL_LIFE "strategies=grid");
    assert_near(strategy_of(layer_part(setup->plan->layers->pdata[0], 0)->plugin)->max_work, 1e9, 0);
}

/* Fewer attempts are the first of more, for a ray that is not reflected. So this sees every sum on the way.
 */
static void reuse_changes_no_byte(G_GNUC_UNUSED void **state) {
    static const char *const extras[] = {"", GREY_FOG "camera.lens={'radius': 0.1};",
                                         "shapes.2.opacity=0.5; lights=[{'type': 'environment'}];"};
    for (int attempts = 1; attempts <= 6; attempts++) {
        const char *extra = extras[attempts % 3];
        const int samples = SAMPLES[attempts / 2 % 3];
        g_autoptr(Shown) on = show(STILL_LIFE "%s" GRID, extra, samples, attempts);
        g_autoptr(Shown) off =
            show(STILL_LIFE "%s" GRID "parameters.grid.reuse=false", extra, samples, attempts);
        g_autoptr(GBytes) floats_on = image_encode(on->image, "a.exr", NULL);
        g_autoptr(GBytes) floats_off = image_encode(off->image, "a.exr", NULL);
        assert_true(g_bytes_equal(floats_on, floats_off) && g_bytes_equal(on->file, off->file));
        assert_true(attempts == 1 ? on->usage.work == off->usage.work
                                  : on->usage.work < 0.8 * off->usage.work);
    }
}

/* First with matte surfaces, which end a path; then with glossy ones, which do not. */
static void it_finds_what_it_says(G_GNUC_UNUSED void **state) {
    const char *wide = "shapes.3.corner=[-6, 1.5, -6]; shapes.3.u.0=12; shapes.3.v.2=12;";
    const char *room = TINTED_FOG VIEW
        "film={'width': 8, 'height': 8, 'filter': {'type': 'box'}}; camera.to.1=-2; camera.fov=30;"
        "shapes=[" SPHERE("-1, -1.5, 0", 1, MIRROR) "," SPHERE(
            "1, -1.5, 0", 1, "{'type': 'diffuse'}") "," FLOOR(-2.5) "," PANEL "];";
    expect_same_energy(estimate(1, "%s%s" GRID, room, wide, 16, 2),
                       estimate(48, "%s%s strategies=naive; render.paths=L [DV]? S* E", room, wide), 0.01,
                       "matte");
    const char *glossy = "shapes.1.material={'type': 'conductor', 'alpha': 0.3}; shapes.2.material={'type': "
                         "'conductor', 'alpha': 0.5};"
                         "render.paths=A [DS]* E | L [DV] [DS]* E;";
    expect_same_energy(estimate(1, "%s%s%s" GRID, room, wide, glossy, 16, 2),
                       estimate(128, "%s%s%s strategies=naive", room, wide, glossy), 0.01, "glossy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(options_are_strict_and_defaults_unwritten),
        cmocka_unit_test(coverage_counts_the_centres_of_cells),
        cmocka_unit_test(light_is_mapped_once_and_laid_over_in_linear_light),
        cmocka_unit_test(null_reflections_count_and_keep_their_coverage),
        cmocka_unit_test(misses_keep_their_bytes_however_the_work_is_cut),
        cmocka_unit_test(full_coverage_owes_nothing_to_the_background),
        cmocka_unit_test(a_late_end_leaves_no_image),
        scene_test(one_sample_is_the_default_under_the_same_limits),
        cmocka_unit_test(reuse_changes_no_byte),
        statistical_test(it_finds_what_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
