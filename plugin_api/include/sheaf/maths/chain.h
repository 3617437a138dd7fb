/* Light that meets one ball after another. It goes first to the segment's ball, and from each to the nearest
 * other one in its way. How many chords it makes in each is a choice that the host and all members share, and
 * whose chance the host allows for. */
#ifndef SHEAF_MATHS_CHAIN_H
#define SHEAF_MATHS_CHAIN_H

#include <sheaf/maths/ball.h>
#include <sheaf/maths/spectrum.h>

#define SHEAF_CHAIN_OFF 0.1F  /* the chance of a reflection off a ball, */
#define SHEAF_CHAIN_MORE 0.1F /* and of more than one chord */

SHEAF_INLINE int32_t sheaf_chain_chords(float shared, uint32_t link) {
    float u = sheaf_uniform(sheaf_branch(sheaf_bits_of(shared), link));
    int32_t more = 1 + (int32_t)sqrtf(SHEAF_CHAIN_MORE / u);
    return u > 1 - SHEAF_CHAIN_OFF ? 0 : more;
}

SHEAF_INLINE double sheaf_chain_chance(double chords) {
    double more = SHEAF_CHAIN_MORE * sheaf_more_chords_density(chords);
    return chords > 1.5 ? more : (chords > 0.5 ? 1 - SHEAF_CHAIN_MORE - SHEAF_CHAIN_OFF : SHEAF_CHAIN_OFF);
}

/* Rays on their way to a ball. */
typedef struct SHEAF_ALIGNED sheaf_chain {
    uint32_t count;
    SHEAF_ALIGNED int32_t segment[SHEAF_BATCH];
    sheaf_dvec3s origin, heading;
    sheaf_dvec3s centre;
    double radius[SHEAF_BATCH], eta[SHEAF_BATCH];
    int32_t ball[SHEAF_BATCH]; /* SHEAF_NONE for a ray that meets no more */
    int32_t chords[SHEAF_BATCH];
} sheaf_chain;

/* Gives each segment a ray to its ball. The caller sets their origins and headings. */
SHEAF_INLINE void sheaf_chain_begin(const sheaf_segments *segments, sheaf_chain *chain) {
    chain->count = segments->count;
    SHEAF_LANES(i, segments->count) {
        chain->segment[i] = (int32_t)i;
        chain->ball[i] = segments->ball[i];
    }
}

/* Looks up the ball of each ray, and its chords there. Returns whether any ray has one. */
SHEAF_INLINE bool sheaf_chain_enter(const sheaf_scene *scene, const sheaf_segments *segments, uint32_t link,
                                    sheaf_chain *chain) {
    bool any = false;
    for (size_t i = 0; i < chain->count; i++) {
        const sheaf_ball *ball = &scene->balls[chain->ball[i] == SHEAF_NONE ? 0 : chain->ball[i]];
        dvec3_put(&chain->centre, i, vec3_widen(ball->centre));
        chain->radius[i] = ball->radius;
        chain->eta[i] = sheaf_index_at(ball->glass, segments->moment.wavelength[chain->segment[i]]);
        chain->chords[i] = sheaf_chain_chords(segments->shared[chain->segment[i]], link);
        any |= chain->ball[i] != SHEAF_NONE;
    }
    return any;
}

SHEAF_INLINE sheaf_passage sheaf_chain_passage(const sheaf_chain *chain, size_t i) {
    return sheaf_pass_ball(dvec3_sub(dvec3_at(&chain->origin, i), dvec3_at(&chain->centre, i)),
                           dvec3_at(&chain->heading, i), chain->radius[i], chain->eta[i], chain->chords[i]);
}

/* Starts ray i where it leaves its ball. */
SHEAF_INLINE void sheaf_chain_leave(sheaf_chain *chain, size_t i, sheaf_passage passage) {
    dvec3_put(&chain->origin, i, dvec3_step(dvec3_at(&chain->centre, i), passage.exit, chain->radius[i]));
    dvec3_put(&chain->heading, i, passage.onward);
}

/* Gives each ray that has left its ball the next one. */
SHEAF_INLINE void sheaf_chain_aim(const sheaf_scene *scene, sheaf_chain *chain) {
    const uint32_t count = chain->count;
    SHEAF_ALIGNED double nearest[SHEAF_BATCH];
    SHEAF_ALIGNED double next[SHEAF_BATCH];
    SHEAF_LANES(i, count) {
        nearest[i] = chain->ball[i] == SHEAF_NONE ? 0 : INFINITY;
        next[i] = SHEAF_NONE;
    }
    for (uint32_t index = 0; index < scene->ball_count; index++) {
        const sheaf_ball ball = scene->balls[index];
        SHEAF_LANES(i, count) {
            sheaf_dvec3 span = dvec3_sub(vec3_widen(ball.centre), dvec3_at(&chain->origin, i));
            sheaf_dvec3 miss = dvec3_across(span, dvec3_at(&chain->heading, i));
            double room = (double)ball.radius * ball.radius - dvec3_dot(miss, miss);
            double distance = dvec3_dot(span, dvec3_at(&chain->heading, i)) - sheaf_droot(room);
            double before = nearest[i];
            double chosen = next[i];
            bool nearer = (room > 0) & (distance > 0) & (distance < before);
            nearest[i] = nearer ? distance : before;
            next[i] = nearer ? (double)(int32_t)index : chosen;
        }
    }
    for (size_t i = 0; i < count; i++)
        chain->ball[i] = (int32_t)next[i];
}

#endif
