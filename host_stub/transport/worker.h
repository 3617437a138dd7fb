/* What the files of the transport module share. */
#ifndef TRANSPORT_WORKER_H
#define TRANSPORT_WORKER_H

#include <sheaf/maths/sampling.h>
#include <sheaf/member.h>
#include <sheaf/walk.h>

#include "transport/accelerator.h"
#include "transport/transport.h"

typedef struct Quad Quad;
typedef struct Queue Queue;
typedef struct LightTree LightTree;

/* A choice among `count` things. */
typedef struct {
    uint32_t count;
    float *chance, *cumulative;
} Choice;

/* SHEAF_NONE if there is nothing to choose from. */
static inline int32_t choose(const Choice *choice, float u) {
    return choice->count ? (int32_t)sheaf_search(choice->cumulative, choice->count, u) : SHEAF_NONE;
}

typedef struct {
    sheaf_vec3 colour; /* of a plain matte surface, else black */
    int32_t other;     /* any other scatterer, else SHEAF_NONE */
} Paint;

enum { LARGE_MESH = 4096 }; /* triangles, which no longer stay in the cache */

struct Stage {
    const sheaf_scene *scene;
    Accelerator *accelerator;
    uint32_t *lobes;    /* by scatterer: materials, then media */
    float *extinctions; /* by medium, if all are homogeneous; else NULL */
    Paint *paints;      /* for SHEAF_NONE, then by scatterer; NULL if none is plain and matte */
    bool has_large_meshes;
    Choice lights;
    LightTree *light_tree;
    Choice focused_lights, balls; /* for the caustics of balls */
    uint32_t beyond_lamps; /* the events that a ray may meet if it passes the bounds of all lamps; or all, if
                              lamps are many */
    bool straddles_media;  /* the camera may */
    int32_t *light_media;
    Quad *quads;
    sheaf_cone *lobes_of_lights; /* as in sheaf_segments; a lamp's axis varies */
    bool lets_through;           /* some surface may not stop a shadow ray */
    bool has_holes;              /* some hit may have no material */
    bool disperses, charted;
};

/* While job->splits; by lane of the samples or, from the light, of the deposits. */
typedef struct {
    sheaf_vec3s share;            /* diffuse, in the latest scattering next to the eye, */
    bool known[SHEAF_BATCH];      /* if there has been one */
    sheaf_vec3s booked, diffuse;  /* the samples' radiance so far, and that part of it */
    const sheaf_samples *samples; /* NULL from the light */
} Split;

struct Worker {
    sheaf_job job; /* first, so that a job is its worker */
    const Stage *stage;
    const Task *task;
    Shelf *shelf;       /* during `shoot` */
    Crate *crate;       /* during `prepare` */
    Queue *queue;       /* during a member's `cross` */
    GPtrArray *records; /* scratch for `draw` */
    GHashTable *faults;
    size_t fault_count;
    uint32_t flights; /* calls to uneven media in this job */
    Split split;
    Credits credits;
    float emphasis; /* of the camera rays in hand, over their rate */
    Leash *leash;
    bool leads;
    unsigned polls;
};

static inline Worker *worker_of(sheaf_job *job) {
    return (Worker *)job;
}

/* The host's own draws at each step of a walk. */
enum {
    DRAW_FLIGHT = SHEAF_WALK_DRAWS, /* the distance, and fog or surface */
    DRAW_DIRECTION,
    DRAW_LOBE, /* and the roulette */
};

/* transport.c */
sheaf_job *begin_job(Worker *worker, const Task *task);
void count_fault(sheaf_job *job, const sheaf_plugin *culprit);
void book_flight(sheaf_job *job, int32_t medium, const sheaf_flight *flight);

/* leash.c */
bool halted(sheaf_job *job);
double book_work(sheaf_job *job); /* against the budget; returns it */

/* hits/rays.c */
void meet_surfaces(sheaf_job *job, const sheaf_rays *rays, bool shaded,
                   sheaf_vertices *hits); /* as if without holes */
void intersect(sheaf_job *job, const sheaf_rays *rays, sheaf_vertices *hits);

/* hits/shadows.c */
void attenuate(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value);
void begin_flight(const sheaf_rays *rays, const float *length, sheaf_flight *flight);

/* hits/chart.c */
/* Unless the hits are to be `shaded`, it finds only what their coverage needs. */
void chart_hits(sheaf_job *job, uint32_t count, const uint32_t *triangle, bool shaded, sheaf_vertices *hits);
void find_coverage(const sheaf_scene *scene, uint32_t count, const sheaf_vertices *hits, float *covered);

/* walks/lambert.c. The last two leave the lanes of other scatterers as they are. */
typedef struct {
    sheaf_vec3s colour;
    int32_t other[SHEAF_BATCH];
    bool any_other;
} Paints;
Paint *find_paints(const sheaf_scene *scene);
void sort_paints(sheaf_job *job, const int32_t *scatterer, uint32_t count, Paints *paints);
void evaluate_paints(const Paints *paints, sheaf_scatter *batch);
void sample_paints(const Paints *paints, sheaf_scatter *batch);

/* walks/calls.c */
void pick(sheaf_job *job, uint32_t count, const float *u, int32_t *light);
void place(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
void emit(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
void shine(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
void approach_by_call(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
void shine_at(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
void transmit(sheaf_job *job, const int32_t *medium, sheaf_flight *batch);
void collide(sheaf_job *job, const int32_t *medium, sheaf_flight *batch);
void scatter_evaluate(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch);
/* Only `value` is a result. Nothing in a medium is diffuse. */
void scatter_diffuse(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch);
void scatter_sample(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch);

/* lights/quads.c */
Quad *quads_new(const sheaf_scene *scene); /* by light; NULL if there are few */
void approach(sheaf_job *job, const int32_t *light, sheaf_emission *batch);

/* walks/walk.c */
void launch(sheaf_job *job, sheaf_walk *walk, const int32_t *light, const sheaf_emission *from);
void trace(sheaf_job *job, sheaf_walk *walk);
void land(sheaf_job *job, sheaf_walk *walk);
void turn(sheaf_job *job, sheaf_walk *walk);

/* lights/focus.c. A share `uninformed` of a choice is uniform. */
Choice choice_of(const double *weights, uint32_t count, double uninformed);
void choice_free(Choice *choice);
void find_focus(sheaf_job *job, Choice *lights, Choice *balls);

sheaf_cone lobe_of(const sheaf_source *light);

/* lights/light_tree.c and light_choice.c */
LightTree *light_tree_new(const sheaf_scene *scene);
void light_tree_free(LightTree *tree);
void pick_for(sheaf_job *job, const sheaf_receivers *receivers, const float *u, const float *v,
              int32_t *light, float *chance);
void chance_for(sheaf_job *job, const sheaf_receivers *receivers, const int32_t *light, float *chance);

/* probe/outskirts.c */
sheaf_extent extent_of(sheaf_job *job);
float view_distance(sheaf_job *job); /* as in Probe */
float open_sky(sheaf_job *job);      /* roughly, the share of the sky that the surfaces in view see */
/* The medium at infinity: one that is clear, if any ray from the eye ends in such. */
int32_t outermost_medium(sheaf_job *job, bool *clear);

/* probe/probe.c */
Probe probe(const Stage *stage);

/* lights/surroundings.c */
int32_t medium_around(sheaf_job *job, int32_t light);
/* Gives the lanes of `rays` whose `length` is not 0 the medium that the eye would find at their origins. */
void find_media(sheaf_job *job, sheaf_rays *rays, int32_t *medium);
/* If the light is a flame, puts it out where its medium is not. */
void confine(sheaf_job *job, int32_t light, sheaf_emission *batch);

/* walks/scatter.c */
/* Fills in what a batch needs to know of the vertices, and of the rays that reach them. */
void face(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at, sheaf_scatter *scatter);
/* Draws each lane's next direction, and updates its throughput. */
void scatter_lanes(sheaf_job *job, sheaf_walk *walk, sheaf_scatter *scatter);
void bend(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at, sheaf_link *link);

/* jobs/eye.c */
void gather(Worker *worker, const Task *task, const sheaf_tile *strip, const float *rates, float *work);

/* jobs/locate.c */
bool may_straddle_media(const sheaf_scene *scene);
void locate(sheaf_job *job, sheaf_rays *rays);

/* jobs/guides.c: a row of `values` for each guide that is wanted. */
void find_guides(sheaf_job *job, const sheaf_samples *samples, uint32_t wanted, sheaf_vec3s *values);

/* walks/split.c. `scatter` holds the results of `sample` if they were `drawn`, else of `evaluate`. */
void diffuse_share(sheaf_job *job, const int32_t *scatterer, const sheaf_scatter *scatter, bool drawn,
                   sheaf_vec3s *share);
void split_begin(sheaf_job *job, const sheaf_samples *samples);
void split_at(sheaf_job *job, const sheaf_walk *walk, const int32_t *scatterer, const sheaf_scatter *scatter,
              bool drawn);
sheaf_vec3 split_light(sheaf_job *job, size_t lane, sheaf_vec3 light); /* returns its diffuse part */
void book_diffuse(sheaf_job *job, uint32_t lane, sheaf_vec3 diffuse);
const sheaf_vec3s *split_end(sheaf_job *job); /* returns that of the samples */

/* members/ */
void gather_members(sheaf_job *job, sheaf_samples *samples);
void cross(sheaf_job *job, const sheaf_crossings *crossings);

/* walks/lots.c */
void deal(sheaf_job *job, uint32_t first, uint32_t count, sheaf_lots *lots);
/* Warps the pair of numbers for each lane's direction, and gives the weight for that. */
void steer_turns(sheaf_job *job, const sheaf_walk *walk, sheaf_scatter *scatter, float *weight);
void credit(sheaf_job *job, uint64_t tag, sheaf_pair pixel, float square);

/* walks/weigh.c */
bool rivals(sheaf_job *job, const sheaf_ends *ends, float *density);
void weigh(sheaf_job *job, const sheaf_ends *ends, sheaf_vec3s *value);

/* jobs/map.c */
double prepare(Worker *worker, const Task *task, Crate *crate);
double arrange(Worker *worker, const Task *task);
void *pile(sheaf_job *job, size_t size);
bool joins(sheaf_job *job, uint32_t camera_state, uint32_t light_state);
void *store(sheaf_job *job, const sheaf_walk *walk, size_t i, uint32_t event, sheaf_vec3 position,
            size_t size);
void recall(sheaf_job *job, const sheaf_walk *walk, size_t i, sheaf_vec3 point, sheaf_pair u,
            sheaf_nearby *nearby);

/* jobs/shelf.c */
Shelf *shelf_new(const Stage *stage);
void shelf_free(Shelf *shelf);
size_t shelf_bytes(const Shelf *shelf);
void deposit(sheaf_job *job, const sheaf_deposits *deposits);
void *keep(sheaf_job *job, size_t size, float x0, float y0, float x1, float y1);
double shoot(Worker *worker, const Task *task, uint64_t first, uint32_t count, Shelf *shelf);
double draw(Worker *worker, const Task *task, const sheaf_tile *tile, Shelf *const *shelves, size_t count);

#endif
