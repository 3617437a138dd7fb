/* What the planner tells its user. */
#include "support/command.h"
#include "transport/scenes.h"

/* A line for each, with ' for ". The caller frees it. */
static char *gaps_of(const char *scene) {
    g_autoptr(Setup) setup = setup_new("%s", scene);
    GString *lines = g_string_new(NULL);
    assert_non_null(setup->plan);
    for (unsigned k = 0; k < setup->plan->gaps->len; k++)
        g_string_append_printf(lines, "%s\n", (const char *)setup->plan->gaps->pdata[k]);
    return g_strdelimit(g_string_free(lines, false), "\"", '\'');
}

static void check_gap(const char *scene, const char *line) {
    g_autofree char *gaps = gaps_of(scene);
    if (!g_regex_match_simple(line, gaps, G_REGEX_MULTILINE, 0))
        fail_msg("no line matches %s in:\n%s", line, gaps);
}

static void check_no_gaps(const char *scene) {
    g_autofree char *gaps = gaps_of(scene);
    assert_string_equal(gaps, "");
}

static void missing_light_is_named(G_GNUC_UNUSED void **state) {
    check_gap(BALL_SCENE "strategies=path",
              "^missing light: caustics in fog \\(.*'(splat|hourglass.meridian)' would find them");
    check_gap(BALL_SCENE "strategies=path",
              "^missing light: caustics in fog, seen through glass.*'hourglass\\+meridian' would find them");
    check_gap(BALL_SCENE "strategies=splat", "^missing light: .*seen through glass.*'path' would find them");
    check_gap(
        BALL_ROOM "strategies=path,splat,ball-caustic",
        "^missing light: caustics on surfaces, seen through glass.*'surface-photon-map' would find them");
    check_gap(ROOM "materials.it=" GLASS "; shapes.2.u.0=0.01; strategies=path",
              "^found only by chance.* caustics on surfaces .*'splat'");
}

static void only_missing_light_is_named(G_GNUC_UNUSED void **state) {
    check_no_gaps(GREY_FOG POINT_LIGHT "shapes=[" FLOOR(-1) "]");
    check_no_gaps(GREY_FOG POINT_LIGHT "shapes=[" FLOOR(-1) "]; strategies=path");
    check_no_gaps(BALL_ROOM "render.max_depth=1; strategies=path");
    check_no_gaps(BALL_ROOM);
    check_no_gaps(BALL_ROOM "shapes.0.transform=[{'scale': [1, 2, 1]}]");
}

static void auto_blurs_only_what_nothing_else_finds(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) point = setup_new(BALL_ROOM "shapes.0.transform=[{'scale': [1, 2, 1]}]");
    assert_contains(point->plan->label, "consistent; a kernel");
    assert_contains(point->plan->table, "photon-beams: consistent");
    assert_contains(point->plan->table, "surface-photon-map: consistent");
    g_autoptr(Setup) broad = setup_new(ROOM "materials.it=" GLASS);
    assert_string_equal(broad->plan->label, "unbiased");
    g_autoptr(Setup) speck = setup_new(ROOM "materials.it=" GLASS "; shapes.2.u.0=0.01");
    assert_contains(speck->plan->label, "consistent");
}

static void a_matte_studio_is_one_class(G_GNUC_UNUSED void **state) {
#define STUDIO                                                                                        \
    "camera={'from': [0, 2, 5], 'to': [0, -1, 0]}; materials.it={'type': 'diffuse'};"                 \
    "shapes=[" SPHERE("0, 0, 0", 1, "'it'") "," FLOOR(-1) ", {'type': 'sphere', 'center': [0, 4, 0]," \
                                                          "'light': {'type': 'area'}}];"
    g_autoptr(Setup) matte = setup_new(STUDIO);
    assert_string_equal(matte->plan->summary, "path");
    assert_contains(matte->plan->table, "in the open");
    static const char *const changes[] = {"materials.it={'type': 'conductor', 'alpha': 0.05}",
                                          "shapes.2.radius=0.05"};
    for (size_t k = 0; k < G_N_ELEMENTS(changes); k++) {
        g_autoptr(Setup) other = setup_new(STUDIO "%s", changes[k]);
        assert_contains(other->plan->summary, "virtual-lights");
    }
}

static void check_refusal(const char *scene, const char *plan, const char *cause) {
    g_autoptr(Setup) setup = setup_new("%s strategies='%s'", scene, plan);
    assert_contains(setup->refusal, cause);
    assert_true(g_str_has_prefix(setup->refusal, "a.json"));
}

static void unmet_needs(G_GNUC_UNUSED void **state) {
    check_refusal(GREY_FOG POINT_LIGHT, "hourglass+meridian", "'hourglass' needs a glass ball");
    check_refusal(BALL_SCENE "shapes.0.material.alpha=0.2;", "path,meridian",
                  "'meridian' needs a glass ball");
    check_refusal(BALL_SCENE "shapes.0.inside=fog;", "ball-caustic", "'ball-caustic' needs a glass ball");
    check_refusal(BALL_SCENE "media.fog.sigma_s=0;", "hourglass", "'hourglass' needs fog");
    check_refusal(BALL_SCENE "render.paths=L S+ V E;", "path",
                  "'path' would render a black image; missing light");
}

static void mixtures_without_meaning(G_GNUC_UNUSED void **state) {
    check_refusal(BALL_SCENE, "hourglass+path", "'hourglass' and 'path' do not mix: one is a member");
    check_refusal(BALL_SCENE, "splat+ball-caustic", "'splat' and 'hourglass' do not mix");
    check_refusal(BALL_SCENE, "meridian+naive", "layer them instead, as in 'meridian,naive'");
    check_refusal(BALL_SCENE, "path+naive", "only if it reports its densities");
    check_refusal(BALL_SCENE, "auto+path", "'auto' does not mix");
}

static void misspelt_plans(G_GNUC_UNUSED void **state) {
    check_refusal(BALL_SCENE, "hourglas+meridian", "did you mean 'hourglass'");
    check_refusal(BALL_SCENE, "path,spalt", "did you mean 'splat'");
    check_refusal(BALL_SCENE, "diffuse", "'diffuse'");
    check_refusal(BALL_SCENE, "", "the plan is empty");
    static const char *const gappy[] = {" ", "path,", ",path", "path+", "+", "path,,splat", "path+ +splat"};
    for (size_t k = 0; k < G_N_ELEMENTS(gappy); k++)
        check_refusal(BALL_SCENE, gappy[k], "a name is missing");
    check_refusal(BALL_SCENE "render.paths=L X E;", "auto", "'L X E' is not a class of paths");
}

static void check_summary(const char *plan, const char *summary) {
    g_autoptr(Setup) setup = setup_new(BALL_ROOM "strategies='%s'", plan);
    assert_non_null(setup->plan);
    assert_string_equal(setup->plan->summary, summary);
}

static void spaces_and_presets(G_GNUC_UNUSED void **state) {
    check_summary(" ball-caustic , path + splat ", "hourglass+meridian,path+splat");
}

static void a_dropped_in_strategy_waits_to_be_asked(G_GNUC_UNUSED void **state) {
    g_autoptr(Setup) before = setup_new(BALL_ROOM);
    copy_file(BUILD_DIR "/test_plugins/boast.so", "extra/boast.so");
    g_setenv("SHEAF_PLUGIN_PATH", "extra", true);
    check_summary("auto", before->plan->summary);
    check_summary("boast,auto", "boast");
    g_unsetenv("SHEAF_PLUGIN_PATH");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_light_is_named),
        cmocka_unit_test(only_missing_light_is_named),
        cmocka_unit_test(a_matte_studio_is_one_class),
        cmocka_unit_test(auto_blurs_only_what_nothing_else_finds),
        cmocka_unit_test(unmet_needs),
        cmocka_unit_test(mixtures_without_meaning),
        cmocka_unit_test(misspelt_plans),
        cmocka_unit_test(spaces_and_presets),
        scratch_test(a_dropped_in_strategy_waits_to_be_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
