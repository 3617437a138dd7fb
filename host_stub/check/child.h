/* Work in child processes, which may crash or hang without harm. */
#ifndef CHECK_CHILD_H
#define CHECK_CHILD_H

#include "base/message.h"

typedef struct {
    const char *output; /* the end of its standard output and error together */
    int status;         /* its exit status, if `fate` is NULL */
    const char *fate;   /* how it died, or that it ran out of time */
    double seconds;     /* of processor time */
} Ending;

typedef struct {
    int (*work)(void *data, unsigned job);                       /* in the child; gives its exit status */
    void (*end)(void *data, unsigned job, const Ending *ending); /* in the parent */
    void *data;
    double limit; /* seconds for each child */
} Chores;

/* Runs each job in a child of its own, `width` at a time. No child outlives the caller. */
void children_run(const Chores *chores, unsigned jobs, unsigned width);

/* The fate or the status, and the most telling line of the output. The caller frees it. */
char *ending_describe(const Ending *ending);

#endif
