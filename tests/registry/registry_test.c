#include <fcntl.h>
#include <fenv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "registry/module.h"
#include "registry/registry.h"
#include "support/command.h"

#define FIXTURE(name) BUILD_DIR "/test_plugins/" name ".so"
#define FOLDERS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `said` receives what went to standard error. */
static Registry *load(const char *const *folders, char **said) {
    int saved = dup(STDERR_FILENO);
    int log = creat("said", 0600);
    dup2(log, STDERR_FILENO);
    Registry *registry = registry_load(folders, NULL);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(log);
    assert_non_null(registry);
    assert_true(g_file_get_contents("said", said, NULL, NULL));
    return registry;
}

/* The folder "p" holds a file that costs one line, and a sound one still loads after it. */
static void assert_skipped(const char *file, const char *cause) {
    copy_file(FIXTURE("sound"), "p/zz.so");
    g_autofree char *said = NULL;
    g_autoptr(Registry) registry = load(FOLDERS("p"), &said);
    assert_contains(said, file);
    assert_contains(said, cause);
    assert_int_equal(count_lines(said), 1);
    assert_non_null(registry_find(registry, SHEAF_GATE, "second", NULL));
    assert_int_equal(unlink(file), 0);
}

static void assert_fixture_skipped(const char *fixture, const char *cause) {
    copy_file(fixture, "p/bad.so");
    assert_skipped("p/bad.so", cause);
}

static void stray_files_cost_one_line(void **state) {
    (void)state;
    put_file("p/notes.txt", "hello");
    assert_skipped("p/notes.txt", "not a plugin");
    put_file("p/text.so", "hello");
    assert_skipped("p/text.so", "not a shared object");
    put_file("p/empty.so", "");
    assert_skipped("p/empty.so", "not a shared object");
    assert_int_equal(mkfifo("p/pipe.so", 0600), 0);
    assert_skipped("p/pipe.so", "not a regular file");
    assert_int_equal(symlink("nowhere", "p/link.so"), 0);
    assert_skipped("p/link.so", "missing");
}

static void a_file_cut_anywhere_is_skipped(void **state) {
    (void)state;
    g_autoptr(GBytes) whole = file_bytes(FIXTURE("next_minor"));
    for (off_t size = (off_t)g_bytes_get_size(whole) - 1; size > 4; size = size * 2 / 3) {
        copy_file(FIXTURE("next_minor"), "p/cut.so");
        assert_int_equal(truncate("p/cut.so", size), 0);
        assert_skipped("p/cut.so", "cut short");
    }
}

static void another_major_version_is_named(void **state) {
    (void)state;
    assert_fixture_skipped(FIXTURE("next_major"), "built for ABI 2.3, but this host has ABI " ABI_VERSION);
}

static void a_missing_entry_is_named(void **state) {
    (void)state;
    assert_fixture_skipped(FIXTURE("no_entry"), "does not export the symbol sheaf_entry");
}

static void an_empty_entry_is_named(void **state) {
    (void)state;
    assert_fixture_skipped(FIXTURE("empty_entry"), "lists no plugins");
}

static void an_unresolved_symbol_is_named(void **state) {
    (void)state;
    assert_fixture_skipped(FIXTURE("unresolved"), "defined_nowhere");
}

static void malformed_plugins_spare_their_neighbours(void **state) {
    (void)state;
    copy_file(FIXTURE("half_sound"), "p/half.so");
    g_autofree char *said = NULL;
    g_autoptr(Registry) registry = load(FOLDERS("p"), &said);
    assert_contains(said, "\"Bad Name\"");
    assert_contains(said, "\"tableless\"");
    assert_int_equal(count_lines(said), 1);
    assert_non_null(registry_find(registry, 0, "survivor", NULL));
    assert_null(registry_find(registry, 0, "tableless", NULL));
}

static void the_earlier_folder_keeps_a_name(void **state) {
    (void)state;
    copy_file(FIXTURE("sound"), "z/early.so");
    copy_file(FIXTURE("sound"), "a/late.so");
    g_autofree char *said = NULL;
    g_autoptr(Registry) registry = load(FOLDERS("z", "a"), &said);
    assert_contains(said, "a/late.so: plugin \"first\": the name is taken by");
    assert_contains(said, "z/early.so");
    assert_int_equal(count_lines(said), 1);
    assert_contains(registry_find(registry, 0, "first", NULL)->file, "z/early.so");
}

static void a_folder_is_searched_once(void **state) {
    (void)state;
    copy_file(FIXTURE("sound"), "p/Sound.SO");
    assert_int_equal(symlink("p", "link"), 0);
    g_autofree char *said = NULL;
    g_autoptr(Registry) registry = load(FOLDERS("p", "./p/", "link", (BUILD_DIR "/plugins")), &said);
    assert_string_equal(said, "");
    assert_false(registry_find(registry, 0, "first", NULL)->installed);
    assert_true(registry_find(registry, 0, "diffuse", NULL)->installed);
}

static void a_named_folder_must_exist(void **state) {
    (void)state;
    g_autoptr(GError) error = NULL;
    assert_null(registry_load(FOLDERS("absent"), &error));
    assert_contains(error->message, "plugin folder absent: No such file");
}

static void a_newer_minor_version_loads(void **state) {
    (void)state;
    copy_file(FIXTURE("next_minor"), "p/grown.so");
    g_autoptr(Registry) registry = registry_load(FOLDERS("p"), NULL);
    assert_int_equal(registry_find(registry, 0, "grown", NULL)->plugin->size, sizeof(sheaf_plugin));
}

static void loading_keeps_the_floating_point_mode(void **state) {
    (void)state;
    copy_file(FIXTURE("rounds_up"), "p/up.so");
    g_autoptr(Registry) registry = registry_load(FOLDERS("p"), NULL);
    assert_non_null(registry_find(registry, 0, "rounds-up", NULL));
    assert_int_equal(fegetround(), FE_TONEAREST);
}

static bool loads_under(const char *isa, const char *name) {
    g_setenv("SHEAF_ISA", isa, true);
    g_autoptr(Registry) registry = registry_load(FOLDERS("p"), NULL);
    g_unsetenv("SHEAF_ISA");
    return registry && registry_find(registry, 0, name, NULL);
}

static void the_best_variant_replaces_the_baseline(void **state) {
    (void)state;
    copy_file(FIXTURE("sound"), "p/same.so");
    copy_file(FIXTURE("next_minor"), "p/avx2/same.so");
    assert_true(loads_under("baseline", "first"));
    assert_false(loads_under("baseline", "grown"));
    assert_false(loads_under("sse9", "first"));
    bool has_variants = strcmp(module_isa(NULL), "baseline") != 0;
    assert_int_equal(loads_under("", "grown"), has_variants);
    assert_int_equal(loads_under("", "first"), !has_variants);
}

static void a_wrong_name_suggests_the_nearest(void **state) {
    (void)state;
    g_autoptr(Registry) registry = registry_load(NULL, NULL);
    g_autoptr(GError) misspelt = NULL;
    g_autoptr(GError) other_kind = NULL;
    assert_null(registry_find(registry, SHEAF_MATERIAL, "difuse", &misspelt));
    assert_string_equal(misspelt->message, "unknown material \"difuse\"; did you mean \"diffuse\"?");
    assert_null(registry_find(registry, SHEAF_LIGHT, "diffuse", &other_kind));
    assert_contains(other_kind->message, "is a material, not a light");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(stray_files_cost_one_line),
        scratch_test(a_file_cut_anywhere_is_skipped),
        scratch_test(another_major_version_is_named),
        scratch_test(a_missing_entry_is_named),
        scratch_test(an_empty_entry_is_named),
        scratch_test(an_unresolved_symbol_is_named),
        scratch_test(malformed_plugins_spare_their_neighbours),
        scratch_test(the_earlier_folder_keeps_a_name),
        scratch_test(a_folder_is_searched_once),
        scratch_test(a_named_folder_must_exist),
        scratch_test(a_newer_minor_version_loads),
        scratch_test(loading_keeps_the_floating_point_mode),
        scratch_test(the_best_variant_replaces_the_baseline),
        scratch_test(a_wrong_name_suggests_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
