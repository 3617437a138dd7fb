#include "render/pool.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#ifdef __SSE__
#include <pmmintrin.h>
#endif

enum { STACK_BYTES = 8 << 20 }; /* batches live on the stack */

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t begun, ended;
    pthread_t *helpers;
    unsigned helper_count, named, busy;
    uint64_t generation; /* of the jobs on offer; a NULL job ends the helpers */
    PoolJob *job;
    void *data;
    size_t jobs;
    atomic_size_t next;
    atomic_bool abandoned;
};

static void take_jobs(Pool *pool, unsigned thread) {
    fenv_t before;
    fegetenv(&before);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    for (size_t job = pool->next++; job < pool->jobs && !pool->abandoned; job = pool->next++)
        if (!pool->job(pool->data, job, thread))
            pool->abandoned = true;
    fesetenv(&before);
}

static void *help(void *data) {
    Pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    unsigned thread = ++pool->named;
    for (uint64_t seen = 0;;) {
        while (pool->generation == seen)
            pthread_cond_wait(&pool->begun, &pool->lock);
        seen = pool->generation;
        if (!pool->job)
            break;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_jobs(pool, thread);
        pthread_mutex_lock(&pool->lock);
        if (!--pool->busy)
            pthread_cond_signal(&pool->ended);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void await_helpers(Pool *pool) {
    while (pool->busy)
        pthread_cond_wait(&pool->ended, &pool->lock);
}

/* A helper that woke late may still be looking at the last offer, so wait for it first. */
static void offer(Pool *pool, size_t jobs, PoolJob *job, void *data) {
    pthread_mutex_lock(&pool->lock);
    await_helpers(pool);
    pool->job = job;
    pool->data = data;
    pool->jobs = jobs;
    pool->next = 0;
    pool->abandoned = false;
    pool->generation++;
    pthread_cond_broadcast(&pool->begun);
    pthread_mutex_unlock(&pool->lock);
}

Pool *pool_new(unsigned threads, GError **error) {
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
                   g_new(pthread_t, threads)};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int fault = 0;
    while (pool->helper_count + 1 < threads && !fault) {
        fault = pthread_create(&pool->helpers[pool->helper_count], &attributes, help, pool);
        pool->helper_count += !fault;
    }
    pthread_attr_destroy(&attributes);
    if (!fault)
        return pool;
    refuse(error, "cannot start %u threads: %s", threads, g_strerror(fault));
    pool_free(pool);
    return NULL;
}

void pool_free(Pool *pool) {
    offer(pool, 0, NULL, NULL);
    for (unsigned k = 0; k < pool->helper_count; k++)
        pthread_join(pool->helpers[k], NULL);
    g_free(pool->helpers);
    g_free(pool);
}

bool pool_run(Pool *pool, size_t jobs, PoolJob *job, void *data) {
    offer(pool, jobs, job, data);
    take_jobs(pool, 0);
    pthread_mutex_lock(&pool->lock);
    await_helpers(pool);
    pthread_mutex_unlock(&pool->lock);
    return !pool->abandoned;
}
