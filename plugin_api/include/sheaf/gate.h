/* Gates: tests that any plugin can be put through. */
#ifndef SHEAF_GATE_H
#define SHEAF_GATE_H

#include <sheaf/plugin.h>

enum sheaf_outcome { SHEAF_PASS = 1, SHEAF_FAIL = 2, SHEAF_SKIP = 3 };

typedef struct sheaf_verdict {
    uint32_t outcome;
    char cause[252]; /* one line: why it failed or was skipped */
} sheaf_verdict;

/* The host's context for one run of one gate. It expires when `run` returns. */
typedef struct sheaf_trial sheaf_trial;

typedef struct sheaf_gate {
    uint32_t size;
    bool (*applies)(const void *self, const sheaf_plugin *subject);
    sheaf_verdict (*run)(const void *self, const sheaf_plugin *subject, sheaf_trial *trial);
} sheaf_gate;

#endif
