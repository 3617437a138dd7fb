/* Results, for people and for machines. */
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include <stdio.h>

#include "check/trial.h"

/* One line, and another with the replay command if the test failed. */
void report_test(FILE *stream, const Test *test);
void report_totals(FILE *stream, const GPtrArray *tests);

/* One line on standard output. */
void report_json(const GPtrArray *tests, const Terms *terms);

/* Takes the test's result from the last such line in a child's output, if there is one. */
bool report_read_json(const char *output, Test *test);

bool report_junit(const GPtrArray *tests, const char *path, GError **error);

#endif
