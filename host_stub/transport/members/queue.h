/* A mixture of members. A walk from the eye offers each stretch of fog to them, once for each way that light
 * can come. Their crossings queue up, and each then gets its light over the sum of all densities. */
#ifndef TRANSPORT_MEMBERS_QUEUE_H
#define TRANSPORT_MEMBERS_QUEUE_H

#include "transport/rows.h"
#include "transport/worker.h"

/* What only the host knows of segments, and of their records. */
typedef struct SHEAF_ALIGNED {
    sheaf_vec3s throughput;       /* from the segment's origin to the eye, times any photon's flux */
    uint32_t sample[SHEAF_BATCH]; /* whose radiance it adds to */
    int32_t before[SHEAF_BATCH], after[SHEAF_BATCH]; /* mirrors on either side of the ball, in such a route */
    /* Not in records: */
    uint32_t state[SHEAF_BATCH], depth[SHEAF_BATCH]; /* of the camera walk */
    float border[SHEAF_BATCH];                       /* up to which the segment is near fog */
    float from[SHEAF_BATCH], to[SHEAF_BATCH];        /* between which a crossing may be the job's */
} Sights;

/* A way, and its mirrors. */
typedef struct {
    uint32_t way;
    bool before, after;
    uint32_t last; /* from find_routes: the events with which its light may come to the fog */
} Route;

/* A photon for each segment, as far as it has come. */
typedef struct {
    sheaf_walk walk;
    int32_t lane[SHEAF_BATCH];                    /* by segment: the walk's */
    uint8_t trail[SHEAF_BATCH][DEEPEST_PATH + 1]; /* by the walk's `lane`: its events so far */
} Photons;

struct Queue {
    sheaf_walk walk;
    sheaf_vec3s *radiance;
    Route route;
    sheaf_segments segments;
    Sights sights;
    uint64_t alike[2]; /* rows of those two */
    const Photons *photons;
    const sheaf_plugin *member; /* whose crossings are coming in */
    sheaf_records records;
    Sights record_sights;
    uint32_t gives; /* in any of the records */
};

/* Dimensions of a segment's stream, before it branches for the members. */
enum { DRAW_LIGHT, DRAW_PLACE, DRAW_SHARED, DRAW_BALL, DRAW_MIRRORS, DRAW_EMISSION };

static inline const GArray *members_of(sheaf_job *job) {
    return worker_of(job)->task->share->layer->parts;
}

static inline const sheaf_member *member_of(const sheaf_object *part) {
    return strategy_of(part->plugin)->member;
}

static inline bool serves(const sheaf_object *part, Route route) {
    uint32_t ways = route.way | (route.before || route.after ? SHEAF_MIRRORED : 0);
    return (member_of(part)->ways & ways) == ways;
}

static inline bool by_balls(Route route) {
    return route.way & (SHEAF_BY_BALL | SHEAF_BY_CHAIN);
}

static inline const Choice *lights_for(const Stage *stage, Route route) {
    return by_balls(route) && !route.before ? &stage->focused_lights : &stage->lights;
}

/* Those that records take from their segments. */
static inline Rows shared_rows(Route route) {
    return by_balls(route) ? ROWS(sheaf_segments, moment, eta) : ROWS(sheaf_segments, moment, shared);
}

/* offer.c */
bool is_served(sheaf_job *job, Route route);
void offer_segments(sheaf_job *job, Queue *queue);

/* sources.c. Gives each segment its light, and the ball and mirrors of the queue's route. */
void add_sources(sheaf_job *job, Queue *queue);
void place_lights(sheaf_job *job, const Choice *lights, sheaf_segments *segments, sheaf_emission *emission);
void share_numbers(sheaf_segments *segments);

/* owners.c */
/* The routes that the job may own after the fog on the walk's rays. Returns their number. */
enum { MOST_ROUTES = 9 };
size_t find_routes(sheaf_job *job, const sheaf_walk *walk, Route *routes);
/* Sets `from` and `to`. For straight light from the segment's own light, nothing more need be asked. */
void bound_crossings(const sheaf_job *job, Queue *queue);
bool owns_crossing(const sheaf_job *job, const Queue *queue, const sheaf_crossings *crossings, size_t i);
/* The route by which a member could find a path whose events after the light are these. */
Route route_of(const uint8_t *events, size_t count);

/* records.c */
void settle(sheaf_job *job, Queue *queue);

/* legs.c */
/* Starts a ray at each record's point, in the real scene. */
void rays_from_points(const sheaf_scene *scene, const Queue *queue, sheaf_rays *rays);
/* Multiplies `value` by the light's emission, and gives `lamp` in the real scene. */
void shine_on_records(sheaf_job *job, Queue *queue, sheaf_emission *lamp, sheaf_vec3s *value);
/* Multiplies it by the transmittance from each ray's origin, in its medium, to `end`, off a mirror if there
 * is a row. */
void follow_legs(sheaf_job *job, sheaf_rays *rays, const int32_t *mirror, const sheaf_vec3s *end,
                 sheaf_vec3s *value);
void reach_lights(sheaf_job *job, const Queue *queue, const sheaf_emission *lamp, sheaf_rays *rays,
                  sheaf_vec3s *value);
/* Moves points, or turns directions, into or out of their mirrors. */
void reflect_rows(const sheaf_scene *scene, const int32_t *mirror, uint32_t count, bool points,
                  sheaf_vec3s *rows);

/* ball.c. The first of each pair completes the geometry of the records, and the second follows their light.
 */
typedef struct SHEAF_ALIGNED {
    sheaf_dvec3s entry, exit; /* unit, from the centre */
    double cosine[SHEAF_BATCH];
} Passages;
void complete_balls(const sheaf_scene *scene, sheaf_records *records, Passages *passages);
void carry_by_balls(sheaf_job *job, Queue *queue, const Passages *passages, const sheaf_emission *lamp,
                    sheaf_vec3s *value);
void complete_chains(const sheaf_scene *scene, sheaf_records *records);
void carry_by_chains(sheaf_job *job, Queue *queue, const sheaf_emission *lamp, sheaf_vec3s *value);

/* photons.c */
void offer_photons(sheaf_job *job, Queue *queue);
void carry_photons(sheaf_job *job, Queue *queue, sheaf_vec3s *value);

#endif
