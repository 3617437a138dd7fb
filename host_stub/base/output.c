#include "base/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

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
