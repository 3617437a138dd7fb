/* What all threads of a render share, so that they can stop within a job. */
#ifndef TRANSPORT_LEASH_H
#define TRANSPORT_LEASH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Leash {
    atomic_bool halted;                   /* what the jobs in hand find will be thrown away */
    uint64_t most_work;                   /* counted nanoseconds */
    void (*consult)(struct Leash *leash); /* may halt; only for the thread that runs the pass */
    char apart[128];                      /* `work` changes all the time */
    _Atomic uint64_t work;                /* whole numbers, whose sum does not depend on their order */
} Leash;

static inline bool leash_overworked(const Leash *leash) {
    return leash->work > leash->most_work;
}

#endif
