/* The ledger: gates describe its rows and make single estimates, and this turns those into ratios with error
 * bars, and one verdict. */
#ifndef CHECK_LEDGER_H
#define CHECK_LEDGER_H

#include "check/trial.h"

#define LEDGER_LEVEL 0.01 /* the chance that a sound ledger disagrees */

/* One side of one or more rows. */
typedef struct {
    Test test; /* whose index is the row's */
    bool oracle;
    char *key;     /* equal keys share one, and it picks the seeds */
    double wanted; /* relative error */
    /* Once it has been made: */
    double mean, error;
    char *fault; /* why there is no mean */
} Measurement;

typedef enum { AGREES, DISAGREES, TOO_NOISY, UNMEASURED, SHOWN /* a ladder's upper rung */ } Standing;

typedef struct {
    sheaf_row about;
    const sheaf_plugin *subject;
    const Measurement *sides[2]; /* the subject's and the oracle's */
    /* Once it has been judged: */
    double ratio, error;
    double z;                  /* a standard normal number, if the row is sound */
    double order, order_error; /* of the bias, at a ladder's foot; else NaN */
    Standing standing;
} Row;

typedef struct {
    Terms terms;
    GPtrArray *measurements;
    GArray *rows;
    /* Once it has been judged: */
    unsigned claims; /* rows that are tested */
    double p;        /* that the largest |z| of as many sound rows is as large */
    double z_limit;  /* at which that is LEDGER_LEVEL */
    double seconds;  /* of processor time */
} Ledger;

Ledger *ledger_new(const Terms *terms);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* Adds the rows that all gates have for the subject. */
bool ledger_enter(Ledger *ledger, const sheaf_plugin *subject, GError **error);

/* Makes each measurement in a child process, `jobs` at a time. */
void ledger_measure(Ledger *ledger, unsigned jobs);

/* ledger_verdict.c. Says whether every row agrees. */
bool ledger_judge(Ledger *ledger);

/* ledger_report.c. Both write to standard output. */
void ledger_print(const Ledger *ledger);
void ledger_print_json(const Ledger *ledger);

enum { LEDGER_BATCHES = 64 }; /* independent estimates in each mean */

static inline Row *ledger_row(const Ledger *ledger, guint index) {
    return &g_array_index(ledger->rows, Row, index);
}

static inline bool row_holds(const Row *row) {
    return row->standing == AGREES || row->standing == SHOWN;
}

#endif
