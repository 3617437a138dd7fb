/* Steering, as the threads see it. The random numbers of a light path go through warps: its place at the
 * start, and the pair for the direction at each of its first turns. A warp cuts 0 to 1 into bins that are all
 * drawn as often. */
#ifndef TRANSPORT_LOTS_H
#define TRANSPORT_LOTS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PLACE_BINS = 1024,
    REGIONS =
        16, /* runs of those. Paths of one meet the same surfaces, so they share the warps of their turns. */
    STEERED_TURNS = 4,
    TURN_BINS = 16,
};

/* The edges of the bins. */
typedef struct {
    double places[PLACE_BINS + 1];
    double turns[REGIONS][STEERED_TURNS][2][TURN_BINS + 1];

} Course;

/* What the paths of each bin added to the image, in whole numbers, so that the sums do not depend on the
 * order. */
typedef struct {
    uint64_t squares[PLACE_BINS], hits[PLACE_BINS];
    uint64_t roots[REGIONS][STEERED_TURNS][2][TURN_BINS], turn_hits[REGIONS][STEERED_TURNS];
    uint64_t all_hits;
} Credits;

#endif
