/* Lines of shell, for tests that build and install as a user does. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include "support/command.h"

/* Runs the script, which stops at its first failure. $SOURCE and $BUILD are the project's folders. */
Process *shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same, but it must succeed. Returns its standard output, which lasts until the next call. */
const char *must(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
