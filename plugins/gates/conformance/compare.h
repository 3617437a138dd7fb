/* Two estimates of one picture, held against each other with error bars from paired batches. */
#ifndef GATES_COMPARE_H
#define GATES_COMPARE_H

#include "statistics.h"

enum { SIDE = 4, REGIONS = SIDE * SIDE, WHOLE = REGIONS, RED, GREEN, BLUE, CELLS };

typedef struct Side Side;
struct Side {
    sheaf_order order;
    /* Adds a render's means to zeroed cells. NULL takes them from the picture. */
    bool (*read)(sheaf_trial *trial, const Side *side, double *cells);
};

typedef struct {
    Tally side[2][CELLS], difference[CELLS];
    uint32_t passes[2], batches;
} Look;

typedef struct {
    Side subject, reference;
    double allowance;  /* a relative difference that is no fault, besides that of rounding */
    double parts;      /* comparisons that share the trial's significance */
    uint32_t siblings; /* comparisons of the subject, such as one for each claim; many share their passes */
    bool brief;        /* a few passes, which find only gross faults */
    bool may_find_nothing; /* the subject: a black picture is then no fault */
    /* Out: the root mean square of the regions' differences, noise taken out, over the mean. */
    double bias;
    bool differs;
    Look pilot; /* which is taken only once */
} Comparison;

/* The relative error bar of the whole after one pass a batch; infinite if there is none. */
double pilot_error(sheaf_trial *trial, Comparison *comparison);

/* Skips if either side is refused, or both are black. */
sheaf_verdict compare(sheaf_trial *trial, Comparison *comparison);

#endif
