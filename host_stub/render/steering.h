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

/* Adds `from` to `to`, and empties it. */
void credits_move(Credits *to, Credits *from);

/* Sets the course by the epoch's credits, and begins another. */
void steering_learn(Steering *steering);

#endif
