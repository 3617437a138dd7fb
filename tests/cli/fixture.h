/* A scratch folder that holds scene.json and, in the folder "extra", the strategy "dawdle". */
#ifndef TESTS_CLI_FIXTURE_H
#define TESTS_CLI_FIXTURE_H

#include "support/command.h"

#define RENDER "render scene.json "
#define DAWDLE RENDER "--plugins extra --strategy dawdle "

#define scene_test(test) cmocka_unit_test_setup_teardown(test, scene_enter, scratch_leave)

static inline int scene_enter(void **state) {
    if (scratch_enter(state) != 0)
        return -1;
    put_file("scene.json",
             "{\"version\": 1, \"strategies\": \"naive\", \"render\": {\"spp\": 2},\n"
             " \"film\": {\"width\": 12, \"height\": 8}, \"medium\": \"fog\",\n"
             " \"camera\": {\"from\": [0, 0, 4], \"to\": [0, 0, 0]},\n"
             " \"media\": {\"fog\": {\"type\": \"homogeneous\", \"sigma_s\": 0.1, \"sigma_a\": 0.2}},\n"
             " \"lights\": [{\"type\": \"point\", \"position\": [0, 2, 0]}],\n"
             " \"shapes\": [{\"type\": \"sphere\", \"material\": {\"type\": \"dielectric\"}}]}\n");
    copy_file(BUILD_DIR "/test_plugins/dawdle.so", "extra/dawdle.so");
    return 0;
}

static inline void assert_folder_holds(const char *folder, const char *expected) {
    g_autofree char *names = folder_names(folder);
    assert_string_equal(names, expected);
}

static inline unsigned count_threads(GPid process) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", process);
    g_autofree char *names = folder_names(folder);
    return count_lines(g_strdelimit(names, " ", '\n')) + 1;
}

static inline bool same_bytes(const char *first, const char *second) {
    g_autoptr(GBytes) a = file_bytes(first);
    g_autoptr(GBytes) b = file_bytes(second);
    return g_bytes_equal(a, b);
}

#endif
