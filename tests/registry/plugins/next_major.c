#include <sheaf/plugin.h>

/* Another major version may mean anything by the rest, so a host that reads on crashes. */
SHEAF_EXPORT const sheaf_module sheaf_entry = {SHEAF_ABI_MAJOR + 1, 3, (const sheaf_plugin *const *)8};
