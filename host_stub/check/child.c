#include "check/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT = 1 << 20, POLL_MILLISECONDS = 50, NO_START = 127 };

typedef struct {
    pid_t pid; /* 0 if the slot is free */
    unsigned job;
    gint64 began;
    GString *output;
} Child;

static void become_child(const Chores *chores, unsigned job, pid_t parent, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    bool ready = getppid() == parent && dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0;
    int status = ready ? chores->work(chores->data, job) : NO_START;
    (void)fflush(NULL);
    _exit(status);
}

static void start(const Chores *chores, unsigned job, Child *child, struct pollfd *watch) {
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    (void)fflush(NULL);
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0)
        become_child(chores, job, parent, ends[1]);
    if (pid < 0) {
        g_autofree char *fate = g_strdup_printf("cannot start a process: %s", g_strerror(errno));
        chores->end(chores->data, job, &(Ending){"", NO_START, fate});
        close(ends[0]);
    } else {
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        *child = (Child){pid, job, g_get_monotonic_time(), g_string_new(NULL)};
        *watch = (struct pollfd){ends[0], POLLIN};
    }
    close(ends[1]);
}

/* Reads once, so that a child that never stops writing still meets its limit. */
static bool hear(Child *child, struct pollfd *watch) {
    char bytes[1 << 16];
    ssize_t count = watch->fd < 0 ? -1 : read(watch->fd, bytes, sizeof bytes);
    if (count == 0) {
        close(watch->fd);
        watch->fd = -1;
    }
    for (ssize_t i = 0; i < count; i++)
        if (bytes[i])
            g_string_append_c(child->output, bytes[i]);
    if (child->output->len > (size_t)2 * KEPT_OUTPUT)
        g_string_erase(child->output, 0, KEPT_OUTPUT);
    return count > 0;
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

static void reap_if_ended(const Chores *chores, Child *child, struct pollfd *watch) {
    bool late = (double)(g_get_monotonic_time() - child->began) > chores->limit * G_USEC_PER_SEC;
    int status = 0;
    struct rusage usage = {0};
    if (late)
        kill(child->pid, SIGKILL);
    if (wait4(child->pid, &status, late ? 0 : WNOHANG, &usage) == 0)
        return;
    hear(child, watch);
    g_autofree char *fate = NULL;
    if (late && WIFSIGNALED(status))
        fate = g_strdup_printf("hung: no end within %g s", chores->limit);
    else if (WIFSIGNALED(status))
        fate = g_strdup_printf("died of signal %d (%s)", WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    Ending ending = {child->output->str, WEXITSTATUS(status), fate,
                     seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime)};
    chores->end(chores->data, child->job, &ending);
    g_string_free(child->output, true);
    close(watch->fd);
    watch->fd = -1;
    child->pid = 0;
}

void children_run(const Chores *chores, unsigned jobs, unsigned width) {
    (void)signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
    g_autofree Child *children = g_new0(Child, width);
    g_autofree struct pollfd *watches = g_new0(struct pollfd, width);
    for (unsigned k = 0; k < width; k++)
        watches[k].fd = -1;
    for (unsigned next = 0;;) {
        bool busy = false;
        bool leaving = false; /* a child has closed its output, and its status is about to come */
        for (unsigned k = 0; k < width; k++) {
            while (!children[k].pid && next < jobs)
                start(chores, next++, &children[k], &watches[k]);
            busy |= children[k].pid != 0;
            leaving |= children[k].pid && watches[k].fd < 0;
        }
        if (!busy)
            return;
        poll(watches, width, leaving ? 1 : POLL_MILLISECONDS);
        for (unsigned k = 0; k < width; k++) {
            if (children[k].pid) {
                hear(&children[k], &watches[k]);
                reap_if_ended(chores, &children[k], &watches[k]);
            }
        }
    }
}

char *ending_describe(const Ending *ending) {
    g_autofree char *output = g_strchomp(g_strdup(ending->output));
    const char *last = strrchr(output, '\n');
    const char *summary = g_strrstr(output, "SUMMARY: "); /* a sanitizer's */
    const char *line = last ? last + 1 : output;
    line = summary ? summary : line;
    g_autofree char *exited = g_strdup_printf("exited with status %d", ending->status);
    return g_strdup_printf("%s%s%.*s", ending->fate ? ending->fate : exited, *line ? ", after: " : "",
                           (int)MIN(strcspn(line, "\n"), 200), line);
}
