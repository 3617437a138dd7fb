#include "formats/contents.h"

#include <errno.h>
#include <sys/stat.h>
#include <zlib.h>

#include "formats/manifest.h"

enum { MOST_GIBIBYTES = 4, CHUNK = 1 << 16 };

static bool check_size(size_t size, const char *file, GError **error) {
    return size <= (size_t)MOST_GIBIBYTES << 30 ||
           refuse(error, "%s: larger than the limit of %d GiB", file, MOST_GIBIBYTES);
}

static bool read_chunks(gzFile stream, GString *contents, const char *file, GError **error) {
    char chunk[CHUNK];
    for (int count = 0; (count = gzread(stream, chunk, CHUNK)) > 0;) {
        if (!check_size(contents->len + (size_t)count, file, error))
            return false;
        g_string_append_len(contents, chunk, count);
    }
    int status = Z_OK;
    gzerror(stream, &status);
    if (status == Z_ERRNO)
        return refuse(error, "%s: %s", file, g_strerror(errno));
    return status == Z_OK ||
           refuse(error, "%s: the gzip data is %s", file, status == Z_BUF_ERROR ? "cut short" : "damaged");
}

GString *contents_read(const char *file, GError **error) {
    struct stat status = {0};
    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode)) {
        refuse(error, "%s: not a regular file", file);
        return NULL;
    }
    if (!check_size((size_t)status.st_size, file, error))
        return NULL;
    manifest_note(file);
    gzFile stream = gzopen(file, "rb");
    if (!stream) {
        refuse(error, "%s: %s", file, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) contents = g_string_sized_new((size_t)status.st_size);
    bool read = read_chunks(stream, contents, file, error);
    gzclose(stream);
    return read ? g_steal_pointer(&contents) : NULL;
}
