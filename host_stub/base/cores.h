#ifndef BASE_CORES_H
#define BASE_CORES_H

#include <sched.h>

/* Those that a scheduler or taskset has left to this process. */
static inline cpu_set_t usable_core_set(void) {
    cpu_set_t set = {0};
    sched_getaffinity(0, sizeof set, &set);
    return set;
}

static inline unsigned usable_cores(void) {
    const cpu_set_t set = usable_core_set();
    return CPU_COUNT(&set) ? (unsigned)CPU_COUNT(&set)
                           : CPU_SETSIZE; /* the call fails with more than those */
}

#endif
