/* Whole files in memory. */
#ifndef FORMATS_CONTENTS_H
#define FORMATS_CONTENTS_H

#include "base/message.h"

/* The bytes of a regular file, unpacked if it is gzipped, and a NUL after them. */
GString *contents_read(const char *file, GError **error);

/* The same for a file that begins with text. UTF-16 with its byte-order mark becomes UTF-8. */
GString *contents_read_text(const char *file, GError **error);

#endif
