/* Tells diffuse light from the rest, at the vertex next to the eye, while one walk finds both.
 *
 * A strategy scatters there through `bend` or `turn`, and then adds its light. So the light that a sample
 * gains, or that is deposited, has the diffuse share of the latest such scattering. */
#include "transport/worker.h"

void diffuse_share(sheaf_job *job, const int32_t *scatterer, const sheaf_scatter *scatter, bool drawn,
                   sheaf_vec3s *share) {
    sheaf_scatter part = *scatter;
    scatter_diffuse(job, scatterer, &part);
    SHEAF_LANES(i, scatter->count) {
        float density = scatter->density[i];
        sheaf_vec3 whole = vec3_scale(vec3_at(&scatter->value, i), drawn ? density : 1);
        sheaf_vec3 diffuse = vec3_at(&part.value, i);
        vec3_put(share, i,
                 vec3_of(sheaf_min(sheaf_ratio(diffuse.x, whole.x), 1),
                         sheaf_min(sheaf_ratio(diffuse.y, whole.y), 1),
                         sheaf_min(sheaf_ratio(diffuse.z, whole.z), 1)));
    }
}

void split_begin(sheaf_job *job, const sheaf_samples *samples) {
    memset(&worker_of(job)->split, 0, sizeof(Split));
    worker_of(job)->split.samples = samples;
}

sheaf_vec3 split_light(sheaf_job *job, size_t lane, sheaf_vec3 light) {
    const Split *split = &worker_of(job)->split;
    if (!split->known[lane] && !vec3_is_zero(light))
        *worker_of(job)->task->unsplit = true;
    return vec3_mul(light, vec3_at(&split->share, lane));
}

static void book(Split *split, size_t lane, sheaf_vec3 diffuse) {
    vec3_put(&split->diffuse, lane, vec3_add(vec3_at(&split->diffuse, lane), diffuse));
    vec3_put(&split->booked, lane, vec3_at(&split->samples->radiance, lane));
}

void book_diffuse(sheaf_job *job, uint32_t lane, sheaf_vec3 diffuse) {
    if (job->splits)
        book(&worker_of(job)->split, lane, diffuse);
}

static void settle(sheaf_job *job, size_t lane) {
    Split *split = &worker_of(job)->split;
    sheaf_vec3 gained = vec3_sub(vec3_at(&split->samples->radiance, lane), vec3_at(&split->booked, lane));
    book(split, lane, split_light(job, lane, gained));
}

void split_at(sheaf_job *job, const sheaf_walk *walk, const int32_t *scatterer, const sheaf_scatter *scatter,
              bool drawn) {
    Split *split = &worker_of(job)->split;
    const bool from_light = !split->samples;
    if (walk->from_light != from_light || (from_light && drawn))
        return;
    SHEAF_ALIGNED int32_t nearest[SHEAF_BATCH] = {0};
    bool any = false;
    for (size_t i = 0; i < scatter->count; i++) {
        nearest[i] = from_light || !walk->depth[i] ? scatterer[i] : SHEAF_NONE;
        any |= nearest[i] != SHEAF_NONE;
    }
    if (!any)
        return;
    sheaf_vec3s share;
    diffuse_share(job, nearest, scatter, drawn, &share);
    for (size_t i = 0; i < scatter->count; i++) {
        if (nearest[i] == SHEAF_NONE)
            continue;
        size_t lane = from_light ? i : walk->lane[i];
        if (!from_light)
            settle(job, lane);
        vec3_put(&split->share, lane, vec3_at(&share, i));
        split->known[lane] = true;
    }
}

const sheaf_vec3s *split_end(sheaf_job *job) {
    Split *split = &worker_of(job)->split;
    for (size_t lane = 0; lane < split->samples->rays.count; lane++) {
        settle(job, lane);
        bool kept = vec3_is_finite(vec3_at(&split->booked, lane));
        vec3_put(&split->diffuse, lane, vec3_if(kept, vec3_at(&split->diffuse, lane)));
    }
    return &split->diffuse;
}
