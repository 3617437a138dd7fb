/* --frames, and the names of a sequence's files. */
#ifndef CLI_FRAMES_H
#define CLI_FRAMES_H

#include "cli/arguments.h"
#include "formats/tree.h"

typedef struct {
    unsigned first, last; /* from 1 */
    bool listed;          /* the scene has frames */
    bool single;          /* the user named just one */
} FrameRange;

/* All of them by default. A scene without frames has one. */
bool frames_choose(const Arguments *arguments, const Tree *tree, FrameRange *range, GError **error);

/* The frame's number goes in place of ###, or else before the extension unless `single`. The caller frees it.
 */
char *frames_name(const FrameRange *range, const char *pattern, unsigned frame);

#endif
