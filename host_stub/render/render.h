/* Passes of a plan, summed on a film. */
#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "cluster/parts.h"
#include "formats/image/image.h"
#include "plan/plan.h"
#include "render/recollection.h"

typedef struct Render Render;

/* The scene and the plan must outlive the render. `threads` 0 means one for each core. */
Render *render_new(const Scene *scene, const Plan *plan, unsigned threads, GError **error);

/* Before more passes are added: takes the threads and the scene's limits anew. The work counts from 0. */
bool render_resume(Render *render, unsigned threads, GError **error);

void render_free(Render *render);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Render, render_free)

/* Before the first pass: its walkers use and add to these memories, in place of empty ones of their own.
 * After a refusal the render can only be freed. */
bool render_remember(Render *render, Recollection *recollection, GError **error);

/* Before the first pass: its random numbers are those of no other part, and its kernels shrink as those of
 * the whole. */
void render_take_part(Render *render, Part part);

/* Whether any strategy of the plan keeps a memory, be it idle in this scene. */
bool render_could_remember(const Render *render);

/* Of strings: a line on each memory that it uses. */
GPtrArray *render_memories(const Render *render);

/* Asked every few milliseconds, on the thread that called render_pass. `done` goes from 0 to 1 in a pass. */
typedef bool RenderContinue(double done, void *data);

/* Adds one pass. If `proceed` (may be NULL) returns false in time, so does this, and the film is as it was.
 * It also returns false once the render is cancelled or over a limit, and there is no image after that. */
bool render_pass(Render *render, RenderContinue *proceed, void *data);

/* The same for as many passes as its ranks can draw at once, but at most until there are so many. After
 * false, some of them may have been added. Before anything reads the film again, the ranks' sums must be
 * gathered. */
bool render_round(Render *render, uint32_t until, RenderContinue *proceed, void *data);
void render_gather(Render *render);

/* On the thread of render_pass, as from `proceed`: gives up the render, however far the pass is. */
void render_cancel(Render *render);

/* Of the work budget and the memory limit. */
bool render_within_limits(const Render *render, GError **error);

typedef struct {
    double work, mebibytes;
} Usage;

Usage render_usage(const Render *render);

uint32_t render_passes(const Render *render);

/* What they count for together. The first two count for less than 1 each, unless all are alike. */
double render_weight(const Render *render);

/* The relative RMS error of the finished passes, as estimated; negative if it is not known. */
double render_noise(const Render *render);

/* Whether its first pass is all that there is to do. */
bool render_is_single(const Render *render);

/* The finished passes: linear RGB, three floats to a pixel, top row first. The caller frees it. */
float *render_image(const Render *render);

/* The same with its size, in the midst of a session. */
Image *render_glimpse(Render *render);

/* The same with the scene's AOVs and viewpoint. */
Image *render_develop(const Render *render);
Image *render_develop_raw(const Render *render); /* without the exposure */

/* Of strings, one line each: samples that were dropped because they were not finite, or put in the wrong
 * layer, and whose they were. */
GPtrArray *render_faults(const Render *render);

#endif
