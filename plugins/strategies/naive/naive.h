/* What the files of `naive` share. */
#ifndef NAIVE_NAIVE_H
#define NAIVE_NAIVE_H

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
static inline uint64_t next_bits(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
}

static inline float uniform(struct tools *t) {
    return ((float)(next_bits(&t->random) >> 41U) + 0.5F) * 0x1p-23F;
}

static inline sheaf_vec3 on_unit_sphere(float u, float v) {
    float radius = 2 * sqrtf(u * (1 - u));
    return vec3_of(radius * cosf(2 * SHEAF_PI_F * v), radius * sinf(2 * SHEAF_PI_F * v), 1 - 2 * u);
}

/* vertices.c */
float intersect(struct tools *t, struct ray ray, float length);
struct vertex on_surface(const struct tools *t, struct ray ray);
struct vertex in_fog(const struct tools *t, struct ray ray, float distance);
struct ray leave(const struct vertex *at, sheaf_vec3 direction);
/* Calls `evaluate` or `sample` on the first lanes of t->scatter. */
void scatter(struct tools *t, const struct vertex *at, sheaf_scatter_call *call, uint32_t lanes);
/* Tries uniform directions, one in each band of the sphere, and keeps one in proportion to its value. */
sheaf_vec3 turn_rough(struct tools *t, const struct vertex *at, sheaf_vec3 *throughput);
void set_moment(struct tools *t, float wavelength, float time);
sheaf_vec3 turn_specular(struct tools *t, const struct vertex *at, sheaf_vec3 *throughput);

/* media.c */
/* Narrows a range of distances to those at which the ray is in a box. */
sheaf_pair in_box(const sheaf_box *box, struct ray ray, sheaf_pair range);
/* Unless the medium is tracked, it also leaves sigma_s at the far end in t->flight. */
sheaf_vec3 transmittance(struct tools *t, struct ray ray, float length);
/* Returns how far the ray flies, at most `length`, and weighs the throughput. The distance is exponential
 * at the rate of a colour that is picked by its throughput. Any positive rates would be unbiased. */
float fly(struct tools *t, struct ray ray, float length, sheaf_vec3 *throughput);

/* lights.c */
/* What a ray finds when it leaves the scene. */
sheaf_vec3 sky(struct tools *t, const struct path *path);
sheaf_vec3 direct_light(struct tools *t, const struct vertex *at, uint32_t state);
sheaf_vec3 glow(struct tools *t, const struct vertex *at, const struct path *path);
/* What the path's ray gains, up to `length`, in one of the lights if that is a box. */
sheaf_vec3 box_glow(struct tools *t, const struct path *path, float length);

#endif
