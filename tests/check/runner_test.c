/* sheaf check as a user runs it: subjects, filters, reports, replays, stored films and scenes' gates. */
#include <cjson/cJSON.h>

#include "check/fixture.h"

#define MOODY "point --plugins 'my gates' --gate moody"

static void bring_gates(void) {
    copy_file(FIXTURE("strangers_gates"), "gates.so");
    must("mkdir 'my gates'; mv gates.so 'my gates'");
}

static const char *text_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static void a_strangers_gate_runs_and_outcomes_stay_apart(void **state) {
    (void)state;
    static const char *const outcomes[] = {"pass", "fail", "skip", "warning", "crash"};
    bring_gates();
    g_autoptr(Process) run = sheaf("check " MOODY " --seed 7 --json --junit out.xml");
    assert_status(run, 1);
    cJSON *root = cJSON_Parse(run->out);
    const cJSON *tests = cJSON_GetObjectItem(root, "tests");
    assert_int_equal(cJSON_GetArraySize(tests), G_N_ELEMENTS(outcomes));
    for (int k = 0; k < (int)G_N_ELEMENTS(outcomes); k++)
        assert_string_equal(text_at(cJSON_GetArrayItem(tests, k), "outcome"), outcomes[k]);
    assert_null(strchr(text_at(tests->child, "cause"), '\033'));

    g_autoptr(Process) replay = shell("%s", text_at(tests->child->next, "replay"));
    assert_status(replay, 1);
    assert_contains(replay->out, "moody:2");
    assert_contains(replay->out, "<seed> & \"7\"");
    assert_contains(replay->out, "0 passed, 1 failed");
    cJSON_Delete(root);

    const char *xml = must("cat out.xml");
    assert_contains(xml, "tests=\"5\" failures=\"1\" errors=\"1\" skipped=\"1\"");
    assert_contains(xml, "<failure message=\"&lt;seed&gt; &amp; &quot;7&quot;");
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, xml, -1, NULL) &&
                g_markup_parse_context_end_parse(parser, NULL));

    assert_succeeds("check point --plugins 'my gates' --gate moody:3 --gate moody:4");
    g_autoptr(Process) asked = sheaf("check point --plugins 'my gates' --gate touchy --gate power");
    assert_status(asked, 1);
    assert_contains(asked->out, "1 passed, 0 failed, 1 crashed");
}

static void gates_are_picked_from_declarations(void **state) {
    (void)state;
    assert_string_equal(must("\"$SHEAF\" check point --list | awk '{ printf \"%%s \", $2 }'"),
                        "load declaration finite histogram lanes parameters power regression repeat ");
    assert_contains(must("\"$SHEAF\" check splat --list"), "oracle:2");
    assert_contains(must("\"$SHEAF\" check --all --list --gate flight"), "homogeneous");
}

static void a_file_is_checked_where_it_lies(void **state) {
    (void)state;
    copy_file(FIXTURE("faulty_optics"), "-my lamps.SO");
    g_autoptr(Process) run = sheaf("check --gate power -- '-my lamps.SO'");
    assert_status(run, 1);
    assert_contains(run->out, "pass    sound-lamp");
    assert_contains(run->out, "--only wrong-power -- '-my lamps.SO'");
    assert_succeeds("check './-my lamps.SO' --only sound-lamp --gate power");

    /* It comes before an installed plugin of the same name, and is not its own rival. */
    must("cp \"$BUILD\"/plugins/point.so mine.so");
    assert_contains(must("\"$SHEAF\" check mine.so --gate power"), "2 passed");
    assert_string_equal(must("\"$SHEAF\" check \"$BUILD\"/plugins/point.so --gate power 2>&1 >/dev/null"),
                        "");
}

static void files_that_do_not_load_are_reported(void **state) {
    (void)state;
    must("mkdir bad; cd \"$BUILD\"/test_plugins; cp *_on_load.so unresolved.so \"$OLDPWD\"/bad");
    g_autoptr(Process) all = sheaf("check --all --plugins bad --gate load --gate power --limit 4");
    assert_status(all, 1);
    assert_contains(all->out, "CRASH   dies_on_load.so");
    assert_contains(all->out, "hung: no end within 4 s");
    assert_contains(all->out, "FAIL    unresolved.so");
    assert_contains(all->out, "pass    point          power ");

    must("rm bad/hangs_on_load.so");
    assert_contains(must("\"$SHEAF\" check point --plugins bad --gate power 2>&1"), "dies_on_load.so");
    g_autoptr(Process) one = sheaf("check bad/dies_on_load.so");
    assert_status(one, 1);
    assert_contains(one->out, "0 passed, 0 failed, 1 crashed");
}

static void stored_films_catch_a_change(void **state) {
    (void)state;
    assert_contains(must("\"$SHEAF\" check diffuse --gate regression"), "1 skipped");
    assert_contains(must("\"$SHEAF\" check diffuse --gate regression --store --folder a/b"), "stored");
    assert_contains(must("\"$SHEAF\" check diffuse --gate regression --folder a/b --seed 5"), "1 passed");
    g_autoptr(Process) run = sheaf("check diffuse --gate regression --folder a/b --set reflectance=0.50001");
    assert_status(run, 1);
    assert_contains(run->out, "see a/b/diffuse.regression.changed.pfm");
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    assert_refuses("check", "needs one of");
    assert_refuses("check point --all", "needs one of");
    assert_refuses("check piont", "did you mean \"point\"");
    assert_refuses("check missing.so", "cannot read missing.so");
    assert_refuses("check ./", "is a folder");
    assert_refuses("check point --gate powr", "did you mean \"power\"");
    assert_refuses("check point --gate flight", "no such test");
    assert_refuses("check point --set intensty=1", "did you mean \"intensity\"");
    assert_refuses("check diffuse --set reflectance=2", "reflectance");
    assert_refuses("check point --spp 4", "for checking a scene");
    assert_refuses("check point --seed 1.5", "whole number");
    assert_refuses("check point --junit nowhere/a.xml", "cannot write");
}

static const char *const SCENE =
    "{\"version\": 1, \"film\": {\"width\": 24, \"height\": 16}, \"render\": {\"spp\": 2, \"max_depth\": 1},"
    " \"gates\": [\"oracle\", \"repeat\"], \"camera\": {\"from\": [0, 0, 0], \"to\": [0, 0, -1]},"
    " \"medium\": \"fog\", \"media\": {\"fog\": {\"type\": \"homogeneous\", \"sigma_s\": 0.5}},"
    " \"lights\": [{\"type\": \"point\", \"position\": [0, 3, -1]}]}";

static void a_scenes_gates_run_with_its_render(void **state) {
    (void)state;
    bring_faulty_plugins();
    put_file("my fog.json", SCENE);
    assert_contains(must("\"$SHEAF\" render 'my fog.json' -o a.png 2>&1"), "2 passed, 0 failed");

    g_autoptr(Process) run = sheaf("render 'my fog.json' -o b.png --plugins faulty --strategy no-jacobian");
    assert_status(run, 1);
    assert_contains(run->err->str, "1 passed, 1 failed");
    must("test -s b.png");
    const char *line = strstr(run->err->str, "replay: ") + strlen("replay: ");
    g_autoptr(Process) replay = shell("%.*s", (int)strcspn(line, "\n"), line);
    assert_contains(replay->out, "FAIL    my fog.json    oracle");

    assert_refuses("render 'my fog.json' --set 'gates=[\"orcale\"]'", "did you mean \"oracle\"");
    assert_refuses("render 'my fog.json' --set 'gates=[\"power\"]'", "tests a plugin, not a scene");
    assert_refuses("render 'my fog.json' --set 'gates=[1]'", "a list of names");
    assert_refuses("check 'my fog.json' --gate power", "tests a plugin, not a scene");
}

static void pbrt_scenes_list_gates_too(void **state) {
    (void)state;
    put_file("a.pbrt", "Integrator \"sheaf\" \"string gates\" \"finite, repeat\"\n"
                       "Film \"rgb\" \"integer xresolution\" 8 \"integer yresolution\" 8\n"
                       "WorldBegin\nLightSource \"point\"\nTranslate 0 0 3\nShape \"sphere\"\n");
    assert_contains(must("\"$SHEAF\" render a.pbrt -o a.png --spp 1 2>&1"), "2 passed, 0 failed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_strangers_gate_runs_and_outcomes_stay_apart),
        scratch_test(gates_are_picked_from_declarations),
        scratch_test(a_file_is_checked_where_it_lies),
        scratch_test(files_that_do_not_load_are_reported),
        scratch_test(stored_films_catch_a_change),
        scratch_test(bad_requests_are_refused),
        scratch_test(a_scenes_gates_run_with_its_render),
        scratch_test(pbrt_scenes_list_gates_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
