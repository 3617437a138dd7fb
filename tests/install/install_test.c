/* Installs into a scratch folder, moves the installation, and uses it from there. */
#include "formats/image/image.h"
#include "support/shell.h"

#define SMALL " --resolution 32x18 --spp 2"

/* Shell functions. `step PATTERN [OPTION]...` runs the command that `sheaf new` printed into the file
 * "steps", and `blocks LANGUAGE PAGE` prints the code of a page of the manual. */
#define STEP "step() { line=$(grep -e \"^  .*$1\" steps); shift; eval \"$line\" '\"$@\"'; }\n"
#define BLOCKS "blocks() { sed -n '/^```'$1'$/,/^```$/{/^```/!p}' \"$PREFIX/share/doc/sheaf/$2\"; }\n"

static void *installation;

static int install(void **state) {
    (void)state;
    if (scratch_enter(&installation) != 0)
        return -1;
    /* Naming the component spares the manifest of a real installation. */
    must("cmake --install \"$BUILD\" --component Unspecified --prefix first; mv first moved");
    g_autofree char *prefix = g_build_filename(installation, "moved", NULL);
    g_autofree char *path = g_strconcat(prefix, "/bin:", g_getenv("PATH"), NULL);
    g_setenv("PREFIX", prefix, true);
    g_setenv("PATH", path, true);
    return 0;
}

static int uninstall(void **state) {
    (void)state;
    return scratch_leave(&installation);
}

static int enter(void **state) {
    int status = scratch_enter(state);
    g_autofree char *data = g_build_filename(*state, "data", NULL);
    g_setenv("HOME", *state, true);
    g_setenv("XDG_DATA_HOME", data, true);
    return status;
}

#define user_test(test) cmocka_unit_test_setup_teardown(test, enter, scratch_leave)

static void assert_lit(const char *file, const char *plan) {
    g_autoptr(Image) image = image_read_exr(file, NULL);
    assert_non_null(image);
    assert_contains(image_attribute(image, "sheaf:plan"), plan);
    assert_null(image_attribute(image, "sheaf:dropped"));
    double sum = 0;
    size_t count = (size_t)3 * image->width * image->height;
    for (size_t i = 0; i < count; i++)
        sum += image->pixels[i];
    assert_true(sum > 1e-3 * (double)count);
}

static void it_needs_nothing_of_the_checkout(void **state) {
    (void)state;
    must("(sheaf list; ldd \"$PREFIX/bin/sheaf\"; find \"$PREFIX\" -type l -exec realpath -e {} +) > paths\n"
         "! grep -IrF -e \"$SOURCE/\" -e \"$BUILD/\" -e /first/ paths \"$PREFIX\"");
    must("cd \"$BUILD\"; find plugins host -name '*.so' | grep -v avx | xargs -I {} test -f "
         "\"$PREFIX/lib/sheaf/{}\"");
}

static void it_renders_the_demo(void **state) {
    (void)state;
    must("sheaf render \"$PREFIX/share/sheaf/scenes/demo.json\" -o demo.exr" SMALL);
    assert_lit("demo.exr", "splat");
}

static void the_man_page_has_every_command_and_option(void **state) {
    (void)state;
    must("gzip -dc \"$PREFIX/share/man/man1/sheaf.1.gz\" | sed 's/\\\\[&]//g; s/\\\\-/-/g' > page\n"
         "for command in $(sheaf --complete ''); do grep \"^.SS sheaf $command\" page\n"
         "  for option in $(sheaf --complete $command -); do grep -e $option page; done\n"
         "done; grep -q '^.SH ENVIRONMENT' page");
}

static void bash_completes(void **state) {
    (void)state;
    assert_string_equal(
        must("bash -c '. \"$PREFIX/share/bash-completion/completions/sheaf\"\n"
             "COMP_WORDS=(sheaf new me x) COMP_CWORD=2; _sheaf sheaf; echo \"${COMPREPLY[@]}\"'"),
        "member medium\n");
}

static void the_embedding_example_builds_both_ways(void **state) {
    (void)state;
    must(BLOCKS "blocks c embedding.md | sed '/^int main/,${/^}/q}' > embed.c\n"
                "blocks cmake embedding.md > CMakeLists.txt\n"
                "blocks sh embedding.md | PKG_CONFIG_PATH=\"$PREFIX/lib/pkgconfig\" sh -e\n"
                "cmake -B build && cmake --build build");
    put_file("scene.json",
             "{\"version\": 1, \"film\": {\"width\": 6, \"height\": 4}, \"lights\": [{\"type\": \"point\"}],"
             " \"camera\": {\"from\": [0, 0, 4], \"to\": [0, 0, 0]}, \"medium\": \"fog\","
             " \"media\": {\"fog\": {\"type\": \"homogeneous\", \"sigma_a\": 0.1}}}");
    assert_contains(must("./embed"), "6x4, top left red 0.");
    must("mv embedded.exr first.exr; build/embed; cmp embedded.exr first.exr");
    assert_lit("first.exr", "path");
}

static void prove_template(const char *kind, const char *plan) {
    must(STEP "sheaf new %s mine > steps\n"
              "step 'cmake -S' 2> warnings; cat warnings; test ! -s warnings\n"
              "step 'sheaf render' -o cmake.exr" SMALL "\n"
              "rm -r mine/build; step ' cc '; step 'sheaf check'\n"
              "step 'install -D'; sheaf render mine/scene.json -o cc.exr" SMALL,
         kind);
    assert_lit("cmake.exr", plan);
    assert_lit("cc.exr", plan);
}

static void a_new_member_works(void **state) {
    (void)state;
    prove_template("member", "mine+nee-equiangular");
}

static void a_new_walker_works(void **state) {
    (void)state;
    prove_template("walker", "mine");
}

static void a_new_light_works(void **state) {
    (void)state;
    prove_template("light", "");
}

static void a_new_medium_works(void **state) {
    (void)state;
    prove_template("medium", "");
}

static void a_new_material_works_also_in_pbrt(void **state) {
    (void)state;
    prove_template("material", "");
    put_file("a.pbrt", "LookAt 0 0 3 0 0 0 0 1 0 Camera \"perspective\" WorldBegin\n"
                       "LightSource \"point\" \"point3 from\" [0 0 3] \"float scale\" 50\n"
                       "Material \"mine\" \"rgb base\" [0 1 0] Shape \"sphere\"\n");
    must("sheaf render a.pbrt -o a.exr" SMALL);
    assert_lit("a.exr", "");
    assert_contains(must("rm -r data; ! sheaf render a.pbrt 2>&1"), "unknown material \"mine\"");
}

static void a_new_gate_works(void **state) {
    (void)state;
    prove_template("gate", "");
    assert_contains(must("sheaf check path --gate mine"), "two seeds give");
    assert_contains(must("! sheaf check \"$BUILD/test_plugins/speckle.so\" --gate mine --set spread=0"),
                    "FAIL");
}

/* The hint that `sheaf new` writes is all that leads CMake there. */
static void plugins_build_against_any_home(void **state) {
    (void)state;
    must(STEP "export PATH=\"${PATH#*:}\"; cp -a \"$PREFIX\" \"it's \xc3\xa9\"\n"
              "\"it's \xc3\xa9/bin/sheaf\" new light odd > steps; step 'cmake -S'; step ' cc '\n"
              "grep \"sheaf_DIR.*it's\" odd/build/CMakeCache.txt\n"
              "rm -r it*; PATH=\"$PREFIX/bin:$PATH\" cmake --build odd/build\n"
              "cmake --install odd/build --prefix .local; test -f .local/share/sheaf/plugins/odd.so\n"
              "\"$BUILD/sheaf\" new light near > steps; step 'cmake -S'; step ' cc '\n"
              "grep -F \"sheaf_DIR:PATH=$BUILD/cmake\" near/build/CMakeCache.txt\n"
              "step ' render ' -o near.exr" SMALL);
    assert_lit("near.exr", "");
}

static void the_tutorial_runs(void **state) {
    (void)state;
    const char *output =
        must(BLOCKS "unset XDG_DATA_HOME; blocks sh writing-a-plugin.md > tutorial; sh -e tutorial");
    assert_contains(output, "FAIL    shell");
    assert_contains(output, "caught it");
    assert_contains(output, "The images agree");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        user_test(it_needs_nothing_of_the_checkout),
        user_test(it_renders_the_demo),
        user_test(the_man_page_has_every_command_and_option),
        user_test(bash_completes),
        user_test(the_embedding_example_builds_both_ways),
        user_test(a_new_member_works),
        user_test(a_new_walker_works),
        user_test(a_new_light_works),
        user_test(a_new_medium_works),
        user_test(a_new_material_works_also_in_pbrt),
        user_test(a_new_gate_works),
        user_test(plugins_build_against_any_home),
        user_test(the_tutorial_runs),
    };
    return cmocka_run_group_tests(tests, install, uninstall);
}
