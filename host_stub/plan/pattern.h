/* A path class: a regular expression over events, compiled to one position for each event in it. */
#ifndef PLAN_PATTERN_H
#define PLAN_PATTERN_H

#include <sheaf/paths.h>

#include "base/message.h"

#define PATTERN_POSITIONS 64
#define EVENT_LETTERS "PFAGRTIWMDNOEUHK" /* by sheaf_event */

/* A set of positions. Position 0 stands before the first event. */
typedef uint64_t Positions;

typedef struct {
    unsigned count;
    uint32_t events[PATTERN_POSITIONS];  /* that each position matches */
    Positions follow[PATTERN_POSITIONS]; /* what may come after each */
    Positions last;                      /* where a path may end */
} Pattern;

#define PATTERN_START ((Positions)1)

bool pattern_compile(const char *text, Pattern *pattern, GError **error);

/* The same paths, read from the eye to the light. */
Pattern pattern_reversed(const Pattern *pattern);

/* Leaves out the paths that begin with one of the events `first`, unless one of `second` comes next. */
void pattern_narrow(Pattern *pattern, uint32_t first, uint32_t second);

Positions pattern_step(const Pattern *pattern, Positions from, unsigned event);

/* `path` is a string of EVENT_LETTERS. */
bool pattern_matches(const Pattern *pattern, const char *path);

#endif
