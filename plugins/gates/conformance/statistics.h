/* Error bars and p-values. */
#ifndef GATES_STATISTICS_H
#define GATES_STATISTICS_H

#include "common.h"

/* A mean's error bar comes from this many independent batches. */
enum { BATCHES = 16 };

typedef struct {
    double count, mean, scatter;
} Tally;

void tally_add(Tally *tally, double value);
double tally_error(const Tally *tally); /* of the mean */

/* The chance that a standard normal number is above z. */
double normal_tail(double z);

/* A chi-square sum as a standard normal number, and the chance of a greater one. */
double chi_square_score(double sum, double freedom);
double chi_square_tail(double sum, double freedom);

/* The two-sided p-value of a mean of an even number of batches, if the truth may be up to `allowance` from
 * zero. */
double student_p(double mean, double error, double batches, double allowance);

/* The p-value of the least of `count` p-values, however they depend on each other. */
double least_of(double p, double count);

/* Keeps the p-value of a gate's `parts` statistical tests, and says whether this one rejects. */
bool rejects(sheaf_trial *trial, double p, double parts);

#endif
