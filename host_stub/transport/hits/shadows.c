/* Transmittance along shadow rays. */
#include "transport/worker.h"

enum { MOST_INTERFACES = 1024 }; /* on one shadow ray */

void begin_flight(const sheaf_rays *rays, const float *length, sheaf_flight *flight) {
    flight->count = rays->count;
    SHEAF_LANES(i, rays->count) {
        sheaf_moment_copy(&flight->moment, i, &rays->moment, i);
        vec3_put(&flight->origin, i, vec3_at(&rays->origin, i));
        vec3_put(&flight->direction, i, vec3_at(&rays->direction, i));
        flight->length[i] = length[i];
    }
}

static void absorb(sheaf_job *job, const sheaf_rays *rays, const float *length, sheaf_vec3s *value) {
    if (!job->scene->medium_count)
        return;
    sheaf_flight flight;
    begin_flight(rays, length, &flight);
    SHEAF_LANES(i, worker_of(job)->stage->extinctions ? 0 : rays->count) /* no need to track a blocked ray */
        flight.length[i] = vec3_is_zero(vec3_at(value, i)) ? 0 : flight.length[i];
    transmit(job, rays->medium, &flight);
    SHEAF_LANES(i, rays->count)
        vec3_put(value, i, vec3_mul(vec3_at(value, i), vec3_at(&flight.transmittance, i)));
}

/* Takes each ray to its next surface, and returns whether any has further to go. */
static bool pass_interface(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value) {
    sheaf_vertices hits;
    SHEAF_ALIGNED float covered[SHEAF_BATCH];
    const bool holes = worker_of(job)->stage->has_holes;
    meet_surfaces(job, rays, false, &hits);
    if (holes)
        find_coverage(job->scene, rays->count, &hits, covered);
    absorb(job, rays, hits.distance, value);
    bool unfinished = false;
    for (size_t i = 0; i < rays->count; i++) {
        bool hit = hits.shape[i] != SHEAF_NONE;
        bool holed = holes && covered[i] < 1;
        if (holed && hits.lobes[i] != SHEAF_LOBE_PASS)
            vec3_put(value, i, vec3_scale(vec3_at(value, i), 1 - covered[i]));
        if (holed || hits.lobes[i] == SHEAF_LOBE_PASS) {
            sheaf_vec3 end =
                vec3_step(vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), rays->length[i]);
            sheaf_ray_leave(rays, i, &hits, vec3_at(&rays->direction, i));
            sheaf_ray_aim(rays, i, end);
            unfinished = true;
            continue;
        }
        vec3_put(value, i, vec3_if(!hit, vec3_at(value, i)));
        rays->length[i] = 0;
    }
    return unfinished;
}

void attenuate(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value) {
    const Stage *stage = worker_of(job)->stage;
    SHEAF_LANES(i, rays->count) {
        bool wanted = !vec3_is_zero(vec3_at(value, i));
        rays->length[i] = wanted ? sheaf_max(rays->length[i], 0) : 0;
    }
    if (stage->lets_through) {
        for (unsigned crossed = 0; crossed < MOST_INTERFACES && pass_interface(job, rays, value);)
            crossed++;
        return;
    }
    Nearest nearest;
    job->work += accelerator_query(stage->accelerator, rays, true, &nearest);
    SHEAF_LANES(i, rays->count)
        vec3_put(value, i, vec3_if(nearest.distance[i] >= 0, vec3_at(value, i)));
    absorb(job, rays, rays->length, value);
}
