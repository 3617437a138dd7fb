/* The balance heuristic among the walkers of a mixture. */
#include "transport/worker.h"

static const double WEIGH_WORK = 8; /* nanoseconds for each lane and walker */

/* Adds the densities of the job's own samples, or else of its mates'. */
static void add_densities(sheaf_job *job, const sheaf_ends *ends, bool own, float *sum) {
    const Task *task = worker_of(job)->task;
    const double own_samples = task->samples[task->share - task->mixture];
    SHEAF_LANES(i, ends->count)
        sum[i] = 0;
    for (unsigned k = 0; k < task->mates; k++) {
        if ((&task->mixture[k] == task->share) != own)
            continue;
        const sheaf_object *mate = task->mixture[k].walker;
        const float samples = (float)(task->samples[k] / own_samples);
        SHEAF_ALIGNED float density[SHEAF_BATCH];
        walker_of(mate)->density(mate->self, job, ends, density);
        int32_t faulty = 0;
        SHEAF_LANES(i, ends->count) {
            faulty |= isnan(density[i]) & (ends->light[i] != SHEAF_NONE) & ((uint32_t)i < ends->count);
            sum[i] += sheaf_clamp(samples * density[i], 0, 1e30F);
        }
        if (faulty)
            count_fault(job, mate->plugin);
        job->work += WEIGH_WORK * ends->count;
    }
}

void weigh(sheaf_job *job, const sheaf_ends *ends, sheaf_vec3s *value) {
    SHEAF_ALIGNED float own[SHEAF_BATCH], others[SHEAF_BATCH];
    add_densities(job, ends, true, own);
    add_densities(job, ends, false, others);
    SHEAF_LANES(i, ends->count)
        vec3_put(value, i, vec3_scale(vec3_at(value, i), sheaf_ratio(own[i], own[i] + others[i])));
}

bool rivals(sheaf_job *job, const sheaf_ends *ends, float *density) {
    const Task *task = worker_of(job)->task;
    for (unsigned k = 0; k < task->mates; k++)
        if (task->mixture[k].from_light && &task->mixture[k] != task->share)
            return false;
    add_densities(job, ends, false, density);
    return true;
}
