/* A test is one case of one gate on one subject. */
#ifndef CHECK_TEST_H
#define CHECK_TEST_H

#include <sheaf/gate.h>

#include "base/message.h"

enum { OUTCOME_CRASH = SHEAF_WARN + 1, OUTCOME_END };

#define LOAD_TEST "load" /* the runner's own test of a file, which comes before any gate */

typedef struct {
    const sheaf_plugin *gate, *subject; /* both NULL for a load test */
    uint32_t index;
    char *file; /* of a load test */
    char *subject_name;
    char *name; /* the gate's, and ":2" for the second of several cases */
    /* Once it has run: */
    uint32_t outcome;
    char *cause;
    double p;       /* NaN unless it is statistical */
    double seconds; /* of processor time */
    char *replay;   /* a command line */
} Test;

/* An empty array of Test, and a new one at its end. */
GPtrArray *tests_new(void);
Test *tests_add(GPtrArray *tests, const char *subject_name, const char *name);

void test_conclude(Test *test, uint32_t outcome, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* "pass", "fail", "skip", "warning" or "crash". */
const char *outcome_name(uint32_t outcome);

unsigned tests_count(const GPtrArray *tests, uint32_t outcome);

static inline bool test_failed(const Test *test) {
    return test->outcome == SHEAF_FAIL || test->outcome == OUTCOME_CRASH;
}

#endif
