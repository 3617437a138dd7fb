/* The files that `sheaf render` writes. */
#ifndef CLI_DELIVERY_H
#define CLI_DELIVERY_H

#include "cli/frames.h"
#include "cluster/parts.h"
#include "scene/scene.h"

typedef struct {
    const Arguments *arguments;
    FrameRange range;
    bool previews; /* --output gets them, and --raw the images as they were rendered */
    bool layered;  /* the user or the scene asks for layers; else only a filter does, and no file gets them */
    Part part;     /* its count is 0 without --part */
    char *unnamed; /* in place of --output, if there is none; for g_free */
} Delivery;

/* Fails now if a file of any frame could not be written. */
bool delivery_check(const Delivery *delivery, GError **error);

/* If there is no --output, chooses a name and checks that. */
bool delivery_choose_name(Delivery *delivery, const Scene *scene, GError **error);

bool delivery_has_png(const Delivery *delivery);

/* To the files of "--output" or "--raw". */
bool delivery_write(const Delivery *delivery, const char *option, unsigned frame, const Image *image);

#endif
