/* Flights through media. */
#include "naive.h"

sheaf_pair in_box(const sheaf_box *box, struct ray ray, sheaf_pair range) {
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

sheaf_vec3 transmittance(struct tools *t, struct ray ray, float length) {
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

float fly(struct tools *t, struct ray ray, float length, sheaf_vec3 *throughput) {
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
