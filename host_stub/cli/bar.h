/* A progress bar on standard error, which must be a terminal. */
#ifndef CLI_BAR_H
#define CLI_BAR_H

#include "render/session.h"

/* Zero at first. */
typedef struct {
    gint64 drawn; /* when; 0 while it is not on the screen */
} Bar;

/* May be called at any rate. */
void bar_draw(Bar *bar, const Progress *progress);
void bar_erase(Bar *bar);

#endif
