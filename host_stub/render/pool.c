#include "render/pool.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdint.h>
#ifdef __SSE__
#include <pmmintrin.h>
#endif

enum {
    STACK_BYTES = 8 << 20, /* batches live on the stack */
    PATIENCE = 300, /* microseconds that a thread polls before it sleeps: most waits, and a few wakings */
    IDLE_NANOSECONDS = 5000000,
    CACHE_LINES = 128, /* bytes in the two that are fetched together */
};

typedef struct {
    _Alignas(uint64_t) uint32_t first;
    uint32_t end;
} Range;

/* The jobs that are left of one thread's own. It takes the first, and others the last. So a part of the image
 * stays in one core's cache from one run to the next. */
typedef struct {
    _Alignas(CACHE_LINES) _Atomic Range range;
} Queue;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t begun, ended;
    pthread_t *helpers;
    unsigned helper_count, named;
    atomic_uint busy;
    atomic_uint generation; /* of the jobs on offer; a NULL job ends the helpers */
    PoolJob *job;
    void *data;
    size_t jobs;
    Queue *queues; /* by thread */
    atomic_bool abandoned;
    PoolIdle *idle;
    void *idle_data;
};

static bool take_job(Queue *queue, bool own, size_t *job) {
    for (Range left = queue->range; left.first < left.end;) {
        *job = own ? left.first : left.end - 1;
        if (atomic_compare_exchange_weak(&queue->range, &left, ((Range){left.first + own, left.end - !own})))
            return true;
    }
    return false;
}

static void take_jobs(Pool *pool, unsigned thread) {
    fenv_t before;
    fegetenv(&before);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    const unsigned threads = pool->helper_count + 1;
    for (size_t k = 0, job = 0; k < threads; k++)
        while (!pool->abandoned && take_job(&pool->queues[(thread + k) % threads], !k, &job))
            if (!pool->job(pool->data, job, thread))
                pool->abandoned = true;
    fesetenv(&before);
}

static void doze(Pool *pool) {
    gint64 end = 1000 * g_get_monotonic_time() + IDLE_NANOSECONDS;
    struct timespec until = {end / 1000000000, end % 1000000000};
    if (pthread_cond_clockwait(&pool->ended, &pool->lock, CLOCK_MONOTONIC, &until) == 0)
        return;
    pthread_mutex_unlock(&pool->lock);
    pool->idle(pool->idle_data);
    pthread_mutex_lock(&pool->lock);
}

/* Waits until a counter has left a value or, if `reach`, has reached it. The lock is held, before and after.
 */
static void await(Pool *pool, pthread_cond_t *signal, const atomic_uint *counter, unsigned value,
                  bool reach) {
    if ((*counter == value) == reach)
        return;
    pthread_mutex_unlock(&pool->lock);
    for (gint64 end = g_get_monotonic_time() + PATIENCE;
         (*counter == value) != reach && g_get_monotonic_time() < end;)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    while ((*counter == value) != reach) {
        if (signal == &pool->ended && pool->idle)
            doze(pool);
        else
            pthread_cond_wait(signal, &pool->lock);
    }
}

static void *help(void *data) {
    Pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    unsigned thread = ++pool->named;
    for (unsigned seen = 0;;) {
        await(pool, &pool->begun, &pool->generation, seen, false);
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
    await(pool, &pool->ended, &pool->busy, 0, true);
}

/* A helper that woke late may still be looking at the last offer, so wait for it first. */
static void offer(Pool *pool, size_t jobs, PoolJob *job, void *data) {
    pthread_mutex_lock(&pool->lock);
    await_helpers(pool);
    pool->job = job;
    pool->data = data;
    pool->jobs = jobs;
    for (size_t k = 0, threads = pool->helper_count + 1; k < threads; k++)
        pool->queues[k].range = (Range){(uint32_t)(jobs * k / threads), (uint32_t)(jobs * (k + 1) / threads)};
    pool->abandoned = false;
    pool->generation++;
    pthread_cond_broadcast(&pool->begun);
    pthread_mutex_unlock(&pool->lock);
}

int thread_start(pthread_t *thread, void *(*run)(void *data), void *data) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int fault = pthread_create(thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    return fault;
}

Pool *pool_new(unsigned threads, PoolIdle *idle, void *data, GError **error) {
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                   PTHREAD_COND_INITIALIZER,
                   PTHREAD_COND_INITIALIZER,
                   g_new(pthread_t, threads),
                   .queues = g_aligned_alloc0(threads, sizeof(Queue), CACHE_LINES),
                   .idle = idle,
                   .idle_data = data};
    int fault = 0;
    while (pool->helper_count + 1 < threads && !fault) {
        fault = thread_start(&pool->helpers[pool->helper_count], help, pool);
        pool->helper_count += !fault;
    }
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
    g_aligned_free(pool->queues);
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

double pool_progress(const Pool *pool, size_t job) {
    return MIN((double)(job * (pool->helper_count + 1)) / (double)pool->jobs, 1);
}
