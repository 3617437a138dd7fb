/* One render on many ranks, with the same bytes as on one.
 *
 * In a round, each rank draws one of the next passes onto zeros. They exchange slices, and each adds those
 * that it gets to its totals, in the order of the passes. The leader gathers the totals to learn from them or
 * to look at them, and then deals them out again. */
#ifndef RENDER_TEAM_H
#define RENDER_TEAM_H

#include "cluster/ranks.h"
#include "render/render.h"

/* Every rank has made the same render. The leader's then uses the others, until it is freed. */
void team_lead(Render *render, const Ranks *ranks);

/* Meanwhile, on the others. If `proceed` returns false, the leader's round ends short. */
void team_follow(Render *render, const Ranks *ranks, RenderContinue *proceed);

/* A line on what the ranks' talk has cost, for g_free; or NULL. */
char *team_summary(const Render *render);

typedef struct Team Team;

void team_dismiss(Team *team);

#endif
