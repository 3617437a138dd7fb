#include "formats/polygon.h"

#include <math.h>

/* Clipping ears takes quadratic time. */
enum { MOST_CONCAVE_CORNERS = 4096 };

/* The plane of two axes on which the polygon is largest, and runs anticlockwise. */
typedef struct {
    const double *positions;
    size_t u, v;
} Plane;

/* Twice the signed area. */
static double turn(const Plane *plane, size_t a, size_t b, size_t c) {
    const double *u = plane->positions + plane->u;
    const double *v = plane->positions + plane->v;
    return (u[3 * b] - u[3 * a]) * (v[3 * c] - v[3 * a]) - (v[3 * b] - v[3 * a]) * (u[3 * c] - u[3 * a]);
}

static Plane best_plane(const double *positions, const guint32 *corners, guint32 count) {
    Plane best = {positions, 0, 1};
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        Plane plane = {positions, axis, (axis + 1) % 3};
        double area = 0;
        for (guint32 i = 2; i < count; i++)
            area += turn(&plane, corners[0], corners[i - 1], corners[i]);
        if (fabs(area) > largest) {
            largest = fabs(area);
            best = area > 0 ? plane : (Plane){positions, plane.v, plane.u};
        }
    }
    return best;
}

static bool can_fan(const Plane *plane, const guint32 *corners, guint32 count) {
    for (guint32 i = 2; i < count; i++)
        if (turn(plane, corners[0], corners[i - 1], corners[i]) < 0)
            return false;
    return true;
}

static bool is_ear(const Plane *plane, const guint32 ear[3], const guint32 *corners, guint32 count) {
    if (turn(plane, ear[0], ear[1], ear[2]) < 0)
        return false;
    for (guint32 i = 0; i < count; i++) {
        double sides[3];
        for (int j = 0; j < 3; j++)
            sides[j] = turn(plane, ear[j], ear[(j + 1) % 3], corners[i]);
        /* A point on two sides is one of the ear's own corners, or a copy of it. */
        if (sides[0] >= 0 && sides[1] >= 0 && sides[2] >= 0 &&
            (sides[0] == 0) + (sides[1] == 0) + (sides[2] == 0) < 2)
            return false;
    }
    return true;
}

/* Returns how many corners are left: 3, or more if the polygon crosses itself. */
static guint32 clip_ears(const Plane *plane, guint32 *corners, guint32 count, GArray *triangles) {
    for (guint32 tip = 0, misses = 0; count > 3 && misses < count; tip = (tip + 1) % count) {
        guint32 ear[] = {corners[(tip + count - 1) % count], corners[tip], corners[(tip + 1) % count]};
        misses++;
        if (!is_ear(plane, ear, corners, count))
            continue;
        g_array_append_vals(triangles, ear, 3);
        count--;
        for (guint32 i = tip; i < count; i++)
            corners[i] = corners[i + 1];
        tip = (tip + count - 2) % count; /* the corner before it may have become an ear */
        misses = 0;
    }
    return count;
}

static void fan(const guint32 *corners, guint32 count, GArray *triangles) {
    for (guint32 i = 2; i < count; i++)
        g_array_append_vals(triangles, ((guint32[]){corners[0], corners[i - 1], corners[i]}), 3);
}

bool polygon_triangulate(const double *positions, const guint32 *corners, guint32 count, GArray *triangles,
                         GError **error) {
    const Plane plane = count == 3 ? (Plane){0} : best_plane(positions, corners, count);
    if (count == 3 || can_fan(&plane, corners, count)) {
        fan(corners, count, triangles);
        return true;
    }
    if (count > MOST_CONCAVE_CORNERS)
        return refuse(error, "a concave polygon has more than %d corners; export triangles",
                      MOST_CONCAVE_CORNERS);
    g_autofree guint32 *left = g_memdup2(corners, count * sizeof *corners);
    fan(left, clip_ears(&plane, left, count, triangles), triangles);
    return true;
}
