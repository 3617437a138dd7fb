#include "fixture.h"

struct probe {
    bool flag;
    int32_t count;
    float amount;
    sheaf_vec3 tint, spot, way;
    const char *label;
    const sheaf_scene *scene;
};

static int living;

static bool probe_init(void *self, const sheaf_setup *setup) {
    struct probe *probe = self;
    assert_null(probe->scene);
    probe->scene = setup->scene;
    living++;
    return probe->count != 7 || setup->refuse(setup, "%d is unlucky", probe->count);
}

static void probe_destroy(G_GNUC_UNUSED void *self) {
    living--;
}

static const sheaf_param params[] = {
    SHEAF_PARAM(struct probe, flag, BOOL, 0, 1, "", 1),
    SHEAF_PARAM(struct probe, count, INT, 1, INFINITY, "", 2),
    SHEAF_PARAM(struct probe, amount, FLOAT, 0, INFINITY, "", 0.5),
    SHEAF_PARAM(struct probe, tint, COLOR, 0, 9, "", 1, 2, 3),
    SHEAF_PARAM(struct probe, spot, POINT, -INFINITY, INFINITY, "", 1, 0, 0),
    SHEAF_PARAM(struct probe, way, VECTOR, -1, 1, "", 0, 1, 0),
    SHEAF_PARAM(struct probe, label, STRING, 0, 0, "", 0),
    {0},
};

static const sheaf_plugin plugin = {sizeof plugin, SHEAF_STRATEGY,       "probe",    "",
                                    params,        sizeof(struct probe), probe_init, probe_destroy};

static int load_with_probe(void **state) {
    if (load_plugins(state))
        return 1;
    Registered entry = {g_memdup2(&plugin, sizeof plugin)};
    g_ptr_array_add(fixture.registry->plugins, g_memdup2(&entry, sizeof entry));
    return 0;
}

static const struct probe *probe_in(const char *members) {
    build(members);
    sheaf_object object;
    return scene_instantiate(fixture.scene, &plugin, &object, &fixture.error) ? object.self : NULL;
}

static void defaults_come_from_the_declarations(G_GNUC_UNUSED void **state) {
    const struct probe *probe = probe_in("'camera': {'from': [0, 0, 4]}");
    assert_int_equal((uintptr_t)probe % 64, 0);
    assert_true(probe->flag && probe->count == 2 && probe->amount == 0.5F && !probe->label);
    assert_vec3(probe->tint, 1, 2, 3);
    assert_vec3(probe->spot, 1, 0, -4);
    assert_vec3(probe->way, 0, 1, 0);
    assert_ptr_equal(probe->scene, &fixture.scene->view);
}

static void every_type_is_bound(G_GNUC_UNUSED void **state) {
    const struct probe *probe = probe_in("'parameters': {'probe': {'flag': false, 'count': 5, 'amount': 3, "
                                         "'tint': 9, 'spot': [4, 5, 6], 'way': [-1, 0, 0], 'label': 'x'}}");
    assert_true(!probe->flag && probe->count == 5 && probe->amount == 3);
    assert_vec3(probe->tint, 9, 9, 9);
    assert_vec3(probe->spot, 4, 5, 6);
    assert_vec3(probe->way, -1, 0, 0);
    assert_string_equal(probe->label, "x");
}

static void a_failed_init_is_placed_and_destroyed(G_GNUC_UNUSED void **state) {
    assert_null(probe_in("'parameters': {\n'probe': {'count': 7}}"));
    assert_string_equal(last_refusal(), "a.json:2: probe strategy: 7 is unlucky");
    assert_int_equal(living, 1);
    forget_scene();
    assert_int_equal(living, 0);
}

static void unused_strategies_are_checked(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"'prob': {}", "unknown strategy 'prob'; did you mean 'probe'?"},
        {"'probe': 1", "'probe' must be an object, not 1"},
        {"'probe': {'cuont': 1}", "unknown probe strategy key 'cuont'; did you mean 'count'?"},
        {"'probe': {'count': 1.5}", "'count' must be a whole number from 1 to 2147483647, not 1.5"},
        {"'probe': {'amount': -1}", "'amount' must be a number of at least 0, not -1"},
        {"'probe': {'amount': 1e39}", "'amount' is too large"},
        {"'probe': {'flag': 1}", "'flag' must be true or false, not 1"},
        {"'probe': {'tint': [1, 2]}", "'tint' must be a number or a list of 3 numbers, not a list of 2"},
        {"'probe': {'tint': [1, 2, 10]}", "numbers from 0 to 9, but holds 10"},
        {"'probe': {'spot': 1}", "'spot' must be a list of 3 numbers, not 1"},
        {"'probe': {'label': null}", "'label' must be a string, not null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *members = g_strdup_printf("'parameters': {%s}", cases[i][0]);
        assert_contains(refusal(members), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_come_from_the_declarations),
        cmocka_unit_test(every_type_is_bound),
        cmocka_unit_test(a_failed_init_is_placed_and_destroyed),
        cmocka_unit_test(unused_strategies_are_checked),
    };
    return cmocka_run_group_tests(tests, load_with_probe, unload_plugins);
}
