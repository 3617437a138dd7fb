/* What the files of `path` share. */
#ifndef PATH_PATH_H
#define PATH_PATH_H

#include <sheaf/maths/box.h>
#include <sheaf/walk.h>

#include "distance.h"

enum { DRAW_LIGHT, DRAW_PLACE, DRAW_GLOW, DRAW_FOG, DRAW_LURE /* and the next */ };

enum { FEW_LIGHTS = 4 }; /* each gets a connection in direct light */

typedef struct {
    sheaf_slabs slabs;
    int32_t light;
    float density; /* of a connection's point, with the choice of the light */
} Glow;

typedef struct {
    uint32_t event;
    float probability;
    float clearance; /* of its shape; 0 if it has none */
    float chord; /* a box's mean chord, else 0. A ray is weighed as if it drew one point from that length. */
    const sheaf_point *cone; /* that holds all its light, or NULL */
} Lamp;

typedef struct {
    const char *estimator;
    float global_share;

    float trust; /* in connections, over that in rays that hit a light: 0, 1 or infinite */
    uint32_t glow_count;
    Glow glows[SHEAF_MOST_BOXES];
    Lamp *lamps; /* by light */
    uint32_t distant_count;
    int32_t *distant;      /* the lights at infinity */
    bool any_parallel;     /* among them */
    bool *translucent;     /* by material: a rough lobe leads through the surface */
    const sheaf_lit **lit; /* by medium, each NULL unless it has that trait */
    bool *uneven;          /* by 1 + medium; NULL if none is */
} Path;

typedef struct {
    const Path *path;
    sheaf_job *job;
    sheaf_samples *samples;
    float weight; /* of the light that it adds to them */
    sheaf_walk walk;
    /* This step's point on a light for each lane, or the point that its ray hit. */
    sheaf_emission lamp;
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    /* By `lane`: the last rough surface, and whether it had a connection to each light. */
    sheaf_receivers last;
    bool each[SHEAF_BATCH];
} Tracer;

/* The weight of a connection against a ray that hits the light, by their densities per steradian. */
SHEAF_INLINE float connection_weight(float trust, float connection, float ray) {
    float ratio = ray / (trust * connection);
    return (connection == INFINITY) | (ray == 0) ? 1 : 1 / (1 + ratio * ratio);
}

/* What is left for that ray. It is alone if its density is 0, as from the eye or a specular lobe. */
SHEAF_INLINE float ray_weight(float trust, float connection, float ray) {
    float ratio = trust * connection / ray;
    return (connection == 0) | (ray == 0) ? 1 : 1 / (1 + ratio * ratio);
}

/* How much likelier a connection is to come from a point of fog, at a distance from the light, than a walk is
 * to stop there. */
SHEAF_INLINE float eagerness(bool in_fog, float distance, float extinction) {
    return in_fog ? sheaf_clamp(1 / (SHEAF_PI_F * distance * extinction), 1, 1e12F) : 1;
}

/* Whether the job counts lane i's path, if it ends now on a light with this event. */
static inline bool ends_path(const sheaf_job *job, const sheaf_walk *walk, size_t i, uint32_t event) {
    return sheaf_owns(job->own, walk->state[i], event) && sheaf_counts_depth(job->scene, walk->depth[i]);
}

/* path.c */
bool path_init(void *self, const sheaf_setup *setup);
void path_destroy(void *self);
void begin_tracer(Tracer *tracer, const Path *path, sheaf_job *job, sheaf_samples *samples);
void trace_and_count(Tracer *tracer); /* all of a step before `land` */
void add_radiance(const Tracer *tracer, const sheaf_vec3s *value);

/* grid.c */
extern const sheaf_plugin grid_plugin;

/* rate.c */
typedef enum { SMALL_LIGHTS, BROAD_LIGHTS, EVEN_SKIES } Breadth;
Breadth breadth_of_lights(const sheaf_scene *scene);
bool has_only_tiny_lamps(const sheaf_scene *scene);
bool is_studio(const sheaf_scene *scene);
bool has_lights(const sheaf_scene *scene, uint32_t events);

/* glints.c */
extern const sheaf_plugin glints_plugin;

/* mixture.c */
/* Completes the ends of paths, given the light's end and the eye's end of those that have not turned yet. */
void weigh_in_mixture(const Tracer *tracer, sheaf_ends *ends, sheaf_vec3s *value);
void mixture_density(const void *self, sheaf_job *job, const sheaf_ends *ends, float *result);

/* hits.c */
/* Names the lamp that ends each lane's path, where that is the job's. If there is any, it also fills in their
 * points, and the secants that turn their values into radiance. */
bool find_hit_lamps(const sheaf_job *job, const sheaf_walk *walk, int32_t *light, sheaf_emission *lamp,
                    float *secant);
void count_hits(Tracer *tracer);
void count_glow(Tracer *tracer, const Glow *glow);
void count_sky(Tracer *tracer, int32_t light);
void count_backdrops(Tracer *tracer);
void count_lit(Tracer *tracer, int32_t medium);

/* uneven.c */
typedef struct {
    bool uneven, far;    /* the fog, and the light */
    float start, length; /* of the lit stretch */
    Spread spread;
} Approach;
bool find_uneven(Path *path, const sheaf_scene *scene);
/* `value` is what the end of each `drawn` flight sends to the eye. Both may change. */
void prefer_collisions(const Tracer *tracer, const Approach *approaches, sheaf_flight *drawn,
                       sheaf_vec3s *value);

/* fog.c */
void connect_fog(Tracer *tracer);

/* surfaces.c */
void connect_surfaces(Tracer *tracer);

#endif
