/* One libFuzzer program for all of sheaf's parsers. It runs in a folder that seeds.py has furnished. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "registry/registry.h"

typedef struct Target Target;
struct Target {
    const char *name;
    const char *file; /* that each input is written to */
    /* Returns whether the input was accepted. It aborts where a promise is broken. */
    bool (*read)(const Target *target, const Registry *registry, GString *input, GError **error);
    const char *scene; /* that leads to the file */
    bool sealed;       /* the file ends in a CRC-32, which is added to the input */
};

extern const Target TARGETS[]; /* then one without a name */

/* reference.c: a gate's code, whose names clash with the host's. */
bool read_reference(const Target *target, const Registry *registry, GString *input, GError **error);

/* fence.c: until the next call, no file exists but those in the folder, whose name ends in a slash. NULL
 * opens the fence, as libFuzzer needs. Returns the folder before. */
const char *fence_in(const char *folder);

#endif
