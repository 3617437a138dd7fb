/* Picks the tests for some subjects, and runs them. */
#ifndef CHECK_SUITE_H
#define CHECK_SUITE_H

#include <stdio.h>

#include "check/trial.h"

typedef struct {
    Terms terms;
    GPtrArray *subjects, *gates; /* of sheaf_plugin */
    const char *const *wanted;   /* names of gates or of tests, then NULL; empty for all */
    const char *operand;         /* the file that the subjects came from, or NULL to name each */
    GPtrArray *options;          /* of strings: the words of the command line that every test needs */
    double limit;                /* seconds for each test; 0 runs them in this process */
    unsigned jobs;
    FILE *stream; /* for each result as it comes, or NULL */
    GPtrArray *tests;
} Suite;

/* Whether the filter lets a test of this name through. */
bool suite_wants(const Suite *suite, const char *name);

/* Adds the tests of every gate that applies. */
void suite_pick(Suite *suite);

/* Runs the tests that have no outcome yet. */
void suite_run(Suite *suite);

/* Words as a line for a shell, after the command's own name and "check". The caller frees it. */
char *suite_command(const char *const *words);

#endif
