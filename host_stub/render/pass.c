/* The schedule of a pass: each share in turn fills the canvas, in jobs that no two threads have in common. */
#include <sheaf/maths/random.h>

#include "render/turn.h"

enum { CREDITED_PASSES = 8 }; /* a longer epoch learns enough about steering from a quarter of its passes */

static bool gather_strip(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    const Render *render = turn->render;
    sheaf_tile strip = film_strip(render->film, job);
    if (strip.top < strip.bottom) {
        size_t block = film_block(render->film, strip.left, strip.top);
        Task task = turn->task;
        learning_equip(render, turn->share, job, &task);
        render->transport->gather(render->workers->pdata[thread], &task, &strip, &turn->account->rates[block],
                                  &turn->account->work[block]);
    }
    return may_proceed(turn, thread, pool_progress(render->pool, job));
}

static bool fold_tile(void *data, size_t job, unsigned thread) {
    const Turn *turn = data;
    Render *render = turn->render;

    Epoch epoch = budget_epoch(render->budget, render->passes);
    float half = render->passes - epoch.first_pass < epoch.length / 2 ? 1 : -1;
    Fold fold = {
        .scale = turn->account->from_light ? (float)(1 / render->budget->samples[turn->share]) : 1,
        .first = turn->share == 0,
        .last = turn->share + 1 == render->plan->shares->len,
        .replica = render->passes % render->film->replicas,
        .weight = epoch.weight,
        .footprint = render->budget->adaptive ? &turn->account->footprint : NULL,
        .work = turn->account->from_light ? NULL : turn->account->work,
        .half = turn->share < render->balanced ? 0 : half, /* an abandoned pass comes again, the very same */
    };
    separations_take(render->separations, job, turn->task.share->outlets, fold.scale);
    if (fold.last)
        separations_fold(render->separations, job, fold.weight);
    const size_t dropped = film_fold(render->film, job, &fold);
    if (dropped)
        render->faults.dropped[turn->share] += dropped;
    return may_proceed(turn, thread, 1);
}

static bool fill_canvas(Turn *turn) {
    Render *render = turn->render;
    if (turn->account->from_light)
        return shoot_rounds(turn, (uint64_t)render->budget->samples[turn->share]);
    return (!turn->task.share->join || prepare_map(turn)) &&
           run_jobs(render, film_strips(render->film), gather_strip, turn);
}

static bool are_mates(const Share *a, const Share *b) {
    return !a->claim && a->layer == b->layer && outlets_equal(a->outlets, b->outlets);
}

/* Shares that only AOVs have parted take the same random numbers. At an edge, one then gains what another
 * loses. */
static unsigned eldest(const Share *shares, unsigned index) {
    const Share *own = &shares[index];
    unsigned k = 0;
    while (shares[k].layer != own->layer || shares[k].walker != own->walker || shares[k].claim != own->claim)
        k++;
    return k;
}

static float radius_for(const Render *render, const Share *share, const Account *account) {
    const Settings *settings = &render->scene->settings;
    const bool widens =
        share->claim && share->claim->smooth && account->map_paths > 0 && !(settings->radius > 0);
    const double width =
        widens ? CLAMP(sqrt((double)film_pixels(render->film) / account->map_paths), 1, WIDEST_KERNEL) : 1;
    const float pass = (float)render->passes * (float)render->part.count + (float)render->part.index;
    return (float)width * render->plan->radius * powf(pass + 1, -settings->shrink);
}

Task task_for(const Render *render, unsigned index) {
    const Share *shares = &g_array_index(render->plan->shares, Share, 0);
    const unsigned replicas = render->film->replicas;
    Epoch epoch = budget_epoch(render->budget, render->passes);
    uint32_t stream = seed_stream(render);
    const Steering *steering = render->budget->accounts[index].steering;
    unsigned first = index;
    unsigned end = index + 1;
    while (first > 0 && are_mates(&shares[index], &shares[first - 1]))
        first--;
    while (end < render->plan->shares->len && are_mates(&shares[index], &shares[end]))
        end++;
    return (Task){
        .share = &shares[index],
        .pass = render->passes,
        .stream = sheaf_branch(sheaf_branch(stream, eldest(shares, index)),
                               epoch.number * replicas + render->passes % replicas),
        .earlier = (render->passes - epoch.first_pass) / replicas,
        .radius = radius_for(render, &shares[index], &render->budget->accounts[index]),
        .frozen = render->scene->settings.frozen,
        .frozen_stream = frame_stream(render),
        .grid = shares[index].grid,
        .mates = end - first,
        .mixture = &shares[first],
        .samples = &render->budget->samples[first],
        .course = steering ? &steering->course : NULL,
        .emphasis =
            epoch.length <= CREDITED_PASSES || render->passes % 4 == 0 ? render->budget->emphasis : NULL,
        .plane = render->film->plane,
        .unsplit = &render->faults.unsplit[index],
        .invalid = render->invalid,
    };
}

static bool forget_tile(void *data, size_t job, unsigned thread) {
    Render *render = data;
    film_abandon(render->film, job);
    separations_fold(render->separations, job, 0);
    return limits_allow(&render->limits, thread, 0);
}

void forget_pass(Render *render) {
    render->limits.leash.halted = limits_are_fatal(&render->limits);
    render->limits.firm = true;
    run_jobs(render, render->film->tiles, forget_tile, render);
    render->limits.firm = false;
    faults_take(render, false);
}

/* Those of an abandoned pass give way to those of its repeat. */
void take_credits(Render *render, Steering *steering) {
    if (!steering)
        return;
    if (steering->pass.all_hits)
        steering->pass = (Credits){0};
    for (unsigned thread = 0; thread < render->workers->len; thread++)
        credits_move(&steering->pass, render->transport->credits(render->workers->pdata[thread]));
}

static bool take_turn(Turn *turn) {
    const bool filled = fill_canvas(turn);
    take_credits(turn->render, turn->account->steering);
    return filled;
}

static bool take_turns(Render *render) {
    Film *film = render->film;
    if (render->budget->adaptive && !render->passes && !render->tried && !try_light_walkers(render))
        return false;
    for (unsigned k = 0; k < render->plan->shares->len; k++) {
        Turn turn = {render, k, task_for(render, k), &render->budget->accounts[k]};
        memset(turn.account->work, 0, film->blocks * sizeof *turn.account->work);
        render->limits.firm = false;
        if (!take_turn(&turn) || !learning_fits(render))
            return false;
        render->limits.firm = true;
        if (!run_jobs(render, film->tiles, fold_tile, &turn))
            return false;
        render->balanced = MAX(render->balanced, k + 1);
    }
    render->limits.firm = true;
    return guides_pass(render);
}

static bool tally_row(void *data, size_t job, unsigned thread) {
    (void)thread;
    budget_tally_row(((Render *)data)->budget, job);
    return true;
}

static void tally(Render *render) {
    Film *film = render->film;
    film->weights[render->passes % film->replicas] += budget_epoch(render->budget, render->passes).weight;
    faults_take(render, true);
    if (!render->budget->adaptive)
        return;
    pool_run(render->pool, film->blocks / film->block_columns, tally_row, render);
    budget_tally_paths(render->budget);
}

bool draw_pass(Render *render, RenderContinue *proceed, void *data) {
    limits_begin_pass(&render->limits, proceed, data);
    const bool finished = take_turns(render);
    learning_end_pass(render, finished);
    if (finished)
        tally(render);
    else
        forget_pass(render);
    render->limits.proceed = NULL;
    return finished;
}

static bool measure_row(void *data, size_t job, unsigned thread) {
    (void)thread;
    const Render *render = data;
    budget_measure_row(render->budget, render->passes, job);
    return true;
}

void count_passes(Render *render, uint32_t count) {
    const uint64_t lesson = budget_next_lesson(render->budget, render->passes);
    render->passes += count;
    render->balanced = 0;
    if (render->passes != lesson)
        return;
    pool_run(render->pool, render->film->blocks / render->film->block_columns, measure_row, render);
    budget_learn(render->budget, render->passes);
}

bool render_pass(Render *render, RenderContinue *proceed, void *data) {
    const bool finished = draw_pass(render, proceed, data);
    if (finished)
        count_passes(render, 1);
    return finished;
}
