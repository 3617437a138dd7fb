/* A long call of the library, on a thread of its own. Its caller can then leave at once, even while a parser,
 * Embree or a plugin is busy with something that cannot be interrupted. */
#ifndef LIBRARY_ERRAND_H
#define LIBRARY_ERRAND_H

#include "base/message.h"

typedef struct Errand Errand;

typedef struct {
    void (*work)(void *data); /* on the errand's thread. What it says is said on the caller's. */
    bool (*stay)(void *data); /* on the caller's, every few milliseconds and after each errand_call */
    GDestroyNotify discard;   /* after the work, if the caller has left */
    void *data;
} Chore;

/* Returns true once the work is done. Otherwise `data` is no longer the caller's: it has left the work
 * running in
 * `*left`, or there is an error. Work begins only after the one that was there has ended. */
bool errand_run(Errand **left, Chore chore, GError **error);

/* Waits for an errand that was left, if there is one. */
void errand_await(Errand **left);

/* Only during work: has the caller's thread make a call, unless it has left. */
void errand_call(void (*call)(void *data), void *data);
bool errand_is_left(void);

#endif
