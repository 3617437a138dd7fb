/* What the files of `path` share. */
#ifndef PATH_PATH_H
#define PATH_PATH_H

#include <sheaf/maths/box.h>
#include <sheaf/walk.h>

enum { DRAW_LIGHT, DRAW_PLACE, DRAW_GLOW };

typedef struct {
    sheaf_slabs slabs;
    int32_t light;
    float density; /* of a connection's point, with the choice of the light */
} Glow;

typedef struct {
    uint32_t glow_count;
    Glow glows[SHEAF_MOST_BOXES];
    /* By light: a box's mean chord, else 0. A ray is weighed as if it drew one point from that length. */
    float *chords;
    uint32_t distant_count;
    int32_t *distant; /* the lights at infinity */
} Path;

typedef struct {
    const Path *path;
    sheaf_job *job;
    sheaf_samples *samples;
    sheaf_walk walk;
    /* This step's point on a light for each lane, or the point that its ray hit. */
    sheaf_emission lamp;
    SHEAF_ALIGNED int32_t light[SHEAF_BATCH];
    SHEAF_ALIGNED float clearance[SHEAF_BATCH]; /* of the light's shape; 0 if it has none */
    SHEAF_ALIGNED float chord[SHEAF_BATCH];     /* the light's, as in Path */
    SHEAF_ALIGNED float u[SHEAF_BATCH];         /* for the distance in fog */
    float chance; /* the host allows for picking the light; this takes that back if it was not picked */
    bool any_near, any_distant;              /* among the lanes' lights */
    SHEAF_ALIGNED int32_t afar[SHEAF_BATCH]; /* the light again if it is distant, else SHEAF_NONE */
    sheaf_emission sky;                      /* the direction that such a light has drawn */
} Tracer;

/* What a connection brings, if nothing is in its way. */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s value;          /* over its density */
    float density[SHEAF_BATCH]; /* per steradian; infinite for a light that no ray hits */
} Arrival;

SHEAF_INLINE float power_heuristic(float own, float other) {
    float ratio = other / own;
    return 1 / (1 + ratio * ratio);
}

/* How much likelier a connection is to come from a point of fog, at a distance from the light, than a walk is
 * to stop there. */
SHEAF_INLINE float eagerness(bool in_fog, float distance, float extinction) {
    return in_fog ? sheaf_clamp(1 / (SHEAF_PI_F * distance * extinction), 1, 1e12F) : 1;
}

/* path.c */
/* Completes the ends of paths, given the light's end and the eye's end of those that have not turned yet. */
void weigh_in_mixture(const Tracer *tracer, sheaf_ends *ends, sheaf_vec3s *value);
void add_radiance(const Tracer *tracer, const sheaf_vec3s *value);

/* hits.c */
void count_hits(Tracer *tracer);
void count_glow(Tracer *tracer, const Glow *glow);
void count_sky(Tracer *tracer, int32_t light);
void count_backdrops(Tracer *tracer);

/* afar.c */
/* After `place`: draws a direction for each lane whose light is distant. */
void draw_afar(Tracer *tracer);
/* Makes those lanes' connections endless. */
void aim_afar(Tracer *tracer, const sheaf_vertices *at, sheaf_link *link, Arrival *arrival);

#endif
