/* Embree's threads, and its lack of memory. Two of its calls pass through this program. */
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>

#include "cli/fixture.h"
#include "render/take.h"
#include "support/estimate.h"

#define STRIP "{\"type\": \"obj\", \"file\": \"strip.obj\"}"

enum { TRIANGLES = 40000, PLENTY = G_MAXINT };

static void *(*real_new_device)(const char *options);
static void *(*real_allocate)(void *allocator, size_t bytes, size_t alignment);
static char device_options[64];
static atomic_int allocations_left = PLENTY;

void *rtcNewDevice(const char *options) {
    g_strlcpy(device_options, options, sizeof device_options);
    return real_new_device(options);
}

/* As when it fails on a helping thread, the caller gets no error. */
void *rtcThreadLocalAlloc(void *allocator, size_t bytes, size_t alignment) {
    return allocations_left-- > 0 ? real_allocate(allocator, bytes, alignment) : NULL;
}

static int find_embree(void **state) {
    (void)state;
    void *transport = dlopen(BUILD_DIR "/host/transport.so", RTLD_NOW);
    *(void **)&real_new_device = dlsym(transport, "rtcNewDevice");
    *(void **)&real_allocate = dlsym(transport, "rtcThreadLocalAlloc");
    return !transport;
}

static void put_strip(void) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int k = 0; k < TRIANGLES + 2; k++)
        g_string_append_printf(text, "v %d %d 0\n%s", k / 2, k % 2, k < 2 ? "" : "f -1 -2 -3\n");
    put_file("strip.obj", text->str);
}

static void assert_built_on_one_thread(const char *scene) {
    g_autoptr(Setup) setup = setup_new("lights=[{'type': 'environment'}]; %s", scene);
    Take take = {setup->tree, .threads = 1};
    *device_options = '\0';
    assert_true(take_build(&take, setup->registry, NULL));
    assert_string_equal(device_options, "threads=1");
    take_strike(&take);
}

static void large_meshes_and_instances_keep_to_the_threads(void **state) {
    (void)state;
    put_strip();
    assert_built_on_one_thread("shapes=[" STRIP "]");
    assert_built_on_one_thread("objects.strip=[" STRIP "]; shapes=[{'type': 'instance', 'object': 'strip'}, "
                               "{'type': 'instance', 'object': 'strip'}]");
}

/* A sequence keeps its device. Once that is released, TBB starts a thread that only sleeps. */
static void assert_single_threaded(const char *command) {
    g_autofree char *line =
        g_strdup_printf("exec \"$SHEAF\" %s scene.json --threads 1 --spp 1000000 -o a.exr "
                        "--set 'shapes.0=" STRIP "' --set 'frames=[{}, {}]' --frames 1",
                        command);
    g_autoptr(Process) run = process_start(line, false);
    process_await(run, "plan: ");
    const unsigned threads = count_threads(run->pid);
    kill(run->pid, SIGKILL);
    process_finish(run);
    assert_int_equal(threads, 1);
}

static void the_commands_keep_to_the_threads(void **state) {
    (void)state;
    put_strip();
    assert_single_threaded("render");
    assert_single_threaded("capture");
}

static void a_tree_without_memory_is_refused(void **state) {
    (void)state;
    put_strip();
    allocations_left = 100;
    g_autoptr(Setup) setup = setup_try("shapes=[" STRIP "]");
    allocations_left = PLENTY;
    assert_contains(setup->refusal, "Embree cannot index");
}

static void of_coincident_meshes_that_may_move_the_first_shows(void **state) {
    (void)state;
#define COPY(colour) \
    "{'type': 'obj', 'file': 'strip.obj', 'material': {'type': 'unlit', 'color': " #colour "}}"
#define STRIPS                                                                                         \
    "film={'width': 16, 'height': 16}; camera={'from': [50, 0.5, 1], 'to': [50, 0.5, 0], 'fov': 30}; " \
    "shapes="
    put_strip();
    static const char *const scenes[] = {STRIPS "[" COPY(1) "," COPY(0) "," COPY(0) "]",
                                         STRIPS "[" COPY(1) "]"};
    double means[2];
    for (size_t k = 0; k < 2; k++) {
        g_autoptr(Setup) setup = setup_new("%s", scenes[k]);
        plan_free(setup->plan);
        setup->plan = plan_remake(setup->scene, setup->registry, &(Handover){.moves = true}, NULL);
        means[k] = setup_mean(setup, 1, 1);
    }
    assert_true(means[1] > 0.5 && means[0] == means[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(large_meshes_and_instances_keep_to_the_threads),
                                       scene_test(the_commands_keep_to_the_threads),
                                       scratch_test(of_coincident_meshes_that_may_move_the_first_shows),
                                       scratch_test(a_tree_without_memory_is_refused)};
    return cmocka_run_group_tests(tests, find_embree, NULL);
}
