#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TAKEN "it exists, and is never overwritten"

static bool cannot_write(const char *path, const char *cause, GError **error) {
    return refuse(error, "cannot write %s: %s", path, cause);
}

bool output_check(const char *path, GError **error) {
    struct stat old;
    if (stat(path, &old) == 0) {
        if (!S_ISREG(old.st_mode))
            return cannot_write(path, S_ISDIR(old.st_mode) ? "it is a folder" : "not a regular file", error);
        if (access(path, W_OK) != 0)
            return cannot_write(path, g_strerror(errno), error);
    }
    g_autofree char *trial = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp(trial);
    if (descriptor < 0)
        return cannot_write(path, errno == ENOENT ? "its folder does not exist" : g_strerror(errno), error);
    close(descriptor);
    unlink(trial);
    return true;
}

bool output_write(const char *path, GBytes *content, GError **error) {
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, bytes, (gssize)size, &cause) ||
           cannot_write(path, cause->message, error);
}

bool output_check_new(const char *path, GError **error) {
    struct stat old;
    return lstat(path, &old) == 0 ? cannot_write(path, TAKEN, error) : output_check(path, error);
}

/* Adds the name of the temporary file to `drafts`, if there is one. */
static bool write_draft(const NewFile *file, GPtrArray *drafts, GError **error) {
    g_autofree char *name = g_strconcat(file->path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return cannot_write(file->path, g_strerror(errno), error);
    g_ptr_array_add(drafts, g_steal_pointer(&name));
    gsize left = 0;
    const char *bytes = g_bytes_get_data(file->content, &left);
    for (ssize_t count = 0; left && (count = TEMP_FAILURE_RETRY(write(descriptor, bytes, left))) > 0;
         left -= (gsize)count)
        bytes += count;
    bool written = (!left && fsync(descriptor) == 0) || cannot_write(file->path, g_strerror(errno), error);
    close(descriptor);
    return written;
}

/* Some file systems have only one of the two calls. Both fail if the name is taken. */
static bool publish(const char *draft, const char *path, GError **error) {
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return true;
    if (errno == EEXIST || link(draft, path) != 0)
        return cannot_write(path, errno == EEXIST ? TAKEN : g_strerror(errno), error);
    unlink(draft);
    return true;
}

bool output_create(const NewFile *files, size_t count, GError **error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(g_free);
    size_t written = 0;
    size_t published = 0;
    while (written < count && write_draft(&files[written], drafts, error))
        written++;
    while (written == count && published < count &&
           publish(drafts->pdata[published], files[published].path, error))
        published++;
    for (size_t i = 0; published < count && i < drafts->len; i++)
        unlink(i < published ? files[i].path : drafts->pdata[i]);
    return published == count;
}
