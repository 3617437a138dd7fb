/* Hands each lane of a batch to the light, material or medium that it names. */
#ifndef TRANSPORT_WALKS_DISPATCH_H
#define TRANSPORT_WALKS_DISPATCH_H

#include "transport/rows.h"
#include "transport/worker.h"

typedef struct Call {
    Rows in, out;
    Rows checked; /* results that must be finite */
    const sheaf_plugin *(*run)(const struct Call *call, sheaf_job *job, int32_t id, void *batch);
    size_t slot, medium_slot; /* offsets in the plugin's table */
    bool is_cheap;            /* and harmless, so that it may as well take the lanes that name nothing */
} Call;

/* Returns whether one plugin took all the lanes. */
bool dispatch(sheaf_job *job, const Call *call, const int32_t *id, void *any_batch);

#endif
