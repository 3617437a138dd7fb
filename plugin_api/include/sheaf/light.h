/* Lights. A light that is attached to a shape (sheaf_setup.shape) is found by rays that hit the shape, one
 * with SHEAF_TRAIT_PANE or SHEAF_TRAIT_BOX by rays that cross that, and one with SHEAF_TRAIT_DISTANT by rays
 * that leave the scene, unless it is parallel; any other is only ever sampled. */
#ifndef SHEAF_LIGHT_H
#define SHEAF_LIGHT_H

#include <sheaf/maths/random.h>
#include <sheaf/maths/vec3.h>
#include <sheaf/plugin.h>

typedef struct SHEAF_ALIGNED sheaf_emission {
    uint32_t count;
    sheaf_vec3s target; /* place_for, density_for: the point to be lit */
    sheaf_moments moment;
    float u[2][SHEAF_BATCH]; /* place, emit: a stratified pair, uniform in [0, 1) */
    sheaf_vec3s position;    /* place: out; else in */
    sheaf_vec3s normal;      /* likewise: the outer geometric normal, or zero without a shape */
    sheaf_vec3s direction;   /* in which light leaves. emit: out; evaluate: in */
    /* Out, from emit and evaluate: radiance times |cosine|, a point's intensity, or a box's radiance per
     * length. Not divided by anything. */
    sheaf_vec3s value;
    float position_density[SHEAF_BATCH];  /* out, from all three: per area or volume; 1 for a point */
    float direction_density[SHEAF_BATCH]; /* out, from emit and evaluate: of `emit`, per steradian */
} sheaf_emission;

typedef void sheaf_emission_call(const void *self, sheaf_emission *batch);

typedef struct sheaf_light {
    uint32_t size;
    sheaf_vec3 (*power)(const void *self); /* `value` integrated over positions and directions */
    sheaf_emission_call *place;            /* draws a position */
    sheaf_emission_call *emit;             /* draws a direction at a position */
    sheaf_emission_call *evaluate;
    /* Both or neither. As `place`, but it may leave out what the target cannot see. A target on the light
     * itself gets the same as from `place`. */
    sheaf_emission_call *place_for;
    sheaf_emission_call *density_for; /* after `evaluate`: mends position_density */
} sheaf_light;

/* Fills a batch with rays of a light, always the same, to learn where it is and how it shines. */
static inline __attribute__((unused)) void sheaf_sample_light(const sheaf_object *object,
                                                              sheaf_emission *batch) {
    const sheaf_light *light = (const sheaf_light *)object->plugin->table;
    memset(batch, 0, sizeof *batch);
    batch->count = SHEAF_BATCH;
    for (uint32_t dimension = 0; dimension < 2; dimension++) {
        SHEAF_LANES(i, SHEAF_BATCH) {
            sheaf_pair u = sheaf_random(0, (uint32_t)i, dimension);
            batch->u[0][i] = u.x;
            batch->u[1][i] = u.y;
        }
        (dimension ? light->emit : light->place)(object->self, batch);
    }
}

/* The scalar form: write one function for one lane, and SHEAF_PLACE, SHEAF_EMIT or SHEAF_SHINE defines the
 * batch call. Mark the function SHEAF_INLINE and choose with ?: so that the loop vectorises. */
typedef struct sheaf_site {
    sheaf_vec3 position, normal;
    float density; /* `place` only */
} sheaf_site;

typedef struct sheaf_emitted {
    sheaf_vec3 direction, value;
    float position_density, direction_density;
} sheaf_emitted;

SHEAF_INLINE sheaf_pair sheaf_emission_u(const sheaf_emission *batch, size_t i) {
    sheaf_pair u = {batch->u[0][i], batch->u[1][i]};
    return u;
}

SHEAF_INLINE sheaf_site sheaf_site_at(const sheaf_emission *batch, size_t i) {
    sheaf_site site = {vec3_at(&batch->position, i), vec3_at(&batch->normal, i), 0};
    return site;
}

SHEAF_INLINE void sheaf_site_put(sheaf_emission *batch, size_t i, sheaf_site site) {
    vec3_put(&batch->position, i, site.position);
    vec3_put(&batch->normal, i, site.normal);
    batch->position_density[i] = site.density;
}

SHEAF_INLINE void sheaf_emitted_put(sheaf_emission *batch, size_t i, sheaf_emitted out) {
    vec3_put(&batch->value, i, out.value);
    batch->position_density[i] = out.position_density;
    batch->direction_density[i] = out.direction_density;
}

/* sheaf_site scalar(const type *self, sheaf_pair u) */
#define SHEAF_PLACE(name, type, scalar)                                           \
    static void name(const void *self, sheaf_emission *batch) {                   \
        const type local = *(const type *)self;                                   \
        SHEAF_LANES(i, batch->count) {                                            \
            sheaf_site_put(batch, i, scalar(&local, sheaf_emission_u(batch, i))); \
        }                                                                         \
    }

/* sheaf_emitted scalar(const type *self, sheaf_site site, sheaf_pair u) */
#define SHEAF_EMIT(name, type, scalar)                                                               \
    static void name(const void *self, sheaf_emission *batch) {                                      \
        const type local = *(const type *)self;                                                      \
        SHEAF_LANES(i, batch->count) {                                                               \
            sheaf_emitted out = scalar(&local, sheaf_site_at(batch, i), sheaf_emission_u(batch, i)); \
            sheaf_emitted_put(batch, i, out);                                                        \
            vec3_put(&batch->direction, i, out.direction);                                           \
        }                                                                                            \
    }

/* For `evaluate`: sheaf_emitted scalar(const type *self, sheaf_site site, sheaf_vec3 direction) */
#define SHEAF_SHINE(name, type, scalar)                                                      \
    static void name(const void *self, sheaf_emission *batch) {                              \
        const type local = *(const type *)self;                                              \
        SHEAF_LANES(i, batch->count) {                                                       \
            sheaf_vec3 direction = vec3_at(&batch->direction, i);                            \
            sheaf_emitted_put(batch, i, scalar(&local, sheaf_site_at(batch, i), direction)); \
        }                                                                                    \
    }

#endif
