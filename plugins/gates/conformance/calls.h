/* The batch calls of lights, materials and media, all seen as rows in and rows out. */
#ifndef GATES_CALLS_H
#define GATES_CALLS_H

#include "variants.h"

enum { ROW_SIZE = sizeof(float[SHEAF_BATCH]) };

typedef union {
    uint32_t count;
    sheaf_emission emission;
    sheaf_flight flight;
    sheaf_scatter scatter;
} Batch;

typedef struct {
    const char *name;
    size_t offset, rows;
    bool is_signed;
} Field;

typedef struct {
    const char *name;
    uint32_t kind;
    size_t slot;      /* in the plugin's table */
    Field results[6]; /* ends with a NULL name. Every row before the first is an input. */
    /* Fills the inputs: at random, or on the `edge` of what is allowed. */
    void (*prepare)(Instance *instance, Batch *batch, bool edge);
    /* What else is wrong with a lane, or NULL. May be NULL. */
    const char *(*fault)(const Instance *instance, const Batch *batch, size_t i);
} Call;

/* The next of the instance's calls, or the first after NULL; NULL after the last. */
const Call *next_call(const Instance *instance, const Call *call);

bool overflowed(const Call *call, const Batch *batch);
void make_call(const Instance *instance, const Call *call, Batch *batch);

static inline float *row_at(Batch *batch, size_t offset, size_t row) {
    return (float *)((char *)batch + offset) + row * SHEAF_BATCH;
}

#endif
