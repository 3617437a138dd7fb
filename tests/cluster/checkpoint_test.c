/* --checkpoint, through the command. */
#include <signal.h>
#include <stdio.h>

#include "cluster/fixture.h"

#define SAVING "--checkpoint saved "

static void assert_goes_on_as_one_render(void) {
    assert_succeeds(BALL SAVING "--spp 1 -o a.exr");
    const guint64 passes = passes_in("a.exr") + 2;
    must("\"$SHEAF\" " BALL SAVING "--spp %lu -o a.exr -o a.png; \"$SHEAF\" " BALL
         "--spp %lu -o b.exr -o b.png",
         passes, passes);
    assert_true(same_bytes("a.exr", "b.exr") && same_bytes("a.png", "b.png"));
}

static void a_render_outlives_any_signal(void **state) {
    (void)state;
    for (const int *number = (const int[]){SIGKILL, SIGTERM, 0}; *number; number++) {
        (void)remove("saved");
        g_autoptr(Process) run = process_start("exec \"$SHEAF\" " BALL SAVING "--time 1000 -o a.exr", false);
        while (!g_file_test("saved", G_FILE_TEST_EXISTS))
            g_usleep(10000);
        kill(run->pid, *number);
        assert_int_equal(process_finish(run)->status, *number == SIGTERM ? 0 : -SIGKILL);
        if (*number == SIGTERM) {
            assert_succeeds(BALL SAVING "--spp 1 -o b.exr");
            assert_true(same_bytes("a.exr", "b.exr"));
        }
        assert_goes_on_as_one_render();
    }
}

static void a_full_disk_costs_neither_the_checkpoint_nor_the_image(void **state) {
    (void)state;
    assert_succeeds(BALL SAVING "--spp 2 -o a.exr");
    copy_file("saved", "before");
    g_autoptr(Process) run =
        shell("ulimit -f 16; \"$SHEAF\" " BALL SAVING "--checkpoint-every 0 --spp 5 -o a.exr");
    assert_int_equal(run->status, 2);
    assert_int_equal(count_lines(run->err->str), 1);
    assert_int_equal(passes_in("a.exr"), 5);
    assert_true(same_bytes("saved", "before"));
    assert_folder_holds(".", "a.exr before extra saved scene.json");
}

static void only_the_same_scene_resumes(void **state) {
    (void)state;
    put_file("saved", "");
    put_file("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
#define MESH "--set 'shapes.1={\"type\": \"obj\", \"file\": \"m.obj\"}' "
    assert_succeeds(RENDER MESH SAVING "-o a.exr");
    must("mkdir moved; cp scene.json m.obj moved; echo >>moved/scene.json");
    assert_succeeds("render moved/scene.json " MESH SAVING "--plugins extra --exposure 2 --spp 3 -o a.exr");
    copy_file("saved", "before");
    assert_refuses(RENDER MESH SAVING "--seed 7", "saved: the checkpoint is of another scene");
    assert_refuses(RENDER MESH SAVING "--part 1/2", "is of another scene");
    assert_refuses(RENDER SAVING, "is of another scene");
    put_file("m.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_refuses(RENDER MESH SAVING, "is of another scene");
    assert_true(same_bytes("saved", "before"));
}

static void no_other_file_is_taken_for_one(void **state) {
    (void)state;
    assert_succeeds(RENDER SAVING "-o a.exr");
    must("head -c 200 saved >short; echo notes >notes");
    assert_refuses(RENDER "--checkpoint short", "short: the checkpoint is damaged");
    assert_refuses(RENDER "--checkpoint notes", "notes: not a checkpoint");
    assert_refuses(RENDER "--checkpoint scene.json", "the scene itself");
    assert_refuses(RENDER "--checkpoint a.exr", "the name of an image");
    assert_refuses(RENDER "--checkpoint no/saved", "its folder does not exist");
    assert_refuses(RENDER SAVING "--memory saved", "both the checkpoint and the memory");
    assert_refuses(RENDER "--checkpoint-every 5", "needs --checkpoint");
}

static void a_sequence_goes_on_at_its_frame_with_its_memory(void **state) {
    (void)state;
    assert_succeeds(RELIGHT "--spp 2 --frames 1-3 -o 'a#.exr'");
    assert_succeeds(RELIGHT SAVING "--spp 2 --frames 1-2 -o 'b#.exr'");
    assert_int_equal(remove("b1.exr"), 0);
    assert_refuses(RELIGHT SAVING "--spp 2 --frames 3", "is of frame 2, which is not asked for");
    assert_refuses(RELIGHT SAVING "--spp 4 --frames 1-3", "is of another scene");
    assert_succeeds(RELIGHT SAVING "--spp 2 --frames 1-3 -o 'b#.exr'");
    assert_true(same_bytes("a3.exr", "b3.exr"));
    assert_false(g_file_test("b1.exr", G_FILE_TEST_EXISTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_render_outlives_any_signal),
        scene_test(a_full_disk_costs_neither_the_checkpoint_nor_the_image),
        scene_test(only_the_same_scene_resumes),
        scene_test(no_other_file_is_taken_for_one),
        scene_test(a_sequence_goes_on_at_its_frame_with_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
