#include "idle_gate.h"

static const sheaf_plugin misnamed = IDLE_GATE("Bad Name");
static const sheaf_plugin survivor = IDLE_GATE("survivor");
static const sheaf_plugin tableless = {sizeof(sheaf_plugin), SHEAF_LIGHT, "tableless", "has no table"};

SHEAF_PLUGINS(&misnamed, &survivor, &tableless);
