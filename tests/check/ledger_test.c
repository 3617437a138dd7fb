/* A few rows of the ledger, and that it can fail. */
#include <cJSON.h>

#include "check/fixture.h"

static const cJSON *field(const cJSON *ledger, int row, const char *key) {
    return cJSON_GetObjectItem(cJSON_GetArrayItem(cJSON_GetObjectItem(ledger, "rows"), row), key);
}

static void a_heavy_tail_is_tapered_and_mixed_in_both_settings(void **state) {
    (void)state;
    static const char *const rows[][3] = {{"occluder", "tapered", "ruler"},
                                          {"occluder", "with nee-equiangular", "tracer"},
                                          {"glass", "tapered", "ruler"},
                                          {"glass", "with nee-equiangular", "tracer"}};
    cJSON *ledger = cJSON_Parse(must("\"$SHEAF\" ledger disk --effort 0.02 --json"));
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(ledger, "rows")), G_N_ELEMENTS(rows));
    for (int row = 0; row < (int)G_N_ELEMENTS(rows); row++) {
        assert_string_equal(field(ledger, row, "setting")->valuestring, rows[row][0]);
        assert_string_equal(field(ledger, row, "form")->valuestring, rows[row][1]);
        assert_string_equal(field(ledger, row, "oracle")->valuestring, rows[row][2]);
        assert_string_equal(field(ledger, row, "standing")->valuestring, "agrees");
    }
    /* The normal quantile of 0.99^(1/4), on both sides. */
    assert_near(cJSON_GetObjectItem(ledger, "z_limit")->valuedouble, 3.022, 0.001);
    cJSON_Delete(ledger);
}

static void two_percent_too_bright_is_flagged(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    bring_faulty_plugins();
    g_autoptr(Process) run = sheaf("ledger bright-member --plugins faulty --effort 0.5");
    assert_status(run, 1);
    assert_true(g_regex_match_simple("tapered +ruler +1\\.0[12].*DISAGREES", run->out, 0, 0));
}

static void a_ladder_has_an_order_and_must_lead_to_one(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    cJSON *ledger = cJSON_Parse(must("\"$SHEAF\" ledger tracer-beam --effort 0.1 --json"));
    assert_near(field(ledger, 3, "order")->valuedouble, 1.75, 0.4);
    cJSON_Delete(ledger);
    bring_faulty_plugins();
    g_autoptr(Process) run = sheaf("ledger flat-beam --plugins faulty --effort 0.02");
    assert_status(run, 1);
    assert_true(g_regex_match_simple("radius 0\\.1 .*DISAGREES", run->out, 0, 0));
}

/* The command fails unless the rows agree. */
static void images_mirrors_and_kernels_behind_glass_have_rows(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    static const char *const rows[][3] = {{"residual", "lit-floor", "occluder"},
                                          {"lamp-images", "image", "occluder"},
                                          {"glints", "glint", "occluder"},
                                          {"mirror-splat", "lamp", "mirror"},
                                          {"photon-beams", "shaft", "glass"}};
    for (size_t k = 0; k < G_N_ELEMENTS(rows); k++) {
        cJSON *ledger = cJSON_Parse(must("\"$SHEAF\" ledger %s --effort 0.05 --json", rows[k][0]));
        assert_string_equal(field(ledger, 0, "scene")->valuestring, rows[k][1]);
        assert_string_equal(field(ledger, 0, "setting")->valuestring, rows[k][2]);
        cJSON_Delete(ledger);
    }
}

static void a_crash_costs_only_its_row(void **state) {
    (void)state;
    bring_faulty_plugins();
    g_autoptr(Process) run = sheaf("ledger crashes --plugins faulty --effort 0.01");
    assert_status(run, 1);
    assert_contains(run->out, "UNMEASURED: ");
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    assert_refuses("ledger diffuse", "diffuse");
    assert_refuses("ledger --effort 0", "--effort");
    assert_refuses("ledger --seed -1", "--seed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_heavy_tail_is_tapered_and_mixed_in_both_settings),
        scratch_test(two_percent_too_bright_is_flagged),
        scratch_test(a_ladder_has_an_order_and_must_lead_to_one),
        scratch_test(images_mirrors_and_kernels_behind_glass_have_rows),
        scratch_test(a_crash_costs_only_its_row),
        scratch_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
