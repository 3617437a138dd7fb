/* Each faulty plugin fails the gate that is meant for it, and its sound twin passes. */
#include "check/fixture.h"

typedef struct {
    const char *plugin, *gate, *cause;
    bool heavy; /* too slow under the sanitizers */
} Fault;

static const Fault faults[] = {
    {"bright-walker", "oracle", "the ratio is 1.0", true},
    {"bright-member", "histogram", "the ratio is 1.0", true},
    {"no-jacobian", "oracle --effort 0.1", "the ratio is 0."},
    {"other-sampler", "histogram --effort 0.1", "crossings drawn"},
    {"bright-chain", "histogram --effort 0.25", "the ratio is 1.", true},
    {"flat-beam", "oracle --effort 0.1", "shaft: the ratio is 0.6", true},
    {"by-hits", "oracle --effort 0.1", "the ratio is 1.", true},
    {"boastful", "oracle --effort 0.1", "\"L S* V E\"", true},
    {"hidden-kernel", "oracle --effort 0.1", "the ratio is", true},
    {"stuck-kernel", "ladder --effort 0.1", "the bias stays", true},
    {"quiet-preset", "declaration", "must declare \"kernel\""},
    {"heavy-tail", "tail", "the variance is infinite", true},
    {"fixed-step", "limits:5 --effort 0.1", "a thousandth of the size"},
    {"striped", "pixels", "pixels differ", true},
    {"unweighed", "mixture --effort 0.1", "the ratio is", true},
    {"nan-walker", "finite", "strategy \"nan-walker\""},
    {"nan-density", "finite", "strategy \"nan-density\""},
    {"lazy-member", "lanes", "leaves a lane unwritten"},
    {"stateful", "repeat", "global state"},
    {"gains-energy", "energy", "returns 1.02"},
    {"skewed-matte", "histogram", "do not follow their density"},
    {"one-way", "reciprocity", "another value"},
    {"unwritten-lane", "lanes", "leaves \"reverse\" unwritten"},
    {"meddling", "lanes", "changes its input"},
    {"too-diffuse", "finite", "more than evaluate"},
    {"nan-matte", "finite", "nan"},
    {"nan-at-zero", "parameters", "{\"radius\":0}"},
    {"bad-default", "declaration", "outside its range"},
    {"short-flight", "flight", "collisions scatter"},
    {"lossy-phase", "energy", "integrates to 0.98"},
    {"wrong-power", "power", "its samples carry 12.566"},
    {"polar-lamp", "histogram", "do not follow their density"},
};

static void each_fault_fails_its_gate(void **state) {
    (void)state;
    bring_faulty_plugins();
    for (const Fault *fault = faults; fault < faults + G_N_ELEMENTS(faults); fault++) {
        if (fault->heavy && SANITIZED)
            continue;
        g_autoptr(Process) run = sheaf("check %s --plugins faulty --gate %s", fault->plugin, fault->gate);
        assert_status(run, 1);
        assert_contains(run->out, "0 passed, 1 failed, 0 crashed");
        assert_contains(run->out, fault->cause);
    }
    assert_contains(must("cat sheaf-check/no-jacobian.oracle.csv"), "the whole,");
    assert_contains(must("cat sheaf-check/polar-lamp.histogram.csv"), "ring,sector,drawn,expected");
}

static void crashes_and_hangs_are_reported(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"crashes", SANITIZED ? "SEGV" : "died of signal 11"},
        {"hangs --limit 2", "hung: no end within 2 s"},
        {"quits", "exited with status 0"},
    };
    bring_faulty_plugins();
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        g_autoptr(Process) run = sheaf("check %s --plugins faulty --gate finite --gate load", cases[k][0]);
        assert_status(run, 1);
        assert_contains(run->out, "1 passed, 0 failed, 1 crashed");
        assert_contains(run->out, cases[k][1]);
    }
}

static void the_sound_twins_pass(void **state) {
    (void)state;
    static const char *const twins[] = {"sound-matte", "sound-fog", "sound-lamp", "sound-member",
                                        "sound-walker"};
    bring_faulty_plugins();
    /* Under the sanitizers the member alone runs the gates that render, whose code is the same for all. */
    static const char *const direct =
        "--gate histogram --gate energy --gate reciprocity --gate flight --gate power";
    for (size_t k = 0; k < G_N_ELEMENTS(twins) - SANITIZED; k++) {
        g_autoptr(Process) run =
            sheaf("check %s --plugins faulty --effort %g --limit 250 %s", twins[k], SANITIZED ? 0.01 : 0.5,
                  SANITIZED && !strstr(twins[k], "member") ? direct : "");
        assert_status(run, 0);
    }
    assert_string_equal(must("ls"), "faulty\n");
}

static void a_declared_kernel_gets_its_order(void **state) {
    (void)state;
    if (SANITIZED)
        skip();
    bring_faulty_plugins();
    const char *order =
        strstr(must("\"$SHEAF\" check honest-kernel --plugins faulty --gate ladder"), "of order ");
    assert_non_null(order);
    /* Between that of an edge and that of a smooth picture. */
    assert_near(g_ascii_strtod(order + strlen("of order "), NULL), 1.5, 0.8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_fault_fails_its_gate),
        scratch_test(crashes_and_hangs_are_reported),
        scratch_test(the_sound_twins_pass),
        scratch_test(a_declared_kernel_gets_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
