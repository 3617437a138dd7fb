/* Loads plugins only after a child process has survived loading them. */
#ifndef CHECK_SCREEN_H
#define CHECK_SCREEN_H

#include "check/test.h"
#include "registry/registry.h"

typedef struct {
    const char *file;           /* to load before any folder, or NULL */
    const char *const *folders; /* as for registry_load */
    const char *const *without; /* files to leave out; ends with NULL */
    double limit;               /* seconds for each file; 0 tries each in this process */
} Screening;

/* Adds a load test for each file to `loads`. */
Registry *screen_load(const Screening *screening, GPtrArray *loads, GError **error);

#endif
