/* GLib's locks are futexes, which ThreadSanitizer does not know. Linked ahead of GLib, these tell it. */
#include <dlfcn.h>
#include <glib.h>

void acquire(void *address) __asm__("__tsan_acquire");
void release(void *address) __asm__("__tsan_release");

#define GLIB(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex) {
    GLIB(g_mutex_lock)(mutex);
    acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex) {
    release(mutex);
    GLIB(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex) {
    release(mutex);
    GLIB(g_cond_wait)(cond, mutex);
    acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time) {
    release(mutex);
    const gboolean woken = GLIB(g_cond_wait_until)(cond, mutex, end_time);
    acquire(mutex);
    return woken;
}
