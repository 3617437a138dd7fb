/* Every shipped plugin passes every gate. */
#include "check/fixture.h"

static void all_pass(void **state) {
    (void)state;
    const char *gates = SANITIZED ? "--gate declaration --gate lanes --gate parameters" : "";
    g_autoptr(Process) run = sheaf("check --all --effort 0.05 --limit 250 %s", gates);
    assert_status(run, 0);
    assert_contains(run->out, " 0 failed, 0 crashed");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(all_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
