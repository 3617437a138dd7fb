/* Pearson's test of a sampler against its density p, without a quadrature that a narrow lobe could defeat.
 * As many points are drawn from a guide of known density q. A point of either is the sampler's with the
 * chance p / (p + q), and the sum of these chances in a cell is the count to expect there. */
#ifndef GATES_HISTOGRAM_H
#define GATES_HISTOGRAM_H

#include "statistics.h"

enum { RINGS = 12, SECTORS = 8, BINS = RINGS * SECTORS, DRAWS = 512 * SHEAF_BATCH };

typedef struct {
    double drawn[BINS], expected[BINS], variance[BINS];
    Tally surplus[2]; /* by guide and sampler: what each of its points adds to drawn - expected */
} Histogram;

/* Every draw of either is added, be it lost; a lost one has the bin BINS. */
void histogram_add(Histogram *histogram, bool from_sampler, size_t bin, double p, double q);

/* `parts` is the number of histograms that share the trial's significance. */
sheaf_verdict histogram_judge(sheaf_trial *trial, const Histogram *histogram, const char *what, double parts);

/* directions.c */
sheaf_verdict check_samplers(sheaf_trial *trial, const sheaf_plugin *subject);

#endif
