/* Real launchers, on this machine. */
#include <signal.h>

#include "cluster/fixture.h"

/* Both libraries leak. */
#define LAUNCH "exec env ASAN_OPTIONS=detect_leaks=0 "
#define MPICH LAUNCH "mpirun.mpich -launcher fork -hosts localhost "
#define OPEN_MPI \
    LAUNCH "mpirun.openmpi --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "
#define SHEAF " \"$SHEAF\" "

static void assert_same_as_alone(const char *launch, const char *arguments) {
    g_autoptr(Process) alone = sheaf("%s -o a.exr -o a.png", arguments);
    g_autoptr(Process) run = shell("%s" SHEAF "%s -o b.exr -o b.png", launch, arguments);
    assert_string_equal(run->err->str, alone->err->str);
    assert_int_equal(run->status, 0);
    assert_true(same_bytes("a.exr", "b.exr") && same_bytes("a.png", "b.png"));
}

static void ranks_give_the_bytes_of_one_process(void **state) {
    (void)state;
    assert_same_as_alone(MPICH "-n 3", BALL "--spp 14 --aov all,id,invalid");
    assert_same_as_alone(OPEN_MPI "-n 2",
                         BALL "--noise 0.1% --spp 13 --set render.adaptive=false --part 1/1");
    assert_same_as_alone(MPICH "-n 2", RELIGHT "--frames 2 --spp 11");
    assert_same_as_alone(MPICH "-n 2", BALL "--spp 11 --strategy photon-beams,surface-photon-map");
}

static void they_follow_a_sequence(void **state) {
    (void)state;
    assert_succeeds(RELIGHT "--spp 7 --frames 1-2 -o 'a#.exr'");
    must(MPICH "-n 2" SHEAF RELIGHT "--spp 7 --frames 1-2 -o 'b#.exr'");
    assert_true(same_bytes("a1.exr", "b1.exr") && same_bytes("a2.exr", "b2.exr"));
}

static void they_stop_and_resume_together(void **state) {
    (void)state;
    g_autoptr(Process) run =
        process_start(MPICH "-n 2" SHEAF BALL "--checkpoint saved --time 1000 -o a.exr", false);
    while (!g_file_test("saved", G_FILE_TEST_EXISTS))
        g_usleep(10000);
    g_usleep(50000);
    kill(run->pid, SIGTERM);
    assert_contains(process_finish(run)->err->str, "interrupted");
    const guint64 passes = passes_in("a.exr") + 5;
    must(SHEAF BALL "--spp %lu -o b.exr; " MPICH "-n 3" SHEAF BALL "--checkpoint saved --spp %lu -o a.exr",
         passes, passes);
    assert_true(same_bytes("a.exr", "b.exr"));
}

static void assert_refused_once(const char *first, const char *second, const char *cause) {
    g_autoptr(Process) run =
        shell(MPICH "-n 1" SHEAF RENDER "-q --strategy auto %s : -n 1" SHEAF RENDER "-q --strategy auto %s",
              first, second);
    assert_int_equal(run->status, 2);
    assert_contains(run->err->str, cause);
    assert_int_equal(count_lines(run->err->str), 1);
}

static void a_failure_on_any_rank_ends_them_all(void **state) {
    (void)state;
    assert_refused_once("--set medium=smog", "--set medium=smog", "smog");
    assert_refused_once("", "--plugins nowhere", "rank 1: ");
    assert_refused_once("", "--seed 5", "rank 1 has another scene");
    assert_refused_once("--part 1/2", "--part 2/2", "set SHEAF_MPI=off");
    assert_refused_once("--spp 100000 --max-work 2e5", "--max-work 2e5", "used up its budget");
    assert_folder_holds(".", "extra scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(ranks_give_the_bytes_of_one_process),
        scene_test(they_follow_a_sequence),
        scene_test(they_stop_and_resume_together),
        scene_test(a_failure_on_any_rank_ends_them_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
