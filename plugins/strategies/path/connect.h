/* What connections from the fog along each ray, and from the surface that ends it, have in common. */
#ifndef PATH_CONNECT_H
#define PATH_CONNECT_H

#include "path.h"

/* Each lane's light, by its kind. The rest is in tracer->lamp. */
typedef struct SHEAF_ALIGNED {
    int32_t near[SHEAF_BATCH], afar[SHEAF_BATCH];
    float chance[SHEAF_BATCH];  /* of the choice, */
    float nominal[SHEAF_BATCH]; /* and what the weights take it to be */
    float clearance[SHEAF_BATCH], chord[SHEAF_BATCH];
    bool any_near, any_afar;
} Choice;

/* The lights that may end lane i's path right after a vertex with this event. */
static inline uint32_t lights_after(const Tracer *tracer, size_t i, uint32_t event) {
    const sheaf_job *job = tracer->job;
    return job->own->ahead[sheaf_after(job->own, tracer->walk.state[i], event)] & SHEAF_ANY_LIGHT &
           -(uint32_t)sheaf_counts_depth(job->scene, tracer->walk.depth[i] + 1);
}

/* choice.c */
bool connects_each(const Tracer *tracer);
/* `owned` has the lights that each lane may connect to. Without receivers, it connects to each. */
void connect_lights(Tracer *tracer, const uint32_t *owned, const sheaf_receivers *receivers,
                    void (*light)(Tracer *tracer, Choice *choice));

/* connect.c. The near lamps are evaluated. `link->value` comes in as what each vertex sends to the eye,
 * before its lobe. */
void connect_to_lamps(Tracer *tracer, const Choice *choice, const sheaf_vertices *at, sheaf_link *link);

#endif
