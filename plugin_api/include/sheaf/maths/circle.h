/* The points of a circle at which its distance from a line is stationary.
 *
 * Seen along the line, the circle is an ellipse, and they are the feet of the normals from a point to that: a
 * minimum and a maximum, and one more of each if the point is within the ellipse's evolute. Their angle z
 * from the major axis solves p / cos z - q / sin z = k. In tan z that curves one way throughout a quadrant,
 * so Newton's method from an end of an axis reaches its own root without overshooting, and needs no bracket.
 */
#ifndef SHEAF_MATHS_CIRCLE_H
#define SHEAF_MATHS_CIRCLE_H

#include <sheaf/maths/vec3.h>

enum sheaf_turning {
    SHEAF_NEAREST,
    SHEAF_OTHER_MINIMUM,
    SHEAF_OTHER_MAXIMUM,
    SHEAF_FARTHEST,
    SHEAF_TURNINGS
};

/* A circle in each lane, and a line through the origin. */
typedef struct SHEAF_ALIGNED sheaf_circles {
    uint32_t count;
    sheaf_dvec3s direction; /* of the line; unit */
    sheaf_dvec3s centre;
    sheaf_dvec3s u, v; /* unit, and at right angles in its plane */
    double radius[SHEAF_BATCH];
    /* From sheaf_view_circles: */
    double major[2][SHEAF_BATCH]; /* the major axis, in u and v */
    double p[SHEAF_BATCH], q[SHEAF_BATCH], k[SHEAF_BATCH];
    int64_t turnings[SHEAF_BATCH]; /* a bit for each that exists and may be within reach */
} sheaf_circles;

/* One turning of each circle that has it. */
typedef struct SHEAF_ALIGNED sheaf_turnings {
    uint32_t count;
    SHEAF_ALIGNED int32_t lane[SHEAF_BATCH]; /* of the circle */
    sheaf_dvec3s point;
} sheaf_turnings;

/* Whether an ellipse with the semi-axes a and a * slant meets a square that reaches so far from (x, y). */
SHEAF_INLINE bool sheaf_ellipse_in_square(double a, double slant, double x, double y, double reach) {
    sheaf_dpair near = {sheaf_dmax(x - reach, 0), sheaf_dmax(y - reach, 0)};
    sheaf_dpair far = {x + reach, y + reach};
    return (near.x <= a) & (near.y * near.y <= slant * slant * (a - near.x) * (a + near.x)) &
           (far.y * far.y >= slant * slant * (a - far.x) * (a + far.x));
}

/* Prepares the solve, and rules out most turnings that are further than `reach` from the line. */
SHEAF_INLINE void sheaf_view_circles(sheaf_circles *circles, double reach) {
    SHEAF_LANES(i, circles->count) {
        sheaf_dvec3 u = dvec3_at(&circles->u, i);
        sheaf_dvec3 v = dvec3_at(&circles->v, i);
        sheaf_dvec3 normal = dvec3_cross(u, v);
        sheaf_dvec3 direction = dvec3_at(&circles->direction, i);
        sheaf_dvec3 centre = dvec3_at(&circles->centre, i);
        sheaf_dpair along = {dvec3_dot(direction, u), dvec3_dot(direction, v)};
        sheaf_dpair from = {dvec3_dot(centre, u), dvec3_dot(centre, v)};
        double slant = dvec3_dot(direction, normal);
        double level = sqrt(along.x * along.x + along.y * along.y);
        double inverse = 1 / level;
        sheaf_dpair major = {level > 0 ? along.y * inverse : 1, level > 0 ? -along.x * inverse : 0};
        double x = -from.x * major.x - from.y * major.y;
        double y = level * dvec3_dot(centre, normal) + slant * (from.x * major.y - from.y * major.x);
        double radius = circles->radius[i];
        double q = circles->q[i] = slant * y;
        double k = circles->k[i] = radius * level * level;
        circles->p[i] = x;
        circles->major[0][i] = major.x;
        circles->major[1][i] = major.y;

        double room = k * k - x * x - q * q;
        bool others = (room * room * room > 27 * (k * x * q) * (k * x * q)) & (fabs(y) < reach);
        int64_t turnings = 1 << SHEAF_NEAREST;
        turnings |= others ? 1 << SHEAF_OTHER_MINIMUM | 1 << SHEAF_OTHER_MAXIMUM : 0;
        turnings |= radius + fabs(x) < reach ? 1 << SHEAF_FARTHEST : 0;
        circles->turnings[i] = sheaf_ellipse_in_square(radius, slant, fabs(x), fabs(y), reach) ? turnings : 0;
    }
}

typedef struct SHEAF_ALIGNED sheaf_feet {
    double p[SHEAF_BATCH], q[SHEAF_BATCH], k[SHEAF_BATCH];
    double cosine[SHEAF_BATCH], sine[SHEAF_BATCH];
} sheaf_feet;

/* One step of Newton's method, with a sign of 1 toward a minimum and -1 toward a maximum. A lane that has
 * arrived stays, so that no result depends on its neighbours. Returns whether any moved. */
SHEAF_INLINE bool sheaf_step_feet(sheaf_feet *feet, uint32_t count, double sign) {
    SHEAF_ALIGNED int64_t moves[SHEAF_BATCH];
    SHEAF_LANES(i, count) {
        sheaf_dpair old = {feet->cosine[i], feet->sine[i]};
        sheaf_dpair next = {feet->p[i] - feet->k[i] * old.x * old.x * old.x,
                            feet->q[i] + feet->k[i] * old.y * old.y * old.y};
        double scale = sign / sqrt(next.x * next.x + next.y * next.y);
        double step = fabs((next.y * old.x - next.x * old.y) * scale);
        feet->cosine[i] = step > 1e-9 ? next.x * scale : old.x;
        feet->sine[i] = step > 1e-9 ? next.y * scale : old.y;
        moves[i] = step > 1e-9 ? 1 : 0;
    }
    int64_t moved = 0;
    for (size_t i = 0; i < count; i++)
        moved |= moves[i];
    return moved;
}

#define SHEAF_CIRCLE_STEPS 64 /* about 5 are usual; at a cusp of the evolute each gains only a third */

/* Solves for one turning of the circles, once they have been viewed. */
SHEAF_INLINE void sheaf_find_turnings(const sheaf_circles *circles, uint32_t turning, sheaf_turnings *found) {
    const bool minimum = turning <= SHEAF_OTHER_MINIMUM;
    const double side = turning == SHEAF_NEAREST || turning == SHEAF_OTHER_MAXIMUM ? 1 : -1;
    int64_t any = 0;
    for (size_t i = 0; i < circles->count; i++)
        any |= circles->turnings[i];
    uint32_t count = 0;
    for (uint32_t i = 0; (any >> turning & 1) && i < circles->count; i++) {
        found->lane[count] = (int32_t)i;
        count += (uint32_t)(circles->turnings[i] >> turning & 1);
    }
    found->count = count;

    sheaf_feet feet;
    for (size_t n = 0; n < count; n++) {
        int32_t i = found->lane[n];
        feet.p[n] = circles->p[i];
        feet.q[n] = circles->q[i];
        feet.k[n] = circles->k[i];
        feet.cosine[n] = minimum ? 0 : side * copysign(1, feet.p[n]);
        feet.sine[n] = minimum ? side * copysign(1, feet.q[n]) : 0;
    }
    for (int step = 0; step < SHEAF_CIRCLE_STEPS && sheaf_step_feet(&feet, count, minimum ? 1 : -1);)
        step++;
    for (size_t n = 0; n < count; n++) {
        size_t i = (size_t)found->lane[n];
        sheaf_dpair major = {circles->major[0][i], circles->major[1][i]};
        sheaf_dpair foot = {feet.cosine[n], feet.sine[n]};
        foot = sheaf_dturn(major, foot);
        sheaf_dvec3 spoke = dvec3_blend(dvec3_at(&circles->u, i), foot.x, dvec3_at(&circles->v, i), foot.y);
        dvec3_put(&found->point, n, dvec3_step(dvec3_at(&circles->centre, i), spoke, circles->radius[i]));
    }
}

#endif
