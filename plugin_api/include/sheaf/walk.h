/* A wavefront of random walks, which the host advances for any strategy:
 *
 *     while (walk.ray.count) {
 *         host->trace(job, &walk);   each ray's stretch is known, up to the surface that ends it
 *         ...                        estimate what happens on the stretch and at that surface
 *         host->land(job, &walk);    each lane picks its next vertex, in the fog or on the surface
 *         host->turn(job, &walk);    and leaves it in a sampled direction
 *     }
 *
 * `land` and `turn` drop lanes that can no longer reach a path of the job, and move the others
 * together. A camera walk begins with sheaf_walk_from_eye. For a light walk, set `wanted`, `stream`, `index`
 * and `throughput` (about 1, or 0 for no path) and call `launch`. Keep data of your own by `lane`, which
 * stays with a path. */
#ifndef SHEAF_WALK_H
#define SHEAF_WALK_H

#include <sheaf/maths/random.h>
#include <sheaf/rays.h>
#include <sheaf/walker.h>

struct SHEAF_ALIGNED sheaf_walk {
    bool from_light, lured;
    /* A lane goes on only while one of these events is still to come on a path of the job. A walker that
     * connects to lights after `land` must want SHEAF_ANY_LIGHT, or its last vertices are dropped first. */
    uint32_t wanted;
    uint32_t step; /* rays traced so far by each lane */
    /* NULL at first. If a light walk is given the lots that it was dealt, by `lane`, `turn` steers it too. */
    sheaf_lots *lots;
    sheaf_rays ray;
    uint32_t lane[SHEAF_BATCH]; /* where the path started in the batch */
    uint32_t stream[SHEAF_BATCH], index[SHEAF_BATCH];
    uint32_t state[SHEAF_BATCH];   /* in job->own */
    uint32_t depth[SHEAF_BATCH];   /* scattering events so far */
    uint32_t event[SHEAF_BATCH];   /* the last one: at first the light or the eye */
    float extinction[SHEAF_BATCH]; /* at the last vertex in fog */
    sheaf_vec3s throughput;        /* at the ray's origin; after `land`, at the vertex */
    float density[SHEAF_BATCH]; /* of the ray's direction, per steradian; 0 from the eye or a specular lobe */
    float travelled[SHEAF_BATCH]; /* from the last event to the ray's origin, through interfaces */
    /* If `lured`, set this before `land`. `turn` then sends some rays in fog close past it, at a lower
     * weight: the rare ray that passes a light, or the eye, would otherwise be a firefly or a streak. */
    sheaf_vec3s lure;
    sheaf_vertices vertex;     /* after `trace`, the surface; after `land`, the vertex picked */
    sheaf_flight flight;       /* after `trace`: the medium's `collide` on the stretch */
    float choice[SHEAF_BATCH]; /* after `trace`: the uniform number with which `land` picks fog or surface */
    sheaf_end first; /* by `lane`, in a mixed job: the end where the walk began, once it has turned */
};

/* A connection from a vertex, for `bend`. */
struct SHEAF_ALIGNED sheaf_link {
    sheaf_rays ray; /* in: direction and length. Out: the rest, clear of the surface, ready for `attenuate` */
    sheaf_vec3s value;                                /* multiplied by f |cos|, or by the phase function */
    float density[SHEAF_BATCH], reverse[SHEAF_BATCH]; /* out, as in sheaf_scatter */
};

/* Pairs of random numbers that a strategy may draw at each step of a walk. */
#define SHEAF_WALK_DRAWS 13U

/* Draw number `draw`, below SHEAF_WALK_DRAWS, for lane i at this step. */
SHEAF_INLINE sheaf_pair sheaf_walk_random(const sheaf_walk *walk, size_t i, uint32_t draw) {
    return sheaf_random(walk->stream[i], walk->index[i], 16 * (walk->step + 1) + draw);
}

/* The same for all lanes at once, which is quicker. */
SHEAF_INLINE void sheaf_walk_random_rows(const sheaf_walk *walk, uint32_t draw, float *x, float *y) {
    sheaf_random_rows(walk->ray.count, walk->stream, walk->index, 16 * (walk->step + 1) + draw, x, y);
}

SHEAF_INLINE void sheaf_walk_from_eye(sheaf_walk *walk, const sheaf_samples *samples, uint32_t wanted) {
    walk->from_light = walk->lured = false;
    walk->wanted = wanted;
    walk->lots = NULL;
    walk->step = 0;
    walk->ray = samples->rays;
    SHEAF_LANES(i, samples->rays.count) {
        walk->lane[i] = (uint32_t)i;
        walk->stream[i] = samples->stream[i];
        walk->index[i] = samples->index[i];
        walk->state[i] = SHEAF_START;
        walk->depth[i] = 0;
        walk->event[i] = SHEAF_EYE;
        walk->extinction[i] = 0;
        vec3_put(&walk->throughput, i, vec3_all(1));
        walk->density[i] = 0;
        walk->travelled[i] = 0;
    }
}

/* The event of scattering at a distance along a lane's ray, as a vertex to go on from or in a camera walk. */
SHEAF_INLINE uint32_t sheaf_fog_event(const sheaf_scene *scene, const sheaf_walk *walk, size_t i,
                                      float distance) {
    bool near = walk->event[i] == SHEAF_EYE && walk->travelled[i] + distance < scene->near_distance;
    return near ? SHEAF_NEAR_FOG : SHEAF_FOG;
}

/* The part of a camera walk's stretch on which fog belongs to the job, given the scene's near_distance and
 * whether near fog and other fog do. It is empty if y <= x. */
SHEAF_INLINE sheaf_pair sheaf_owned_stretch(float near_distance, const sheaf_walk *walk, size_t i, bool near,
                                            bool other) {
    float length = walk->vertex.distance[i];
    float border = sheaf_clamp(near_distance - walk->travelled[i], 0, length);
    border = walk->depth[i] ? 0 : border;
    sheaf_pair stretch = {near ? 0 : border, other ? length : border};
    return stretch;
}

#endif
