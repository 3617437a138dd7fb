#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

/* timeout(1) and its like signal the process and then its group. That is one request, not two. */
enum { ECHO_MICROSECONDS = 100000 };

/* Any thread may take a signal. */
static _Atomic gint64 first_asked;
static atomic_int last_signal, fatal_signal;
static atomic_bool held;

static void end_if_due(void) {
    if (fatal_signal && !held) {
        (void)signal(fatal_signal, SIG_DFL);
        (void)raise(fatal_signal);
    }
}

static void on_signal(int number) {
    gint64 now = g_get_monotonic_time();
    gint64 first = 0;
    last_signal = number;
    if (!atomic_compare_exchange_strong(&first_asked, &first, now) && now - first > ECHO_MICROSECONDS)
        fatal_signal = number;
    end_if_due();
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupt_asked(void) {
    return first_asked != 0;
}

void interrupt_uncatch(void) {
    (void)signal(SIGINT, SIG_DFL);
    (void)signal(SIGTERM, SIG_DFL);
}

void interrupt_obey(void) {
    fatal_signal = last_signal;
    end_if_due();
}

void interrupt_hold(void) {
    held = true;
}

void interrupt_release(void) {
    held = false;
    end_if_due();
}
