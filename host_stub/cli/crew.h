/* `sheaf render` under mpirun. The leader does all that one process would; the others only build each frame
 * and draw passes. */
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include "cli/command.h"
#include "cli/input.h"
#include "render/team.h"

typedef Status Leader(const Arguments *arguments, const Ranks *ranks, GError **error);

/* Calls `lead` on rank 0, or in a lone process. */
Status crew_run(const Arguments *arguments, Leader *lead, GError **error);

/* From the leader, for each frame: the others build it meanwhile. */
void crew_call(const Ranks *ranks, unsigned frame);

/* Then they join its render. Fails if one of them could not, or has another scene. */
bool crew_enlist(const Ranks *ranks, const Arguments *arguments, Render *render, const Input *input,
                 Part part, GError **error);

#endif
