/* The host's side of light transport: rays, walks, mixtures and deposits. It is a module of its own,
 * built once for each instruction set; the scheduler sees only this table. */
#ifndef TRANSPORT_TRANSPORT_H
#define TRANSPORT_TRANSPORT_H

#include <sheaf/walker.h>
#include <stdatomic.h>

#include "base/divide.h"
#include "plan/plan.h"
#include "plan/staging.h"
#include "transport/leash.h"
#include "transport/lots.h"
#include "transport/map.h"

#define TILE_SIZE 64
#define BLOCK_SIZE 8 /* pixels that share a sampling rate */

typedef struct Worker Worker; /* one thread's state */
typedef struct Shelf Shelf;   /* what some light paths left for the film, sorted by tile */

/* One share in one pass. */
typedef struct {
    const Share *share;
    uint32_t pass;
    uint32_t stream;        /* new in each epoch */
    uint32_t earlier;       /* passes of this epoch that came before */
    float radius;           /* of kernels */
    uint32_t frozen;        /* primitives of each member, or 0 */
    uint32_t frozen_stream; /* of those: the same in every epoch */
    uint32_t grid;         /* rows and columns of camera rays in a pixel, or 0 to draw them from the filter */
    unsigned mates;        /* walkers of its mixture, itself included; 1 if it is not mixed */
    const Share *mixture;  /* the first of them */
    const double *samples; /* of each of them in this pass: camera rays a pixel, or light paths */
    const Map *map;        /* for a walker that prepares one */
    uint64_t paths;        /* from the lights, in this pass */
    const Course *course;  /* of those */
    const float
        *emphasis;   /* by block: what a squared error in a pixel counts for; NULL if nothing is learnt */
    uint32_t guides; /* by AOV_BIT: what `gather` finds in place of the share's light, each on a plane */
    size_t plane;    /* pixels from one plane of a tile to the next; diffuse light is on the second */
    atomic_bool *unsplit; /* set if the share's diffuse light could not be told from the rest */
    bool *invalid;        /* by pixel, or NULL: set where a batch of camera rays lost a result */
    const sheaf_memory *memory;
    GByteArray *notes; /* of this job, or NULL */
} Task;

typedef struct Transport {
    Staging staging; /* first, since that is all that a plan knows */
    Worker *(*worker_new)(const Stage *stage, Leash *leash, bool leads); /* one thread of a render leads */
    void (*worker_free)(Worker *worker);
    Shelf *(*shelf_new)(const Stage *stage);
    void (*shelf_free)(Shelf *shelf);
    size_t (*shelf_bytes)(const Shelf *shelf);

    /* Estimates a row of blocks in a tile, with `rates` camera rays a pixel; adds each block's work. */
    void (*gather)(Worker *worker, const Task *task, const sheaf_tile *strip, const float *rates,
                   float *work);
    /* Fills a shelf from `count` light paths. This and `draw` return their work. */
    double (*shoot)(Worker *worker, const Task *task, uint64_t first, uint32_t count, Shelf *shelf);
    double (*draw)(Worker *worker, const Task *task, const sheaf_tile *tile, Shelf *const *shelves,
                   size_t count);
    void (*survey)(Worker *worker, const Task *task, const sheaf_tile *tile);
    /* Stores what the crate's light paths leave for the map, and returns their work. */
    double (*prepare)(Worker *worker, const Task *task, Crate *crate);

    /* By plugin: how many of its results the worker dropped because they were not finite. By the `self` of a
     * medium: how many of its flights overflowed. */
    GHashTable *(*faults)(const Worker *worker);
    size_t (*stage_bytes)(const Stage *stage);
    Credits *(*credits)(Worker *worker);                 /* since they were last taken */
    double (*arrange)(Worker *worker, const Task *task); /* the map's pile; returns its work */
} Transport;

#endif
