/* The light's side of a crossing that comes by one glass ball, or by a chain of them. */
#include <sheaf/maths/chain.h>

#include "transport/members/queue.h"

SHEAF_INLINE void passage_put(Passages *passages, size_t k, sheaf_passage passage) {
    dvec3_put(&passages->entry, k, passage.entry);
    dvec3_put(&passages->exit, k, passage.exit);
    passages->cosine[k] = passage.cosine;
}

void complete_balls(const sheaf_scene *scene, sheaf_records *records, Passages *passages) {
    const uint32_t count = records->crossing.count;
    for (size_t k = 0; k < count; k++) {
        const sheaf_ball *ball = &scene->balls[records->segment.ball[k]];
        dvec3_put(&records->centre, k, vec3_widen(ball->centre));
        records->radius[k] = ball->radius;
    }
    SHEAF_LANES(k, count) {
        double radius = records->radius[k];
        double eta = records->segment.eta[k];
        double chords = records->crossing.chords[k];
        sheaf_dvec3 point = dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&records->centre, k));
        sheaf_dvec3 light =
            dvec3_sub(dvec3_at(&records->crossing.light_position, k), dvec3_at(&records->centre, k));
        sheaf_passage in =
            sheaf_pass_ball(light, dvec3_at(&records->crossing.emitted, k), radius, eta, chords);
        double departure = dvec3_dot(point, in.onward);
        /* How fast the point swings about the centre as the sine grows: 0 on the caustic's envelope. */
        double swing = radius / in.approach + radius / departure +
                       2 * chords / sqrt(eta * eta - in.sine * in.sine) - 2 / in.cosine;
        double spread = radius * radius * in.sine /
                        (dvec3_length(dvec3_cross(point, light)) * in.approach * departure * fabs(swing));
        bool real = sheaf_meets_ball(in, radius) & (departure > radius * in.cosine) & (spread < INFINITY);
        records->spread[k] = real ? spread : 0;
        dvec3_put(&records->arriving, k, in.onward);
        dvec3_put(&records->sheet_normal, k, in.aside);
        passage_put(passages, k, in);
    }
}

/* One ball of each lane's path. A lane without one has no radii. */
typedef struct {
    uint32_t count;
    const Passages *passages;
    const sheaf_dvec3s *centre, *heading; /* of the ray that comes in */
    const int32_t *chords;
    SHEAF_ALIGNED float eta[SHEAF_BATCH];
    float outer[SHEAF_BATCH], inner[SHEAF_BATCH]; /* radii that are just clear of the glass */
    int32_t outside[SHEAF_BATCH], inside[SHEAF_BATCH];
    int32_t most; /* chords in any lane that still carries light */
} Stop;

static void look_up_stops(const sheaf_scene *scene, const int32_t *ball, const sheaf_vec3s *value,
                          Stop *stop) {
    stop->most = 0;
    for (size_t k = 0; k < stop->count; k++) {
        const sheaf_shape *shape = scene->shapes[scene->balls[MAX(ball[k], 0)].shape];
        float present = ball[k] == SHEAF_NONE ? 0 : 1;
        stop->outer[k] = present * (shape->radius + sheaf_clearance(shape));
        stop->inner[k] = present * (shape->radius - sheaf_clearance(shape));
        stop->outside[k] = shape->outside;
        stop->inside[k] = shape->inside;
        stop->most = MAX(stop->most, stop->chords[k] & -(int32_t)(present * vec3_sum(vec3_at(value, k)) > 0));
    }
}

SHEAF_INLINE sheaf_vec3 on_ball(const Stop *stop, size_t k, sheaf_dvec3 unit, float radius) {
    return dvec3_narrow(dvec3_step(dvec3_at(stop->centre, k), unit, radius));
}

/* Something may be inside a ball, if only the floor that it has sunk into. */
static void follow_chords(sheaf_job *job, const Stop *stop, sheaf_rays *rays, sheaf_vec3s *value) {
    sheaf_dvec3s from = stop->passages->entry;
    sheaf_dvec3s direction;
    SHEAF_ALIGNED double length[SHEAF_BATCH];
    SHEAF_LANES(k, stop->count) {
        double cosine = stop->passages->cosine[k];
        double inverse = 1 / (double)stop->eta[k];
        double refracted = sheaf_droot(1 - (1 - cosine * cosine) * inverse * inverse);
        dvec3_put(&direction, k,
                  dvec3_blend(dvec3_at(stop->heading, k), inverse, dvec3_at(&from, k),
                              cosine * inverse - refracted));
        length[k] = 2 * refracted;
        float passed = sheaf_ball_share((float)cosine, stop->eta[k], stop->chords[k]);
        vec3_put(value, k, vec3_scale(vec3_at(value, k), stop->outer[k] > 0 ? passed : 1));
    }
    for (int32_t chord = 0; chord < stop->most; chord++) {
        SHEAF_LANES(k, stop->count) {
            sheaf_dvec3 to = dvec3_step(dvec3_at(&from, k), dvec3_at(&direction, k), length[k]);
            vec3_put(&rays->origin, k, on_ball(stop, k, dvec3_at(&from, k), stop->inner[k]));
            vec3_put(&rays->direction, k, dvec3_narrow(dvec3_at(&direction, k)));
            float span = (float)length[k] * stop->inner[k];
            rays->length[k] = chord < stop->chords[k] ? span : 0;
            rays->medium[k] = stop->inside[k];
            dvec3_put(&from, k, to);
            dvec3_put(&direction, k, dvec3_step(dvec3_at(&direction, k), to, -length[k]));
        }
        attenuate(job, rays, value);
    }
}

/* Starts each ray where its light enters the ball, and notes where that leaves. */
static void stand_at_entries(const Stop *stop, sheaf_rays *rays, sheaf_vec3s *exits) {
    SHEAF_LANES(k, stop->count) {
        bool present = stop->outer[k] > 0;
        sheaf_vec3 earlier = vec3_at(exits, k);
        vec3_put(&rays->origin, k,
                 vec3_choose(present, on_ball(stop, k, dvec3_at(&stop->passages->entry, k), stop->outer[k]),
                             earlier));
        rays->medium[k] = stop->outside[k];
        vec3_put(exits, k,
                 vec3_choose(present, on_ball(stop, k, dvec3_at(&stop->passages->exit, k), stop->outer[k]),
                             earlier));
    }
}

static void reach_exits(sheaf_job *job, const Queue *queue, const sheaf_vec3s *exits, sheaf_rays *rays,
                        sheaf_vec3s *value) {
    rays_from_points(job->scene, queue, rays);
    follow_legs(job, rays, queue->route.after ? queue->record_sights.after : NULL, exits, value);
}

void carry_by_balls(sheaf_job *job, Queue *queue, const Passages *passages, const sheaf_emission *lamp,
                    sheaf_vec3s *value) {
    const sheaf_records *records = &queue->records;
    Stop stop;
    sheaf_rays rays;
    sheaf_vec3s exits = lamp->position;
    rays.count = stop.count = records->crossing.count;
    rays.moment = records->segment.moment;
    stop.passages = passages;
    stop.centre = &records->centre;
    stop.heading = &records->crossing.emitted;
    stop.chords = records->crossing.chords;
    memcpy(stop.eta, records->segment.eta, sizeof stop.eta);
    look_up_stops(job->scene, records->segment.ball, value, &stop);
    stand_at_entries(&stop, &rays, &exits);
    reach_lights(job, queue, lamp, &rays, value);
    reach_exits(job, queue, &exits, &rays, value);
    follow_chords(job, &stop, &rays, value);
}

static void begin_chains(const sheaf_records *records, sheaf_chain *chain) {
    chain->origin = records->crossing.light_position;
    chain->heading = records->crossing.emitted;
    sheaf_chain_begin(&records->segment, chain);
}

/* Moves on from ball number `link`, in the lanes that have more to meet. */
static void next_link(const sheaf_scene *scene, const sheaf_records *records, uint32_t link,
                      sheaf_chain *chain) {
    sheaf_chain_aim(scene, chain);
    for (size_t k = 0; k < chain->count; k++)
        chain->ball[k] |= -(int32_t)(link + 1 >= (uint32_t)records->crossing.chords[k]);
}

void complete_chains(const sheaf_scene *scene, sheaf_records *records) {
    sheaf_chain chain;
    begin_chains(records, &chain);
    memset(records->spread, 0, sizeof records->spread);
    records->arriving = records->crossing.emitted;
    for (uint32_t link = 0; sheaf_chain_enter(scene, &records->segment, link, &chain); link++) {
        SHEAF_LANES(k, chain.count) {
            sheaf_passage passage = sheaf_chain_passage(&chain, k);
            sheaf_chain_leave(&chain, k, passage);
            int32_t ball = chain.ball[k] |= -(int32_t)!sheaf_meets_ball(passage, chain.radius[k]);
            double ahead = dvec3_dot(dvec3_sub(dvec3_at(&records->point, k), dvec3_at(&chain.origin, k)),
                                     passage.onward);
            double ends = (ball != SHEAF_NONE) & (link + 1 == (uint32_t)records->crossing.chords[k]);
            dvec3_put(&records->arriving, k,
                      dvec3_choose(ends > 0, passage.onward, dvec3_at(&records->arriving, k)));
            records->spread[k] += ahead > 0 ? ends : 0;
        }
        next_link(scene, records, link, &chain);
    }
}

void carry_by_chains(sheaf_job *job, Queue *queue, const sheaf_emission *lamp, sheaf_vec3s *value) {
    const sheaf_records *records = &queue->records;
    sheaf_chain chain;
    Passages passages;
    sheaf_dvec3s heading;
    begin_chains(records, &chain);
    Stop stop = {chain.count, &passages, &chain.centre, &heading, chain.chords};
    sheaf_rays rays = {stop.count, .moment = records->segment.moment};
    sheaf_vec3s exits = lamp->position;
    for (size_t k = 0; k < chain.count; k++)
        chain.ball[k] |= -(int32_t)(records->spread[k] == 0);
    for (uint32_t link = 0; sheaf_chain_enter(job->scene, &records->segment, link, &chain); link++) {
        heading = chain.heading;
        look_up_stops(job->scene, chain.ball, value, &stop);
        SHEAF_LANES(k, stop.count) {
            sheaf_passage passage = sheaf_chain_passage(&chain, k);
            passage_put(&passages, k, passage);
            sheaf_chain_leave(&chain, k, passage);
            stop.eta[k] = (float)chain.eta[k];
            float weight = (float)(1 / sheaf_chain_chance(chain.chords[k]));
            vec3_put(value, k, vec3_scale(vec3_at(value, k), stop.outer[k] > 0 ? weight : 1));
        }
        sheaf_vec3s earlier = exits;
        stand_at_entries(&stop, &rays, &exits);
        if (link)
            follow_legs(job, &rays, NULL, &earlier, value);
        else
            reach_lights(job, queue, lamp, &rays, value);
        follow_chords(job, &stop, &rays, value);
        next_link(job->scene, records, link, &chain);
    }
    reach_exits(job, queue, &exits, &rays, value);
}
