/* What camera rays see of the first surface, through interfaces and holes. */
#include "transport/worker.h"

enum { MOST_INTERFACES = 1024 };

/* A ray that has arrived stays as it is, and so finds the same surface again. */
static void find_surfaces(sheaf_job *job, sheaf_walk *walk) {
    const uint32_t count = walk->ray.count;
    bool passing = true;
    for (unsigned crossed = 0; passing && crossed < MOST_INTERFACES; crossed++) {
        intersect(job, &walk->ray, &walk->vertex);
        passing = false;
        for (size_t i = 0; i < count; i++) {
            if (walk->vertex.lobes[i] != SHEAF_LOBE_PASS)
                continue;
            sheaf_ray_leave(&walk->ray, i, &walk->vertex, vec3_at(&walk->ray.direction, i));
            passing = true;
        }
    }
}

static void find_clear(sheaf_job *job, const sheaf_samples *samples, sheaf_vec3s *clear) {
    sheaf_rays rays = samples->rays;
    const float open = job->scene->backdrop_count ? 0 : 1;
    SHEAF_LANES(i, rays.count)
        vec3_put(clear, i, vec3_all(open));
    attenuate(job, &rays, clear);
}

/* As a share of power, so that clear glass has 1. */
static void find_albedo(sheaf_job *job, const sheaf_walk *walk, sheaf_vec3s *albedo) {
    sheaf_scatter scatter;
    SHEAF_ALIGNED float unused[SHEAF_BATCH];
    face(job, walk, &walk->vertex, &scatter);
    scatter.from_light = true;
    sheaf_walk_random_rows(walk, DRAW_DIRECTION, scatter.u[0], scatter.u[1]);
    sheaf_walk_random_rows(walk, DRAW_LOBE, scatter.u[2], unused);
    scatter_sample(job, walk->vertex.scatterer, &scatter);
    *albedo = scatter.value;
}

static sheaf_vec3 guide_at(const sheaf_scene *scene, const sheaf_walk *walk, size_t i, AovKind guide) {
    const sheaf_vertices *at = &walk->vertex;
    const sheaf_shape *shape = scene->shapes[at->shape[i]];
    sheaf_vec3 normal = vec3_at(&at->normal, i);
    sheaf_vec3 shading = vec3_at(&at->shading, i);
    bool front = vec3_dot(normal, vec3_at(&walk->ray.direction, i)) < 0;
    switch (guide) {
    case GUIDE_NORMAL:
        return front ? shading : vec3_neg(shading);
    case GUIDE_GEOMETRIC_NORMAL:
        return normal;
    case GUIDE_FACING:
        return vec3_of(front ? 0 : 1, front ? 1 : 0, 1 - vec3_dot(normal, shading));
    case GUIDE_DEPTH:
        return vec3_all(sheaf_depth(scene->camera, vec3_at(&at->position, i)));
    case GUIDE_UV:
        return shape->charted ? vec3_of(at->uv.u[i], at->uv.v[i], 0) : vec3_all(0);
    default:
        return vec3_of((float)at->shape[i] + 1, (float)shape->material + 1, 0);
    }
}

void find_guides(sheaf_job *job, const sheaf_samples *samples, uint32_t wanted, sheaf_vec3s *values) {
    sheaf_walk walk = {0};
    sheaf_walk_from_eye(&walk, samples, 0);
    if (wanted != AOV_BIT(GUIDE_CLEAR))
        find_surfaces(job, &walk);
    for (AovKind guide = 0; guide < GUIDE_COUNT; guide++) {
        if (!(wanted & AOV_BIT(guide)))
            continue;
        if (guide == GUIDE_CLEAR)
            find_clear(job, samples, values);
        else if (guide == GUIDE_ALBEDO)
            find_albedo(job, &walk, values);
        else
            for (size_t i = 0; i < walk.ray.count; i++)
                vec3_put(values, i,
                         walk.vertex.shape[i] == SHEAF_NONE ? vec3_all(0)
                                                            : guide_at(job->scene, &walk, i, guide));
        values++;
    }
}
