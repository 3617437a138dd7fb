/* The pace of something that is done now and then during a render, and must not take much of its time. */
#ifndef CLI_CHORE_H
#define CLI_CHORE_H

#include <glib.h>
#include <stdbool.h>

enum { CHORE_REST = 30 }; /* at least so many times as long as it took */

typedef struct {
    gint64 began, due;
} Chore;

static inline bool chore_begin(Chore *chore) {
    chore->began = g_get_monotonic_time();
    return chore->began >= chore->due;
}

static inline void chore_end(Chore *chore, double pause_seconds) {
    const gint64 now = g_get_monotonic_time();
    chore->due = now + MAX((gint64)(pause_seconds * G_USEC_PER_SEC), CHORE_REST * (now - chore->began));
}

#endif
