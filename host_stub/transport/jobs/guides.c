/* What camera rays see of the first surface, through interfaces and holes. */
#include "transport/worker.h"

enum { MOST_INTERFACES = 1024 };

/* A ray that has arrived stays as it is, and so finds the same surface again. One that enters a medium, or
 * passes a light, is `hazy`. */
static void find_surfaces(sheaf_job *job, sheaf_walk *walk, bool *hazy) {
    const uint32_t count = walk->ray.count;
    bool passing = true;
    for (unsigned crossed = 0; passing && crossed < MOST_INTERFACES; crossed++) {
        intersect(job, &walk->ray, &walk->vertex);
        passing = sheaf_pass_interfaces(&walk->ray, &walk->vertex);
        for (size_t i = 0; passing && i < count; i++) {
            if (walk->vertex.lobes[i] != SHEAF_LOBE_PASS)
                continue;
            const sheaf_shape *shape = job->scene->shapes[walk->vertex.shape[i]];
            hazy[i] |= walk->ray.medium[i] != SHEAF_NONE || (shape->light != SHEAF_NONE && !shape->coverage);
        }
    }
}

/* A sun covers only its disc. */
static void hide_behind(const sheaf_object *backdrop, const sheaf_rays *rays, sheaf_vec3s *clear) {
    const sheaf_distant *distant = sheaf_trait(backdrop, SHEAF_TRAIT_DISTANT);
    const bool whole_sky = !distant->disc;
    sheaf_emission sky = {.count = rays->count, .moment = rays->moment};
    SHEAF_LANES(i, sky.count)
        vec3_put(&sky.direction, i, vec3_neg(vec3_at(&rays->direction, i)));
    if (!whole_sky)
        ((const sheaf_light *)backdrop->plugin->table)->evaluate(backdrop->self, &sky);
    for (size_t i = 0; i < sky.count; i++)
        if (whole_sky || !vec3_is_zero(vec3_at(&sky.value, i)))
            vec3_put(clear, i, vec3_all(0));
}

/* It takes all the way to the first surface for the camera's medium. */
static void add_holdouts(sheaf_job *job, const sheaf_samples *samples, const sheaf_object *medium,
                         const sheaf_holdout *holdout, sheaf_vec3s *clear) {
    sheaf_walk walk = {0};
    sheaf_flight flight = {0};
    sheaf_walk_from_eye(&walk, samples, 0);
    find_surfaces(job, &walk, (bool[SHEAF_BATCH]){0});
    begin_flight(&samples->rays, walk.vertex.distance, &flight);
    for (size_t i = 0; i < flight.count; i++) {
        flight.length[i] += vec3_length(vec3_sub(vec3_at(&walk.ray.origin, i), vec3_at(&flight.origin, i)));
        flight.seed[i] = sheaf_branch(samples->stream[i], samples->index[i]);
    }
    holdout->measure(medium->self, &flight);
    for (size_t i = 0; i < flight.count; i++) {
        int32_t shape = walk.vertex.shape[i];
        bool hole =
            holdout->clear_ground && shape != SHEAF_NONE && job->scene->shapes[shape]->kind == SHEAF_GROUND;
        sheaf_vec3 behind = hole ? vec3_at(&flight.transmittance, i) : vec3_at(clear, i);
        vec3_put(clear, i, vec3_add(behind, vec3_at(&flight.scattering, i)));
    }
}

static void find_clear(sheaf_job *job, const sheaf_samples *samples, sheaf_vec3s *clear) {
    const sheaf_scene *scene = job->scene;
    const sheaf_object *medium =
        scene->camera->medium == SHEAF_NONE ? NULL : &scene->media[scene->camera->medium];
    const sheaf_holdout *holdout = medium ? sheaf_trait(medium, SHEAF_TRAIT_HOLDOUT) : NULL;
    sheaf_rays rays = samples->rays;
    SHEAF_LANES(i, rays.count)
        vec3_put(clear, i, vec3_all(holdout && holdout->black_beyond ? 0 : 1));
    for (uint32_t k = 0; k < scene->backdrop_count; k++)
        hide_behind(&scene->backdrops[k], &rays, clear);
    attenuate(job, &rays, clear);
    if (holdout && holdout->measure)
        add_holdouts(job, samples, medium, holdout, clear);
}

static bool crosses_glow(const sheaf_source *light, const sheaf_rays *rays, size_t i) {
    const sheaf_slabs slabs = sheaf_box_slabs(sheaf_trait(&light->object, SHEAF_TRAIT_BOX));
    sheaf_dpair within = sheaf_within_box(&slabs, vec3_widen(vec3_at(&rays->origin, i)),
                                          vec3_widen(vec3_at(&rays->direction, i)), SHEAF_FAR);
    return within.y > within.x;
}

static void find_reach(const sheaf_scene *scene, const sheaf_rays *rays, const bool *hazy,
                       const sheaf_vec3s *clear, sheaf_vec3s *reach) {
    for (size_t i = 0; i < rays->count; i++)
        vec3_put(reach, i, vec3_all(hazy[i] ? 1 : 1 - vec3_mean(vec3_at(clear, i))));
    for (const sheaf_source *light = scene->lights; light < scene->lights + scene->light_count; light++)
        for (size_t i = 0; light->event == SHEAF_VOLUME_LIGHT && i < rays->count; i++)
            if (crosses_glow(light, rays, i))
                vec3_put(reach, i, vec3_all(1));
}

/* As a share of power, so that clear glass has 1; and on a surface that is level with its shading normal. */
static void find_albedo(sheaf_job *job, const sheaf_walk *walk, bool only_diffuse, sheaf_vec3s *albedo) {
    sheaf_scatter scatter;
    SHEAF_ALIGNED float unused[SHEAF_BATCH];
    face(job, walk, &walk->vertex, &scatter);
    scatter.from_light = true;
    scatter.plane = scatter.smooth = scatter.normal;
    sheaf_walk_random_rows(walk, DRAW_DIRECTION, scatter.u[0], scatter.u[1]);
    sheaf_walk_random_rows(walk, DRAW_LOBE, scatter.u[2], unused);
    scatter_sample(job, walk->vertex.scatterer, &scatter);
    if (!only_diffuse) {
        *albedo = scatter.value;
        return;
    }
    diffuse_share(job, walk->vertex.scatterer, &scatter, true, albedo);
    SHEAF_LANES(i, scatter.count)
        vec3_put(albedo, i, vec3_mul(vec3_at(albedo, i), vec3_at(&scatter.value, i)));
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
    bool hazy[SHEAF_BATCH] = {0};
    bool all_hazy = true;
    for (size_t i = 0; i < walk.ray.count; i++)
        all_hazy &= hazy[i] = walk.ray.medium[i] != SHEAF_NONE;
    if (wanted & ~(AOV_BIT(GUIDE_CLEAR) | (all_hazy ? AOV_BIT(GUIDE_REACH) : 0)))
        find_surfaces(job, &walk, hazy);
    for (AovKind guide = 0; guide < GUIDE_COUNT; guide++) {
        if (!(wanted & AOV_BIT(guide)))
            continue;
        if (guide == GUIDE_CLEAR)
            find_clear(job, samples, values);
        else if (guide == GUIDE_REACH) /* never without the row before */
            find_reach(job->scene, &samples->rays, hazy, values - 1, values);
        else if (guide == GUIDE_ALBEDO || guide == GUIDE_DIFFUSE_ALBEDO)
            find_albedo(job, &walk, guide == GUIDE_DIFFUSE_ALBEDO, values);
        else
            for (size_t i = 0; i < walk.ray.count; i++)
                vec3_put(values, i,
                         walk.vertex.shape[i] == SHEAF_NONE ? vec3_all(0)
                                                            : guide_at(job->scene, &walk, i, guide));
        values++;
    }
}
