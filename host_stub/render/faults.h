/* What went wrong in a render: counted, and then put in words by render_faults. */
#ifndef RENDER_FAULTS_H
#define RENDER_FAULTS_H

#include <stdatomic.h>

#include "render/render.h"

typedef struct {
    atomic_bool *unsplit;   /* by share, as in Task */
    atomic_size_t *dropped; /* by share: pixels of the pass in hand that were not finite */
    uint64_t
        *counts; /* by object, of the first of each plugin: results dropped. Then by medium: overflows. */
    size_t culprits;
} Faults;

Faults faults_new(const Scene *scene, const Plan *plan);
void faults_clear(Faults *faults);

/* Counts or forgets what the threads met in a pass. */
void faults_take(Render *render, bool kept);

#endif
