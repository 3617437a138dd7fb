#include "fixture.h"

#define SPHERE(members) "'shapes': [{'type': 'sphere', " members "}]"
#define MESH(members) "'shapes': [{'type': 'mesh', 'positions': [0,0,0, 1,0,0, 0,1,0], " members "}]"

static void the_version_is_checked_first(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"{}", "a.json:1: a scene needs 'version': 1"},
        {"{'novelty': 1,\n'version': 2}", "a.json:2: the scene has 'version' 2, and this sheaf reads only 1"},
        {"{'version': '1'}", "'version' must be a whole number of at least 1, not the string '1'"},
        {"[1]", "a scene must be an object, not a list of 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        try_text(cases[i][0]);
        assert_contains(last_refusal(), cases[i][1]);
    }
}

static void each_fault_has_its_message(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"\n'shape': []", "a.json:2: unknown scene key 'shape'; did you mean 'shapes'?"},
        {"'shapes': {}", "'shapes' must be a list, not an object"},
        {"'shapes': [3]", "a shape must be an object, not 3"},
        {"'shapes': [{}]", "a shape needs 'type'"},
        {"'shapes': [{\n'type': 'Sphere'}]", "a.json:2: unknown shape type 'Sphere'; did you mean 'sphere'?"},
        {"'shapes': [{'type': 'quad'}]", "a quad needs 'corner'"},
        {"'shapes': [{'type': 'ply',\n'file': 'absent.ply'}]", "a.json:2: ./absent.ply: No such file"},
        {SPHERE("'centre': [0, 0, 0]"), "unknown sphere key 'centre'; did you mean 'center'?"},
        {SPHERE("'radius': -1"), "'radius' must be a number of at least 0, not -1"},
        {SPHERE("'radius': 2e12"), "the limit is 1e+12"},
        {SPHERE("'radius': 1e300, 'transform': [{'scale': 1e50}]"), "the limit is 1e+12"},
        {SPHERE("'inside': 'fog'"), "unknown medium name 'fog'; there are none"},
        {"'materials': {'wall': {'type': 'diffuse'}}, " SPHERE("'material': 'wal'"), "did you mean 'wall'?"},
        {SPHERE("'material': {'type': 'interface'}, 'light': {'type': 'area'}, 'inside': "
                "'fog'") ", 'media': {'fog': {'type': 'homogeneous'}}",
         "that bounds a medium"},
        {SPHERE("'radius': 0, 'light': {'type': 'area', 'radience': 1}"), "did you mean 'radiance'?"},
        {SPHERE("'transform': [{'scale': [1, 0, 1]}]"), "the transform is singular"},
        {SPHERE("'transform': [1,2,3,0, 4,5,6,0, 7,8,9,0, 0,0,0,1]"), "the transform is singular"},
        {SPHERE("'transform': [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1]"), "write it by rows"},
        {SPHERE("'transform': [1, 0, 0]"), "a list of 16 numbers, not a list of 3"},
        {SPHERE("'transform': [{'scale': 2, 'translate': [0, 0, 0]}]"), "exactly one of"},
        {SPHERE("'transform': [{'rotate': [90, 0, 0, 0]}]"), "its axis must have a direction"},
        {MESH("'indices': [0, 1,\n3]"),
         "a.json:2: 'indices' must be a flat list of whole numbers from 0 to 2"},
        {MESH("'indices': [[0, 1, 2]]"), "but holds a list of 3"},
        {MESH("'indices': [0, 1]"), "not a multiple of 3"},
        {MESH("'indices': [0, 1, 2], 'normals': [0, 0, 1]"), "a mesh of 3 positions has 1 normals"},
        {MESH("'indices': [0, 1, 2], 'transform': [{'scale': 1e13}]"), "the limit is 1e+12"},
        {"'materials': {'unused': {'type': 'difuse'}}", "did you mean 'diffuse'?"},
        {"'materials': {'unused': {'type': 'diffuse', 'reflectance': 2}}", "from 0 to 1, not 2"},
        {"'media': {'unused': {'type': 'homogeneous', 'sigmas': 1}}", "did you mean 'sigma_s'?"},
        {"'lights': [\n{'type': 'area'}]", "a.json:2: area light: it needs a shape"},
        {"'lights': [{'type': 'point', 'position': [0, 0, 1e13]}]", "the limit is 1e+12"},
        {"'lights': [{'type': 'point', 'intensity': 1e38}]", "it must be finite"},
        {"'camera': {'to': [0, 0, 0]}", "give no direction"},
        {"'camera': {'to': [0, -1, 0]}", "along its line of sight"},
        {"'camera': {'up': [0, 0, 0]}", "'up' is zero"},
        {"'camera': {'from': [0, 0, 0], 'transform': []}", "not both"},
        {"'camera': {'fov': 180}", "'fov' must be a number from 0.001 to 179.9"},
        {"'camera': {'window': [-1, -1, 1, 1]}", "[xmin, xmax, ymin, ymax]"},
        {"'camera': {'type': 'ortho'}", "unknown camera 'ortho'"},
        {"'camera': {'size': 3}", "'size' is for an orthographic camera"},
        {"'camera': {'type': 'orthographic', 'fov': 30}", "an orthographic one takes 'size'"},
        {"'camera': {'type': 'orthographic', 'size': 0}", "'size' must be a number from"},
        {"'camera': {'type': 'orthographic', 'lens': {}}", "an orthographic one has none"},
        {"'camera': {'lens': {'focus': 1, 'f_number': 2}}", "without a 'radius' needs 'focal_length'"},
        {"'camera': {'lens': {'focus': 1, 'f_number': 2, 'radius': 1}}", "both size the lens"},
        {"'camera': {'lens': {'radius': 1}}", "without 'to' needs 'focus'"},
        {"'camera': {'lens': {'radius': -1, 'focus': 1}}", "'radius' must be a number from 0"},
        {"'camera': {'lens': {'radius': 1, 'focus': 0}}", "'focus' must be a number from"},
        {"'camera': {'lens': {'radius': 11, 'focus': 1}}", "at most 10 times its 'focus'"},
        {"'film': {'width': 16385}", "from 1 to 16384"},
        {"'film': {'filter': {'type': 'box', 'sigma': 1}}", "unknown box filter key 'sigma'"},
        {"'film': {'filter': {'radius': 9}}", "from 0.01 to 8"},
        {"'render': {'spp': 0}", "'spp' must be a whole number from 1"},
        {"'render': {'seed': -1}", "'seed' must be"},
        {"'render': {'seed': 9007199254740993}", "or a string of digits"},
        {"'render': {'seed': '18446744073709551616'}", "below 2^64"},
        {"'render': {'min_depth': 3, 'max_depth': 2}", "'min_depth' is 3, above the 'max_depth' of 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(refusal(cases[i][0]), cases[i][1]);
}

static const char *const rich_scene =
    "'render': {'spp': 1, 'seed': 1}, 'film': {'width': 4, 'filter': {'type': 'sinc', 'radius': [1, 2]}}, "
    "'camera': {'from': [0, 0, 1], 'window': [0, 1, 0, 1]}, 'parameters': {}, 'medium': 'fog', "
    "'media': {'fog': {'type': 'homogeneous', 'g': 0}}, 'materials': {'glass': {'type': 'dielectric'}}, "
    "'lights': [{'type': 'spot', 'direction': [0, 1, 0], 'transform': [{'rotate': [9, 1, 0, 0]}]}], "
    "'shapes': [{'type': 'sphere', 'radius': 1, 'material': 'glass', 'transform': [{'scale': 2}]}, "
    "{'type': 'mesh', 'positions': [0,0,0, 1,0,0, 0,1,0], 'indices': [0,1,2], 'normals': [0,0,1, 0,0,1, "
    "0,0,1], "
    "'inside': 'fog', 'material': {'type': 'diffuse'}, 'light': {'type': 'area', 'radiance': 1}}]";

static void list_paths(const cJSON *node, const char *prefix, GPtrArray *paths) {
    int index = 0;
    for (const cJSON *child = node->child; child; child = child->next, index++) {
        char *path =
            child->string ? g_strconcat(prefix, child->string, NULL) : g_strdup_printf("%s%d", prefix, index);
        g_ptr_array_add(paths, path);
        g_autofree char *inner = g_strconcat(path, ".", NULL);
        list_paths(child, inner, paths);
    }
}

static void any_value_anywhere_builds_or_is_placed(G_GNUC_UNUSED void **state) {
    const char *const values[] = {"null", "true", "0", "-1", "1e300", "1e-300", "x", "[]", "{}", "[[1]]"};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    build(rich_scene);
    list_paths(fixture.tree->root, "", paths);
    for (size_t i = 0; i < paths->len * G_N_ELEMENTS(values); i++) {
        build(rich_scene);
        g_clear_pointer(&fixture.scene, scene_free);
        g_autofree char *assignment =
            g_strconcat(paths->pdata[i % paths->len], "=", values[i / paths->len], NULL);
        assert_true(tree_set(fixture.tree, assignment, "--set", NULL));
        fixture.scene = scene_build(fixture.tree, fixture.registry, &fixture.error);
        assert_true(fixture.scene || g_str_has_prefix(last_refusal(), "--set: ") ||
                    g_str_has_prefix(last_refusal(), "a.json:1: "));
    }
}

static void unsupported_materials_are_counted(G_GNUC_UNUSED void **state) {
#define LACKING                                                                                              \
    "'materials': {'a': {'type': 'terrain', 'layers': 3}}, 'shapes': [{'type': 'sphere', 'material': 'a'}, " \
    "{'type': 'sphere', 'material': {'type': 'decal'}}, {'type': 'sphere', 'material': {'type': "            \
    "'terrain'}}]"
    assert_contains(refusal(LACKING), "'decal' on 1 shape, 'terrain' on 2 shapes");
    const sheaf_scene *marked = build(LACKING ", 'render': {'mark_unsupported': true}");
    assert_string_equal(marked->materials[0].plugin->name, "diffuse");
    assert_string_equal(fixture.scene->unsupported, "\"decal\" on 1 shape, \"terrain\" on 2 shapes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unsupported_materials_are_counted),
        cmocka_unit_test(the_version_is_checked_first),
        cmocka_unit_test(each_fault_has_its_message),
        cmocka_unit_test(any_value_anywhere_builds_or_is_placed),
    };
    return cmocka_run_group_tests(tests, load_plugins, unload_plugins);
}
