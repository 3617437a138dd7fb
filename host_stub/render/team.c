#include "render/team.h"

#include <string.h>

#include "render/slices.h"
#include "render/turn.h"

/* The leader's word is one of these. Above the last, it has the number of passes in a round. */
typedef enum { DISMISS, DEAL, GATHER, ROUND } Order;

struct Team {
    Render *render;
    const Ranks *ranks;
    GArray *state;
    Slices slices;
    bool dealt;              /* so the render's own sums are zeros */
    RenderContinue *proceed; /* on a follower */
    unsigned rounds;
    gint64 moving, waiting; /* microseconds in all: for the sums, and for the slowest rank */
};

static Team *team_new(Render *render, const Ranks *ranks) {
    Team team = {render, ranks, state_of(render)};
    team.slices = slices_new(render, team.state, ranks->count);
    return g_memdup2(&team, sizeof team);
}

static void team_free(Team *team) {
    slices_clear(&team->slices);
    g_array_unref(team->state);
    g_free(team);
}

static void broadcast_memory(sheaf_memory *memory) {
    sheaf_memory leaders = *memory;
    ranks_broadcast(&leaders, sizeof leaders);
    if (!memory->resize(memory, leaders.length))
        g_error("out of memory");
    memory->generation = leaders.generation;
    memory->kept = leaders.kept;
    ranks_broadcast(memory->bytes, memory->length);
}

static void deal(Team *team) {
    Render *render = team->render;
    Slices *slices = &team->slices;
    ranks_broadcast(&render->passes, sizeof render->passes);
    for (guint k = 0; k < team->state->len; k++) {
        const Array *array = &g_array_index(team->state, Array, k);
        if (!array->is_sum)
            ranks_broadcast(array->values, array_bytes(array));
    }
    for (unsigned k = 0; k < render->plan->shares->len; k++)
        if (learning_memory(render, k))
            broadcast_memory(learning_memory(render, k));
    if (!team->ranks->rank)
        slices_cut(slices, &(Report){0});
    ranks_scatter(slices->sent, slices->totals, (int)slices->words);
    team->dealt = true;
}

static void gather(Team *team) {
    ranks_gather(team->slices.totals, team->slices.received, (int)team->slices.words);
    if (!team->ranks->rank)
        slices_join(&team->slices);
    team->dealt = false;
}

/* Returns the number of passes that count: those before the first that was not finished. */
static uint32_t exchange(Team *team, bool finished, uint64_t work) {
    Slices *slices = &team->slices;
    Report report = {finished, work};
    memcpy(report.stored, team->render->limits.stored, sizeof report.stored);
    const gint64 began = g_get_monotonic_time();
    slices_cut(slices, &report);
    const gint64 ready = g_get_monotonic_time();
    ranks_meet();
    const gint64 waited = g_get_monotonic_time() - ready;
    ranks_exchange(slices->sent, slices->received, (int)slices->words);
    uint32_t count = 0;
    while (count < slices->count && slices_report(slices, count)->finished)
        count++;
    slices_add(slices, count);
    team->rounds++;
    team->waiting += waited;
    team->moving += g_get_monotonic_time() - began - waited;
    return count;
}

/* The leader says whether it has finished its own pass. Without that one, the others are of no use. */
static bool is_wanted(double done, void *data) {
    const Team *team = data;
    uint64_t finished = true;
    ranks_have_word(&finished);
    return finished && team->proceed(done, NULL);
}

static void follow_round(Team *team, uint32_t count) {
    Render *render = team->render;
    const uint32_t first = render->passes;
    render->passes += team->ranks->rank;
    render->balanced = 0;
    render->limits.leash.work = 0;
    ranks_expect_word();
    const bool finished = team->ranks->rank < count && draw_pass(render, is_wanted, team);
    ranks_await_word();
    render->passes = first + exchange(team, finished, render->limits.leash.work);
}

void team_follow(Render *render, const Ranks *ranks, RenderContinue *proceed) {
    Team *team = team_new(render, ranks);
    team->proceed = proceed;
    for (uint64_t order = DISMISS; (order = ranks_pass_word(0)) != DISMISS;) {
        if (order == DEAL)
            deal(team);
        else if (order == GATHER)
            gather(team);
        else
            follow_round(team, (uint32_t)(order - ROUND));
    }
    team_free(team);
}

void team_lead(Render *render, const Ranks *ranks) {
    render->team = team_new(render, ranks);
}

void team_dismiss(Team *team) {
    ranks_pass_word(DISMISS);
    team_free(team);
}

char *team_summary(const Render *render) {
    const Team *team = render->team;
    if (!team || !team->rounds)
        return NULL;
    const double bytes = (double)(team->slices.words * team->slices.count * sizeof(uint64_t));
    return g_strdup_printf(
        "%u ranks drew %u rounds; in each, rank 0 exchanged %.3g MB in %.3g ms, and waited %.3g ms",
        team->ranks->count, team->rounds, bytes / 1e6, (double)team->moving / team->rounds / 1000,
        (double)team->waiting / team->rounds / 1000);
}

void render_gather(Render *render) {
    if (render->team && render->team->dealt) {
        ranks_pass_word(GATHER);
        gather(render->team);
    }
}

static void heed_reports(Team *team) {
    Limits *limits = &team->render->limits;
    for (unsigned rank = 1; rank < team->ranks->count; rank++) {
        const Report *report = slices_report(&team->slices, rank);
        limits->leash.work += report->work;
        for (Store store = 0; store < STORES; store++)
            limits_store(limits, store, (size_t)report->stored[store]);
    }
}

static bool lead_round(Team *team, uint32_t count, RenderContinue *proceed, void *data) {
    Render *render = team->render;
    if (!team->dealt) {
        ranks_pass_word(DEAL);
        deal(team);
    }
    ranks_pass_word(ROUND + count);
    const uint32_t balanced = render->balanced;
    const bool finished = draw_pass(render, proceed, data);
    ranks_pass_word(finished);
    const uint32_t counted = exchange(team, finished, 0);
    heed_reports(team);
    render->balanced = balanced; /* what an abandoned pass left is not in the totals */
    if (render->passes + counted == budget_next_lesson(render->budget, render->passes))
        render_gather(render);
    if (counted)
        count_passes(render, counted);
    return counted == count && !limits_are_fatal(&render->limits);
}

bool render_round(Render *render, uint32_t until, RenderContinue *proceed, void *data) {
    const uint64_t lesson =
        MIN(budget_next_lesson(render->budget, render->passes), learning_next_lesson(render));
    const uint32_t count =
        (uint32_t)MIN(MIN(until, lesson) - render->passes, render->team ? render->team->ranks->count : 1);
    if (count > 1)
        return lead_round(render->team, count, proceed, data);
    render_gather(render);
    return render_pass(render, proceed, data);
}
