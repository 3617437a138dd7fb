/* Files that the user has named. A link among them is followed, not replaced. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "base/message.h"

/* Fails if the output cannot be written, or is `input` (may be NULL), which the message calls `role`. */
bool outputs_check(const char *name, bool follow_links, const char *input, const char *role, GError **error);

/* Writes the whole file or nothing, even if a signal comes. */
bool outputs_write(const char *name, bool follow_links, GBytes *content, GError **error);

#endif
