/* Learns where a share's light paths should start and turn: bins grow narrow where paths matter to the image.
 */
#ifndef RENDER_STEERING_H
#define RENDER_STEERING_H

#include "transport/lots.h"

typedef struct {
    Course course;
    Credits pass, epoch;
} Steering;

Steering *steering_new(void);

static inline uint64_t capped_sum(uint64_t a, uint64_t b) {
    return a + (b < UINT64_MAX - a ? b : UINT64_MAX - a);
}

/* Adds `from` to `to`, and empties it. */
void credits_move(Credits *to, Credits *from);

/* Sets the course by the epoch's credits, and begins another. */
void steering_learn(Steering *steering);

#endif
