/* The processes that mpirun started. All of them make the same calls in the same order, from their first
 * thread. If one cannot, MPI ends them all. */
#ifndef CLUSTER_RANKS_H
#define CLUSTER_RANKS_H

#include <stdint.h>

#include "base/message.h"

typedef struct {
    unsigned rank, count; /* rank 0 leads */
    unsigned cores;       /* this one's share of those that it may use */
} Ranks;

/* Loads MPI only if a launcher asks for more than one process. Otherwise `count` is 1, and the other calls
 * but the next are not to be made. */
bool ranks_join(Ranks *ranks, GError **error);
void ranks_leave(const Ranks *ranks);

/* The leader's word. The others sleep until it comes, and get it as the result. */
uint64_t ranks_pass_word(uint64_t word);

/* The same in steps, between which no other call is made. */
void ranks_expect_word(void);
bool ranks_have_word(uint64_t *word);
uint64_t ranks_await_word(void);

/* Those that come early sleep. */
void ranks_meet(void);

/* From the leader. */
void ranks_broadcast(void *bytes, size_t length);

/* These move slices of so many words. `all` has one for each rank, and matters only on the leader. */
void ranks_scatter(const uint64_t *all, uint64_t *own, int words);
void ranks_gather(const uint64_t *own, uint64_t *all, int words);

/* Slice j of what rank i sends becomes slice i of what rank j receives. */
void ranks_exchange(const uint64_t *sent, uint64_t *received, int words);

#endif
