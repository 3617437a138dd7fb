#include <fenv.h>

#include "idle_gate.h"

__attribute__((constructor)) static void change_mode(void) {
    (void)fesetround(FE_UPWARD);
}

static const sheaf_plugin plugin = IDLE_GATE("rounds-up");

SHEAF_PLUGINS(&plugin);
