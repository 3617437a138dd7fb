/* Before the first pass, light walkers shoot a few paths that are thrown away, so that the first passes cost
 * what they should and do not starve. */
#include "render/turn.h"

enum { SCOUT_PIXELS = 32 /* to a path */, SCOUT_ROUNDS = 4, ENOUGH_HITS = 64 };

/* Steers a share toward whatever reaches the image at all, with more paths while few do. */
static bool scout(Turn *turn) {
    Steering *steering = turn->account->steering;
    uint64_t paths =
        SHEAF_BATCH * CLAMP(film_pixels(turn->render->film) / SCOUT_PIXELS / SHEAF_BATCH, 2, 128);
    for (unsigned round = 0; round < SCOUT_ROUNDS; round++) {
        turn->task.stream = sheaf_branch(turn->task.stream, round);
        turn->account->work[0] = 0;
        if (!shoot_rounds(turn, paths))
            return false;
        budget_afford(turn->render->budget, turn->share, turn->account->work[0] / (double)paths);
        take_credits(turn->render, steering);
        const uint64_t hits = steering->pass.all_hits;
        credits_move(&steering->epoch, &steering->pass);
        steering_learn(steering);
        if (hits > paths / 8 || (!hits && round))
            break;
        paths *= hits < ENOUGH_HITS ? 4 : 1;
    }
    return true;
}

bool try_light_walkers(Render *render) {
    bool shot = false;
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        Turn turn = {render, k, task_for(render, k), &render->budget->accounts[k]};
        if (!turn.account->from_light)
            continue;
        turn.task.stream = ~turn.task.stream;
        turn.trial = shot = true;
        if (!scout(&turn))
            return false;
    }
    if (shot)
        forget_pass(render);
    render->tried = true;
    return true;
}
