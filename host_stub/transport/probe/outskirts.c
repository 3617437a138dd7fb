/* What lights at infinity need to know of a scene: how far it reaches, where the eye looks, and what lies
 * beyond it all. */
#include <sheaf/uneven.h>

#include "transport/worker.h"

enum { MOST_SURFACES = 1024, MOST_IN_VIEW = 8 }; /* along one ray */

/* Such a medium needs no shape round it. */
static void enclose_smoke(const sheaf_scene *scene, sheaf_extent *extent) {
    for (uint32_t k = 0; k < scene->medium_count; k++) {
        const sheaf_uneven *smoke = sheaf_trait(&scene->media[k], SHEAF_TRAIT_UNEVEN);
        for (unsigned corner = 0; smoke && smoke->bounded && corner < 8; corner++) {
            sheaf_vec3 point =
                sheaf_box_point(&smoke->box, vec3_of((float)(corner & 1U), (float)(corner >> 1U & 1U),
                                                     (float)(corner >> 2U)));
            extent->low = vec3_min(extent->low, point);
            extent->high = vec3_max(extent->high, point);
        }
    }
}

/* Returns whether there is anything in it. */
static bool find_box(const sheaf_scene *scene, sheaf_extent *extent) {
    extent->low = vec3_all(INFINITY);
    extent->high = vec3_all(-INFINITY);
    enclose_smoke(scene, extent);
    for (uint32_t k = 0; k < scene->shape_count && scene->shapes[k]->kind != SHEAF_GROUND; k++) {
        extent->low = vec3_min(extent->low, scene->shapes[k]->low);
        extent->high = vec3_max(extent->high, scene->shapes[k]->high);
    }
    float largest = sheaf_max(vec3_largest(vec3_abs(extent->low)), vec3_largest(vec3_abs(extent->high)));
    sheaf_vec3 margin = vec3_all(16 * SHEAF_ROUNDING * largest);
    extent->low = vec3_sub(extent->low, margin);
    extent->high = vec3_add(extent->high, margin);
    return extent->low.x < extent->high.x;
}

/* Takes each ray past its next surface, or else ends it. Returns whether any goes on. */
static bool advance(sheaf_job *job, sheaf_rays *rays, sheaf_vertices *hits) {
    intersect(job, rays, hits);
    bool unfinished = false;
    for (size_t i = 0; i < rays->count; i++) {
        rays->length[i] = 0;
        if (hits->shape[i] == SHEAF_NONE || job->scene->shapes[hits->shape[i]]->kind == SHEAF_GROUND)
            continue;
        sheaf_ray_leave(rays, i, hits, vec3_at(&rays->direction, i));
        unfinished = true;
    }
    return unfinished;
}

static void look_around(const sheaf_camera *camera, sheaf_rays *rays) {
    *rays = (sheaf_rays){.count = SHEAF_BATCH};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(0, i, 0);
        sheaf_eye_ray(rays, i, camera, u.x * (float)camera->width, u.y * (float)camera->height);
    }
}

/* Each ray leaves the first rough surface as from a matte one, and is shut in if it meets another. */
float open_sky(sheaf_job *job) {
    sheaf_rays rays;
    sheaf_vertices hits;
    uint32_t met[SHEAF_BATCH] = {0};
    float seen = 0, shut_in = 0;
    look_around(job->scene->camera, &rays);
    for (unsigned crossed = 0; crossed < MOST_IN_VIEW && advance(job, &rays, &hits); crossed++) {
        for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
            if (!(hits.lobes[i] & SHEAF_LOBE_ROUGH) || rays.length[i] == 0)
                continue;
            const sheaf_vec3 normal = vec3_at(&hits.normal, i);
            const sheaf_pair u = sheaf_random(0, i, 1);
            sheaf_ray_leave(
                &rays, i, &hits,
                sheaf_cosine_weighted(
                    vec3_scale(normal, -copysignf(1, vec3_dot(normal, vec3_at(&rays.direction, i)))), u.x,
                    u.y));
            rays.length[i] = met[i] ? 0 : rays.length[i];
            *(met[i]++ ? &shut_in : &seen) += 1;
        }
    }
    return 1 - sheaf_ratio(shut_in, seen);
}

/* The surfaces that some rays from the eye meet, up to the first that is rough. */
static size_t points_in_view(sheaf_job *job, sheaf_vec3 *points) {
    sheaf_rays rays;
    look_around(job->scene->camera, &rays);
    size_t count = 0;
    sheaf_vertices hits;
    for (unsigned crossed = 0; crossed < MOST_IN_VIEW && advance(job, &rays, &hits); crossed++) {
        for (size_t i = 0; i < SHEAF_BATCH; i++) {
            if (hits.shape[i] != SHEAF_NONE)
                points[count++] = vec3_at(&hits.position, i);
            if (hits.lobes[i] & SHEAF_LOBE_ROUGH)
                rays.length[i] = 0;
        }
    }
    return count;
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float median_distance(const sheaf_vec3 *points, size_t count, sheaf_vec3 from) {
    float distances[MOST_IN_VIEW * SHEAF_BATCH];
    for (size_t k = 0; k < count; k++)
        distances[k] = vec3_length(vec3_sub(points[k], from));
    qsort(distances, count, sizeof *distances, ascending);
    return distances[count / 2];
}

float view_distance(sheaf_job *job) {
    sheaf_vec3 points[MOST_IN_VIEW * SHEAF_BATCH];
    size_t count = points_in_view(job, points);
    return count ? median_distance(points, count, vec3_all(0)) : SHEAF_FAR;
}

/* Weiszfeld's steps toward the geometric median, which a horizon does not drag away as it would the mean. */
static sheaf_vec3 middle_of(const sheaf_vec3 *points, size_t count) {
    sheaf_vec3 middle = {0};
    for (int step = 0; step < 16; step++) {
        sheaf_vec3 sum = {0};
        float total = 0;
        for (size_t k = 0; k < count; k++) {
            float weight = sheaf_ratio(1, vec3_length(vec3_sub(points[k], middle)));
            sum = vec3_step(sum, points[k], weight);
            total += weight;
        }
        middle = total > 0 ? vec3_scale(sum, 1 / total) : middle;
    }
    return middle;
}

sheaf_extent extent_of(sheaf_job *job) {
    sheaf_extent extent = {0};
    if (!find_box(job->scene, &extent))
        return (sheaf_extent){0};
    sheaf_vec3 points[MOST_IN_VIEW * SHEAF_BATCH];
    size_t count = points_in_view(job, points);
    extent.view_centre = count ? middle_of(points, count) : vec3_blend(extent.low, 0.5F, extent.high, 0.5F);
    extent.view_radius = count ? median_distance(points, count, extent.view_centre) : 0;
    if (extent.view_radius == 0)
        extent.view_radius = vec3_length(vec3_sub(extent.high, extent.low)) / 2;
    return extent;
}

static bool ends_by_itself(const sheaf_scene *scene, int32_t medium) {
    const sheaf_uneven *smoke = sheaf_trait(&scene->media[medium], SHEAF_TRAIT_UNEVEN);
    return (smoke && smoke->bounded) || sheaf_trait(&scene->media[medium], SHEAF_TRAIT_GROUND);
}

int32_t outermost_medium(sheaf_job *job, bool *clear) {
    sheaf_rays rays = {.count = SHEAF_BATCH};
    for (uint32_t i = 0; i < SHEAF_BATCH; i++) {
        sheaf_pair u = sheaf_random(0, i, 0);
        vec3_put(&rays.direction, i, sheaf_in_cone(vec3_of(0, 0, 1), 2, u.x, u.y));
        rays.length[i] = SHEAF_FAR;
        rays.medium[i] = job->scene->camera->medium;
    }
    /* A ray through a wall may miss a boundary in the same plane, so any other has the first word. */
    bool walled[SHEAF_BATCH] = {0};
    sheaf_vertices hits;
    for (unsigned crossed = 0; crossed < MOST_SURFACES && advance(job, &rays, &hits); crossed++)
        for (size_t i = 0; i < SHEAF_BATCH; i++)
            walled[i] |=
                hits.shape[i] != SHEAF_NONE && !(hits.lobes[i] & (SHEAF_LOBE_PASS | SHEAF_LOBE_SPECULAR));
    SHEAF_LANES(i, SHEAF_BATCH)
        rays.length[i] = SHEAF_FAR;
    sheaf_flight flight;
    begin_flight(&rays, rays.length, &flight);
    transmit(job, rays.medium, &flight);
    int best = -1;
    int32_t medium = SHEAF_NONE;
    for (size_t i = 0; i < SHEAF_BATCH; i++) {
        bool lets_through =
            vec3_sum(vec3_at(&flight.transmittance, i)) == 3 || ends_by_itself(job->scene, rays.medium[i]);
        int rank = 2 * !walled[i] + lets_through;
        if (rank > best) {
            best = rank;
            medium = rays.medium[i];
            *clear = lets_through;
        }
    }
    return medium;
}
