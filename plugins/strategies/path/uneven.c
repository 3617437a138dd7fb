/* Connections from uneven fog. Only the medium knows where it is dense, so the point that it drew for the
 * walk competes with the one drawn for the light: each takes a share of the stretch, and one of the two is
 * kept. */
#include <stdlib.h>

#include "path.h"

bool find_uneven(Path *path, const sheaf_scene *scene) {
    for (uint32_t k = 0; k < scene->medium_count; k++) {
        if (sheaf_trait(&scene->media[k], SHEAF_TRAIT_HOMOGENEOUS))
            continue;
        if (!path->uneven && !(path->uneven = calloc(scene->medium_count + 1, sizeof *path->uneven)))
            return false;
        path->uneven[1 + k] = true;
    }
    return true;
}

/* The share of the point drawn for the light. The medium draws about as densely as it scatters, but is
 * trusted less, since its points are not stratified. */
static float share_of(const Approach *approach, float distance, sheaf_vec3 sigma_s) {
    float ratio =
        0.25F * vec3_mean(sigma_s) / distance_density(&approach->spread, distance - approach->start);
    return approach->far ? 0 : 1 / (1 + sheaf_max(ratio * ratio, 0));
}

static float promise_of(const Approach *approach, float distance, sheaf_vec3 value) {
    float past = distance - approach->start + approach->spread.along;
    return approach->far
               ? vec3_sum(value)
               : sheaf_ratio(vec3_sum(value), past * past + approach->spread.miss * approach->spread.miss);
}

void prefer_collisions(const Tracer *tracer, const Approach *approaches, sheaf_flight *drawn,
                       sheaf_vec3s *value) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_flight there;
    SHEAF_ALIGNED int32_t medium[SHEAF_BATCH];
    there.count = walk->ray.count;
    there.moment = walk->ray.moment;
    for (size_t i = 0; i < there.count; i++) {
        medium[i] = approaches[i].uneven && !approaches[i].far ? walk->ray.medium[i] : SHEAF_NONE;
        vec3_put(&there.direction, i, vec3_at(&walk->ray.direction, i));
        vec3_put(&there.origin, i,
                 vec3_step(vec3_at(&walk->ray.origin, i), vec3_at(&walk->ray.direction, i),
                           walk->flight.distance[i]));
        there.length[i] = 0;
    }
    tracer->job->host->transmit(tracer->job, medium, &there);
    for (size_t i = 0; i < there.count; i++) {
        const Approach *approach = &approaches[i];
        if (!approach->uneven)
            continue;
        const float distance = walk->flight.distance[i];
        const bool lit = distance >= approach->start && distance - approach->start <= approach->length;
        sheaf_vec3 own = vec3_scale(vec3_at(value, i),
                                    share_of(approach, drawn->length[i], vec3_at(&drawn->scattering, i)));
        sheaf_vec3 other =
            vec3_scale(vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.scattering, i)),
                       lit ? 1 - share_of(approach, distance, vec3_at(&there.scattering, i)) : 0);
        float promise = promise_of(approach, distance, other);
        float chance = sheaf_ratio(promise, promise + promise_of(approach, drawn->length[i], own));
        bool taken = sheaf_walk_random(walk, i, DRAW_FOG).y < chance;
        vec3_put(value, i, taken ? vec3_scale(other, 1 / chance) : vec3_scale(own, 1 / (1 - chance)));
        drawn->length[i] = taken ? distance : drawn->length[i];
    }
}
