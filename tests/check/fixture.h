/* The faulty plugins, in the folder "faulty" of a scratch test. */
#ifndef TESTS_CHECK_FIXTURE_H
#define TESTS_CHECK_FIXTURE_H

#include "support/shell.h"

#define FIXTURE(name) BUILD_DIR "/test_plugins/" name ".so"

static inline void bring_faulty_plugins(void) {
    must("mkdir faulty; cp \"$BUILD\"/test_plugins/faulty_*.so faulty");
}

/* Fails, and shows what the command said, unless it ended with this status. */
static inline void assert_status(const Process *run, int status) {
    if (run->status != status)
        fail_msg("status %d, not %d:\n%s%s", run->status, status, run->out, run->err->str);
}

#endif
