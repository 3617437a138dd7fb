/* A worker's end of the leash. The probes of a plan have none. */
#include "transport/worker.h"

enum { POLLS_APART = 8 }; /* a step of a walk with few lanes costs little more than a look at the clock */

bool halted(sheaf_job *job) {
    Worker *worker = worker_of(job);
    if (worker->leads && ++worker->polls % POLLS_APART == 0)
        worker->leash->consult(worker->leash);
    return worker->leash && worker->leash->halted;
}

double book_work(sheaf_job *job) {
    Leash *leash = worker_of(job)->leash;
    leash->work += job->work > 0 ? (uint64_t)MIN(job->work, 1e15) : 0;
    if (leash_overworked(leash))
        leash->halted = true;
    return job->work;
}
