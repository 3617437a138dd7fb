#include "idle_gate.h"

static const struct {
    sheaf_plugin known;
    const char *added;
} grown = {{sizeof grown, SHEAF_GATE, "grown", "has a new field", .table = &idle_table}, "new"};

SHEAF_EXPORT const sheaf_module sheaf_entry = {SHEAF_ABI_MAJOR, SHEAF_ABI_MINOR + 1,
                                               (const sheaf_plugin *const[]){&grown.known, NULL}};
