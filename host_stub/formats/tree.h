/* The tree that every scene file becomes: cJSON in the native format, whose nodes remember the file and
 * line that they came from. */
#ifndef FORMATS_TREE_H
#define FORMATS_TREE_H

#include <cjson/cJSON.h>

#include "formats/manifest.h"

/* Large scenes compare millions of names, too short to be worth a call of strcmp. */
static inline bool same_name(const char *a, const char *b) {
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

static inline cJSON *tree_member(const cJSON *object, const char *key) {
    cJSON *member = object ? object->child : NULL;
    while (member && member->string && !same_name(member->string, key))
        member = member->next;
    return member && member->string ? member : NULL;
}

typedef struct {
    cJSON *root;
    char *file;         /* the scene as the user named it */
    GStringChunk *text; /* of the file names in `places`, and of strings to which nodes only refer */
    GArray *places;     /* in the order recorded */
    Manifest *files;    /* those that it was read from */
    GPtrArray *changes; /* of strings: its edits, in order; NULL once they are too long to keep */
    size_t changes_size;
    cJSON *spare;        /* a list of nodes that edits have replaced, into which a scene may still point */
    guint live_places;   /* at the last count */
    unsigned frame;      /* whose changes were the last to be made; 0 before the first */
    GHashTable *digests; /* by node; those that were asked for */
} Tree;

Tree *tree_new(const char *file);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* Leaves the nodes to the end of the process, since freeing millions takes long. Only its first call does. */
void tree_abandon(Tree *tree);

/* Records where a node came from, and returns it. Line 0 means no line, as for a command-line option.
 * A node without a place has that of its nearest ancestor. */
cJSON *tree_place(Tree *tree, cJSON *node, const char *file, unsigned line);

/* The same with the place of another node. */
cJSON *tree_place_like(Tree *tree, cJSON *node, const cJSON *other);

/* Adds an edit to `changes`. */
void tree_record(Tree *tree, const char *change);

/* Frees what edits have left behind. */
void tree_sweep(Tree *tree);

/* Fails with "file:line: cause". */
bool tree_refuse(const Tree *tree, const cJSON *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Where a file that the scene names lies: relative to its folder, with \ read as /. The caller frees it. */
char *tree_path(const Tree *tree, const char *name);

/* digest.c: the SHA-256 of a node's value, whatever the order of its keys; "" for NULL. It lasts until the
 * node is edited. */
const char *tree_digest(const Tree *tree, const cJSON *node);

#endif
