/* Which light paths and camera paths make up a path of a share, for a walker with a map. The light's half
 * ends with the event at which they meet; the camera's half is specular. */
#ifndef PLAN_JOIN_H
#define PLAN_JOIN_H

#include "plan/automaton.h"

typedef struct {
    sheaf_ownership from_light;
    unsigned words;   /* in a row, which has a bit for each state of a light walk */
    uint16_t *row_of; /* by state of a camera walk */
    uint64_t *rows;
} Join;

enum { JOIN_NO_ROW, JOIN_ANY_ROW }; /* for a camera path that is not specular; and all rows in one */

/* `owned` marks the share's states of `from_light`. What the result points to is added to `memory`. */
const Join *join_new(const Automaton *from_eye, const Automaton *from_light, const bool *owned,
                     GPtrArray *memory);

static inline bool join_holds(const Join *join, size_t row, unsigned state) {
    return (join->rows[row * join->words + state / 64] >> (state % 64)) & 1U;
}

#endif
