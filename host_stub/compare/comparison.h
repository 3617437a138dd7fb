/* Plans measured against one reference. */
#ifndef COMPARE_COMPARISON_H
#define COMPARE_COMPARISON_H

#include "compare/agreement.h"
#include "compare/runs.h"
#include "compare/trial.h"

/* A trial at one moment. */
typedef struct {
    double cpu_seconds;
    Estimate variance, offset;
    Estimate mse; /* once the comparison is concluded */
} Checkpoint;

/* A plan, or the reference. */
typedef struct {
    char *name;    /* printable */
    char *summary; /* the plan's; NULL for an image from a file, which has none of the rest but `image` */
    uint32_t bias;
    bool infinite_variance;
    GPtrArray *gaps, *faults; /* of strings */
    uint32_t passes;          /* of all runs together */
    double seconds, cpu_seconds;
    Image *image;
    Estimate energy;
    GArray *checkpoints; /* a plan's; the last is the result */
    Agreement agreement; /* with the reference */
    WorstPixel worst;
    Estimate ratio, mse; /* once the comparison is concluded */
    bool counts_bias;    /* likewise: whether `mse` holds more than variance */
} Entry;

typedef struct {
    char *scene_file;
    Settings settings; /* its strings belong to the tree */
    uint32_t min_depth, max_depth;
    unsigned runs, threads;
    Entry *reference;
    GPtrArray *reference_runs; /* of Image; just one if it came from a file */
    double *weights;           /* by pixel */
    double *reference_variances;
    double reference_noise; /* as a relative MSE; NaN if unknown */
    const Entry *witness;   /* the plan that showed the noise of a reference from a file, or NULL */
    GPtrArray *plans;       /* of Entry */
} Comparison;

Comparison *comparison_new(const Bench *bench, const Scene *scene);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* First one of these two. They take over the image, and refuse a black one. */
bool comparison_refer_to_image(Comparison *comparison, const char *name, Image *image, GError **error);
bool comparison_refer_to_trial(Comparison *comparison, const char *name, const Trial *trial, GError **error);

/* Then, for each plan, checkpoints as its trial goes on. */
void comparison_begin_plan(Comparison *comparison, const char *name);
void comparison_checkpoint(Comparison *comparison, const Trial *trial, bool last);

void comparison_conclude(Comparison *comparison);

#endif
