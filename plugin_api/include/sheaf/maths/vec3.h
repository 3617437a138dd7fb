/* Three-vectors by value: vec3_* in float, and the same functions as dvec3_* in double. */
#ifndef SHEAF_MATHS_VEC3_H
#define SHEAF_MATHS_VEC3_H

#include <sheaf/maths/scalar.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and name stems */
#define SHEAF_VECTOR_FUNCTIONS(stem, vector, rows, real, root)                                 \
    SHEAF_INLINE vector stem##_of(real x, real y, real z) {                                    \
        vector v = {x, y, z};                                                                  \
        return v;                                                                              \
    }                                                                                          \
    SHEAF_INLINE vector stem##_all(real k) {                                                   \
        return stem##_of(k, k, k);                                                             \
    }                                                                                          \
    SHEAF_INLINE vector stem##_at(const rows *r, size_t i) {                                   \
        return stem##_of(r->x[i], r->y[i], r->z[i]);                                           \
    }                                                                                          \
    SHEAF_INLINE void stem##_put(rows *r, size_t i, vector v) {                                \
        r->x[i] = v.x;                                                                         \
        r->y[i] = v.y;                                                                         \
        r->z[i] = v.z;                                                                         \
    }                                                                                          \
    SHEAF_INLINE vector stem##_add(vector a, vector b) {                                       \
        return stem##_of(a.x + b.x, a.y + b.y, a.z + b.z);                                     \
    }                                                                                          \
    SHEAF_INLINE vector stem##_sub(vector a, vector b) {                                       \
        return stem##_of(a.x - b.x, a.y - b.y, a.z - b.z);                                     \
    }                                                                                          \
    SHEAF_INLINE vector stem##_mul(vector a, vector b) {                                       \
        return stem##_of(a.x * b.x, a.y * b.y, a.z * b.z);                                     \
    }                                                                                          \
    SHEAF_INLINE vector stem##_scale(vector a, real k) {                                       \
        return stem##_of(a.x * k, a.y * k, a.z * k);                                           \
    }                                                                                          \
    SHEAF_INLINE vector stem##_neg(vector a) {                                                 \
        return stem##_of(-a.x, -a.y, -a.z);                                                    \
    }                                                                                          \
    /* from + along * k */                                                                     \
    SHEAF_INLINE vector stem##_step(vector from, vector along, real k) {                       \
        return stem##_add(from, stem##_scale(along, k));                                       \
    }                                                                                          \
    /* a * j + b * k */                                                                        \
    SHEAF_INLINE vector stem##_blend(vector a, real j, vector b, real k) {                     \
        return stem##_step(stem##_scale(a, j), b, k);                                          \
    }                                                                                          \
    SHEAF_INLINE real stem##_dot(vector a, vector b) {                                         \
        return a.x * b.x + a.y * b.y + a.z * b.z;                                              \
    }                                                                                          \
    SHEAF_INLINE vector stem##_cross(vector a, vector b) {                                     \
        return stem##_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); \
    }                                                                                          \
    SHEAF_INLINE real stem##_length(vector a) {                                                \
        return root(stem##_dot(a, a));                                                         \
    }                                                                                          \
    SHEAF_INLINE vector stem##_unit(vector a) {                                                \
        return stem##_scale(a, 1 / stem##_length(a));                                          \
    }                                                                                          \
    /* The part of a that is at right angles to a unit axis. */                                \
    SHEAF_INLINE vector stem##_across(vector a, vector axis) {                                 \
        return stem##_step(a, axis, -stem##_dot(a, axis));                                     \
    }                                                                                          \
    /* first ? a : b, in a form that vectorises. */                                            \
    SHEAF_INLINE vector stem##_choose(bool first, vector a, vector b) {                        \
        return stem##_of(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z);             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

SHEAF_VECTOR_FUNCTIONS(vec3, sheaf_vec3, sheaf_vec3s, float, sqrtf)
SHEAF_VECTOR_FUNCTIONS(dvec3, sheaf_dvec3, sheaf_dvec3s, double, sqrt)

SHEAF_INLINE sheaf_dvec3 vec3_widen(sheaf_vec3 v) {
    return dvec3_of(v.x, v.y, v.z);
}
/* A vector that is unit in single precision, made so in double without a root. */
SHEAF_INLINE sheaf_dvec3 dvec3_tidy(sheaf_dvec3 v) {
    return dvec3_scale(v, 1.5 - 0.5 * dvec3_dot(v, v));
}
SHEAF_INLINE sheaf_dvec3 vec3_widen_unit(sheaf_vec3 v) {
    return dvec3_tidy(vec3_widen(v));
}
SHEAF_INLINE sheaf_vec3 dvec3_narrow(sheaf_dvec3 v) {
    return vec3_of((float)v.x, (float)v.y, (float)v.z);
}

SHEAF_INLINE sheaf_vec3 vec3_abs(sheaf_vec3 v) {
    return vec3_of(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}
SHEAF_INLINE sheaf_vec3 vec3_min(sheaf_vec3 a, sheaf_vec3 b) {
    return vec3_of(sheaf_min(a.x, b.x), sheaf_min(a.y, b.y), sheaf_min(a.z, b.z));
}

SHEAF_INLINE sheaf_vec3 vec3_max(sheaf_vec3 a, sheaf_vec3 b) {
    return vec3_of(sheaf_max(a.x, b.x), sheaf_max(a.y, b.y), sheaf_max(a.z, b.z));
}

SHEAF_INLINE float vec3_sum(sheaf_vec3 v) {
    return v.x + v.y + v.z;
}
SHEAF_INLINE float vec3_mean(sheaf_vec3 v) {
    return vec3_sum(v) * (1 / 3.0F);
}
SHEAF_INLINE float vec3_largest(sheaf_vec3 v) {
    return sheaf_max(v.x, sheaf_max(v.y, v.z));
}
SHEAF_INLINE float vec3_smallest(sheaf_vec3 v) {
    return sheaf_min(sheaf_min(v.x, v.y), v.z);
}

SHEAF_INLINE bool vec3_is_zero(sheaf_vec3 v) {
    return vec3_sum(vec3_abs(v)) == 0;
}
SHEAF_INLINE bool vec3_is_finite(sheaf_vec3 v) {
    return vec3_sum(vec3_abs(v)) < INFINITY;
}
/* sheaf_ratio of each colour. */
SHEAF_INLINE sheaf_vec3 vec3_ratio(sheaf_vec3 a, sheaf_vec3 b) {
    return vec3_of(sheaf_ratio(a.x, b.x), sheaf_ratio(a.y, b.y), sheaf_ratio(a.z, b.z));
}

SHEAF_INLINE sheaf_vec3 vec3_exp(sheaf_vec3 v) {
    return vec3_of(sheaf_exp(v.x), sheaf_exp(v.y), sheaf_exp(v.z));
}

/* v if `keep`, else zero even if v is not finite. */
SHEAF_INLINE sheaf_vec3 vec3_if(bool keep, sheaf_vec3 v) {
    return vec3_choose(keep, v, vec3_all(0));
}

SHEAF_INLINE float vec3_luminance(sheaf_vec3 colour) {
    return vec3_dot(colour, vec3_of(0.2126F, 0.7152F, 0.0722F));
}

SHEAF_INLINE sheaf_vec3 mat3_apply(const sheaf_mat3 *m, sheaf_vec3 v) {
    return vec3_of(vec3_dot(m->row[0], v), vec3_dot(m->row[1], v), vec3_dot(m->row[2], v));
}

/* Half the sides of the box around what the matrix makes of a box with these half sides. */
SHEAF_INLINE sheaf_vec3 mat3_reach(const sheaf_mat3 *m, sheaf_vec3 half) {
    return vec3_of(vec3_dot(vec3_abs(m->row[0]), half), vec3_dot(vec3_abs(m->row[1]), half),
                   vec3_dot(vec3_abs(m->row[2]), half));
}

SHEAF_INLINE sheaf_vec3 mat3_apply_transposed(const sheaf_mat3 *m, sheaf_vec3 v) {
    return vec3_step(vec3_blend(m->row[0], v.x, m->row[1], v.y), m->row[2], v.z);
}

#endif
