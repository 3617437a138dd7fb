/* Those who follow a render as it runs: a terminal, another program and a viewer. */
#ifndef CLI_AUDIENCE_H
#define CLI_AUDIENCE_H

#include "cli/arguments.h"
#include "cli/bar.h"
#include "cli/chore.h"
#include "cli/display.h"

typedef struct {
    bool shows_bar, prints_lines;
    Bar bar;
    Display *display; /* or NULL */
    Chore line, picture;
} Audience;

bool audience_open(Audience *audience, const Arguments *arguments, GError **error);
void audience_close(Audience *audience);

void audience_tell(Audience *audience, Render *render, const Progress *progress);

/* A frame's finished image. */
void audience_show(Audience *audience, const Image *image);

#endif
