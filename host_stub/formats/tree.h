/* The tree that every scene file becomes: cJSON in the native format, whose nodes remember the file and
 * line that they came from. */
#ifndef FORMATS_TREE_H
#define FORMATS_TREE_H

#include <cjson/cJSON.h>

#include "base/message.h"

typedef struct {
    cJSON *root;
    char *file;         /* the scene as the user named it */
    GStringChunk *text; /* of the file names in `places` */
    GArray *places;     /* in the order recorded */
} Tree;

Tree *tree_new(const char *file);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* Records where a node came from, and returns it. Line 0 means no line, as for a command-line option.
 * A node without a place has that of its nearest ancestor. */
cJSON *tree_place(Tree *tree, cJSON *node, const char *file, unsigned line);

/* Fails with "file:line: cause". */
bool tree_refuse(const Tree *tree, const cJSON *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Where a file that the scene names lies: relative to its folder, with \ read as /. The caller frees it. */
char *tree_path(const Tree *tree, const char *name);

#endif
