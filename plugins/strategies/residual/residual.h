/* What the files of `residual` share. */
#ifndef RESIDUAL_RESIDUAL_H
#define RESIDUAL_RESIDUAL_H

#include <sheaf/maths/residual.h>
#include <sheaf/walk.h>

#include "store.h"

enum { MOST_EMITTERS = 16384, MOST_DRAWS = 8 };

#define OWN_LIGHTS \
    (SHEAF_BIT(SHEAF_POINT_LIGHT) | SHEAF_BIT(SHEAF_FOCUSED_LIGHT) | SHEAF_BIT(SHEAF_AREA_LIGHT))

/* The next SHEAF_BATCH emitters by id, as the control sees them: points whose intensity, at the cosine c from
 * their axis, is colour * (even + slope * max(c - edge, 0)). */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s centre, axis, colour;
    float even[SHEAF_BATCH], slope[SHEAF_BATCH], edge[SHEAF_BATCH];
    float back[SHEAF_BATCH];     /* 1 if it shines the same against its axis */
    float spread[SHEAF_BATCH];   /* the mean squared distance of its points from the centre */
    float misfit[SHEAF_BATCH];   /* the mean squared relative error of that intensity */
    uint32_t event[SHEAF_BATCH]; /* by SHEAF_BIT; 0 if it is dark in this frame */
    int32_t light[SHEAF_BATCH];
} Bank;

SHEAF_INLINE float lobe_at(const Bank *bank, size_t i, float cosine) {
    return bank->even[i] +
           bank->slope[i] * sheaf_max(sheaf_max(cosine, -cosine * bank->back[i]) - bank->edge[i], 0);
}

/* A shape, with a frame that moves and turns with it. Its receivers are cubes in that frame. */
typedef struct {
    const sheaf_shape *shape;
    sheaf_vec3 origin;
    sheaf_mat3 axes;
} Body;

typedef struct {
    int32_t draws;
    float receiver_size, budget;

    bool preview;
    const sheaf_scene *scene;
    Bank *banks;
    uint32_t body_count;
    Body *bodies;
    uint32_t *body_of; /* by shape */
    bool *translucent; /* by material */
} Residual;

/* The points of one batch that share a receiver, as their means. */
typedef struct {
    sheaf_vec3 position, normal;
    sheaf_vec3 mirrored; /* the direction of the glossy lobe */
    float matte;         /* the share of the material's value there that the control explains */
    float sharpness;     /* of that lobe */
    float translucent;
    float size;      /* of the receiver */
    uint32_t lights; /* the events that the job owns here */
} Patch;

typedef struct SHEAF_ALIGNED {
    sheaf_vec3s flow;
    /* At the light's point for the uniform numbers u: visible + slope . (u - 1/2), whose mean is `visible`.
     */
    float visible[SHEAF_BATCH], slope[2][SHEAF_BATCH];
    float doubt[SHEAF_BATCH]; /* its expected squared error */
} Terms;

/* A patch's frozen control and proposal. For a point with the normal n, an emitter's term is its colour times
 * n . flow times its visibility, and the sum of all terms is `sum` times n. */
typedef struct {
    Terms terms[MOST_EMITTERS / SHEAF_BATCH];
    SHEAF_ALIGNED float weight[MOST_EMITTERS];
    int32_t dealt[MOST_EMITTERS];
    sheaf_proposal proposal;
    sheaf_mat3 sum;
    bool near_lamp; /* one looks so large that a ray from the material should look for it too */
} Control;

typedef struct {
    const Residual *residual;
    sheaf_job *job;
    sheaf_samples *samples;
    sheaf_walk walk;
    bool seeks[SHEAF_BATCH]; /* by `lane`: its ray from the surface counts the lamp that it hits */
} Tracer;

/* The density, over that of its own position, that the weights give to a draw of a light. */
SHEAF_INLINE float nominal_rate(const Residual *residual, int32_t light) {
    return light == SHEAF_NONE ? 0 : (float)residual->draws * residual->scene->lights[light].probability;
}

SHEAF_INLINE float power_heuristic(float own, float other) {
    return 1 / (1 + (other / own) * (other / own));
}

SHEAF_INLINE void add_radiance(const Tracer *tracer, size_t i, sheaf_vec3 value) {
    sheaf_vec3s *radiance = &tracer->samples->radiance;
    vec3_put(radiance, tracer->walk.lane[i], vec3_add(vec3_at(radiance, tracer->walk.lane[i]), value));
}

/* emitters.c, bodies.c. Both return false without memory. */
bool study_emitters(Residual *residual);
bool study_bodies(Residual *residual);
uint64_t name_space(const void *self);
/* `normal` is on the side that is seen. */
Key receiver_at(const Residual *residual, int32_t shape, sheaf_vec3 position, sheaf_vec3 normal);
sheaf_vec3 receiver_centre(const Residual *residual, Key key);

/* control.c. `receiver` is NULL if nothing is remembered. */
void freeze(const Residual *residual, const Patch *patch, const Receiver *receiver, Control *control);

/* connect.c */
void light_surfaces(Tracer *tracer);

/* moves.c: revokes the trust in what has moved, or may be shaded by that. Returns false without memory. */
bool follow_moves(const Residual *residual, Store *store);

#endif
