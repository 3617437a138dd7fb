/* Where rays end, and how they leave again. */
#include <sheaf/maths/spectrum.h>

#include "naive.h"

float intersect(struct tools *t, struct ray ray, float length) {
    vec3_put(&t->rays.origin, 0, ray.origin);
    vec3_put(&t->rays.direction, 0, ray.direction);
    t->rays.length[0] = length;
    t->rays.medium[0] = ray.medium;
    t->job->host->intersect(t->job, &t->rays, &t->hit);
    return t->hit.distance[0];
}

struct vertex on_surface(const struct tools *t, struct ray ray) {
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

struct vertex in_fog(const struct tools *t, struct ray ray, float distance) {
    const sheaf_object *object = &t->scene->media[ray.medium];
    return (struct vertex){.position = vec3_step(ray.origin, ray.direction, distance),
                           .back = vec3_neg(ray.direction),
                           .inside = ray.medium,
                           .outside = ray.medium,
                           .self = object->self,
                           .evaluate = ((const sheaf_medium *)object->plugin->table)->evaluate,
                           .lobes = SHEAF_LOBE_ROUGH};
}

struct ray leave(const struct vertex *at, sheaf_vec3 direction) {
    bool out = vec3_dot(direction, at->normal) > 0;
    sheaf_vec3 origin = vec3_step(at->position, at->normal, out ? at->offset : -at->offset);
    return (struct ray){origin, direction, out ? at->outside : at->inside};
}

void scatter(struct tools *t, const struct vertex *at, sheaf_scatter_call *call, uint32_t lanes) {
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

sheaf_vec3 turn_rough(struct tools *t, const struct vertex *at, sheaf_vec3 *throughput) {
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

void set_moment(struct tools *t, float wavelength, float time) {
    sheaf_moments *moments[] = {&t->rays.moment, &t->flight.moment, &t->scatter.moment, &t->emission.moment};
    for (size_t k = 0; k < sizeof moments / sizeof moments[0]; k++)
        for (int lane = 0; lane < CANDIDATES; lane++) {
            moments[k]->wavelength[lane] = wavelength;
            moments[k]->time[lane] = time;
        }
}

sheaf_vec3 turn_specular(struct tools *t, const struct vertex *at, sheaf_vec3 *throughput) {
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
