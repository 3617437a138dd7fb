/* The memory at hand. GLib aborts when an allocation fails, and Linux kills a process that touches more than
 * there is, so whoever turns a little input into much memory asks first. */
#ifndef BASE_HEADROOM_H
#define BASE_HEADROOM_H

#include "base/message.h"

/* Whether the process can take so many more bytes, within its limits, its control group's and the machine's.
 * `what` is the subject of the refusal, such as "the render". */
bool headroom_holds(double bytes, const char *what, GError **error);

#endif
