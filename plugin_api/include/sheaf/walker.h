/* A walker builds whole paths: from the eye (`gather`), from the lights (`shoot` and `draw`), or from both
 * ends through a map (`prepare` and `gather`). It counts exactly the paths that job->own and the scene's
 * depth limits give it. */
#ifndef SHEAF_WALKER_H
#define SHEAF_WALKER_H

#include <sheaf/rays.h>
#include <sheaf/strategy.h>
#include <sheaf/tile.h>

/* Rays from the eye. The host has spread them over the pixels, the filter and the lens. */
typedef struct SHEAF_ALIGNED sheaf_samples {
    sheaf_rays rays;
    /* For sheaf_random, from dimension 1 on: the pixel's stream, and the sample's index in it. */
    uint32_t stream[SHEAF_BATCH], index[SHEAF_BATCH];
    sheaf_vec3s radiance; /* zero on entry; the walker adds its estimate */
} sheaf_samples;

/* How a path meets its light, or the eye. */
typedef struct SHEAF_ALIGNED sheaf_end {
    uint32_t event[SHEAF_BATCH]; /* at the nearest vertex; the other end's if there is none */
    sheaf_vec3s direction;       /* from the light or eye to that vertex */
    float distance[SHEAF_BATCH]; /* likewise */
    float density[SHEAF_BATCH];  /* per steradian, of that vertex scattering toward this end; 0 if specular */
    float extinction[SHEAF_BATCH]; /* there, if it is in fog */
    sheaf_vec3s onward;            /* from that vertex toward the other end */
    float span[SHEAF_BATCH]; /* at the eye only: sheaf_span of the next edge; 0 if that ends on the light */
} sheaf_end;

/* How hard an edge is to find by scattering, as an area, from the densities of its ends toward each other. It
 * is 0 if one of them is specular. */
SHEAF_INLINE float sheaf_span(float length, float forward, float backward) {
    return sheaf_ratio(length * length, forward * backward);
}

/* Walks sample nearly the same lobes in both directions, so the densities with which two walkers
 * find a path differ only at its ends. Those are all that a mixture needs. */
struct SHEAF_ALIGNED sheaf_ends {
    uint32_t count;
    sheaf_moments moment;
    int32_t light[SHEAF_BATCH];               /* SHEAF_NONE marks an unused lane */
    sheaf_vec3s light_position, light_normal; /* for a distant light: any point on its ray, and zero */
    sheaf_end at_light, at_eye;
};

SHEAF_INLINE void sheaf_end_copy(sheaf_end *to, size_t k, const sheaf_end *from, size_t i) {
    to->event[k] = from->event[i];
    vec3_put(&to->direction, k, vec3_at(&from->direction, i));
    to->distance[k] = from->distance[i];
    to->density[k] = from->density[i];
    to->extinction[k] = from->extinction[i];
    to->span[k] = from->span[i];
    vec3_put(&to->onward, k, vec3_at(&from->onward, i));
}

/* Evaluates the light of each path, for its densities. */
SHEAF_INLINE void sheaf_shine_at_ends(sheaf_job *job, const sheaf_ends *ends, sheaf_emission *lamp) {
    lamp->count = ends->count;
    SHEAF_LANES(i, ends->count) {
        sheaf_moment_copy(&lamp->moment, i, &ends->moment, i);
        vec3_put(&lamp->position, i, vec3_at(&ends->light_position, i));
        vec3_put(&lamp->normal, i, vec3_at(&ends->light_normal, i));
        vec3_put(&lamp->direction, i, vec3_at(&ends->at_light.direction, i));
    }
    job->host->shine(job, ends->light, lamp);
}

/* The cosine at which light leaves its lamp; 1 for a point. */
SHEAF_INLINE float sheaf_light_cosine(const sheaf_emission *lamp, size_t i) {
    sheaf_vec3 normal = vec3_at(&lamp->normal, i);
    float cosine = fabsf(vec3_dot(normal, vec3_at(&lamp->direction, i)));
    return vec3_is_zero(normal) ? 1 : cosine;
}

/* Records of a map, from `recall`. */
struct SHEAF_ALIGNED sheaf_nearby {
    sheaf_vec3s offset;        /* from the point to where each was stored */
    float weight[SHEAF_BATCH]; /* one over the number of light paths, or more if it stands for others */
    const void *record[SHEAF_BATCH];
    uint32_t count;
};

struct sheaf_walker {
    uint32_t size;
    /* Either this, */
    void (*gather)(const void *self, sheaf_job *job, sheaf_samples *samples);
    /* or this: follows the light paths from `first` on, at most SHEAF_BATCH. A path's number is its index
     * for sheaf_random with job->stream. Light reaches the film through `deposit` or `keep`. */
    void (*shoot)(const void *self, sheaf_job *job, uint32_t first, uint32_t count);
    /* Adds kept records to a tile. They come in the same order and calls for any number of threads. May be
     * NULL. */
    void (*draw)(const void *self, sheaf_job *job, const sheaf_tile *tile, const void *const *records,
                 uint32_t count);
    /* The density with which one camera ray a pixel, or one light path, finds each path, over that of a
     * camera walk that only follows lobes until it hits the light (for a point, taking it to have unit
     * area). It may be approximate, but is 0 exactly where the walker never finds the path. That of a walker
     * with `gather` reads of the eye's end only `span`, and is linear in it. A walker with NULL here does not
     * mix. */
    void (*density)(const void *self, sheaf_job *job, const sheaf_ends *ends, float *density);
    /* Fills `note_planes` floats for each pixel of a tile and its apron, once, before the first pass.
     * `draw` finds them again. May be NULL. */
    void (*survey)(const void *self, sheaf_job *job, const sheaf_tile *tile);
    uint32_t (*note_planes)(const void *self);
    /* Before `gather` in every pass: follows light paths as `shoot` does, with job->own from the light, and
     * fills a map through `store`. Both have the same job->stream and job->radius. May be NULL. */
    void (*prepare)(const void *self, sheaf_job *job, uint32_t first, uint32_t count);
    /* From 1 to 64: in each pass `gather` gets the centres of so many rows and columns of cells in every
     * pixel, in place of rays under the filter. A plan of such walkers alone has one pass. May be NULL. */
    uint32_t (*grid)(const void *self);
    /* With `gather`: what it learns for later passes and frames (memory.h). May be NULL. */
    const sheaf_keeper *keeper;
    /* With this, `prepare` fills a pile instead of a map, from far fewer light paths. It runs once between
     * that and `gather`. May be NULL. */
    void (*arrange)(const void *self, sheaf_job *job, const sheaf_pile *pile);
    size_t index_size;
};

#endif
