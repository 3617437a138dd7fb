/* A stand-in for a strategy: it has the same name, parameters and claims, and watches or bends its calls. */
#ifndef GATES_SPY_H
#define GATES_SPY_H

#include "compare.h"

#define UNWRITTEN 0x7fc5eaf0U /* the bits of a NaN that no arithmetic makes */

typedef enum {
    SPY_LANES, /* marks the results of `density` before each call, and checks them and the inputs after */
    SPY_TAME,  /* mixes a little of the ruler into a member, but only where its own density is positive */
    /* The two halves of a member's histogram, whose means are equal if its density is that of its sampler. */
    SPY_DRAWN,    /* its crossings, each with the ruler's share of the two densities */
    SPY_EXPECTED, /* the ruler's crossings, each with the member's share */
    /* Two pictures of the light under one taper, which fades to 0 with either density. */
    SPY_TAPERED,  /* by the member */
    SPY_MEASURED, /* by the ruler */
} Mission;

/* There is one spy at a time. Only SPY_TAME may render on several threads. */
const sheaf_plugin *spy_on(const sheaf_plugin *subject, Mission mission);

typedef struct {
    double cells[CELLS];
    size_t calls;
    const char *fault; /* of SPY_LANES */
} Findings;

/* Since the spy was sent. */
const Findings *spy_findings(void);

#endif
