/* A concluded comparison in words and figures, the same for the terminal and the page. All is plain text. */
#ifndef COMPARE_TABLE_H
#define COMPARE_TABLE_H

#include "compare/comparison.h"

typedef enum {
    COLUMN_PLAN,
    COLUMN_RATIO,
    COLUMN_MSE,
    COLUMN_WORST,
    COLUMN_PASSES,
    COLUMN_PASS_TIME,
    COLUMN_CPU_TIME,
    COLUMN_COST,
    COLUMN_SPEED_UP,
    COLUMN_LABELS,
    COLUMNS,
} Column;

extern const char *const table_headings[COLUMNS];

/* The caller frees what these return. */
GStrv table_row(const Comparison *comparison, const Entry *plan);
char *table_reference(const Comparison *comparison);
GPtrArray *table_notes(const Entry *entry); /* of strings */

void table_print(const Comparison *comparison);

#endif
