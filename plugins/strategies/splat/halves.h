/* The two walks of a strategy with a kernel. They meet at the first vertex from the eye that is not specular.
 */
#ifndef SPLAT_HALVES_H
#define SPLAT_HALVES_H

#include "heroes.h"

/* Follows light paths, and shows `leave` each ray with the surface that ends it. */
SHEAF_INLINE void walk_from_lights(const Targets *targets, sheaf_job *job, uint32_t first, uint32_t count,
                                   void (*leave)(const Volley *volley, const sheaf_walk *walk, size_t i)) {
    Volley volley;
    sheaf_walk walk;
    start_volley(&volley, targets, job, &walk, first, count);
    for (offer_heroes(job, &walk); walk.ray.count; job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        for (size_t i = 0; i < walk.ray.count; i++)
            leave(&volley, &walk, i);
        job->host->land(job, &walk);
    }
}

/* Follows camera rays through glass and mirrors, and shows `take` each on which `event` would be the job's.
 */
SHEAF_INLINE void walk_from_eye(sheaf_job *job, const sheaf_samples *samples, uint32_t event,
                                void (*take)(void *data, const sheaf_walk *walk, size_t i), void *data) {
    sheaf_walk walk;
    sheaf_walk_from_eye(&walk, samples, SHEAF_BIT(event));
    for (offer_heroes(job, &walk); walk.ray.count; job->host->turn(job, &walk)) {
        job->host->trace(job, &walk);
        for (size_t i = 0; i < walk.ray.count; i++) {
            /* Only the specular lobes of a surface lead on, but one with both kinds may turn either way. */
            walk.state[i] = walk.event[i] == SHEAF_ROUGH ? 0 : walk.state[i];
            if (sheaf_owns(job->own, walk.state[i], event))
                take(data, &walk, i);
            walk.vertex.lobes[i] &= ~(uint32_t)SHEAF_LOBE_ROUGH;
            vec3_put(&walk.flight.scattering, i, vec3_all(0));
        }
        job->host->land(job, &walk);
    }
}

#endif
