#include <cjson/cJSON.h>
#include <string.h>
#include <unistd.h>

#include "cli/fixture.h"

static void assert_prints(const char *arguments, const char *text) {
    g_autoptr(Process) run = sheaf("%s", arguments);
    assert_string_equal(run->err->str, "");
    assert_int_equal(run->status, 0);
    assert_contains(run->out, text);
}

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    assert_prints("--help", "render SCENE");
    assert_prints("render --help", "--resolution WxH");
    assert_prints("help list", "--json");
    assert_prints("--version", "sheaf " SHEAF_VERSION "\nplugin ABI 1.");
    g_autoptr(Process) bare = sheaf(" ");
    assert_int_equal(bare->status, 2);
    assert_refuses("--help >/dev/full", "No space left");
}

static void mistakes_in_the_words_are_named(void **state) {
    (void)state;
    assert_refuses("rendre scene.json", "unknown command \"rendre\"; did you mean \"render\"?");
    assert_refuses("--verison", "did you mean \"--version\"?");
    assert_refuses(RENDER "--stratgy=path", "did you mean \"--strategy\"?");
    assert_refuses("render", "render needs SCENE");
    assert_refuses(RENDER "out.png", "unexpected argument \"out.png\"");
    assert_refuses(RENDER "--spp", "--spp needs a value");
    assert_refuses(RENDER "-o --spp 4", "-o needs a value");
    assert_refuses("list --json=yes", "takes no value");
    assert_refuses("list --plugins absent", "plugin folder absent");
    assert_refuses("render absent.json", "absent.json");
    assert_refuses("\"$(printf 'a\\033b')\"", "a\\x1bb");
}

static void mistakes_in_a_value_name_the_option(void **state) {
    (void)state;
    assert_refuses(RENDER "--spp 0", "--spp: ");
    assert_refuses(RENDER "--spp 1.5", "--spp: ");
    assert_refuses(RENDER "--spp null", "--spp: ");
    assert_refuses(RENDER "--time 20s", "--time: ");
    assert_refuses(RENDER "--time -1", "--time: ");
    assert_refuses(RENDER "--seed -1", "--seed: ");
    assert_refuses(RENDER "--threads -1", "--threads: ");
    assert_refuses(RENDER "--resolution 640", "--resolution: ");
    assert_refuses(RENDER "--resolution 0x480", "--resolution: ");
    assert_refuses(RENDER "--max-depth 99999", "--max-depth: ");
    assert_refuses(RENDER "--set media.fog.sigma=1", "--set: ");
    assert_refuses(RENDER "--strategy niave", "did you mean \"naive\"?");
    assert_refuses(RENDER "--strategy 42", "unknown strategy \"42\"");
    assert_folder_holds(".", "extra scene.json");
}

static void list_shows_what_plugins_declare(void **state) {
    (void)state;
    const char *const lines[] = {
        "dawdle: waits \\x1b[2J",
        "walker, biased, infinite variance unless mixed; needs fog\n",
        "claims \"L .* E\" (quality 100): everything\n",
        "seconds (float, at least 0, at most 100, default 0.01): to wait in each batch\n",
        "material plugins:\n",
        "instruction set: ",
        "/extra\n",
    };
    g_autoptr(Process) run = sheaf("list --plugins extra");
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_contains(run->out, lines[i]);
}

static void assert_field(const cJSON *object, const char *key, const char *json) {
    char *text = cJSON_PrintUnformatted(cJSON_GetObjectItemCaseSensitive(object, key));
    assert_contains(text, json);
    cJSON_free(text);
}

static void list_as_json_is_valid_whatever_else_is_said(void **state) {
    (void)state;
    put_file("extra/stray.txt", "");
    g_autoptr(Process) run = sheaf("list --json --plugins extra");
    assert_int_equal(run->status, 0);
    assert_int_equal(count_lines(run->err->str), 1);
    assert_true(g_utf8_validate(run->out, -1, NULL));
    cJSON *roster = cJSON_ParseWithOpts(run->out, NULL, true);
    const cJSON *plugin = NULL;
    cJSON_ArrayForEach(plugin, roster)
        if (g_str_equal(cJSON_GetObjectItem(plugin, "name")->valuestring, "dawdle"))
            break;
    assert_field(plugin, "kind", "\"strategy\"");
    assert_field(plugin, "bias", "\"biased\"");
    assert_field(plugin, "needs", "[\"fog\"]");
    assert_field(plugin, "automatic", "false");
    assert_field(plugin, "parameters", "\"type\":\"int\",\"minimum\":0,\"maximum\":null,\"default\":0");
    cJSON_Delete(roster);
}

static bool lists(const char *line, const char *text) {
    g_autoptr(Process) run = process_finish(process_start(line, false));
    assert_string_equal(run->err->str, "");
    return strstr(run->out, text) != NULL;
}

static void plugins_are_found_in_each_place_and_no_other(void **state) {
    (void)state;
    assert_int_equal(symlink(BUILD_DIR "/sheaf", "link"), 0);
    copy_file("extra/dawdle.so", "data/sheaf/plugins/dawdle.so");
    assert_true(lists("PATH=$PWD link list", "dielectric: "));
    assert_true(lists("SHEAF_PLUGIN_PATH=:extra: \"$SHEAF\" list", "dawdle: "));
    assert_true(lists("XDG_DATA_HOME=$PWD/data \"$SHEAF\" list", "dawdle: "));
    assert_false(lists("cd extra && SHEAF_PLUGIN_PATH=: \"$SHEAF\" list", "dawdle: "));
    assert_true(lists("SHEAF_ISA=baseline \"$SHEAF\" list", "instruction set: baseline"));
}

static void plan_takes_the_scene_options_and_writes_nothing(void **state) {
    (void)state;
    assert_prints("plan scene.json", "naive");
    assert_prints("plan --plugins extra --strategy=dawdle -- scene.json", "dawdle");
    assert_folder_holds(".", "extra scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(help_and_version_go_to_standard_output),
        scene_test(mistakes_in_the_words_are_named),
        scene_test(mistakes_in_a_value_name_the_option),
        scene_test(list_shows_what_plugins_declare),
        scene_test(list_as_json_is_valid_whatever_else_is_said),
        scene_test(plugins_are_found_in_each_place_and_no_other),
        scene_test(plan_takes_the_scene_options_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
