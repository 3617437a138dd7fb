/* naive: the oracle that other strategies are checked against. One slow, plain walk from the eye.
 *
 * It samples a light at every rough or fog vertex, and counts an emitter that it hits only where that
 * could not: straight from the eye, or after a specular event. The part of a glowing box that is close to a
 * vertex is left to the next ray too. It has its own random numbers and samplers, and asks the host for
 * nothing but intersections, so that it cannot share a fault with the rest. Keep it so. It cannot find a
 * point light behind glass, and is noisy on narrow glossy lobes. */
#include <sheaf/maths/spectrum.h>
#include <sheaf/uneven.h>
#include <sheaf/walker.h>

#define CANDIDATES 16 /* directions tried at a rough or fog vertex */

struct ray {
    sheaf_vec3 origin, direction;
    int32_t medium;
};

/* Every batch carries one lane, but for the candidates. `hit` is the surface that the last ray met. */
struct tools {
    sheaf_rays rays;
    sheaf_vertices hit;
    sheaf_flight flight;
    sheaf_coefficients fog;
    sheaf_scatter scatter;
    sheaf_emission emission;
    sheaf_job *job;
    const sheaf_scene *scene;
    uint64_t random, seeds; /* its own numbers, and those for media */
};

struct vertex {
    sheaf_vec3 position, normal, shading, back;
    float offset;
    int32_t inside, outside;
    const sheaf_shape *shape; /* NULL in fog */
    const void *self;         /* the material or the medium */
    sheaf_scatter_call *evaluate, *sample;
    uint32_t lobes;
    sheaf_pair uv;
    sheaf_vec3 tangent, smooth;
    float thickness, sway;
};

struct path {
    struct ray ray;
    sheaf_vec3 throughput, radiance;
    sheaf_vec3 diffuse, diffuse_share; /* of the radiance, and of what is to come, at the first vertex */
    uint32_t state, depth;
    float travelled; /* since the last event */
    bool specular;   /* the last event was, or there has been none */
};

/* SplitMix64. */
static uint64_t next_bits(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
}

static float uniform(struct tools *t) {
    return ((float)(next_bits(&t->random) >> 41U) + 0.5F) * 0x1p-23F;
}

static sheaf_vec3 on_unit_sphere(float u, float v) {
    float radius = 2 * sqrtf(u * (1 - u));
    return vec3_of(radius * cosf(2 * SHEAF_PI_F * v), radius * sinf(2 * SHEAF_PI_F * v), 1 - 2 * u);
}

static float intersect(struct tools *t, struct ray ray, float length) {
    vec3_put(&t->rays.origin, 0, ray.origin);
    vec3_put(&t->rays.direction, 0, ray.direction);
    t->rays.length[0] = length;
    t->rays.medium[0] = ray.medium;
    t->job->host->intersect(t->job, &t->rays, &t->hit);
    return t->hit.distance[0];
}

/* Narrows a range of distances to those at which the ray is in a box. */
static sheaf_pair in_box(const sheaf_box *box, struct ray ray, sheaf_pair range) {
    for (int k = 0; k < 3; k++) {
        sheaf_vec3 normal = vec3_cross(box->edges[(k + 1) % 3], box->edges[(k + 2) % 3]);
        float climb = vec3_dot(normal, ray.direction);
        float first = vec3_dot(normal, vec3_sub(box->corner, ray.origin));
        float second = first + vec3_dot(normal, box->edges[k]);
        range.x = fmaxf(range.x, fminf(first / climb, second / climb));
        range.y = fminf(range.y, fmaxf(first / climb, second / climb));
    }
    return range;
}

/* Plain delta tracking, under one majorant for the whole medium. It returns and weighs as `fly` does. */
static float track(struct tools *t, const sheaf_uneven *fog, struct ray ray, float length,
                   sheaf_vec3 *throughput) {
    const float most = vec3_largest(fog->most);
    sheaf_pair range =
        fog->bounded ? in_box(&fog->box, ray, (sheaf_pair){0, length}) : (sheaf_pair){0, length};
    double distance = range.x;
    while (vec3_dot(*throughput, fog->most) > 1e-12F * most * vec3_sum(*throughput)) {
        distance -= logf(uniform(t)) / most;
        if (!((float)distance < range.y))
            break;
        vec3_put(&t->fog.position, 0, vec3_step(ray.origin, ray.direction, (float)distance));
        fog->measure(fog, &t->fog);
        t->job->work += 50;
        sheaf_vec3 real = vec3_scale(vec3_at(&t->fog.sigma_t, 0), 1 / most);
        float chance = vec3_dot(*throughput, real) / vec3_sum(*throughput);
        if (uniform(t) < chance) {
            *throughput = vec3_scale(vec3_mul(*throughput, vec3_at(&t->fog.sigma_s, 0)), 1 / (most * chance));
            return (float)distance;
        }
        *throughput = vec3_scale(vec3_mul(*throughput, vec3_max(vec3_sub(vec3_all(1), real), vec3_all(0))),
                                 1 / (1 - chance));
    }
    return length;
}

static void begin_flight(struct tools *t, struct ray ray, float length) {
    vec3_put(&t->flight.origin, 0, ray.origin);
    vec3_put(&t->flight.direction, 0, ray.direction);
    t->flight.length[0] = length;
    t->flight.seed[0] = (uint32_t)next_bits(&t->seeds);
}

/* Unless the medium is tracked, it also leaves sigma_s at the far end in t->flight. */
static sheaf_vec3 transmittance(struct tools *t, struct ray ray, float length) {
    sheaf_vec3 share = vec3_all(1);
    if (ray.medium == SHEAF_NONE)
        return share;
    const sheaf_object *medium = &t->scene->media[ray.medium];
    const sheaf_uneven *fog = sheaf_trait(medium, SHEAF_TRAIT_UNEVEN);
    if (fog)
        return track(t, fog, ray, length, &share) < length ? vec3_all(0) : share;
    begin_flight(t, ray, length);
    ((const sheaf_medium *)medium->plugin->table)->transmit(medium->self, &t->flight);
    return vec3_at(&t->flight.transmittance, 0);
}

static struct vertex on_surface(const struct tools *t, struct ray ray) {
    const sheaf_vertices *hit = &t->hit;
    const sheaf_shape *shape = t->scene->shapes[hit->shape[0]];
    const sheaf_object *object = &t->scene->materials[shape->material];
    const sheaf_material *material = object->plugin->table;
    bool border = shape->inside != shape->outside;
    return (struct vertex){vec3_at(&hit->position, 0),
                           vec3_at(&hit->normal, 0),
                           vec3_at(&hit->shading, 0),
                           vec3_neg(ray.direction),
                           hit->offset[0],
                           border ? shape->inside : ray.medium,
                           border ? shape->outside : ray.medium,
                           shape,
                           object->self,
                           material->evaluate,
                           material->sample,
                           hit->scatterer[0] == SHEAF_NONE ? SHEAF_LOBE_PASS : material->lobes(object->self),
                           {hit->uv.u[0], hit->uv.v[0]},
                           vec3_at(&hit->tangent, 0),
                           vec3_at(&hit->smooth, 0),
                           hit->thickness[0],
                           hit->sway[0]};
}

static struct vertex in_fog(const struct tools *t, struct ray ray, float distance) {
    const sheaf_object *object = &t->scene->media[ray.medium];
    return (struct vertex){.position = vec3_step(ray.origin, ray.direction, distance),
                           .back = vec3_neg(ray.direction),
                           .inside = ray.medium,
                           .outside = ray.medium,
                           .self = object->self,
                           .evaluate = ((const sheaf_medium *)object->plugin->table)->evaluate,
                           .lobes = SHEAF_LOBE_ROUGH};
}

static struct ray leave(const struct vertex *at, sheaf_vec3 direction) {
    bool out = vec3_dot(direction, at->normal) > 0;
    sheaf_vec3 origin = vec3_step(at->position, at->normal, out ? at->offset : -at->offset);
    return (struct ray){origin, direction, out ? at->outside : at->inside};
}

/* Calls `evaluate` or `sample` on the first lanes of t->scatter. */
static void scatter(struct tools *t, const struct vertex *at, sheaf_scatter_call *call, uint32_t lanes) {
    t->scatter.count = lanes;
    for (uint32_t i = 0; i < lanes; i++) {
        vec3_put(&t->scatter.position, i, at->position);
        vec3_put(&t->scatter.normal, i, at->shading);
        vec3_put(&t->scatter.back, i, at->back);
        vec3_put(&t->scatter.tangent, i, at->tangent);
        vec3_put(&t->scatter.smooth, i, at->smooth);
        t->scatter.thickness[i] = at->thickness;
        t->scatter.sway[i] = at->sway;
        vec3_put(&t->scatter.plane, i, at->normal);
        t->scatter.uv.u[i] = at->uv.x;
        t->scatter.uv.v[i] = at->uv.y;
        vec3_put(&t->scatter.uv.position, i, at->position);
        vec3_put(&t->scatter.uv.normal, i, at->normal);
    }
    call(at->self, &t->scatter);
}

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

/* What a ray finds when it leaves the scene. */
static sheaf_vec3 sky(struct tools *t, const struct path *path) {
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

static sheaf_vec3 direct_light(struct tools *t, const struct vertex *at, uint32_t state) {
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

static sheaf_vec3 glow(struct tools *t, const struct vertex *at, const struct path *path) {
    if (!at->shape || sheaf_light_met(t->scene, at->shape, path->depth) == SHEAF_NONE ||
        !sheaf_owns(t->job->own, path->state, SHEAF_AREA_LIGHT))
        return vec3_all(0);
    sheaf_site site = {at->position, at->normal};
    sheaf_vec3 value = emitted(t, &t->scene->lights[at->shape->light].object, site, at->back);
    return vec3_scale(value, sheaf_ratio(1, fabsf(vec3_dot(at->normal, at->back))));
}

/* What the path's ray gains, up to `length`, in one of the lights if that is a box. */
static sheaf_vec3 box_glow(struct tools *t, const struct path *path, float length) {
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

static float rate_of(float left, float length, float typical) {
    return sheaf_clamp(-logf(left) / length, typical / 64, typical * 64);
}

/* Takes the medium's own word for where light scatters. */
static float collide(struct tools *t, struct ray ray, float length, sheaf_vec3 *throughput) {
    const sheaf_object *medium = &t->scene->media[ray.medium];
    begin_flight(t, ray, length);
    t->flight.u[0] = uniform(t);
    vec3_put(&t->flight.carried, 0, *throughput);
    ((const sheaf_medium *)medium->plugin->table)->collide(medium->self, &t->flight);
    sheaf_vec3 scattered = vec3_mul(*throughput, vec3_at(&t->flight.scattering, 0));
    sheaf_vec3 passed = vec3_mul(*throughput, vec3_at(&t->flight.transmittance, 0));
    float chance = sheaf_ratio(vec3_sum(scattered), vec3_sum(scattered) + vec3_sum(passed));
    bool scatters = uniform(t) < chance;
    *throughput = scatters ? vec3_scale(scattered, 1 / chance) : vec3_scale(passed, 1 / (1 - chance));
    return scatters ? fminf(t->flight.distance[0], length * SHEAF_BELOW_ONE) : length;
}

/* Returns how far the ray flies, at most `length`, and weighs the throughput. The distance is exponential
 * at the rate of a colour that is picked by its throughput. Any positive rates would be unbiased. */
static float fly(struct tools *t, struct ray ray, float length, sheaf_vec3 *throughput) {
    if (ray.medium == SHEAF_NONE || length == 0)
        return length;
    const sheaf_uneven *fog = sheaf_trait(&t->scene->media[ray.medium], SHEAF_TRAIT_UNEVEN);
    if (fog)
        return track(t, fog, ray, length, throughput);
    if (!sheaf_trait(&t->scene->media[ray.medium], SHEAF_TRAIT_HOMOGENEOUS))
        return collide(t, ray, length, throughput);
    transmittance(t, ray, length);
    float typical = t->flight.extinction[0];
    float probe = fminf(length, 1 / typical);
    sheaf_vec3 left = transmittance(t, ray, probe);
    sheaf_vec3 rate = vec3_of(rate_of(left.x, probe, typical), rate_of(left.y, probe, typical),
                              rate_of(left.z, probe, typical));

    sheaf_vec3 chance = vec3_scale(*throughput, 1 / vec3_sum(*throughput));
    float u = uniform(t);
    float picked = u < chance.x ? rate.x : u < chance.x + chance.y ? rate.y : rate.z;
    float distance = fminf(-logf(uniform(t)) / picked, length);
    sheaf_vec3 density =
        vec3_of(expf(-rate.x * distance), expf(-rate.y * distance), expf(-rate.z * distance));
    sheaf_vec3 value = transmittance(t, ray, distance);
    if (distance < length) {
        density = vec3_mul(density, rate);
        value = vec3_mul(value, vec3_at(&t->flight.scattering, 0));
    }
    *throughput = vec3_scale(vec3_mul(*throughput, value), sheaf_ratio(1, vec3_dot(chance, density)));
    return distance;
}

/* Tries uniform directions, one in each band of the sphere, and keeps one in proportion to its value. */
static sheaf_vec3 turn_rough(struct tools *t, const struct vertex *at, sheaf_vec3 *throughput) {
    for (int i = 0; i < CANDIDATES; i++) {
        float band = ((float)i + uniform(t)) / CANDIDATES;
        vec3_put(&t->scatter.onward, i, on_unit_sphere(band, uniform(t)));
    }
    scatter(t, at, at->evaluate, CANDIDATES);
    int kept = 0;
    float total = 0;
    for (int i = 0; i < CANDIDATES; i++) {
        float weight = vec3_sum(vec3_at(&t->scatter.value, i));
        total += weight;
        kept = uniform(t) * total < weight ? i : kept;
    }
    sheaf_vec3 value = vec3_at(&t->scatter.value, kept);
    float scale = sheaf_ratio(total, vec3_sum(value)) * 4 * SHEAF_PI_F / CANDIDATES;
    *throughput = vec3_mul(*throughput, vec3_scale(value, scale));
    return vec3_at(&t->scatter.onward, kept);
}

static void set_moment(struct tools *t, float wavelength, float time) {
    sheaf_moments *moments[] = {&t->rays.moment, &t->flight.moment, &t->scatter.moment, &t->emission.moment};
    for (size_t k = 0; k < sizeof moments / sizeof moments[0]; k++)
        for (int lane = 0; lane < CANDIDATES; lane++) {
            moments[k]->wavelength[lane] = wavelength;
            moments[k]->time[lane] = time;
        }
}

static sheaf_vec3 turn_specular(struct tools *t, const struct vertex *at, sheaf_vec3 *throughput) {
    if (at->shape->disperses && t->scatter.moment.wavelength[0] <= 0) {
        float range = SHEAF_LONGEST - SHEAF_SHORTEST;
        set_moment(t, SHEAF_SHORTEST + range * uniform(t), t->scatter.moment.time[0]);
        *throughput =
            vec3_mul(*throughput, vec3_scale(sheaf_spectrum(t->scatter.moment.wavelength[0]), range));
    }
    for (int k = 0; k < 3; k++)
        t->scatter.u[k][0] = uniform(t);
    scatter(t, at, at->sample, 1);
    sheaf_vec3 value = vec3_if(t->scatter.lobe[0] == SHEAF_LOBE_SPECULAR, vec3_at(&t->scatter.value, 0));
    *throughput = vec3_mul(*throughput, value);
    return vec3_at(&t->scatter.onward, 0);
}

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
