/* Sorts a walk's surface points by receiver, and asks their materials what the control needs to know. */
#include "patches.h"

/* Toward the eye's side of the normal, and so far from any glossy lobe. */
static const float MATTE_COSINE = 0.64F, MATTE_SINE = 0.7684F;
static const float LEAST_COSINE = 0.01F;

static bool find_owned(const Tracer *tracer, Points *points) {
    const sheaf_walk *walk = &tracer->walk;
    const sheaf_ownership *own = tracer->job->own;
    uint32_t any = 0;
    for (size_t i = 0; i < walk->ray.count; i++) {
        const bool counts = walk->vertex.lobes[i] & SHEAF_LOBE_ROUGH &&
                            sheaf_counts_depth(tracer->job->scene, walk->depth[i] + 1);
        any |= points->lights[i] =
            counts ? own->ahead[sheaf_after(own, walk->state[i], SHEAF_ROUGH)] & OWN_LIGHTS : 0;
    }
    return any;
}

static void probe(const Tracer *tracer, const Points *points, sheaf_link *link) {
    link->value = points->carried;
    SHEAF_LANES(i, tracer->walk.ray.count)
        link->ray.length[i] = 1;
    tracer->job->host->bend(tracer->job, &tracer->walk, &tracer->walk.vertex, link);
}

static void probe_materials(const Tracer *tracer, Points *points) {
    const sheaf_walk *walk = &tracer->walk;
    sheaf_link peak, side;
    SHEAF_LANES(i, walk->ray.count) {
        const sheaf_vec3 back = vec3_neg(vec3_at(&walk->ray.direction, i));
        const sheaf_vec3 shading = vec3_at(&walk->vertex.shading, i);
        const sheaf_vec3 normal = vec3_scale(shading, copysignf(1, vec3_dot(shading, back)));
        const sheaf_vec3 across = vec3_across(back, normal);
        const sheaf_vec3 aside =
            vec3_choose(vec3_dot(across, across) > 1e-6F, vec3_unit(across), sheaf_frame_about(normal).u);
        vec3_put(&points->normal, i, normal);
        vec3_put(&points->mirrored, i, vec3_step(back, across, -2));
        vec3_put(&points->carried, i,
                 vec3_if(points->lights[i],
                         vec3_mul(vec3_at(&walk->throughput, i), vec3_at(&walk->flight.transmittance, i))));
        vec3_put(&side.ray.direction, i, vec3_blend(normal, MATTE_COSINE, aside, MATTE_SINE));
    }
    peak.ray.direction = points->mirrored;
    probe(tracer, points, &peak);
    probe(tracer, points, &side);
    SHEAF_LANES(i, walk->ray.count) {
        const sheaf_vec3 albedo = vec3_scale(vec3_at(&side.value, i), 1 / MATTE_COSINE);
        const float cosine = vec3_dot(vec3_at(&points->mirrored, i), vec3_at(&points->normal, i));
        const float most = vec3_sum(vec3_at(&peak.value, i)) / sheaf_max(cosine, LEAST_COSINE);
        vec3_put(&points->albedo, i, albedo);
        points->matte[i] = most > vec3_sum(albedo) ? vec3_sum(albedo) / most : 1;
        points->sharpness[i] = 2 * SHEAF_PI_F * peak.density[i];
    }
}

static Group *group_for(Points *points, Key key, uint32_t lights) {
    const uint32_t hash = key_hash(&key) ^ lights;
    for (size_t k = points->group_count; k-- > 0;)
        if (points->hashes[k] == hash && keys_equal(&points->groups[k].key, &key))
            return &points->groups[k];
    points->hashes[points->group_count] = hash;
    Group *group = &points->groups[points->group_count++];
    group->key = key;
    group->count = 0;
    return group;
}

static void sort(const Tracer *tracer, Points *points) {
    const sheaf_walk *walk = &tracer->walk;
    points->group_count = 0;
    for (size_t i = 0; i < walk->ray.count; i++) {
        if (!points->lights[i])
            continue;
        sheaf_vec3 normal = vec3_at(&walk->vertex.normal, i);
        normal = vec3_scale(normal, -copysignf(1, vec3_dot(normal, vec3_at(&walk->ray.direction, i))));
        Key key =
            receiver_at(tracer->residual, walk->vertex.shape[i], vec3_at(&walk->vertex.position, i), normal);
        Group *group = group_for(points, key, points->lights[i]);
        group->lanes[group->count++] = (uint8_t)i;
    }
}

bool find_points(const Tracer *tracer, Points *points) {
    if (!find_owned(tracer, points))
        return false;
    probe_materials(tracer, points);
    sort(tracer, points);
    return true;
}

Patch patch_of(const Tracer *tracer, const Points *points, const Group *group) {
    const sheaf_vertices *at = &tracer->walk.vertex;
    const float share = 1 / (float)group->count;
    Patch patch = {.size = ldexpf(1, group->key.level), .lights = points->lights[group->lanes[0]]};
    for (size_t k = 0; k < group->count; k++) {
        const size_t i = group->lanes[k];
        patch.position = vec3_step(patch.position, vec3_at(&at->position, i), share);
        patch.normal = vec3_step(patch.normal, vec3_at(&points->normal, i), share);
        patch.mirrored = vec3_step(patch.mirrored, vec3_at(&points->mirrored, i), share);
        patch.matte += points->matte[i] * share;
        patch.sharpness += points->sharpness[i] * share;
        patch.translucent += (float)tracer->residual->translucent[at->scatterer[i]] * share;
    }
    /* The lobes of its points differ, which widens their mean. */
    patch.sharpness /= 1 + 2 * patch.sharpness * sheaf_max(1 - vec3_length(patch.mirrored), 1e-4F);
    return patch;
}
