/* Convergence on log-log axes, as SVG. */
#ifndef COMPARE_PLOT_H
#define COMPARE_PLOT_H

#include "compare/comparison.h"

typedef enum { PLOT_MSE, PLOT_COST } Quantity;

void plot_convergence(GString *html, const Comparison *comparison, Quantity quantity);

/* A short piece of the line of the plan with this index. */
void plot_key(GString *html, unsigned index);

#endif
