/* `sheaf new` and completion, from the build folder. */
#include "support/shell.h"

static void it_writes_three_files(void **state) {
    (void)state;
    assert_contains(must("\"$SHEAF\" new member my-1"), "cmake -S my-1 -B my-1/build");
    assert_string_equal(must("LC_ALL=C ls -A my-1"), "CMakeLists.txt\nmy-1.c\nscene.json\n");
    assert_contains(must("head -n 1 my-1/my-1.c"), "/* my-1: ");
    must("! grep -r '@[A-Z]*@' my-1");
}

static void bad_names_leave_nothing(void **state) {
    (void)state;
    static const char *const names[] = {
        "''", "Mine", "a_b", "a/b", "..", "'a b'", "'a\"'", "\xc3\xa9", "$(printf %070d 0 | tr 0 a)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *arguments = g_strconcat("new light ", names[i], NULL);
        assert_refuses(arguments, "lower-case letters, digits and hyphens");
    }
    assert_refuses("new light -- -a", "begin the name with a letter");
    assert_refuses("new member auto", "automatic plan");
    assert_refuses("new light diffuse", "diffuse.so");
    assert_refuses("new lihgt mine", "did you mean \"light\"");
    assert_refuses("new light", "needs NAME");
    assert_string_equal(must("ls -A"), "");
}

static void nothing_is_overwritten(void **state) {
    (void)state;
    must("mkdir folder empty; echo work > folder/folder.c; echo work > file; ln -s nowhere link");
    assert_refuses("new light folder", "exists");
    assert_refuses("new light empty", "exists");
    assert_refuses("new light file", "exists");
    assert_refuses("new light link", "exists");
    assert_string_equal(must("cat folder/* file; ls empty"), "work\nwork\n");
}

static void a_failed_write_leaves_nothing(void **state) {
    (void)state;
    g_autoptr(Process) run = shell("ulimit -f 1; exec \"$SHEAF\" new light mine");
    assert_int_equal(run->status, 2);
    assert_contains(run->err->str, "cannot write mine/mine.c");
    assert_string_equal(must("ls -A"), "");
}

static void words_are_completed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"ren", "render\n"},
        {"render a.json --res", "--resolution\n"},
        {"render --strategy hourglass+meri", "hourglass+meridian\n"},
        {"plan --strategy path,au", "path,auto\n"},
        {"render --strategy diff", ""},
        {"new me", "member\nmedium\n"},
        {"render -o ''", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(must("\"$SHEAF\" --complete %s", cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_writes_three_files),  scratch_test(bad_names_leave_nothing),
        scratch_test(nothing_is_overwritten), scratch_test(a_failed_write_leaves_nothing),
        scratch_test(words_are_completed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
