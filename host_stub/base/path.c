#include "base/path.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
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
