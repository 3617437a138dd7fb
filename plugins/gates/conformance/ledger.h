/* The rows of `sheaf ledger`, which follow from a strategy's declarations. docs/ledger.md has the method. */
#ifndef GATES_LEDGER_H
#define GATES_LEDGER_H

#include "common.h"

bool ledger_row(const void *self, const sheaf_plugin *subject, sheaf_trial *trial, sheaf_row *row);
double ledger_measure(const void *self, const sheaf_plugin *subject, sheaf_trial *trial, bool oracle,
                      uint32_t passes);

#endif
