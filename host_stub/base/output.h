/* Files that appear whole or not at all. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/message.h"

/* Fails now if output_write would, as far as that can be known without the bytes. Leaves no trace. */
bool output_check(const char *path, GError **error);

/* Writes under a temporary name and renames. On failure an old file is as it was. */
bool output_write(const char *path, GBytes *content, GError **error);

/* Like output_check, but nothing may have the name, not even a broken link. */
bool output_check_new(const char *path, GError **error);

typedef struct {
    const char *path;
    GBytes *content;
} NewFile;

/* Writes all of the files or none, and replaces nothing, whatever other processes do. They appear in order.
 */
bool output_create(const NewFile *files, size_t count, GError **error);

#endif
