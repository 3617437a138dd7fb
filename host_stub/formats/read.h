/* Scene files into trees. */
#ifndef FORMATS_READ_H
#define FORMATS_READ_H

#include "formats/tree.h"

/* By the extension, in either case: .json or .pbrt, perhaps with .gz after it. */
Tree *tree_read(const char *file, GError **error);

/* `file` names the text in messages, and relative paths start from its folder. */
Tree *tree_from_text(const char *text, size_t size, const char *file, GError **error); /* by the extension */
Tree *tree_from_json(const char *text, size_t size, const char *file, GError **error);
Tree *tree_from_pbrt(const char *text, size_t size, const char *file, GError **error);

/* Applies "a.b.0.c=VALUE", where VALUE is JSON or else a bare string. Missing objects are made.
 * `source`, such as "--spp", takes the place of file and line in messages. */
bool tree_set(Tree *tree, const char *assignment, const char *source, GError **error);

#endif
