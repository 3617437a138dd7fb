/* What the loaded plugins declare, as the JSON of `sheaf list --json`. */
#ifndef CLI_ROSTER_H
#define CLI_ROSTER_H

#include <cjson/cJSON.h>

#include "registry/registry.h"

cJSON *roster_of(const Registry *registry);

#endif
