/* One plan, rendered in several independent runs that take turns, a pass each. */
#ifndef COMPARE_TRIAL_H
#define COMPARE_TRIAL_H

#include "render/session.h"

enum { FEWEST_RUNS = 3, MOST_RUNS = 32 };

/* What all trials of a comparison have in common. */
typedef struct {
    const Tree *tree;
    const Registry *registry;
    unsigned runs, threads;
} Bench;

typedef struct {
    Scene *scene;
    Plan *plan;
    Render *render;
} Run;

typedef struct {
    unsigned count;
    Run runs[MOST_RUNS];
    uint32_t passes;             /* of each run */
    double seconds, cpu_seconds; /* of all their passes, and of nothing else */
} Trial;

/* Trials of different numbers share no random numbers, with each other or with a render at the scene's seed.
 */
Trial *trial_new(const Bench *bench, const char *strategies, unsigned number, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* Adds a pass to each run. False, if `proceed` returned it, leaves the trial of no use. */
bool trial_advance(Trial *trial, RenderContinue *proceed, void *data);

/* Of Image, one for each run. */
GPtrArray *trial_images(const Trial *trial);

#endif
