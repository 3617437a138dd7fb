#include "idle_gate.h"

static const sheaf_plugin first = IDLE_GATE("first");
static const sheaf_plugin second = IDLE_GATE("second");

SHEAF_PLUGINS(&first, &second);
