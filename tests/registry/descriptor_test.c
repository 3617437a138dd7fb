#include <math.h>
#include <sheaf/member.h>
#include <sheaf/walker.h>

#include "registry/descriptor.h"
#include "support/check.h"

typedef struct {
    float radius;
    int32_t count;
} Instance;

/* A sound strategy, in parts that a test can spoil. */
typedef struct {
    sheaf_plugin plugin;
    sheaf_param params[3];
    sheaf_strategy strategy;
    sheaf_claim claims[2];
    sheaf_walker walker;
} Subject;

static void shoot(const void *self, sheaf_job *job, uint32_t first, uint32_t count) {
    (void)self, (void)job, (void)first, (void)count;
}

static void draw(const void *self, sheaf_job *job, const sheaf_tile *tile, const void *const *records,
                 uint32_t count) {
    (void)self, (void)job, (void)tile, (void)records, (void)count;
}

static void make_sound(Subject *it) {
    *it = (Subject){
        {sizeof(sheaf_plugin), SHEAF_STRATEGY, "probe-2", "help", it->params, sizeof(Instance),
         .table = &it->strategy},
        {SHEAF_PARAM(Instance, radius, FLOAT, 0, INFINITY, "help", 1),
         SHEAF_PARAM(Instance, count, INT, 0, 9, "help", 1)},
        {sizeof(sheaf_strategy), SHEAF_UNBIASED, .claims = it->claims, .walker = &it->walker},
        {{"L E", 1, "help"}},
        {sizeof(sheaf_walker), .shoot = shoot, .draw = draw},
    };
}

static void assert_malformed(const sheaf_plugin *plugin, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_null(descriptor_adopt(plugin, &error));
    assert_contains(error->message, cause);
}

#define SPOIL(change, cause) (make_sound(&it), (change), assert_malformed(&it.plugin, cause))

static void faults_of_any_kind_of_plugin_are_named(void **state) {
    (void)state;
    Subject it;
    SPOIL(it.plugin.size = 0, "its sheaf_plugin has the size 0");
    SPOIL(it.plugin.size = 12, "has the size 12");
    SPOIL(it.plugin.size = 1 << 20, "has the size 1048576");
    SPOIL(it.plugin.kind = 9, "plugin \"probe-2\": its kind is 9");
    SPOIL(it.plugin.name = NULL, "lacks \"name\"");
    SPOIL(it.plugin.name = "", "lower-case letters");
    SPOIL(it.plugin.name = "a+b", "lower-case letters");
    SPOIL(it.plugin.help = NULL, "lacks \"help\"");
    SPOIL(it.plugin.table = NULL, "a sheaf_strategy, is missing");
    SPOIL(it.plugin.instance_size = SIZE_MAX, "the limit is 1 GiB");
}

static void faulty_parameters_are_named(void **state) {
    (void)state;
    Subject it;
    SPOIL(it.plugin.instance_size = sizeof(float), "\"count\" lies outside the instance");
    SPOIL(it.params[0].offset = UINT32_MAX - 3, "\"radius\" lies outside the instance");
    SPOIL(it.params[0].type = SHEAF_PARAM_COLOR, "\"radius\" lies outside the instance");
    SPOIL(it.params[0].offset = 1, "not aligned");
    SPOIL(it.params[0].type = 0, "unknown type 0");
    SPOIL(it.params[0].type = 99, "unknown type 99");
    SPOIL(it.params[0].minimum = NAN, "empty range");
    SPOIL(it.params[0].help = NULL, "lacks \"help\"");
    SPOIL(it.params[1].name = "radius", "declared twice");
}

static void faulty_strategies_are_named(void **state) {
    (void)state;
    Subject it;
    const sheaf_member member = {sizeof member, SHEAF_MEASURE_SEGMENT_LIGHT};
    SPOIL(it.strategy.walker = NULL, "exactly one of \"member\"");
    SPOIL(it.strategy.preset = "a+b", "exactly one of \"member\"");
    SPOIL((it.strategy.walker = NULL, it.strategy.member = &member), "sheaf_member lacks \"cross\"");
    SPOIL(it.strategy.bias = 0, "no sheaf_bias");
    SPOIL(it.strategy.claims = NULL, "claims no paths");
    SPOIL(it.claims[0].quality = 101, "quality from 1 to 100");
    SPOIL(it.walker.prepare = shoot, "needs \"gather\"");
    SPOIL(it.walker.shoot = NULL, "exactly one of \"gather\"");
}

static void each_kind_has_mandatory_slots(void **state) {
    (void)state;
    Subject it;
    const uint32_t bare[2] = {sizeof bare};
    SPOIL((it.plugin.table = bare, it.plugin.kind = SHEAF_LIGHT), "sheaf_light lacks \"power\"");
    SPOIL((it.plugin.table = bare, it.plugin.kind = SHEAF_MATERIAL), "sheaf_material lacks \"lobes\"");
    SPOIL((it.plugin.table = bare, it.plugin.kind = SHEAF_MEDIUM), "sheaf_medium lacks \"scatters\"");
    SPOIL((it.plugin.table = bare, it.plugin.kind = SHEAF_GATE), "sheaf_gate lacks \"applies\"");
}

static void a_shorter_table_is_extended_with_zeros(void **state) {
    (void)state;
    Subject it;
    make_sound(&it);
    it.walker.size = offsetof(sheaf_walker, draw);
    g_autofree sheaf_plugin *plugin = descriptor_adopt(&it.plugin, NULL);
    const sheaf_walker *walker = ((const sheaf_strategy *)plugin->table)->walker;
    assert_int_equal(walker->size, sizeof *walker);
    assert_true(walker->shoot == shoot);
    assert_true(walker->draw == NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_any_kind_of_plugin_are_named),
        cmocka_unit_test(faulty_parameters_are_named),
        cmocka_unit_test(faulty_strategies_are_named),
        cmocka_unit_test(each_kind_has_mandatory_slots),
        cmocka_unit_test(a_shorter_table_is_extended_with_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
