/* The light that a vertex or a ray receives. */
#include "naive.h"

/* Radiance times the cosine, or a point's intensity. */
static sheaf_vec3 emitted(struct tools *t, const sheaf_object *light, sheaf_site site, sheaf_vec3 direction) {
    sheaf_site_put(&t->emission, 0, site);
    vec3_put(&t->emission.direction, 0, direction);
    ((const sheaf_light *)light->plugin->table)->evaluate(light->self, &t->emission);
    return vec3_at(&t->emission.value, 0);
}

static const sheaf_box *box_of(const sheaf_source *light) {
    return light->event == SHEAF_VOLUME_LIGHT ? sheaf_trait(&light->object, SHEAF_TRAIT_BOX) : NULL;
}

static float volume_of(const sheaf_box *box) {
    return fabsf(vec3_dot(box->edges[0], vec3_cross(box->edges[1], box->edges[2])));
}

/* Closer to a vertex than this, the inverse square would give points drawn in a box infinite variance. */
static float too_close(const sheaf_source *light) {
    return box_of(light) ? cbrtf(volume_of(box_of(light))) / 2 : 0;
}

static sheaf_site draw_site(struct tools *t, const sheaf_source *light) {
    float u = t->emission.u[0][0] = uniform(t);
    float v = t->emission.u[1][0] = uniform(t);
    const sheaf_box *box = box_of(light);
    if (box) {
        sheaf_vec3 base = vec3_add(box->corner, vec3_blend(box->edges[0], u, box->edges[1], v));
        return (sheaf_site){vec3_step(base, box->edges[2], uniform(t)), .density = 1 / volume_of(box)};
    }
    if (light->shape == SHEAF_NONE) {
        ((const sheaf_light *)light->object.plugin->table)->place(light->object.self, &t->emission);
        return (sheaf_site){vec3_at(&t->emission.position, 0), vec3_at(&t->emission.normal, 0),
                            t->emission.position_density[0]};
    }
    const sheaf_shape *shape = t->scene->shapes[light->shape];
    if (shape->kind == SHEAF_SPHERE) {
        const sheaf_vec3 *row = shape->from_unit.row;
        sheaf_vec3 unit = on_unit_sphere(u, v);
        sheaf_vec3 outward = mat3_apply_transposed(&shape->to_unit, unit);
        float stretch = fabsf(vec3_dot(row[0], vec3_cross(row[1], row[2]))) * vec3_length(outward);
        return (sheaf_site){vec3_add(shape->centre, mat3_apply(&shape->from_unit, unit)),
                            vec3_unit(shape->inverted ? vec3_neg(outward) : outward),
                            1 / (4 * SHEAF_PI_F * stretch)};
    }
    const uint32_t *index = shape->indices + 3 * (next_bits(&t->random) % shape->triangle_count);
    sheaf_vec3 corner = shape->positions[index[0]];
    sheaf_vec3 a = vec3_sub(shape->positions[index[1]], corner);
    sheaf_vec3 b = vec3_sub(shape->positions[index[2]], corner);
    sheaf_vec3 across = vec3_cross(a, b);
    return (sheaf_site){vec3_add(corner, u + v < 1 ? vec3_blend(a, u, b, v) : vec3_blend(a, 1 - u, b, 1 - v)),
                        vec3_unit(across), 2 / (vec3_length(across) * (float)shape->triangle_count)};
}

/* The share of light that gets from the target to the ray's origin, through interfaces. */
static sheaf_vec3 visibility(struct tools *t, struct ray ray, sheaf_vec3 target) {
    for (sheaf_vec3 share = vec3_all(1);;) {
        sheaf_vec3 way = vec3_sub(target, ray.origin);
        if (vec3_is_zero(way))
            return share;
        ray.direction = vec3_unit(way);
        share = vec3_mul(share, transmittance(t, ray, intersect(t, ray, vec3_length(way))));
        if (t->hit.shape[0] == SHEAF_NONE)
            return share;
        struct vertex at = on_surface(t, ray);
        if (fabsf(vec3_dot(vec3_sub(target, at.position), at.normal)) <= at.offset)
            return share; /* the target lies on this very surface */
        if (at.lobes != SHEAF_LOBE_PASS)
            return vec3_all(0);
        ray = leave(&at, ray.direction);
    }
}

/* Only the light itself knows where its sun is, so it draws the direction. */
static sheaf_vec3 distant_light(struct tools *t, const struct vertex *at, const sheaf_object *light) {
    t->emission.u[0][0] = uniform(t);
    t->emission.u[1][0] = uniform(t);
    ((const sheaf_light *)light->plugin->table)->emit(light->self, &t->emission);
    sheaf_vec3 direction = vec3_neg(vec3_at(&t->emission.direction, 0));
    vec3_put(&t->scatter.onward, 0, direction);
    scatter(t, at, at->evaluate, 1);
    sheaf_vec3 value = vec3_mul(vec3_at(&t->scatter.value, 0), vec3_at(&t->emission.value, 0));
    if (!vec3_is_zero(value))
        value = vec3_mul(value, visibility(t, leave(at, direction), vec3_scale(direction, SHEAF_FAR)));
    return vec3_scale(value, sheaf_ratio((float)t->scene->light_count, t->emission.direction_density[0]));
}

sheaf_vec3 sky(struct tools *t, const struct path *path) {
    const sheaf_scene *scene = t->scene;
    sheaf_vec3 direction = vec3_neg(path->ray.direction);
    sheaf_site site = {path->ray.origin};
    sheaf_vec3 sum = vec3_all(0);
    for (uint32_t k = 0; sheaf_owns(t->job->own, path->state, SHEAF_BACKDROP) && k < scene->backdrop_count;
         k++)
        sum = vec3_add(sum, emitted(t, &scene->backdrops[k], site, direction));
    for (uint32_t k = 0; sheaf_owns(t->job->own, path->state, SHEAF_SKY_LIGHT) && k < scene->light_count; k++)
        if (path->specular && scene->lights[k].event == SHEAF_SKY_LIGHT)
            sum = vec3_add(sum, emitted(t, &scene->lights[k].object, site, direction));
    return sum;
}

sheaf_vec3 direct_light(struct tools *t, const struct vertex *at, uint32_t state) {
    if (!t->scene->light_count)
        return vec3_all(0);
    const sheaf_source *light = &t->scene->lights[next_bits(&t->random) % t->scene->light_count];
    if (sheaf_is_distant(light->event))
        return sheaf_owns(t->job->own, state, light->event) ? distant_light(t, at, &light->object)
                                                            : vec3_all(0);
    sheaf_site site = draw_site(t, light);
    sheaf_vec3 way = vec3_sub(site.position, at->position);
    if (!sheaf_owns(t->job->own, state, light->event) || vec3_length(way) <= too_close(light))
        return vec3_all(0);
    sheaf_vec3 direction = vec3_unit(way);
    vec3_put(&t->scatter.onward, 0, direction);
    scatter(t, at, at->evaluate, 1);
    sheaf_vec3 value =
        vec3_mul(vec3_at(&t->scatter.value, 0), emitted(t, &light->object, site, vec3_neg(direction)));
    if (!vec3_is_zero(value))
        value = vec3_mul(value, visibility(t, leave(at, direction), site.position));
    if (light->flame && t->rays.medium[0] != light->medium)
        return vec3_all(0);
    return vec3_scale(value, (float)t->scene->light_count / (site.density * vec3_dot(way, way)));
}

sheaf_vec3 glow(struct tools *t, const struct vertex *at, const struct path *path) {
    if (!at->shape || sheaf_light_met(t->scene, at->shape, path->depth) == SHEAF_NONE ||
        !sheaf_owns(t->job->own, path->state, SHEAF_AREA_LIGHT))
        return vec3_all(0);
    sheaf_site site = {at->position, at->normal};
    sheaf_vec3 value = emitted(t, &t->scene->lights[at->shape->light].object, site, at->back);
    return vec3_scale(value, sheaf_ratio(1, fabsf(vec3_dot(at->normal, at->back))));
}

sheaf_vec3 box_glow(struct tools *t, const struct path *path, float length) {
    if (!sheaf_owns(t->job->own, path->state, SHEAF_VOLUME_LIGHT))
        return vec3_all(0);
    const sheaf_source *light = &t->scene->lights[next_bits(&t->random) % t->scene->light_count];
    const sheaf_box *box = box_of(light);
    sheaf_pair range = {0, path->specular ? length : fminf(length, too_close(light) - path->travelled)};
    range = box ? in_box(box, path->ray, range) : (sheaf_pair){0, 0};
    if (range.y <= range.x || (light->flame && path->ray.medium != light->medium))
        return vec3_all(0);
    float distance = range.x + (range.y - range.x) * uniform(t);
    sheaf_site site = {vec3_step(path->ray.origin, path->ray.direction, distance)};
    sheaf_vec3 value = emitted(t, &light->object, site, vec3_neg(path->ray.direction));
    return vec3_scale(vec3_mul(value, transmittance(t, path->ray, distance)),
                      (range.y - range.x) * (float)t->scene->light_count);
}
