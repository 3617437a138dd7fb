/* Files that the user has named. A link among them is followed, not replaced. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/arguments.h"
#include "formats/image/image.h"

/* Fails if the output cannot be written, or is `input` (may be NULL), which the message calls `role`. */
bool outputs_check(const char *name, bool follow_links, const char *input, const char *role, GError **error);

/* The same for the file of an option that keeps something else than an image, if it was given. */
bool outputs_check_store(const Arguments *arguments, const char *option, GError **error);

/* Writes the whole file or nothing, even if a signal comes. */
bool outputs_write(const char *name, bool follow_links, GBytes *content, GError **error);

/* To each file, up to a NULL. One failure does not cost the others, and is said at once. */
bool outputs_write_image(const char *const *names, bool follow_links, const Image *image, bool quiet);

#endif
