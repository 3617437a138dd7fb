/* The option --memory. Without it, both functions do nothing that shows. */
#ifndef CLI_MEMORY_FILE_H
#define CLI_MEMORY_FILE_H

#include "cli/arguments.h"
#include "render/render.h"

/* Empty if the file is not there yet. Fails now if it could not be written. */
Recollection *memory_file_read(const Arguments *arguments, GError **error);

/* Gives the memory to a render, which must have a use for it. */
bool memory_file_lend(const Arguments *arguments, Recollection *recollection, Render *render, GError **error);

bool memory_file_write(const Arguments *arguments, const Recollection *recollection, GError **error);

#endif
