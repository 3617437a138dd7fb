#include <glib/gstdio.h>
#include <string.h>

#include "formats/read.h"
#include "support/check.h"

static Tree *parse(const char *text) {
    Tree *tree = tree_from_json(text, strlen(text), "a.json", NULL);
    assert_non_null(tree);
    return tree;
}

static void assert_refused(const char *text, size_t size, const char *message) {
    g_autoptr(GError) error = NULL;
    assert_null(tree_from_json(text, size, "a.json", &error));
    assert_contains(error->message, message);
}

static void assert_place(const Tree *tree, const cJSON *node, const char *expected) {
    g_autoptr(GError) error = NULL;
    tree_refuse(tree, node, &error, "here");
    assert_string_equal(error->message, expected);
}

static void assert_prints(const Tree *tree, const char *expected) {
    g_autofree char *text = cJSON_PrintUnformatted(tree->root);
    assert_string_equal(text, expected);
}

static void reads_every_kind_of_value(G_GNUC_UNUSED void **state) {
    g_autoptr(Tree) tree = parse("\xef\xbb\xbf \t{\"a\": [-0.5, 2E+2, 0, true, false, null, {}, []], \"A\": "
                                 "\"\\u00e9\\ud83d\\ude00\\/\"}\r\n");
    assert_prints(tree, "{\"a\":[-0.5,200,0,true,false,null,{},[]],\"A\":\"\u00e9\U0001F600/\"}");
}

static void takes_numbers_and_paths_as_people_type_them(G_GNUC_UNUSED void **state) {
    g_autoptr(Tree) tree =
        parse("[+1, .5, -.5E1, 1., 08, {\"file\": \"a\\b\\new\\users\\\\c\\u00e9\"}, \"\\n\"]");
    assert_prints(tree, "[1,0.5,-5,1,8,{\"file\":\"a\\\\b\\\\new\\\\users\\\\c\u00e9\"},\"\\n\"]");
    g_autoptr(Tree) exact = parse("[0.30000000000000004, 9007199254740993e-7]");
    assert_near(exact->root->child->valuedouble, 0.30000000000000004, 0);
    assert_near(exact->root->child->next->valuedouble, 9007199254740993e-7, 0);
}

static void every_value_knows_its_line(G_GNUC_UNUSED void **state) {
    const char *const endings[] = {"\n", "\r\n", "\r"};
    char *lines[] = {"", "{\"a\": \"[,\\\"\",", " \"b\": [1,", "", "  2], \"c\":", "{}}", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *text = g_strjoinv(endings[i], lines);
        g_autoptr(Tree) tree = parse(text);
        const cJSON *list = cJSON_GetObjectItem(tree->root, "b");
        assert_place(tree, tree->root, "a.json:2: here");
        assert_place(tree, list->child, "a.json:3: here");
        assert_place(tree, list->child->next, "a.json:5: here");
        assert_place(tree, list->next, "a.json:6: here");
        assert_place(tree, cJSON_AddNullToObject(list->next, "unplaced"), "a.json:6: here");
        assert_place(tree, NULL, "a.json: here");
    }
}

static void names_the_line_and_cause_of_bad_syntax(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {" \n", "the file is empty"},
        {"{\"a\": 1,\n}", "a.json:1: trailing comma"},
        {"[\n1,\n]", "a.json:2: trailing comma"},
        {"{\n// note\n}", "a.json:2: JSON has no comments"},
        {"[1 /* note */]", "JSON has no comments"},
        {"{\"a\": 1\n\"b\": 2}", "a.json:2: expected ',' or '}', found '\"'"},
        {"[1 2]", "expected ',' or ']', found '2'"},
        {"{\"a\" 1}", "expected ':'"},
        {"{a: 1}", "expected a key in double quotes, found 'a'"},
        {"{'a': 1}", "straight double quotes"},
        {"{\u201ca\u201d: 1}", "straight double quotes"},
        {"[\u00a01]", "found the character U+00A0"},
        {"[\xa0]", "found the byte 0xa0"},
        {"{}\n{}", "a.json:2: expected nothing after the end"},
        {"{\"a\": [1,", "found the end of the file"},
        {"[\"a\n\"]", "a.json:1: a string is not closed"},
        {"[\"a\tb\"]", "control character"},
        {"[\"caf\xe9\"]", "not valid UTF-8"},
        {"[\"C:\\scenes\"]", "write a backslash as \\\\"},
        {"[\"a\\u0000b\"]", "\\u0000"},
        {"[\"\\ud83d\"]", "surrogate"},
        {"[\"\\ude00\"]", "surrogate"},
        {"[0x10]", "found '0x10'"},
        {"[1.2.3]", "expected a number written like"},
        {"[-inf]", "found '-inf'"},
        {"[1e]", "found '1e'"},
        {"{\"a\": 0,5}", "decimals take a point"},
        {"[NaN]", "found 'NaN'"},
        {"[True]", "found 'True'"},
        {"[\n1e999]", "a.json:2: a number is too large"},
        {"{\"a\": {\"b\": 1,\n\"b\": 2}}", "a.json:2: the key \"b\" appears twice"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    g_autoptr(GString) many = g_string_new("{");
    for (int key = 0; key <= 40; key++)
        g_string_append_printf(many, "\"%d\": 0,\n", key % 40);
    assert_refused(many->str, many->len, "a.json:41: the key \"0\" appears twice");
    assert_refused("\xff\xfe{\0}\0", 6, "UTF-16");
    assert_refused("{\0}\0", 4, "UTF-16");
    assert_refused("{} \0", 4, "the byte 0x00");
}

static void refuses_every_truncation(G_GNUC_UNUSED void **state) {
    const char *whole = "{\"a\": [-1.5e3, true, \"\\u00e9\u00e9\\\\\"]}";
    for (size_t size = 1; size < strlen(whole); size++) {
        g_autofree char *cut = g_memdup2(whole, size);
        assert_refused(cut, size, "a.json:1: ");
    }
}

static void limits_nesting(G_GNUC_UNUSED void **state) {
    g_autofree char *text = g_strnfill(100000, '[');
    assert_refused(text, strlen(text), "nested more than 64 deep");
    memset(text + 64, ']', 64);
    text[128] = '\0';
    g_autoptr(Tree) tree = parse(text);
    g_autofree char *deeper = g_strconcat("0=", text, NULL);
    g_autoptr(GError) error = NULL;
    assert_false(tree_set(tree, deeper, "--set", &error));
    assert_contains(error->message, "nested more than 64 deep");
}

static void sets_values_by_path(G_GNUC_UNUSED void **state) {
    g_autoptr(Tree) tree = parse("{\"list\": [{\"x\": 1}, 2], \"m\": {\"glass\": 0, \"glass.001\": {}}}");
    const char *const assignments[] = {"list.0.x=[1, 2]", "list.1=null", "list.2=\"3\"",
                                       "m.glass.001.eta=1.25", "new.plan=a+b=c"};
    for (size_t i = 0; i < G_N_ELEMENTS(assignments); i++)
        assert_true(tree_set(tree, assignments[i], "--set", NULL));
    assert_prints(tree,
                  "{\"list\":[{\"x\":[1,2]},null,\"3\"],\"m\":{\"glass\":0,\"glass.001\":{\"eta\":1.25}},"
                  "\"new\":{\"plan\":\"a+b=c\"}}");
    const cJSON *item = tree->root->child->child;
    assert_place(tree, item, "a.json:1: here");
    assert_place(tree, item->child->child, "--set: here");
}

static void refuses_a_path_that_leads_nowhere(G_GNUC_UNUSED void **state) {
    g_autoptr(Tree) tree = parse("{\"list\": [1], \"n\": 1}");
    const char *const cases[][2] = {
        {"n", "--set: expected KEY=VALUE"},
        {"=1", "a part of the key is empty"},
        {"list.2=1", "--set: cannot set \"list.2\": \"2\" is not an index into a list of 1"},
        {"list.x=1", "\"x\" is not an index"},
        {"n.x=1", "neither an object nor a list"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(tree_set(tree, cases[i][0], "--set", &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void the_extension_picks_the_reader(G_GNUC_UNUSED void **state) {
    g_autofree char *folder = g_dir_make_tmp("sheaf-XXXXXX", NULL);
    g_autofree char *file = g_build_filename(folder, "my scene.JSON", NULL);
    assert_true(g_file_set_contents(file, "[1]", -1, NULL));
    g_autoptr(Tree) tree = tree_read(file, NULL);
    assert_int_equal(g_remove(file) | g_rmdir(folder), 0);
    assert_prints(tree, "[1]");
    g_autoptr(GError) error = NULL;
    assert_null(tree_read("a.obj", &error));
    assert_string_equal(error->message, "a.obj: a scene's name must end in .json or .pbrt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_kind_of_value),
        cmocka_unit_test(takes_numbers_and_paths_as_people_type_them),
        cmocka_unit_test(every_value_knows_its_line),
        cmocka_unit_test(names_the_line_and_cause_of_bad_syntax),
        cmocka_unit_test(refuses_every_truncation),
        cmocka_unit_test(limits_nesting),
        cmocka_unit_test(sets_values_by_path),
        cmocka_unit_test(refuses_a_path_that_leads_nowhere),
        cmocka_unit_test(the_extension_picks_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
