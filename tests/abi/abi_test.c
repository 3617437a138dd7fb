#include "support/shell.h"

static void each_header_compiles_alone(void **state) {
    (void)state;
    static const char *const compilers[] = {"cc -x c -std=c11", "c++ -x c++ -std=c++11"};
    must("find -L \"$BUILD/include\" -name '*.h' -printf '%%P\\n' > headers; grep -q maths/ball.h headers\n"
         "while read -r header; do echo \"#include <$header>\" > \"$(echo \"$header\" | tr / -).c\"; done < "
         "headers");
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++)
        must("%s -Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only -I \"$BUILD/include\" *.c",
             compilers[i]);
}

static void a_cpp_plugin_exports_the_entry(void **state) {
    (void)state;
    put_file("a.cpp", "#include <sheaf/plugin.h>\nstatic const sheaf_plugin a = {};\nSHEAF_PLUGINS(&a);\n");
    assert_string_equal(must("c++ -shared -fPIC -fvisibility=hidden -I \"$BUILD/include\" a.cpp -o a.so\n"
                             "nm -D --defined-only -j a.so"),
                        "sheaf_entry\n");
}

static Process *compare(const char *headers, const char *options) {
    return shell("cc -x c -std=c11 %s -fsyntax-only -I \"%s\" \"$SOURCE/tests/abi/assertions.h\"", options,
                 headers);
}

static void the_headers_keep_the_baseline(void **state) {
    (void)state;
    static const char *const builds[] = {"", "-D__AVX2__", "-D__AVX512F__ -DNDEBUG"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autoptr(Process) run = compare("$BUILD/include", builds[i]);
        if (run->status != 0)
            fail_msg("see \"Changing the ABI\" in docs/abi.md\n%s", run->err->str);
    }
}

static Process *compare_edited(const char *header, const char *edit) {
    must("rm -rf edited; cp -rL \"$BUILD/include\" edited; sed -Ezi '%s' edited/%s", edit, header);
    must("! cmp -s edited/%1$s \"$BUILD/include/%1$s\"", header);
    return compare("edited", "");
}

static void breaks_are_caught(void **state) {
    (void)state;
    static const char *const breaks[][3] = {
        {"sheaf/host.h", "s/origin, direction;/direction, origin;/", "offset of sheaf_rays.origin"},
        {"sheaf/light.h", "s/\\*place;(.*)\\*emit;/*emit;\\1*place;/", "offset of sheaf_light.place"},
        {"sheaf/strategy.h", "s/uint32_t bias;/uint64_t fresh; &/", "offset of sheaf_strategy.bias"},
        {"sheaf/plugin.h", "s/SHEAF_MEDIUM = 4/SHEAF_MEDIUM = 9/", "value of SHEAF_MEDIUM"},
        {"sheaf/paths.h", "s/SHEAF_ROUGH,/SHEAF_FRESH, &/", "value of SHEAF_ROUGH"},
        {"sheaf/batch.h", "s/SHEAF_NONE \\(-1\\)/SHEAF_NONE (-2)/", "value of SHEAF_NONE"},
        {"sheaf/traits.h", "s,point/1,point/2,", "value of SHEAF_TRAIT_POINT"},
        {"sheaf/member.h", "s/double \\*density\\)/float *density)/", "type of sheaf_member.density"},
        {"sheaf/medium.h", "s/sheaf_flight \\*batch/&, int more/", "type of sheaf_flight_call"},
        {"sheaf/host.h", "s/uint32_t pass;/float pass;/", "type of sheaf_job.pass"},
        {"sheaf/strategy.h", "s/\\} sheaf_claim;/double fresh; &/", "size of sheaf_claim"},
        {"sheaf/medium.h", "s/\\} sheaf_flight;/float fresh[SHEAF_BATCH]; &/", "size of sheaf_flight"},
        {"libsheaf.h", "s/uint32_t threads/uint64_t threads/", "type of sheaf_renderer_set_threads"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(breaks); i++) {
        g_autoptr(Process) run = compare_edited(breaks[i][0], breaks[i][1]);
        assert_int_not_equal(run->status, 0);
        assert_contains(run->err->str, breaks[i][2]);
    }
}

static void additions_are_allowed(void **state) {
    (void)state;
    static const char *const additions[][2] = {
        {"sheaf/light.h", "s/\\} sheaf_light;/void (*fresh)(void); &/"},
        {"sheaf/host.h", "s/\\} sheaf_job;/double fresh; &/"},
        {"sheaf/plugin.h", "s/SHEAF_GATE = 5,/& SHEAF_FRESH = 99,/; s/(SHEAF_ABI_MINOR) [0-9]+/\\1 99/"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(additions); i++) {
        g_autoptr(Process) run = compare_edited(additions[i][0], additions[i][1]);
        assert_string_equal(run->err->str, "");
        assert_int_equal(run->status, 0);
    }
}

static void the_library_exports_only_its_header(void **state) {
    (void)state;
    must("(echo sheaf_main; sed -En 's/^[a-z].*[ *](sheaf_\\w+)\\(.*/\\1/p' \"$BUILD/include/libsheaf.h\" | "
         "grep -v _call) | sort > declared\n"
         "nm -D --defined-only -j \"$BUILD/libsheaf.so\" | sed -n 's/@@.*//p' | sort | diff declared -\n"
         "! nm -D --defined-only -j \"$BUILD/libsheaf.so\" | grep -iv ^sheaf_");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_header_compiles_alone),    scratch_test(a_cpp_plugin_exports_the_entry),
        scratch_test(the_headers_keep_the_baseline), scratch_test(breaks_are_caught),
        scratch_test(additions_are_allowed),         scratch_test(the_library_exports_only_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
