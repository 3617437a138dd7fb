#include <sheaf/plugin.h>

SHEAF_PLUGINS(NULL);
