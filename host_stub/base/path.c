#include "base/path.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && g_ascii_strcasecmp(path + length - tail, extension) == 0;
}

bool same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool same_destination(const char *first, const char *second) {
    g_autofree char *first_folder = g_path_get_dirname(first), *second_folder = g_path_get_dirname(second);
    g_autofree char *first_name = g_path_get_basename(first), *second_name = g_path_get_basename(second);
    return same_file(first, second) ||
           (same_file(first_folder, second_folder) && g_str_equal(first_name, second_name));
}

/* Links are resolved, since ".." leads out of a link's target. */
static char **steps_to(const char *folder) {
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *whole = g_canonicalize_filename(real ? real : folder, NULL);
    return g_strsplit(whole + 1, "/", -1);
}

char *path_from(const char *folder, const char *file) {
    g_autofree char *home = g_path_get_dirname(file);
    g_autofree char *name = g_path_get_basename(file);
    g_auto(GStrv) from = steps_to(folder);
    g_auto(GStrv) to = steps_to(home);
    size_t shared = 0;
    while (from[shared] && !g_strcmp0(from[shared], to[shared]))
        shared++;
    GString *path = g_string_new(NULL);
    for (size_t i = shared; from[i]; i++)
        g_string_append(path, "../");
    for (size_t i = shared; to[i]; i++)
        g_string_append_printf(path, "%s/", to[i]);
    return g_string_free(g_string_append(path, name), false);
}
