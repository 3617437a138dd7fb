/* Light through a glass ball, for members.
 *
 * Seen from a point on a light, a ball has an axis. Everything that the light does in the ball is the same
 * all round that axis, and in one plane with it for each ray. */
#ifndef SHEAF_MATHS_BALL_H
#define SHEAF_MATHS_BALL_H

#include <sheaf/maths/optics.h>
#include <sheaf/maths/random.h>
#include <sheaf/member.h>

/* (cos, sin) of the angle by which a ray turns away from the centre, given its angle of incidence. */
SHEAF_INLINE sheaf_dpair sheaf_ball_deviation(double sine, double cosine, double eta, double chords) {
    double refracted = sheaf_dangle(sine, sheaf_droot(eta * eta - sine * sine));
    sheaf_dpair inside = sheaf_dcircle(2 * chords * refracted - (chords - 1) * SHEAF_PI);
    sheaf_dpair back = {cosine, -sine};
    return sheaf_dturn(inside, sheaf_dturn(back, back));
}

/* The share of the light that takes so many chords, at this cosine of incidence. */
SHEAF_INLINE float sheaf_ball_share(float cosine, float eta, int32_t chords) {
    float reflected = sheaf_fresnel(cosine, eta);
    float inner = ((float)chords - 1) * sheaf_log(sheaf_max(reflected, 1e-30F));
    float through = (1 - reflected) * (1 - reflected) * sheaf_exp(inner);
    return chords ? through : reflected;
}

/* A ray's meeting with a ball. It stays in one plane with the centre, and leaves as far from that as it came.
 */
typedef struct sheaf_passage {
    sheaf_dvec3 entry, exit; /* unit, from the centre */
    sheaf_dvec3 onward;      /* the direction in which it leaves */
    sheaf_dvec3 aside;       /* unit, from the centre to the nearest point of that line */
    double approach;         /* from its origin to where it would be nearest to the centre */
    double sine, cosine;     /* of incidence */
} sheaf_passage;

/* `origin` is measured from the centre. */
SHEAF_INLINE sheaf_passage sheaf_pass_ball(sheaf_dvec3 origin, sheaf_dvec3 heading, double radius, double eta,
                                           double chords) {
    sheaf_dvec3 closest = dvec3_across(origin, heading);
    double miss = dvec3_length(closest);
    sheaf_dvec3 aside = dvec3_scale(closest, 1 / miss);
    sheaf_passage passage;
    passage.approach = -dvec3_dot(origin, heading);
    passage.sine = miss / radius;
    passage.cosine = sheaf_droot(1 - passage.sine * passage.sine);
    sheaf_dpair turn = sheaf_ball_deviation(passage.sine, passage.cosine, eta, chords);
    passage.onward = dvec3_blend(heading, turn.x, aside, turn.y);
    passage.aside = dvec3_blend(aside, turn.x, heading, -turn.y);
    passage.entry = dvec3_blend(aside, passage.sine, heading, -passage.cosine);
    passage.exit = dvec3_blend(passage.aside, passage.sine, passage.onward, passage.cosine);
    return passage;
}

/* Whether the ray begins outside the ball and meets it. */
SHEAF_INLINE bool sheaf_meets_ball(sheaf_passage passage, double radius) {
    return (passage.sine < 1) & (passage.approach > radius * passage.cosine);
}

/* 1 - cos of the half angle that a ball fills, seen from outside at this distance from its centre. */
SHEAF_INLINE double sheaf_ball_opening(double radius, double separation) {
    double sine2 = radius * radius / (separation * separation);
    return sine2 / (1 + sheaf_droot(1 - sine2));
}

/* (cos, sin) of the angle from its centre, for a direction that is uniform over the ball. */
SHEAF_INLINE sheaf_dpair sheaf_draw_at_ball(double radius, double separation, double u) {
    double drop = u * sheaf_ball_opening(radius, separation);
    sheaf_dpair polar = {1 - drop, sqrt(drop * (2 - drop))};
    return polar;
}

/* The chance of so many chords, given that there are more than one, if they are 1 + 1 / sqrt(u). */
SHEAF_INLINE double sheaf_more_chords_density(double chords) {
    return (2 * chords - 1) / (chords * chords * (chords - 1) * (chords - 1));
}

/* Most light goes straight through, so every segment tries one chord. A second try goes to a reflection
 * off the ball, or to more chords with no upper limit, or is left out. */
#define SHEAF_BALL_TRIES 2

/* Those of the second try, for a uniform number. It is left out unless that is below a half. */
SHEAF_INLINE int32_t sheaf_second_chords(double u) {
    return (1 + (int32_t)(0.5 / sqrt(u))) & -(int32_t)(u <= 0.25);
}

/* The expected number of tries with this many chords. */
SHEAF_INLINE double sheaf_chords_density(double chords) {
    double more = 0.25 * sheaf_more_chords_density(chords);
    return chords > 1.5 ? more : (chords > 0.5 ? 1 : 0.25);
}

/* One try for each segment that has one, in the frame of its ball and its point on the light. */
typedef struct SHEAF_ALIGNED sheaf_ball_tries {
    sheaf_crossings crossings; /* with count, gives, segment and chords set */
    sheaf_dvec3s centre;       /* of the ball */
    sheaf_dvec3s origin;       /* of the segment, from the ball's centre */
    sheaf_dvec3s direction;
    sheaf_dvec3s axis; /* unit, from the light to the centre */
    double length[SHEAF_BATCH];
    double separation[SHEAF_BATCH]; /* of the light and the centre */
    double radius[SHEAF_BATCH], eta[SHEAF_BATCH];
    uint32_t lane[SHEAF_BATCH]; /* in the segments */
    double u[SHEAF_BATCH];      /* a uniform number for the member's own use */
} sheaf_ball_tries;

/* Fills try number `attempt`, using that dimension of the segments' streams. A try whose light is inside its
 * ball has no segment. */
SHEAF_INLINE void sheaf_try_balls(const sheaf_job *job, const sheaf_segments *segments, uint32_t attempt,
                                  sheaf_ball_tries *tries) {
    const sheaf_scene *scene = job->scene;
    const uint32_t events = job->own->later[SHEAF_START];
    const bool reflects = events & SHEAF_BIT(SHEAF_BALL_REFLECT);
    const uint32_t most =
        events & SHEAF_BIT(SHEAF_BALL_INTERNAL) ? scene->max_depth : 0; /* events, with more chords */
    SHEAF_ALIGNED float own[SHEAF_BATCH];
    SHEAF_ALIGNED float order[SHEAF_BATCH];
    sheaf_crossings *crossings = &tries->crossings;
    crossings->count = crossings->gives = 0;
    if (attempt && !reflects && !most)
        return;
    sheaf_random_rows(segments->count, segments->stream, segments->index, attempt, own, order);
    uint32_t *lane = tries->lane;
    uint32_t count = 0;
    for (uint32_t i = 0; i < segments->count; i++) {
        int32_t chords = attempt ? sheaf_second_chords(order[i]) : 1;
        bool owned = (order[i] < 0.5F) & (chords ? (uint32_t)chords + 2 <= most : reflects);
        crossings->chords[count] = chords;
        lane[count] = i;
        count += (attempt == 0) | owned ? 1 : 0;
    }
    crossings->count = count;
    for (size_t k = 0; k < count; k++) {
        const sheaf_ball *ball = &scene->balls[segments->ball[lane[k]]];
        dvec3_put(&tries->centre, k, vec3_widen(ball->centre));
        tries->radius[k] = ball->radius;
    }
    SHEAF_INDEPENDENT for (size_t k = 0; k < count; k++) {
        int32_t i = (int32_t)lane[k];
        sheaf_dvec3 axis = dvec3_sub(dvec3_at(&tries->centre, k), sheaf_light_at(segments, i));
        double separation = dvec3_length(axis);
        crossings->segment[k] = i | -(int32_t)(separation <= tries->radius[k]);
        dvec3_put(&tries->origin, k, dvec3_sub(sheaf_origin_at(segments, i), dvec3_at(&tries->centre, k)));
        dvec3_put(&tries->direction, k, sheaf_direction_at(segments, i));
        dvec3_put(&tries->axis, k, dvec3_scale(axis, 1 / separation));
        tries->length[k] = segments->length[i];
        tries->separation[k] = separation;
        tries->eta[k] = segments->eta[i];
        tries->u[k] = own[i];
    }
}

/* The density of the light's point, the ball and the chords of record k. */
SHEAF_INLINE double sheaf_try_density(const sheaf_records *records, size_t k) {
    return sheaf_chords_density(records->crossing.chords[k]) * records->segment.light_density[k] *
           records->segment.ball_chance[k];
}

#endif
