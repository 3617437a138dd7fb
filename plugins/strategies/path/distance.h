/* Where on a stretch of fog to connect to a light. */
#ifndef PATH_DISTANCE_H
#define PATH_DISTANCE_H

#include <sheaf/maths/vec3.h>
#include <sheaf/traits.h>

/* How distances below `length` are drawn along a ray that starts at `start` from the light. Equal angles at
 * the light cancel the inverse square; in thick fog an exponential takes some of the draws. Rays that pass
 * the light within `blur` are treated much alike. */
typedef struct {
    float square, along, miss, sweep, extinction, opacity, thick;
} Spread;

SHEAF_INLINE Spread spread_of(sheaf_vec3 start, sheaf_vec3 direction, float length, float extinction,
                              float blur) {
    float square = vec3_dot(start, start) + blur * blur;
    float along = vec3_dot(start, direction);
    sheaf_vec3 across = vec3_cross(start, direction);
    float miss = sheaf_max(sqrtf(vec3_dot(across, across) + blur * blur), 1e-6F * sqrtf(square));
    return (Spread){square,
                    along,
                    miss,
                    sheaf_angle(miss * length, square + length * along),
                    extinction,
                    sheaf_opacity(extinction * length),
                    sheaf_clamp(0.8F - 4 / (4 + extinction * extinction * square), 0, 0.7F)};
}

SHEAF_INLINE float distance_density(const Spread *s, float distance) {
    float past = distance + s->along;
    return sheaf_ratio((1 - s->thick) * s->miss, s->sweep * (past * past + s->miss * s->miss)) +
           sheaf_ratio(s->thick * s->extinction * sheaf_exp(-s->extinction * distance), s->opacity);
}

/* The distance is x, and its density y. */
SHEAF_INLINE sheaf_pair draw_distance(Spread s, float length, float u) {
    sheaf_pair angle = sheaf_circle(s.sweep * (u - s.thick) / (1 - s.thick));
    float by_angle = s.square * angle.y / sheaf_max(s.miss * angle.x - s.along * angle.y, 0);
    float by_depth = sheaf_optical_depth(sheaf_min(s.opacity * u / s.thick, SHEAF_BELOW_ONE)) / s.extinction;
    float distance = sheaf_clamp(u < s.thick ? by_depth : by_angle, 0, length);
    return (sheaf_pair){distance, distance_density(&s, distance)};
}

/* The part of a stretch that lies in a spot light's cone, which is convex. */
static inline sheaf_pair within_cone(const sheaf_point *spot, sheaf_vec3 origin, sheaf_vec3 direction,
                                     sheaf_pair stretch) {
    sheaf_dvec3 start = dvec3_sub(vec3_widen(origin), vec3_widen(spot->position));
    sheaf_dvec3 along = vec3_widen(direction);
    sheaf_dvec3 axis = vec3_widen(spot->axis);
    double cosine2 = (double)spot->cone_cosine * spot->cone_cosine * dvec3_dot(axis, axis);
    double height = dvec3_dot(start, axis);
    double climb = dvec3_dot(along, axis);
    double a = climb * climb - cosine2 * dvec3_dot(along, along);
    double b = height * climb - cosine2 * dvec3_dot(start, along);
    double c = height * height - cosine2 * dvec3_dot(start, start);
    double q = -b - copysign(sheaf_droot(b * b - a * c), b);
    double cuts[] = {stretch.x, sheaf_dmin(q / a, c / q), sheaf_dmax(q / a, c / q), stretch.y};
    cuts[1] = sheaf_dmin(sheaf_dmax(cuts[1], cuts[0]), cuts[3]);
    cuts[2] = sheaf_dmin(sheaf_dmax(cuts[2], cuts[1]), cuts[3]);

    sheaf_pair lit = {stretch.y, stretch.x};
    for (int k = 0; k < 3; k++) {
        double middle = (cuts[k] + cuts[k + 1]) / 2;
        if (cuts[k + 1] > cuts[k] && height + middle * climb > 0 && (a * middle + 2 * b) * middle + c > 0)
            lit = (sheaf_pair){sheaf_min(lit.x, (float)cuts[k]), (float)cuts[k + 1]};
    }
    return lit;
}

#endif
