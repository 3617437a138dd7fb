/* Threads that share out numbered jobs. */
#ifndef RENDER_POOL_H
#define RENDER_POOL_H

#include <pthread.h>

#include "base/message.h"

/* With a stack that is large enough to render on. Returns 0 or an errno. */
int thread_start(pthread_t *thread, void *(*run)(void *data), void *data);

typedef struct Pool Pool;

/* `thread` is below the pool's size, and 0 for the caller. Returning false abandons the jobs not yet begun.
 */
typedef bool PoolJob(void *data, size_t job, unsigned thread);

/* Called every few milliseconds while the caller of pool_run only waits for the other threads. */
typedef void PoolIdle(void *data);

/* The caller is one of the `threads`. `idle` may be NULL. */
Pool *pool_new(unsigned threads, PoolIdle *idle, void *data, GError **error);
void pool_free(Pool *pool);

/* Returns whether all jobs ran. They run with denormal numbers flushed to zero, as Embree wants. */
bool pool_run(Pool *pool, size_t jobs, PoolJob *job, void *data);

/* The share of the run that is done, as far as the caller can tell from a job of its own. */
double pool_progress(const Pool *pool, size_t job);

#endif
