/* The linker sends the host's calls of these functions here (--wrap). */
#include <stdio.h>
#include <sys/stat.h>
#include <zlib.h>

#include "fuzz/fuzz.h"

/* So an input that asks for much is refused at once, and libFuzzer reports whatever takes much unasked. */
static const double HEADROOM = 4 << 20;

static const char *home;

const char *fence_in(const char *folder) {
    const char *before = home;
    home = folder;
    return before;
}

/* An empty name is that of no file. The folder holds no links, and the transport module is loaded by name. */
static const char *fenced(const char *name) {
    g_autofree char *whole = home ? g_canonicalize_filename(name, home) : NULL;
    const bool within = !whole || (g_str_has_prefix(whole, home) && !strstr(name, "..")) ||
                        g_str_equal(name, BUILD_DIR "/host/transport.so");
    return within ? name : "";
}

#define UNPACK(...) __VA_ARGS__
#define FENCE(type, function, parameters, ...)                                                \
    type real_##function(const char *name, UNPACK parameters) __asm__("__real_" #function);   \
    type fenced_##function(const char *name, UNPACK parameters) __asm__("__wrap_" #function); \
    type fenced_##function(const char *name, UNPACK parameters) {                             \
        return real_##function(fenced(name), __VA_ARGS__);                                    \
    }

FENCE(int, stat, (struct stat * status), status)
FENCE(FILE *, fopen, (const char *mode), mode)
FENCE(gzFile, gzopen, (const char *mode), mode)
FENCE(gboolean, g_file_test, (GFileTest test), test)
FENCE(gboolean, g_file_get_contents, (char **text, gsize *size, GError **error), text, size, error)
FENCE(GMappedFile *, g_mapped_file_new, (gboolean writable, GError **error), writable, error)

bool scant_headroom(double bytes, const char *what, GError **error) __asm__("__wrap_headroom_holds");
bool scant_headroom(double bytes, const char *what, GError **error) {
    return bytes <= HEADROOM || refuse(error, "%s would take too much memory", what);
}
