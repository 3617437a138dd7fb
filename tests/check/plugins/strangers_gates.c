/* Gates as a stranger might drop them in: one has a case for each outcome, and one dies when it is asked. */
#include <sheaf/gate.h>
#include <signal.h>

static bool on_lights(const void *self, const sheaf_plugin *subject) {
    (void)self;
    return subject->kind == SHEAF_LIGHT;
}

static bool die(const void *self, const sheaf_plugin *subject) {
    (void)self, (void)subject;
    return raise(SIGSEGV);
}

static uint32_t cases(const void *self, const sheaf_plugin *subject) {
    (void)self, (void)subject;
    return 5;
}

static sheaf_verdict run(const void *self, const sheaf_plugin *subject, sheaf_trial *trial) {
    (void)self, (void)subject;
    printf("chatter {\"seed\":");
    return sheaf_verdict_of(trial->index + 1, "<seed> & \"%u\"\033[31m\xff", trial->seed);
}

static const sheaf_plugin moody = {sizeof moody, SHEAF_GATE, "moody", "gives every outcome",
                                   .table = &(const sheaf_gate){sizeof(sheaf_gate), on_lights, run, cases}};
static const sheaf_plugin touchy = {sizeof touchy, SHEAF_GATE, "touchy", "dies when it is asked",
                                    .table = &(const sheaf_gate){sizeof(sheaf_gate), die, run}};

SHEAF_PLUGINS(&moody, &touchy);
