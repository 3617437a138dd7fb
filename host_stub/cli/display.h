/* --display: the converging image, sent to a viewer by a thread that the render never waits for. */
#ifndef CLI_DISPLAY_H
#define CLI_DISPLAY_H

#include "formats/image/image.h"

typedef struct Display Display;

/* The address is HOST:PORT, or the path of a Unix socket. Fails only if it is neither. */
Display *display_open(const char *address, const char *title, GError **error);

/* Gives the last image a moment to arrive. */
void display_close(Display *display);

/* Whether a viewer is there, and has taken all that it was shown. */
bool display_is_waiting(Display *display);

/* Takes over the image, in place of one that has not left yet. */
void display_show(Display *display, Image *image);

#endif
