/* The balance heuristic among the walkers of a mixture. */
#include "transport/worker.h"

static const double WEIGH_WORK = 8; /* nanoseconds for each lane and walker */

void weigh(sheaf_job *job, const sheaf_ends *ends, sheaf_vec3s *value) {
    const Task *task = worker_of(job)->task;
    SHEAF_ALIGNED float own[SHEAF_BATCH] = {0};
    SHEAF_ALIGNED float all[SHEAF_BATCH] = {0};
    for (unsigned k = 0; k < task->mates; k++) {
        const sheaf_object *mate = task->mixture[k].walker;
        SHEAF_ALIGNED float density[SHEAF_BATCH];
        walker_of(mate)->density(mate->self, job, ends, density);
        for (size_t i = 0; i < ends->count; i++)
            if (isnan(density[i]) && ends->light[i] != SHEAF_NONE && !vec3_is_zero(vec3_at(value, i)))
                count_fault(job, mate->plugin);
        float samples = (float)task->samples[k];
        bool is_own = &task->mixture[k] == task->share;
        SHEAF_LANES(i, ends->count) {
            float expected = sheaf_clamp(samples * density[i], 0, 1e30F);
            all[i] += expected;
            own[i] += is_own ? expected : 0;
        }
    }
    SHEAF_LANES(i, ends->count)
        vec3_put(value, i, vec3_scale(vec3_at(value, i), sheaf_ratio(own[i], all[i])));
    job->work += WEIGH_WORK * ends->count * task->mates;
}
