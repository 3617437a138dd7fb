/* Light through a glass ball, for members.
 *
 * Seen from a point on a light, a ball has an axis. Everything that the light does in the ball is the same
 * all round that axis, and in one plane with it for each ray. */
#ifndef SHEAF_MATHS_BALL_H
#define SHEAF_MATHS_BALL_H

#include <sheaf/maths/random.h>
#include <sheaf/member.h>

/* (cos, sin) of the angle by which a ray turns away from the centre, given its angle of incidence. */
SHEAF_INLINE sheaf_dpair sheaf_ball_deviation(double sine, double cosine, double eta, double chords) {
    double refracted = sheaf_dangle(sine, sheaf_droot(eta * eta - sine * sine));
    sheaf_dpair inside = sheaf_dcircle(2 * chords * refracted - (chords - 1) * SHEAF_PI);
    sheaf_dpair back = {cosine, -sine};
    return sheaf_dturn(inside, sheaf_dturn(back, back));
}

/* Most light goes straight through, so every segment tries one chord. A second try goes to a reflection
 * off the ball, or to more chords with no upper limit, or is left out. */
#define SHEAF_BALL_TRIES 2

/* The expected number of tries with this many chords. */
SHEAF_INLINE double sheaf_chords_density(double chords) {
    double more = 0.25 * (2 * chords - 1) / (chords * chords * (chords - 1) * (chords - 1));
    return chords > 1.5 ? more : (chords > 0.5 ? 1 : 0.25);
}

/* One try for each segment that has one, in the frame of its ball and its point on the light. */
typedef struct SHEAF_ALIGNED sheaf_ball_tries {
    sheaf_crossings crossings; /* with count, segment, ball, chords and light_position set */
    sheaf_dvec3s origin;       /* of the segment, from the ball's centre */
    sheaf_dvec3s direction;
    sheaf_dvec3s axis; /* unit, from the light to the centre */
    double length[SHEAF_BATCH];
    double separation[SHEAF_BATCH]; /* of the light and the centre */
    double radius[SHEAF_BATCH], eta[SHEAF_BATCH];
    double u[SHEAF_BATCH]; /* a uniform number for the member's own use */
} sheaf_ball_tries;

/* Fills try number `attempt`, using that dimension of the segments' streams. */
SHEAF_INLINE void sheaf_try_balls(const sheaf_scene *scene, const sheaf_segments *segments, uint32_t attempt,
                                  sheaf_ball_tries *tries) {
    SHEAF_ALIGNED float own[SHEAF_BATCH];
    SHEAF_ALIGNED float order[SHEAF_BATCH];
    SHEAF_LANES(i, segments->count) {
        sheaf_pair u = sheaf_random(segments->stream[i], segments->index[i], attempt);
        own[i] = u.x;
        order[i] = u.y;
    }
    sheaf_crossings *crossings = &tries->crossings;
    crossings->count = 0;
    for (size_t i = 0; i < segments->count; i++) {
        int32_t chords = 1;
        if (attempt)
            chords = order[i] < 0.25F ? 1 + (int32_t)(0.5F / sqrtf(order[i])) : 0;
        int32_t index = segments->ball[i];
        const sheaf_ball *ball = &scene->balls[index];
        sheaf_dvec3 centre = vec3_widen(ball->centre);
        sheaf_dvec3 axis = dvec3_sub(centre, dvec3_at(&segments->light_position, i));
        double separation = dvec3_length(axis);
        if ((attempt && (order[i] > 0.5F || (uint32_t)chords + 2 > scene->max_depth)) ||
            separation <= ball->radius)
            continue;
        size_t k = crossings->count++;
        crossings->segment[k] = (int32_t)i;
        crossings->ball[k] = index;
        crossings->chords[k] = chords;
        dvec3_put(&crossings->light_position, k, dvec3_at(&segments->light_position, i));
        dvec3_put(&tries->origin, k, dvec3_sub(dvec3_at(&segments->origin, i), centre));
        dvec3_put(&tries->direction, k, dvec3_at(&segments->direction, i));
        dvec3_put(&tries->axis, k, dvec3_scale(axis, 1 / separation));
        tries->length[k] = segments->length[i];
        tries->separation[k] = separation;
        tries->radius[k] = ball->radius;
        tries->eta[k] = ball->glass.eta;
        tries->u[k] = own[i];
    }
}

/* The density of the light's point, the ball and the chords of record k; 0 if it has no ball. */
SHEAF_INLINE double sheaf_try_density(const sheaf_records *records, size_t k) {
    double density = records->segment.light_density[k] * sheaf_chords_density(records->crossing.chords[k]) *
                     records->segment.ball_chance[k];
    return records->radius[k] > 0 ? density : 0;
}

#endif
