/* JSON into cJSON's nodes. Its own parser knows no lines, lets mistakes through, and depends on the locale.
 */
#ifndef FORMATS_JSON_H
#define FORMATS_JSON_H

#include "formats/tree.h"

enum { JSON_DEEPEST = 64, JSON_MOST_MEBIBYTES = 512 };

/* One value, with every node placed in `tree`: on its line if `numbered`, else on none. */
cJSON *json_parse(Tree *tree, const char *text, size_t size, const char *file, bool numbered, GError **error);

/* The same for text that is not the user's: without places, and NULL if it is not JSON. */
cJSON *json_from(const char *text);

/* Indented text from which every number comes back exactly. */
GString *json_print(const cJSON *node);

/* Whether both are there and print the same. cJSON_Compare lets numbers differ in their last bit, and takes
 * twice as long for each level of objects. */
bool json_equal(const cJSON *a, const cJSON *b);

#endif
