/* Strict JSON: cJSON builds the nodes, and a scan before it refuses what cJSON would let through. */
#ifndef FORMATS_JSON_H
#define FORMATS_JSON_H

#include "formats/tree.h"

enum { JSON_DEEPEST = 64, JSON_MOST_MEBIBYTES = 512 };

/* Checks the syntax, and appends the line of each value to `lines` (of unsigned), parents first. */
bool json_scan(const char *text, size_t size, const char *file, GArray *lines, GError **error);

/* One value, with every node placed in `tree`: on its line if `numbered`, else on none. */
cJSON *json_parse(Tree *tree, const char *text, size_t size, const char *file, bool numbered, GError **error);

/* Indented text from which every number comes back exactly. */
GString *json_print(const cJSON *node);

#endif
