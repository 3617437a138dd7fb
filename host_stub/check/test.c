#include "check/test.h"

#include <math.h>

static void test_free(void *data) {
    Test *test = data;
    g_free(test->subject_name);
    g_free(test->name);
    g_free(test->file);
    g_free(test->cause);
    g_free(test->replay);
    g_free(test);
}

GPtrArray *tests_new(void) {
    return g_ptr_array_new_with_free_func(test_free);
}

Test *tests_add(GPtrArray *tests, const char *subject_name, const char *name) {
    Test *test = g_new(Test, 1);
    *test = (Test){.subject_name = printable(subject_name), .name = g_strdup(name), .p = NAN};
    g_ptr_array_add(tests, test);
    return test;
}

void test_conclude(Test *test, uint32_t outcome, const char *format, ...) {
    g_autofree char *cause = FORMATTED(format);
    test->outcome = outcome;
    g_free(test->cause);
    test->cause = printable(cause);
}

const char *outcome_name(uint32_t outcome) {
    static const char *const names[OUTCOME_END] = {"", "pass", "fail", "skip", "warning", "crash"};
    return names[outcome];
}

unsigned tests_count(const GPtrArray *tests, uint32_t outcome) {
    unsigned count = 0;
    for (guint i = 0; i < tests->len; i++)
        count += ((const Test *)tests->pdata[i])->outcome == outcome;
    return count;
}
