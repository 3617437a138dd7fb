/* Long lists of numbers in a tree. A node for each would take ninety bytes, so they become one string:
 * "uint32:", "float32:" or "float64:", and then little-endian values in base64. */
#ifndef FORMATS_PACKED_H
#define FORMATS_PACKED_H

#include "formats/tree.h"

/* The narrowest string that loses nothing. */
cJSON *packed_string(const double *numbers, size_t count);

/* The same, or a plain list if that is short. */
cJSON *packed_json(const double *numbers, size_t count);

/* The numbers in such a string, for g_free; NULL if it is no such string. */
double *packed_numbers(const char *text, size_t *count);

#endif
