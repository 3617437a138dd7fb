#include "support/command.h"

#include <errno.h>
#include <ftw.h>
#include <pty.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/message.h"

int scratch_enter(void **state) {
    *state = g_dir_make_tmp("sheaf-test-XXXXXX", NULL);
    return *state ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int scratch_leave(void **state) {
    g_autofree char *folder = *state;
    return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void put_bytes(const char *path, const char *bytes, gssize size) {
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    assert_true(unlink(path) == 0 || errno == ENOENT); /* some versions of GLib do not truncate */
    assert_true(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

void put_file(const char *path, const char *text) {
    put_bytes(path, text, -1);
}

GBytes *file_bytes(const char *path) {
    char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        fail_msg("cannot read %s", path);
    return g_bytes_new_take(bytes, size);
}

void copy_file(const char *from, const char *to) {
    g_autoptr(GBytes) bytes = file_bytes(from);
    put_bytes(to, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *folder_names(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return g_strjoinv(" ", (char **)names->pdata);
}

unsigned count_lines(const char *text) {
    unsigned count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

Process *process_start(const char *line, bool on_terminal) {
    Process *process = g_new0(Process, 1);
    int ends[2];
    assert_int_equal(on_terminal ? openpty(&ends[0], &ends[1], NULL, NULL, NULL) : pipe(ends), 0);
    process->errors = ends[0];
    process->err = g_string_new(NULL);
    int out = g_file_open_tmp(NULL, &process->out_file, NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "SHEAF", BUILD_DIR "/sheaf", true);
    char *words[] = {"/bin/sh", "-c", (char *)line, NULL};
    assert_true(g_spawn_async_with_fds(NULL, words, environment, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                       &process->pid, -1, out, ends[1], NULL));
    close(out);
    close(ends[1]);
    return process;
}

static bool read_more(Process *process) {
    char bytes[4096];
    ssize_t count = read(process->errors, bytes, sizeof bytes);
    g_string_append_len(process->err, bytes, MAX(count, 0));
    return count > 0;
}

void process_await(Process *process, const char *text) {
    while (!strstr(process->err->str, text) && read_more(process))
        continue;
    assert_contains(process->err->str, text);
}

Process *process_finish(Process *process) {
    while (read_more(process))
        continue;
    int status = 0;
    assert_int_equal(waitpid(process->pid, &status, 0), process->pid);
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    assert_true(g_file_get_contents(process->out_file, &process->out, NULL, NULL));
    return process;
}

void process_free(Process *process) {
    close(process->errors);
    unlink(process->out_file);
    g_free(process->out_file);
    g_free(process->out);
    g_string_free(process->err, true);
    g_free(process);
}

Process *sheaf(const char *format, ...) {
    g_autofree char *words = FORMATTED(format);
    g_autofree char *line = g_strconcat("exec \"$SHEAF\" ", words, NULL);
    return process_finish(process_start(line, false));
}

void assert_succeeds(const char *arguments) {
    g_autoptr(Process) run = sheaf("%s", arguments);
    if (run->status != 0)
        fail_msg("sheaf %s: status %d and\n%s", arguments, run->status, run->err->str);
}

void assert_refuses(const char *arguments, const char *text) {
    g_autoptr(Process) run = sheaf("%s", arguments);
    assert_contains(run->err->str, text);
    if (run->status != 2 || count_lines(run->err->str) != 1)
        fail_msg("sheaf %s: status %d and\n%s", arguments, run->status, run->err->str);
}
