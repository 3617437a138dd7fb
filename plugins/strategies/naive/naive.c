/* naive: the oracle that other strategies are checked against. One slow, plain walk from the eye.
 *
 * It samples a light at every rough or fog vertex, and counts an emitter that it hits only where that
 * could not: straight from the eye, or after a specular event. The part of a glowing box that is close to a
 * vertex is left to the next ray too. It has its own random numbers and samplers, and asks the host for
 * nothing but intersections, so that it cannot share a fault with the rest. Keep it so. It cannot find a
 * point light behind glass, and is noisy on narrow glossy lobes. */
#include "naive.h"

static uint32_t specular_event(const struct vertex *at, sheaf_vec3 onward) {
    bool outside = vec3_dot(at->back, at->normal) > 0;
    return sheaf_specular_event(at->shape, outside, outside == (vec3_dot(onward, at->normal) > 0));
}

static void count(const struct tools *t, struct path *path, sheaf_vec3 light) {
    if (!sheaf_counts_depth(t->scene, path->depth))
        return;
    light = vec3_mul(path->throughput, light);
    path->radiance = vec3_add(path->radiance, light);
    path->diffuse = vec3_add(path->diffuse, vec3_mul(light, path->diffuse_share));
}

/* What a medium has worked out by itself for the path's ray, up to `length`. */
static void count_lit(struct tools *t, struct path *path, float length) {
    const sheaf_object *medium = path->ray.medium == SHEAF_NONE ? NULL : &t->scene->media[path->ray.medium];
    const sheaf_lit *lit = medium ? sheaf_trait(medium, SHEAF_TRAIT_LIT) : NULL;
    if (!lit || !sheaf_owns_via(t->job->own, path->state, SHEAF_FOG, t->scene->lights[lit->light].event))
        return;
    transmittance(t, path->ray, length);
    lit->gather(medium->self, &t->flight);
    path->depth++;
    count(t, path, vec3_at(&t->flight.scattering, 0));
    path->depth--;
}

static void split(struct tools *t, const struct vertex *at, sheaf_vec3 onward, struct path *path) {
    if (!t->job->splits || path->depth > 1 || !at->shape)
        return;
    const sheaf_material *material = t->scene->materials[at->shape->material].plugin->table;
    vec3_put(&t->scatter.onward, 0, onward);
    scatter(t, at, at->evaluate, 1);
    sheaf_vec3 whole = vec3_at(&t->scatter.value, 0);
    scatter(t, at, material->diffuse ? material->diffuse : sheaf_evaluate_nothing, 1);
    sheaf_vec3 part = vec3_at(&t->scatter.value, 0);
    path->diffuse_share =
        vec3_of(sheaf_ratio(part.x, whole.x), sheaf_ratio(part.y, whole.y), sheaf_ratio(part.z, whole.z));
}

/* Counts the light that a vertex receives, and leaves it. */
static void bounce(struct tools *t, const struct vertex *at, struct path *path) {
    bool both = at->lobes == (SHEAF_LOBE_ROUGH | SHEAF_LOBE_SPECULAR);
    path->specular = both ? uniform(t) < 0.5F : at->lobes == SHEAF_LOBE_SPECULAR;
    path->throughput = vec3_scale(path->throughput, both ? 2 : 1);
    if (path->specular) {
        path->ray = leave(at, turn_specular(t, at, &path->throughput));
        path->state = sheaf_after(t->job->own, path->state, specular_event(at, path->ray.direction));
    } else {
        bool near = path->depth == 1 && path->travelled < t->scene->near_distance;
        uint32_t fog_event = near ? SHEAF_NEAR_FOG : SHEAF_FOG;
        path->state = sheaf_after(t->job->own, path->state, at->shape ? SHEAF_ROUGH : fog_event);
        sheaf_vec3 light = direct_light(t, at, path->state);
        if (!vec3_is_zero(light))
            split(t, at, vec3_at(&t->scatter.onward, 0), path);
        count(t, path, light);
        path->ray = leave(at, turn_rough(t, at, &path->throughput));
        split(t, at, path->ray.direction, path);
    }
    path->travelled = 0;
    float survival = path->depth < 3 ? 1 : fminf(vec3_largest(path->throughput), 1);
    path->throughput = vec3_scale(path->throughput, uniform(t) < survival ? 1 / survival : 0);
}

static struct path walk(struct tools *t, struct ray ray) {
    struct path path = {.ray = ray, .throughput = vec3_all(1), .state = SHEAF_START, .specular = true};
    while (t->job->own->ahead[path.state] && !vec3_is_zero(path.throughput)) {
        t->job->work += 500;
        float length = intersect(t, path.ray, SHEAF_FAR);
        count(t, &path, box_glow(t, &path, length));
        count_lit(t, &path, length);
        float distance = fly(t, path.ray, length, &path.throughput);
        if (distance == length && t->hit.shape[0] == SHEAF_NONE) {
            count(t, &path, sky(t, &path));
            break;
        }
        struct vertex at = distance < length ? in_fog(t, path.ray, distance) : on_surface(t, path.ray);
        path.travelled += distance;
        if (path.specular)
            count(t, &path, glow(t, &at, &path));
        if (at.lobes == SHEAF_LOBE_PASS)
            path.ray = leave(&at, path.ray.direction);
        else if (at.lobes && ++path.depth <= t->scene->max_depth)
            bounce(t, &at, &path);
        else
            break;
    }
    return path;
}

static void gather(const void *self, sheaf_job *job, sheaf_samples *samples) {
    (void)self;
    struct tools t = {.rays.count = 1,
                      .flight.count = 1,
                      .fog.count = 1,
                      .emission.count = 1,
                      .job = job,
                      .scene = job->scene};
    const sheaf_rays *rays = &samples->rays;
    for (uint32_t i = 0; i < rays->count && !job->host->halted(job); i++) {
        set_moment(&t, rays->moment.wavelength[i], rays->moment.time[i]);
        uint64_t seed = (uint64_t)samples->stream[i] << 32U | samples->index[i];
        t.random = next_bits(&seed);
        t.seeds = next_bits(&seed);
        struct ray ray = {vec3_at(&rays->origin, i), vec3_at(&rays->direction, i), rays->medium[i]};
        struct path path = walk(&t, ray);
        vec3_put(&samples->radiance, i, path.radiance);
        job->host->book_diffuse(job, i, path.diffuse);
    }
}

static const sheaf_claim claims[] = {
    {"[AGHK] .* E | L [DV] .* E", 1, "everything that a camera walk can find"},
    {0},
};

static const sheaf_strategy strategy = {
    .size = sizeof(sheaf_strategy),
    .bias = SHEAF_UNBIASED,
    .claims = claims,
    .distant = true,
    .walker = &(const sheaf_walker){.size = sizeof(sheaf_walker), .gather = gather},
};

static const sheaf_plugin naive = {
    .size = sizeof(sheaf_plugin),
    .kind = SHEAF_STRATEGY,
    .name = "naive",
    .help = "a slow, plain camera walk to check other strategies against",
    .table = &strategy,
};

SHEAF_PLUGINS(&naive);
