#include "formats/contents.h"

#include <errno.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/headroom.h"
#include "base/pages.h"
#include "formats/manifest.h"

enum { MOST_GIBIBYTES = 4, CHUNK = 1 << 16 };
/* Only a small file may unpack to many times its size, so that one made of nothing is refused soon. */
enum { SMALL_MEBIBYTES = 256, MOST_SWELLING = 200 };

static const size_t MOST_BYTES = (size_t)MOST_GIBIBYTES << 30;

static bool check_size(size_t size, size_t stored, GError **error) {
    if (size > MOST_BYTES)
        return refuse(error, "larger than the limit of %d GiB", MOST_GIBIBYTES);
    return size <= MAX((size_t)SMALL_MEBIBYTES << 20, MOST_SWELLING * stored) ||
           refuse(error,
                  "it unpacks to over %d MiB and %d times its size, which is the limit; unpack it first",
                  SMALL_MEBIBYTES, MOST_SWELLING);
}

/* GLib would round up to a power of two. */
static bool reserve(GString *contents, size_t size, GError **error) {
    if (!headroom_holds((double)(size - contents->len), "reading it", error))
        return false;
    contents->str = g_realloc(contents->str, contents->allocated_len = size + 1);
    contents->str[contents->len] = '\0';
    return true;
}

static bool read_chunks(gzFile stream, size_t stored, GString *contents, GError **error) {
    char chunk[CHUNK];
    for (int count = 0; (count = gzread(stream, chunk, CHUNK)) > 0;) {
        const size_t size = contents->len + (size_t)count;
        if (!check_size(size, stored, error) ||
            (size >= contents->allocated_len && !reserve(contents, size + size / 2, error)))
            return false;
        g_string_append_len(contents, chunk, count);
    }
    int status = Z_OK;
    gzerror(stream, &status);
    if (status == Z_ERRNO)
        return refuse(error, "%s", g_strerror(errno));
    return status == Z_OK ||
           refuse(error, "the gzip data is %s", status == Z_BUF_ERROR ? "cut short" : "damaged");
}

static bool read_file(const char *file, GString *contents, GError **error) {
    struct stat status = {0};
    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode))
        return refuse(error, "not a regular file");
    const size_t stored = (size_t)status.st_size;
    if (!check_size(stored, stored, error) || !reserve(contents, stored, error))
        return false;
    on_huge_pages(contents->str, stored);
    manifest_note(file);
    gzFile stream = gzopen(file, "rbe");
    if (!stream)
        return refuse(error, "%s", g_strerror(errno));
    const bool read = read_chunks(stream, stored, contents, error);
    gzclose(stream);
    return read;
}

GString *contents_read(const char *file, GError **error) {
    g_autoptr(GString) contents = g_string_new(NULL);
    if (read_file(file, contents, error))
        return g_steal_pointer(&contents);
    g_prefix_error(error, "%s: ", file);
    return NULL;
}

GString *contents_read_text(const char *file, GError **error) {
    g_autoptr(GString) bytes = contents_read(file, error);
    if (!bytes || !(g_str_has_prefix(bytes->str, "\xff\xfe") || g_str_has_prefix(bytes->str, "\xfe\xff")))
        return g_steal_pointer(&bytes);
    size_t size = 0;
    g_autofree char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!text)
        refuse(error, "%s: its UTF-16 is damaged or cut short", file);
    return text ? g_string_new_len(text, (gssize)size) : NULL;
}
