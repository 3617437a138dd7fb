/* What the host lends to a strategy while it runs: rays, the scene's plugins, walks and the film. */
#ifndef SHEAF_HOST_H
#define SHEAF_HOST_H

#include <sheaf/light.h>
#include <sheaf/medium.h>
#include <sheaf/memory.h>
#include <sheaf/paths.h>

typedef struct sheaf_host sheaf_host;
typedef struct sheaf_walk sheaf_walk;           /* walk.h */
typedef struct sheaf_link sheaf_link;           /* walk.h */
typedef struct sheaf_ends sheaf_ends;           /* walker.h */
typedef struct sheaf_nearby sheaf_nearby;       /* walker.h */
typedef struct sheaf_crossings sheaf_crossings; /* member.h */

/* What a walker's light paths piled up in this pass. */
typedef struct sheaf_pile {
    const void *records; /* one after another, in the same order for any number of threads */
    size_t size;         /* of them all */
    uint32_t paths;
    void *index; /* the walker's own: `index_size` bytes, aligned as a batch is, that `arrange` fills */
} sheaf_pile;

/* One thread's piece of a pass. It is valid during the call that receives it, on that thread. */
typedef struct sheaf_job {
    uint32_t size;
    const sheaf_host *host;
    const sheaf_scene *scene;
    const sheaf_ownership *own;
    uint32_t pass;
    uint32_t stream; /* for sheaf_random: differs by seed and by share, but not by pass */
    float radius;    /* of every kernel in this pass */
    bool mixed;      /* with other walkers, so every contribution must go through `weigh` */
    bool splits;     /* the image's layers need the diffuse part of its light: see `book_diffuse` */
    /* Nanoseconds of work, counted and never timed. The host counts its own services; a strategy adds
     * an estimate for any heavy loop of its own. It shares out a pass, and counts against the work budget. */
    double work;
    float care; /* for `attenuate` and `transmit`, as in sheaf_flight. A strategy may change it. */
    const sheaf_memory *memory; /* for the `gather` of a walker with a keeper; else NULL */
    bool learns;                /* from this job's notes; else it need write none */
    const sheaf_pile *pile;     /* during the `gather` of a walker with `arrange` */
} sheaf_job;

typedef struct SHEAF_ALIGNED sheaf_rays {
    uint32_t count;
    sheaf_moments moment;
    sheaf_vec3s origin, direction; /* the direction is a unit vector */
    float length[SHEAF_BATCH];     /* a ray of length 0 costs nothing and hits nothing */
    int32_t medium[SHEAF_BATCH];   /* at the origin */
} sheaf_rays;

typedef struct SHEAF_ALIGNED sheaf_coordinates {
    float u[SHEAF_BATCH], v[SHEAF_BATCH];
} sheaf_coordinates;

/* Points on surfaces or in fog. */
typedef struct SHEAF_ALIGNED sheaf_vertices {
    sheaf_vec3s position;
    sheaf_vec3s normal, shading; /* geometric and shading normals, on the outside; zero in fog */
    float distance[SHEAF_BATCH]; /* along the ray that found it; the ray's length on a miss */
    float offset[SHEAF_BATCH];   /* how far along the normal a ray must start to be clear of the surface */
    int32_t shape[SHEAF_BATCH];  /* SHEAF_NONE in fog and on a miss */
    /* A material's index, or material_count plus a medium's index; SHEAF_NONE on a miss. */
    int32_t scatterer[SHEAF_BATCH];
    uint32_t lobes[SHEAF_BATCH];                       /* all that the scatterer has */
    int32_t inside[SHEAF_BATCH], outside[SHEAF_BATCH]; /* the medium on each side */
    /* As in sheaf_scatter, and only on a shape that is `charted`. */
    sheaf_coordinates uv;
    sheaf_vec3s tangent, smooth;
    float thickness[SHEAF_BATCH], sway[SHEAF_BATCH];
} sheaf_vertices;

/* Tells lane k of a texture's places where vertex i lies. */
SHEAF_INLINE void sheaf_place_copy(sheaf_uvs *places, size_t k, const sheaf_vertices *at, size_t i) {
    places->u[k] = at->uv.u[i];
    places->v[k] = at->uv.v[i];
    vec3_put(&places->position, k, vec3_at(&at->position, i));
    vec3_put(&places->normal, k, vec3_at(&at->normal, i));
}

/* Tells lane k of a batch where on its surface vertex i lies. */
SHEAF_INLINE void sheaf_chart_copy(sheaf_scatter *batch, size_t k, const sheaf_vertices *at, size_t i) {
    sheaf_place_copy(&batch->uv, k, at, i);
    vec3_put(&batch->tangent, k, vec3_at(&at->tangent, i));
    batch->thickness[k] = at->thickness[i];
    vec3_put(&batch->smooth, k, vec3_at(&at->smooth, i));
    batch->sway[k] = at->sway[i];
    vec3_put(&batch->plane, k, vec3_at(&at->normal, i));
}

/* Points that are to be lit. */
typedef struct SHEAF_ALIGNED sheaf_receivers {
    uint32_t count;
    float global_share; /* of the picks, from 0 to 1, that ignore the receiver and go as `pick` does */
    sheaf_vec3s position;
    sheaf_vec3s normal; /* on the side from which light matters most; zero if all sides do */
} sheaf_receivers;

/* Light that a light walker adds to the film: at a position in pixels, before the filter. */
typedef struct SHEAF_ALIGNED sheaf_deposits {
    uint32_t count;
    float x[SHEAF_BATCH], y[SHEAF_BATCH];
    sheaf_vec3s value; /* for one light path; the host divides by their number */
} sheaf_deposits;

/* Where light paths start: see `deal`. */
typedef struct SHEAF_ALIGNED sheaf_lots {
    double place[SHEAF_BATCH]; /* from 0 to 1 */
    float weight[SHEAF_BATCH]; /* one over its density. A steered walk multiplies it. */
    uint64_t tag[SHEAF_BATCH]; /* for `credit`: what has been chosen so far. A steered walk adds to it. */
} sheaf_lots;

#define SHEAF_ANY_STATE 0xffffU

/* Every call takes the job that the strategy was given. Where a call takes a row of indices, each
 * lane goes to the plugin that it names; a lane with SHEAF_NONE gets zeros, or vacuum for a medium. */
struct sheaf_host {
    uint32_t size;
    const void *(*extension)(const char *id); /* NULL if unknown */

    /* The nearest surface on each ray, be it only an interface between media. A ray that goes through a
     * shape with a `coverage`, by chance, finds an interface there: SHEAF_LOBE_PASS, and no scatterer. */
    void (*intersect)(sheaf_job *job, const sheaf_rays *rays, sheaf_vertices *hits);
    /* Multiplies `value` by the transmittance of each ray, through interfaces and uncovered shares; the rest
     * blocks it. Lanes whose value is zero cost nothing. `rays` is used up, but for `medium`, which becomes
     * that at the far end. */
    void (*attenuate)(sheaf_job *job, sheaf_rays *rays, sheaf_vec3s *value);

    /* Turns uniform numbers into lights. `place` and `shine` include that choice in position_density. */
    void (*pick)(sheaf_job *job, uint32_t count, const float *u, int32_t *light);
    void (*place)(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
    void (*emit)(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
    void (*shine)(sheaf_job *job, const int32_t *light, sheaf_emission *batch); /* the light's evaluate */
    void (*transmit)(sheaf_job *job, const int32_t *medium, sheaf_flight *batch);

    /* The `sample` of a material or a medium, numbered as in sheaf_vertices. */
    void (*scatter)(sheaf_job *job, const int32_t *scatterer, sheaf_scatter *batch);

    /* A walk is a loop of trace, land and turn until no lane is left: see walk.h. */
    void (*launch)(sheaf_job *job, sheaf_walk *walk, const int32_t *light, const sheaf_emission *from);
    void (*trace)(sheaf_job *job, sheaf_walk *walk);
    void (*land)(sheaf_job *job, sheaf_walk *walk);
    void (*turn)(sheaf_job *job, sheaf_walk *walk);
    /* Scatters each lane of the walk at `at` into the link's direction, and prepares the link's ray. */
    void (*bend)(sheaf_job *job, const sheaf_walk *walk, const sheaf_vertices *at, sheaf_link *link);

    /* Multiplies `value` by the job's weight in its mixture of walkers. */
    void (*weigh)(sheaf_job *job, const sheaf_ends *ends, sheaf_vec3s *value);
    /* From a light walker's `shoot`. Lanes whose value is zero are skipped. */
    void (*deposit)(sheaf_job *job, const sheaf_deposits *deposits);
    /* From `shoot`: returns `size` bytes to fill at once. They reach `draw` for every tile that the
     * filter spreads the line from (x0, y0) to (x1, y1) into. */
    void *(*keep)(sheaf_job *job, size_t size, float x0, float y0, float x1, float y1);
    /* From a member's `cross`: queues crossings. */
    void (*cross)(sheaf_job *job, const sheaf_crossings *crossings);

    /* From a walker's `prepare`: lane i of a light walk would scatter at `position` with `event`. Returns
     * `size` bytes to fill at once, aligned to 8; or NULL if no path of the job goes on from there to the eye
     * by specular events alone. */
    void *(*store)(sheaf_job *job, const sheaf_walk *walk, size_t i, uint32_t event, sheaf_vec3 position,
                   size_t size);
    /* From that walker's `gather`, for lane i of a camera walk whose events so far are specular: the records
     * within job->radius of `point` with which it makes a path of the job, within the depth limits. Of a
     * crowd, the uniform numbers `u` pick a few, with weights to match. */
    void (*recall)(sheaf_job *job, const sheaf_walk *walk, size_t i, sheaf_vec3 point, sheaf_pair u,
                   sheaf_nearby *nearby);

    /* Corrects the medium of rays that start on the camera with the eye's: a lens or an orthographic film may
     * reach into others. Those of sheaf_samples are right already. */
    void (*locate)(sheaf_job *job, sheaf_rays *rays);

    /* Only for a `gather` that calls materials itself, once it has added light to a sample: how much of that
     * the diffuse lobe of the vertex next to the eye sent. Other light is split as its lane last scattered
     * there, through `bend` or `turn`, and a deposit as its lane did in the last `bend`. Ignored unless
     * job->splits. */
    void (*book_diffuse)(sheaf_job *job, uint32_t lane, sheaf_vec3 diffuse);

    /* Whether the job's results will be thrown away, so that it should return at once. `land` ends its walks
     * then. A loop that may run for milliseconds without `land` asks here. */
    bool (*halted)(sheaf_job *job);

    /* Picks lights by what each would bring to the receiver, with two uniform numbers for each lane. Every
     * light has a chance above 0. Lanes whose `light` comes in as SHEAF_NONE are skipped. */
    void (*pick_for)(sheaf_job *job, const sheaf_receivers *receivers, const float *u, const float *v,
                     int32_t *light, float *chance);
    void (*chance_for)(sheaf_job *job, const sheaf_receivers *receivers, const int32_t *light, float *chance);
    /* Draws a position for the batch's `target`, and evaluates the light from there toward it. In this and in
     * `shine_at`, position_density is that of this draw, without the choice of the light. */
    void (*approach)(sheaf_job *job, const int32_t *light, sheaf_emission *batch);
    void (*shine_at)(sheaf_job *job, const int32_t *light, sheaf_emission *batch);

    /* Returns `size` bytes to fill at once, for the keeper's `learn`; NULL unless job->learns. They follow
     * the job's last note without a gap, and the first is aligned as by malloc. */
    void *(*note)(sheaf_job *job, size_t size);

    /* For a strategy that tracks through a medium itself (tracking.h): counts the work and the overflows. */
    void (*book_flight)(sheaf_job *job, int32_t medium, const sheaf_flight *flight);

    /* From `shoot` or `prepare`, with their `first` and `count`. A pass's places are stratified, and rise
     * from lane to lane. They crowd where earlier epochs earned credit, so neighbouring places should make
     * similar paths. */
    void (*deal)(sheaf_job *job, uint32_t first, uint32_t count, sheaf_lots *lots);
    /* From `shoot`, `draw` or `gather`: the square of the luminance that a path with the tag added near a
     * pixel, summed over the pixels that it reached. `gather` need not know the pixel. It may be rough, since
     * it only steers. */
    void (*credit)(sheaf_job *job, uint64_t tag, sheaf_pair pixel, float square);
    /* From the `prepare` of a walker with `arrange`: returns `size` bytes to fill at once, a multiple of 4.
     */
    void *(*pile)(sheaf_job *job, size_t size);
    /* For a walker with `prepare`: whether a light walk in one state, after the event at which they meet, and
     * a camera walk whose events so far are specular make a path of the job. That may be in SHEAF_ANY_STATE.
     */
    bool (*joins)(sheaf_job *job, uint32_t camera_state, uint32_t light_state);
    /* The other walkers' densities in the job's mixture, for each of its own samples. Returns false, and
     * nothing else, if one of them starts at the lights, so that it depends on the eye's end by more than
     * `span`. */
    bool (*rivals)(sheaf_job *job, const sheaf_ends *ends, float *density);
};

#endif
