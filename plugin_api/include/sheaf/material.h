/* Materials, and the scattering batch that they share with the phase functions of media. */
#ifndef SHEAF_MATERIAL_H
#define SHEAF_MATERIAL_H

#include <sheaf/maths/random.h>
#include <sheaf/plugin.h>
#include <sheaf/texture.h>

enum sheaf_lobe {
    SHEAF_LOBE_ROUGH = 1,    /* has a density: diffuse, glossy, or a phase function */
    SHEAF_LOBE_SPECULAR = 2, /* a single direction, which `evaluate` never finds */
    SHEAF_LOBE_PASS = 4,     /* no event: the surface only bounds a medium. Excludes the others. */
};

/* All directions are unit vectors in render space that point away from the vertex. */
typedef struct SHEAF_ALIGNED sheaf_scatter {
    uint32_t count;
    uint32_t from_light; /* 0: radiance, so a refraction scales by 1 / eta^2. 1: power, which it does not. */
    /* The rows up to `plane` are filled only on a shape that is `charted` (scene.h). */
    sheaf_uvs uv;
    sheaf_vec3s tangent;          /* at right angles to `normal`, the way that u grows */
    float thickness[SHEAF_BATCH]; /* for SHEAF_TRAIT_THICKNESS; SHEAF_FAR if it is out of reach */
    sheaf_vec3s smooth;           /* the shading normal, before any normal map */
    float sway[SHEAF_BATCH];      /* the sine by which the facets nearby lean from that, at most */
    sheaf_vec3s plane;            /* the geometric normal, on the outside */
    sheaf_moments moment;
    sheaf_vec3s position;    /* of the vertex */
    sheaf_vec3s normal;      /* the shading normal, on the outside; unused in a medium */
    sheaf_vec3s back;        /* to where the walk came from */
    float u[3][SHEAF_BATCH]; /* sample: uniform in [0, 1). u[0], u[1] are a stratified pair. */
    sheaf_vec3s onward;      /* evaluate: in; sample: out */
    /* Out. `value` is f |cos(onward)|, or the phase function; `sample` divides it by `density`. */
    sheaf_vec3s value;
    float density[SHEAF_BATCH]; /* of sampling `onward` given `back`, per steradian; 0 if specular */
    float reverse[SHEAF_BATCH]; /* of sampling `back` given `onward`, likewise */
    uint32_t lobe[SHEAF_BATCH]; /* sample: the lobe taken, or 0 with a zero value if the path ends */
} sheaf_scatter;

typedef void sheaf_scatter_call(const void *self, sheaf_scatter *batch);

typedef struct sheaf_material {
    uint32_t size;
    uint32_t (*lobes)(const void *self); /* every lobe that `sample` may take; 0 for pure black */
    sheaf_scatter_call *evaluate;
    sheaf_scatter_call *sample;
    /* Like `evaluate`, but gives only the diffuse part of `value`; the densities may be anything. It sorts
     * light into an image's layers. NULL if no part is diffuse. */
    sheaf_scatter_call *diffuse;
} sheaf_material;

/* Fills a batch with what a material or a medium does to light that comes straight down the z axis. */
static inline __attribute__((unused)) void
sheaf_sample_head_on(const sheaf_object *object, sheaf_scatter_call *sample, sheaf_scatter *batch) {
    memset(batch, 0, sizeof *batch);
    batch->count = SHEAF_BATCH;
    SHEAF_LANES(i, SHEAF_BATCH) {
        sheaf_pair u = sheaf_random(0, (uint32_t)i, 0), more = sheaf_random(0, (uint32_t)i, 1);
        batch->normal.z[i] = batch->plane.z[i] = batch->back.z[i] = batch->tangent.x[i] = 1;
        batch->u[0][i] = u.x;
        batch->u[1][i] = batch->uv.u[i] = u.y;
        batch->u[2][i] = more.x;
        batch->uv.v[i] = more.y;
    }
    sample(object->self, batch);
}

/* Whether light that comes straight in leaves in a lobe much tighter than a diffuse one. */
SHEAF_INLINE bool sheaf_is_peaked(const sheaf_object *object, sheaf_scatter_call *sample) {
    sheaf_scatter batch;
    sheaf_sample_head_on(object, sample, &batch);
    float mean = 0;
    for (size_t i = 0; i < SHEAF_BATCH; i++)
        mean += batch.density[i] / SHEAF_BATCH;
    return mean > 0.5F;
}

/* Whether a rough lobe lets light through. */
SHEAF_INLINE bool sheaf_is_translucent(const sheaf_object *material) {
    sheaf_scatter batch;
    sheaf_sample_head_on(material, ((const sheaf_material *)material->plugin->table)->sample, &batch);
    bool through = false;
    for (size_t i = 0; i < batch.count; i++)
        through |= batch.lobe[i] == SHEAF_LOBE_ROUGH && batch.onward.z[i] < 0;
    return through;
}

/* The scalar form: write one function for one lane, and SHEAF_EVALUATE or SHEAF_SAMPLE defines the
 * batch call. Mark the function SHEAF_INLINE and choose with ?: so that the loop vectorises. */
typedef struct sheaf_vertex {
    sheaf_vec3 normal, back;
    bool from_light;
    float wavelength, time;
} sheaf_vertex;

typedef struct sheaf_scattered {
    sheaf_vec3 onward, value;
    float density, reverse;
    uint32_t lobe;
} sheaf_scattered;

SHEAF_INLINE sheaf_vertex sheaf_vertex_at(const sheaf_scatter *batch, size_t i, bool from_light) {
    sheaf_vertex vertex = {vec3_at(&batch->normal, i), vec3_at(&batch->back, i), from_light,
                           batch->moment.wavelength[i], batch->moment.time[i]};
    return vertex;
}

SHEAF_INLINE void sheaf_scattered_put(sheaf_scatter *batch, size_t i, sheaf_scattered out) {
    vec3_put(&batch->value, i, out.value);
    batch->density[i] = out.density;
    batch->reverse[i] = out.reverse;
}

/* The normal on the side that the walk came from. */
SHEAF_INLINE sheaf_vec3 sheaf_facing(sheaf_vertex vertex) {
    return vec3_scale(vertex.normal, vec3_dot(vertex.normal, vertex.back) < 0 ? -1.0F : 1.0F);
}

/* `out` if `keep`. Else the path ends, and all but the direction is zero even if it was not finite. */
SHEAF_INLINE sheaf_scattered sheaf_scattered_if(bool keep, sheaf_scattered out) {
    sheaf_scattered kept = {out.onward, vec3_if(keep, out.value), keep ? out.density : 0,
                            keep ? out.reverse : 0, keep ? out.lobe : 0};
    return kept;
}

/* The `evaluate` of a material without a rough lobe. */
__attribute__((unused)) static inline void sheaf_evaluate_nothing(const void *self, sheaf_scatter *batch) {
    (void)self;
    const sheaf_scattered nothing = {{0, 0, 0}, {0, 0, 0}, 0, 0, 0};
    SHEAF_LANES(i, batch->count) {
        sheaf_scattered_put(batch, i, nothing);
    }
}

/* sheaf_scattered scalar(const type *self, sheaf_vertex vertex, sheaf_vec3 onward) */
#define SHEAF_EVALUATE(name, type, scalar)                                                     \
    static void name(const void *self, sheaf_scatter *batch) {                                 \
        const type local = *(const type *)self;                                                \
        const bool from_light = batch->from_light;                                             \
        SHEAF_LANES(i, batch->count) {                                                         \
            sheaf_vertex vertex = sheaf_vertex_at(batch, i, from_light);                       \
            sheaf_scattered_put(batch, i, scalar(&local, vertex, vec3_at(&batch->onward, i))); \
        }                                                                                      \
    }

/* sheaf_scattered scalar(const type *self, sheaf_vertex vertex, sheaf_vec3 u) */
#define SHEAF_SAMPLE(name, type, scalar)                                                    \
    static void name(const void *self, sheaf_scatter *batch) {                              \
        const type local = *(const type *)self;                                             \
        const bool from_light = batch->from_light;                                          \
        SHEAF_LANES(i, batch->count) {                                                      \
            sheaf_vec3 u = vec3_of(batch->u[0][i], batch->u[1][i], batch->u[2][i]);         \
            sheaf_scattered out = scalar(&local, sheaf_vertex_at(batch, i, from_light), u); \
            sheaf_scattered_put(batch, i, out);                                             \
            vec3_put(&batch->onward, i, out.onward);                                        \
            batch->lobe[i] = out.lobe;                                                      \
        }                                                                                   \
    }

#endif
