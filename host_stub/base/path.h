/* Questions about file names. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <stdbool.h>

/* Whether the path ends in the extension (".exr"), in either case. */
bool has_extension(const char *path, const char *extension);

/* Whether both exist and are one file or folder, through whatever links. */
bool same_file(const char *first, const char *second);

/* Whether writing to both would make one file, whether or not it exists yet. */
bool same_destination(const char *first, const char *second);

/* The relative name of a file, as seen from a folder. The caller frees it. */
char *path_from(const char *folder, const char *file);

#endif
