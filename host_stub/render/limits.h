/* What ends a pass before its time: its watcher, the work budget and the memory limit. */
#ifndef RENDER_LIMITS_H
#define RENDER_LIMITS_H

#include "render/render.h"
#include "transport/leash.h"

/* Memory that light paths and learning take as they go, and that is kept for the next pass. */
typedef enum { STORE_SHELVES, STORE_MAP, STORE_LEARNT, STORES } Store;

typedef struct {
    Leash leash; /* first, so that it leads back here */
    RenderContinue *proceed;
    void *data;
    double done;  /* of the pass, as last told */
    gint64 asked; /* when that was */
    bool firm;    /* the pass is going onto the film, and cannot be taken back */
    bool cancelled;
    double most_bytes, fixed_bytes, stored[STORES];
} Limits;

/* Fails if the scene and the film alone would be over the memory limit. */
bool limits_start(Limits *limits, const Scene *scene, const Plan *plan, GError **error);

/* Before the film is allocated: fails if the memory at hand would not hold it. */
bool limits_fit_machine(const Limits *limits, const Scene *scene, const Plan *plan, GError **error);

void limits_begin_pass(Limits *limits, RenderContinue *proceed, void *data);

/* Between jobs. Only thread 0 asks the watcher. */
bool limits_allow(Limits *limits, unsigned thread, double done);

/* The same without news of progress, and so not every time. It is a PoolIdle. */
void limits_consult(void *limits);

/* Returns false if a store of that size takes the render over its memory limit. */
bool limits_store(Limits *limits, Store store, size_t bytes);

/* Whether the render is cancelled or over a limit, so that nothing of it need be tidied. */
bool limits_are_fatal(const Limits *limits);

/* memory.c: what the scene, the film and the image will hold. */
double fixed_bytes(const Scene *scene, const Plan *plan);

#endif
