#ifndef BASE_DIVIDE_H
#define BASE_DIVIDE_H

#include <stddef.h>

static inline size_t divide_up(size_t count, size_t divisor) {
    return (count + divisor - 1) / divisor;
}

#endif
