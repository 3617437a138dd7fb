#include "cli/fixture.h"
#include "render/shown.h"

static const char *const PLANS[] = {"path",          "naive", "splat", "ball-caustic", "surface-photon-map",
                                    "surface-sheet", "grid",  NULL};

static void assert_over(Setup *setup, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Render) render = render_new(setup->scene, setup->plan, 2, &error);
    if (render)
        assert_int_equal(session_run(render, &setup->scene->settings, 0, NULL, NULL, &error),
                         SESSION_REFUSED);
    assert_contains(error->message, cause);
}

/* What one thread needed is enough for three, and a hair less is not. */
static void a_limit_gives_the_whole_image_or_none(G_GNUC_UNUSED void **state) {
    for (const char *const *plan = PLANS; *plan; plan++) {
        g_autoptr(Setup) setup = setup_new(BALL_ROOM "strategies=%s; render.spp=3", *plan);
        Settings *settings = &setup->scene->settings;
        g_autoptr(Render) free_render = start_shown(setup, 1);
        g_autoptr(Shown) unbounded = finish_shown(setup, free_render);
        settings->max_work = unbounded->usage.work + 0.01;
        settings->max_memory = unbounded->usage.mebibytes;
        g_autoptr(Render) render = start_shown(setup, 3);
        g_autoptr(Shown) bounded = finish_shown(setup, render);
        assert_true(g_bytes_equal(unbounded->file, bounded->file));
        settings->max_memory -= 1e-6;
        assert_over(setup, "render.max_memory");
        settings->max_memory = 0;
        settings->max_work -= 0.1;
        assert_over(setup, "render.max_work");
    }
}

static SessionState cancel_once_begun(const Progress *progress, void *work) {
    *(double *)work = progress->work;
    return progress->work > 0 ? SESSION_CANCELLED : SESSION_GOOD;
}

/* Only the floor ends walks here. After the cancel, only the batch in hand is counted: at most 400 ns for
 * each of its steps. */
static void a_cancel_ends_the_first_pass(G_GNUC_UNUSED void **state) {
    for (const char *const *plan = PLANS; *plan; plan++) {
        g_autoptr(Setup) setup = setup_new(
            BALL_ROOM "strategies=%s; media.fog.sigma_a=0; film={'width': 512, 'height': 512}", *plan);
        g_autoptr(Render) render = start_shown(setup, 1);
        double work = 0;
        assert_int_equal(session_run(render, &setup->scene->settings, 0, cancel_once_begun, &work, NULL),
                         SESSION_CANCELLED);
        assert_int_equal(render_passes(render), 0);
        assert_near(render_usage(render).work, work, 4.0 * SHEAF_BATCH * DEEPEST_PATH);
    }
}

static void a_job_over_its_limit_leaves_the_old_file(G_GNUC_UNUSED void **state) {
    put_file("a.png", "old");
    put_file("old", "old");
    assert_refuses(RENDER "-q --strategy path,splat --paths LVE -o a.png -o b.exr --max-work 10",
                   "budget of 10 units");
    assert_refuses(RENDER "-q -o a.png --resolution 16384x16384 --aov variance -o b.exr --max-memory 100",
                   "its limit is 100 MiB");
    assert_refuses(RENDER "--max-work -1", "max_work");
    assert_true(same_bytes("a.png", "old"));
    assert_folder_holds(".", "a.png extra old scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_gives_the_whole_image_or_none),
        cmocka_unit_test(a_cancel_ends_the_first_pass),
        scene_test(a_job_over_its_limit_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
