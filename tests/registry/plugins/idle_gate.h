/* The smallest sound plugin, for the fixtures to vary. */
#ifndef TESTS_IDLE_GATE_H
#define TESTS_IDLE_GATE_H

#include <sheaf/gate.h>

static bool applies(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_MEDIUM;
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self, (void)subject, (void)trial;
    return (sheaf_verdict){SHEAF_SKIP, "idle"};
}

static const sheaf_gate idle_table = {sizeof(sheaf_gate), applies, run};

#define IDLE_GATE(name) \
    { sizeof(sheaf_plugin), SHEAF_GATE, name, "does nothing", .table = &idle_table }

#endif
