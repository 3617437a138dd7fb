/* Elementary functions without branches or library calls, so that loops over lanes vectorise.
 * Float results are good to 4e-7 unless stated and double results to 1e-13, as a share of the result;
 * for a sine or cosine, of 1. */
#ifndef SHEAF_MATHS_SCALAR_H
#define SHEAF_MATHS_SCALAR_H

#include <math.h>
#include <sheaf/batch.h>
#include <string.h>

#define SHEAF_PI 3.14159265358979323846
#define SHEAF_PI_F 3.14159265358979323846F
#define SHEAF_BELOW_ONE 0.99999994F

typedef struct sheaf_pair {
    float x, y;
} sheaf_pair;

typedef struct sheaf_dpair {
    double x, y;
} sheaf_dpair;

/* Both return b if either is NaN. */
SHEAF_INLINE float sheaf_min(float a, float b) {
    return a < b ? a : b;
}
SHEAF_INLINE float sheaf_max(float a, float b) {
    return a > b ? a : b;
}
SHEAF_INLINE double sheaf_dmin(double a, double b) {
    return a < b ? a : b;
}
SHEAF_INLINE double sheaf_dmax(double a, double b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
SHEAF_INLINE float sheaf_clamp(float x, float low, float high) {
    return sheaf_min(sheaf_max(x, low), high);
}

/* The root of a number that rounding may have pushed below zero. */
SHEAF_INLINE float sheaf_root(float x) {
    return sqrtf(sheaf_max(x, 0));
}
SHEAF_INLINE double sheaf_droot(double x) {
    return sqrt(sheaf_dmax(x, 0));
}

/* a / b, or 0 unless b is positive. */
SHEAF_INLINE float sheaf_ratio(float a, float b) {
    return b > 0 ? a / b : 0;
}

SHEAF_INLINE uint32_t sheaf_bits_of(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SHEAF_INLINE float sheaf_from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Exactly 0 below -87.7, and exactly 1 at 0. Takes x up to 88. Its error grows by 8e-8 |x|. */
SHEAF_INLINE float sheaf_exp(float x) {
    const float rounder = 12582912.0F + 127; /* leaves the biased exponent in the low bits */
    float power = sheaf_max(x * 1.44269504F, -127);
    float rounded = power + rounder;
    float f = power - (rounded - rounder);
    float series = 0.0555038101F + f * (0.00966636852F + f * 0.00133813025F);
    series = 1 + f * (0.693147181F + f * (0.24022349F + f * series));
    return series * sheaf_from_bits(sheaf_bits_of(rounded) << 23U);
}

/* 1 - exp(-x), also for small x. Good to 1e-6. */
SHEAF_INLINE float sheaf_opacity(float x) {
    float series = x * (1 - x * (1 / 2.0F - x * (1 / 6.0F - x * (1 / 24.0F - x * (1 / 120.0F)))));
    float direct = 1 - sheaf_exp(-x);
    return x < 0.125F ? series : direct;
}

/* log((1 + s) / (1 - s)) for |s| < 0.18. */
SHEAF_INLINE float sheaf_log_series(float s) {
    float z = s * s;
    return s * (2 + z * (2 / 3.0F + z * (2 / 5.0F + z * (2 / 7.0F + z * (2 / 9.0F)))));
}

/* For positive, normal x. */
SHEAF_INLINE float sheaf_log(float x) {
    int32_t exponent = (int32_t)(sheaf_bits_of(x) - 0x3f3504f3U) >> 23; /* centres the mantissa on 1 */
    float mantissa = sheaf_from_bits(sheaf_bits_of(x) - ((uint32_t)exponent << 23U));
    return sheaf_log_series((mantissa - 1) / (mantissa + 1)) + (float)exponent * 0.693147181F;
}

/* -log(1 - p), the inverse of sheaf_opacity, for p in [0, 1). */
SHEAF_INLINE float sheaf_optical_depth(float p) {
    float series = sheaf_log_series(p / (2 - p));
    float direct = -sheaf_log(1 - p);
    return p < 0.25F ? series : direct;
}

/* (cos, sin), for angles up to a few turns. */
SHEAF_INLINE sheaf_pair sheaf_circle(float angle) {
    const float rounder = 12582912.0F;
    float rounded = angle * (2 / SHEAF_PI_F) + rounder;
    float quarters = rounded - rounder;
    uint32_t quadrant = sheaf_bits_of(rounded);
    float x = angle - quarters * 1.5703125F - quarters * 4.83826795e-4F;
    float z = x * x;
    float s = x + x * z * (-1 / 6.0F + z * (1 / 120.0F + z * (-1 / 5040.0F + z * (1 / 362880.0F))));
    float c = 1 + z * (-1 / 2.0F + z * (1 / 24.0F + z * (-1 / 720.0F + z * (1 / 40320.0F))));
    float along = (quadrant & 1U) ? -s : c;
    float across = (quadrant & 1U) ? c : s;
    sheaf_pair point = {(quadrant & 2U) ? -along : along, (quadrant & 2U) ? -across : across};
    return point;
}

SHEAF_INLINE sheaf_dpair sheaf_dcircle(double angle) {
    const double rounder = 6755399441055744.0;
    double halves = (angle * (1 / SHEAF_PI) + rounder) - rounder;
    double odd = halves - 2 * ((halves * 0.5 + rounder) - rounder);
    double sign = 1 - 2 * odd * odd;
    double x = 0.5 * (angle - halves * SHEAF_PI);
    double z = x * x;
    double s = 1 / 362880.0 + z * (-1 / 39916800.0 + z * (1 / 6227020800.0));
    s = x + x * z * (-1 / 6.0 + z * (1 / 120.0 + z * (-1 / 5040.0 + z * s)));
    double c = 1 / 40320.0 + z * (-1 / 3628800.0 + z * (1 / 479001600.0 + z * (-1 / 87178291200.0)));
    c = 1 + z * (-1 / 2.0 + z * (1 / 24.0 + z * (-1 / 720.0 + z * c)));
    sheaf_dpair point = {sign * (c - s) * (c + s), sign * 2 * s * c};
    return point;
}

/* (cos, sin) of the sum of two angles. */
SHEAF_INLINE sheaf_dpair sheaf_dturn(sheaf_dpair a, sheaf_dpair b) {
    sheaf_dpair sum = {a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y};
    return sum;
}

/* atan2(y, x) for y >= 0, so between 0 and pi. */
SHEAF_INLINE float sheaf_angle(float y, float x) {
    float small = sheaf_min(fabsf(x), y);
    float large = sheaf_max(fabsf(x), y);
    bool shifted = small > 0.414213562F * large;
    float t = (shifted ? small - large : small) / sheaf_max(shifted ? small + large : large, 1e-37F);
    float z = t * t;
    float series = 0.199740824F + z * (-0.138484902F + z * 0.079762918F);
    float angle = t * (1 + z * (-0.333327858F + z * series)) + (shifted ? SHEAF_PI_F / 4 : 0);
    angle = y > fabsf(x) ? SHEAF_PI_F / 2 - angle : angle;
    return x < 0 ? SHEAF_PI_F - angle : angle;
}

SHEAF_INLINE double sheaf_dangle(double y, double x) {
    double small = sheaf_dmin(fabs(x), y);
    double large = sheaf_dmax(fabs(x), y);
    bool shifted = small > 0.41421356237309503 * large;
    double t = (shifted ? small - large : small) / sheaf_dmax(shifted ? small + large : large, 1e-300);
    double z = t * t;
    double high = 0.07563186422294492 + z * (-0.05872662369410048 + z * 0.030635630925872032);
    double middle = -0.14285690138924959 + z * (0.11110378784989745 + z * -0.09078316021748097);
    double low = 0.9999999999999718 + z * (-0.33333333330739956 + z * 0.1999999959830251);
    double angle = t * (low + z * z * z * (middle + z * z * z * high)) + (shifted ? SHEAF_PI / 4 : 0);
    angle = y > fabs(x) ? SHEAF_PI / 2 - angle : angle;
    return x < 0 ? SHEAF_PI - angle : angle;
}

#endif
