/* Gives each path to the first bid for it, and makes a share of what each has won. */
#ifndef PLAN_SHARES_H
#define PLAN_SHARES_H

#include "plan/layers.h"

/* Fills the plan's layers and shares from its candidates. */
bool share_out(Plan *plan, const Universe *universe, const Sorter *sorter, GArray *bids, GError **error);

/* Rows and columns of camera rays in a pixel, if the part is a walker with a grid; else 0. */
uint32_t grid_of(const sheaf_object *part);

#endif
