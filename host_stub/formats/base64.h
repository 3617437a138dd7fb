/* Base64 without line breaks, for packed lists. GLib's takes three times as long, and passes over stray
 * bytes. */
#ifndef FORMATS_BASE64_H
#define FORMATS_BASE64_H

#include <stdbool.h>
#include <stddef.h>

/* Writes four digits for every three bytes begun, and a NUL. */
void base64_write(const void *bytes, size_t size, char *digits);

/* Fills at most length / 4 * 3 bytes, and sets their number. False if the text is not base64. */
bool base64_read(const char *digits, size_t length, void *bytes, size_t *size);

#endif
