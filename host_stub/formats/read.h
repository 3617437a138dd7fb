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

/* Moves the members of an object into the tree, by keys as above. An object without a "type" is merged with
 * what is there. */
bool tree_merge(Tree *tree, cJSON *changes, GError **error);

/* frames.c. How many frames the scene lists; 0 if none. */
unsigned tree_frames(const Tree *tree);
bool tree_check_frames(const Tree *tree, GError **error); /* their form, not their values */

/* Makes the changes of the frames up to this one, from 1. It never goes back, and may go past the list. */
bool tree_seek(Tree *tree, unsigned number, GError **error);

/* Makes the changes of a frame that is given as text. */
bool tree_change(Tree *tree, const char *changes, const char *source, GError **error);

#endif
