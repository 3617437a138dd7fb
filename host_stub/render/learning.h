/* What a render's walkers remember, and the notes from which they learn once a pass is over. */
#ifndef RENDER_LEARNING_H
#define RENDER_LEARNING_H

#include "render/render.h"
#include "transport/transport.h"

typedef struct Learning Learning;

void learning_free(Learning *learning);

/* Gives a task of this share, for this strip, its memory and a place for notes. */
void learning_equip(const Render *render, unsigned share, size_t strip, Task *task);

/* After each share's turn. Returns false if the render is now over its memory limit. */
bool learning_fits(Render *render);

/* Learns from the notes if the pass is `finished`, and drops them. */
void learning_end_pass(Render *render, bool finished);

/* The first pass, from the one in hand on, that changes a memory. */
uint64_t learning_next_lesson(const Render *render);

/* NULL unless the share is the first to keep that memory. */
sheaf_memory *learning_memory(const Render *render, unsigned share);

#endif
