#include "library/errand.h"

#include <locale.h>
#include <stdatomic.h>

#include "render/pool.h"

enum { PATIENCE = 5000 }; /* microseconds between calls of `stay` */

struct Errand {
    Chore chore;
    Errand *before;
    pthread_t thread;
    GMutex lock;
    GCond changed;
    void (*call)(void *data); /* that the work is waiting for, or NULL */
    void *call_data;
    bool ended;
    atomic_bool left;
};

static _Thread_local Errand *current;

bool errand_is_left(void) {
    return current->left;
}

void errand_call(void (*call)(void *data), void *data) {
    Errand *errand = current;
    g_mutex_lock(&errand->lock);
    errand->call = call;
    errand->call_data = data;
    g_cond_broadcast(&errand->changed);
    while (errand->call && !errand->left)
        g_cond_wait(&errand->changed, &errand->lock);
    g_mutex_unlock(&errand->lock);
}

static void say_line(void *line) {
    say("%s", (const char *)line);
}

static void pass_on(const char *line, G_GNUC_UNUSED void *data) {
    errand_call(say_line, (void *)line);
}

static void *run(void *data) {
    Errand *errand = current = data;
    say_to((Listener){pass_on});
    uselocale(newlocale(LC_ALL_MASK, "C", NULL)); /* plugins print numbers; this locale is static */
    errand_await(&errand->before);
    if (!errand->left)
        errand->chore.work(errand->chore.data);
    g_mutex_lock(&errand->lock);
    errand->ended = true;
    g_cond_broadcast(&errand->changed);
    g_mutex_unlock(&errand->lock);
    if (errand->left)
        errand->chore.discard(errand->chore.data);
    return NULL;
}

/* The lock is held throughout, so the work neither ends nor goes on from a call while the caller decides. */
static bool attend(Errand *errand) {
    while (!errand->ended) {
        if (errand->call)
            errand->call(errand->call_data);
        errand->call = NULL;
        errand->left = !errand->chore.stay(errand->chore.data);
        g_cond_broadcast(&errand->changed);
        if (errand->left)
            return false;
        g_cond_wait_until(&errand->changed, &errand->lock, g_get_monotonic_time() + PATIENCE);
    }
    return true;
}

bool errand_run(Errand **left, Chore chore, GError **error) {
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){chore, *left};
    g_mutex_init(&errand->lock);
    g_cond_init(&errand->changed);
    g_mutex_lock(&errand->lock);
    int fault = thread_start(&errand->thread, run, errand);
    bool done = !fault && attend(errand);
    g_mutex_unlock(&errand->lock);
    if (fault) {
        errand_await(left);
        chore.discard(chore.data);
        g_free(errand);
        return refuse(error, "cannot start a thread: %s", g_strerror(fault));
    }
    *left = errand;
    if (done)
        errand_await(left);
    return done;
}

void errand_await(Errand **left) {
    Errand *errand = g_steal_pointer(left);
    if (!errand)
        return;
    pthread_join(errand->thread, NULL);
    g_mutex_clear(&errand->lock);
    g_cond_clear(&errand->changed);
    g_free(errand);
}
