#include "idle_gate.h"

void defined_nowhere(void);

/* A call, which lazy binding would let through. */
static void destroy(void *self) {
    (void)self;
    defined_nowhere();
}

static const sheaf_plugin plugin = {sizeof plugin,      SHEAF_GATE,
                                    "unresolved",       "calls what is not there",
                                    .destroy = destroy, .table = &idle_table};

SHEAF_PLUGINS(&plugin);
