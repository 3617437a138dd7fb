/* What the files of the schedule share. */
#ifndef RENDER_TURN_H
#define RENDER_TURN_H

#include <sheaf/maths/random.h>
#include <stdatomic.h>

#include "render/budget.h"
#include "render/faults.h"
#include "render/guides.h"
#include "render/learning.h"
#include "render/limits.h"
#include "render/pool.h"
#include "render/render.h"
#include "render/separations.h"

struct Render {
    const Scene *scene;
    const Plan *plan;
    const Transport *transport;
    Stage *stage;
    Pool *pool;
    GPtrArray *workers, *shelves;
    GHashTable *notes; /* by walker: what it surveyed */
    Map *map;          /* of the share in hand */
    Film *film;
    Separations *separations;
    Guides *guides;
    bool *invalid; /* by pixel, if that AOV is wanted */
    Budget *budget;
    Learning *learning;
    Limits limits;
    Faults faults;
    bool tried; /* the light walkers */
    uint32_t passes;
    uint32_t balanced; /* shares of the next pass that an abandoned try at it has left in the balances */
    Part part;
    struct Team *team; /* the ranks that it leads, or NULL */
};

/* What the jobs of one share in one pass have in common. */
typedef struct {
    Render *render;
    unsigned share;
    Task task;
    Account *account;
    bool trial;            /* before the first pass, so it makes no progress */
    double done;           /* of the share */
    uint64_t first, paths; /* of a light walker's round */
    double *work;          /* by job of the round */
} Turn;

static inline uint32_t frame_stream(const Render *render) {
    uint64_t seed = render->scene->settings.seed;
    uint32_t stream = sheaf_branch(sheaf_hash((uint32_t)seed), (uint32_t)(seed >> 32U));
    uint32_t frame = render->scene->settings.frame;
    return frame > 1 ? sheaf_branch(~stream, frame) : stream;
}

static inline uint32_t seed_stream(const Render *render) {
    const uint32_t stream = frame_stream(render);
    return render->part.index ? sheaf_branch(sheaf_hash(stream), render->part.index) : stream;
}

static inline bool may_proceed(const Turn *turn, unsigned thread, double done) {
    return limits_allow(&turn->render->limits, thread,
                        turn->trial ? 0 : (turn->share + done) / turn->render->plan->shares->len);
}

/* Returns false if the pass is abandoned, be it only after the last job began. */
static inline bool run_jobs(Render *render, size_t jobs, PoolJob *job, void *data) {
    return pool_run(render->pool, jobs, job, data) && !render->limits.leash.halted;
}

/* pass.c */
/* Adds the pass of the number render->passes to the sums, or else leaves them as they were. */
bool draw_pass(Render *render, RenderContinue *proceed, void *data);
/* Counts drawn passes, which must not go beyond the budget's next lesson. */
void count_passes(Render *render, uint32_t count);
Task task_for(const Render *render, unsigned index);
void forget_pass(Render *render);
void take_credits(Render *render, Steering *steering);

/* scout.c */
bool try_light_walkers(Render *render);

/* light_paths.c. Both return false if the pass is abandoned. */
bool shoot_rounds(Turn *turn, uint64_t total);
bool prepare_map(Turn *turn);

#endif
